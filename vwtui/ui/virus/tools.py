"""The buttons under the map. They stay when the side panel is folded."""

from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.ui.shape import shape
from vwtui.ui.virus.controls import Controls
from vwtui.ui.widgets.toolbar import Tool


def tools_for(
    controls: Controls, *, can_undo: bool, has_rival: bool, folded: bool, cramped: bool
) -> list[Tool]:
    """From left to right. Those that come and go are first, so that they move no other."""
    fold = Tool("virus.fold", "Panel" if folded else "Fold", "fold", cramped)
    battle, colour, window = controls.battle, controls.colour, shape()
    if colour is None or battle.outcome or battle.is_out(battle.seats.index(colour)):
        return [fold]
    tools = [Tool("virus.defend", "Defend", "defend", urgent=True)] if controls.falling else []
    if can_undo:
        tools.append(Tool("virus.undo", "Undo", "undo"))
    if window.by_touch:  # Defend selects, and must not move for the buttons that this brings
        tools = [
            *_for_a_selection(controls),
            *tools[::-1],
            Tool("virus.cancel", "Cancel", "deselect"),
        ]
    for mood in CHOOSABLE_MOODS if folded else ():
        tools.append(Tool(f"virus.{mood.lower()}", mood, f"mood('{mood}')"))
    if has_rival and not folded and not window.by_touch:
        tools.append(Tool("virus.rival", "Rival", "introduce"))
    tools.append(
        Tool("virus.select_all", "All" if window.may_be_narrow else "Select all", "select_all")
    )
    for amount in ("half", "enough") if battle.rule_set.splits_sends else ():
        is_chosen = controls.amount == amount
        tools.append(Tool(f"virus.{amount}", amount.title(), f"amount('{amount}')", is_chosen))
    if not window.by_touch:  # under a finger, these are behind More
        tools += [fold, Tool("play.resign", "Resign", "screen.resign")]
    withheld = ("virus.defend", "play.resign") if controls.in_puzzle else ()
    return [tool for tool in tools if tool.binding_id not in withheld]


def _for_a_selection(controls: Controls) -> list[Tool]:
    """What a right click or a Ctrl+click would do, while there is something for it to do."""
    tools, pointed, lines = [], controls.pointed, controls.battle.supply_lines
    if controls.selected and controls.owns(pointed) and pointed not in controls.selected:
        tools.append(Tool("virus.add", "Add", "toggle_selected"))
    if any(cell in lines for cell in controls.selected):
        tools.append(Tool("virus.cut_lines", "Cut", "cut_lines"))
    return tools
