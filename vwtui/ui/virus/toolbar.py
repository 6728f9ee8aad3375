"""The row of buttons under the map. They stay when the side panel is folded."""

from dataclasses import dataclass
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.message import Message

from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.ui.keys import key_of
from vwtui.ui.themes import Palette, blend, text_on
from vwtui.ui.virus.controls import Controls
from vwtui.ui.widgets.readout import Readout


class Tool(NamedTuple):
    binding_id: str
    label: str
    action: str
    """What a click runs, on the board."""
    lit: bool = False
    urgent: bool = False


def tools_for(
    controls: Controls, *, can_undo: bool, has_rival: bool, folded: bool, cramped: bool
) -> list[Tool]:
    """From left to right. Those that come and go are first, so that they move no other."""
    fold = Tool("virus.fold", "Panel" if folded else "Fold", "fold", cramped)
    battle, colour = controls.battle, controls.colour
    if colour is None or battle.outcome or battle.is_out(battle.seats.index(colour)):
        return [fold]
    is_urgent = controls.falling and not controls.in_puzzle
    tools = [Tool("virus.defend", "Defend", "defend", urgent=True)] if is_urgent else []
    if can_undo:
        tools.append(Tool("virus.undo", "Undo", "undo"))
    for mood in CHOOSABLE_MOODS if folded else ():
        tools.append(Tool(f"virus.{mood.lower()}", mood, f"mood('{mood}')"))
    if has_rival and not folded:
        tools.append(Tool("virus.rival", "Rival", "introduce"))
    tools.append(Tool("virus.select_all", "Select all", "select_all"))
    for amount in ("half", "enough") if battle.rule_set.splits_sends else ():
        is_chosen = controls.amount == amount
        tools.append(Tool(f"virus.{amount}", amount.title(), f"amount('{amount}')", is_chosen))
    resign = [] if controls.in_puzzle else [Tool("play.resign", "Resign", "screen.resign")]
    return [*tools, fold, *resign]


class Toolbar(Readout):
    """The buttons stand against the right edge. If they are too many, they lose their keys."""

    @dataclass
    class Pressed(Message):
        action: str

    def __init__(self) -> None:
        super().__init__()
        self.columns: dict[str, range] = {}
        """Where the button of each action is."""

    def offer(self, tools: list[Tool], palette: Palette, width: int) -> None:
        for form in (" {key} {label} ", "{key} {label}", "{tick}{label}"):
            buttons = [_button(tool, form, palette) for tool in tools]
            if (row := Content(" ").join(buttons)).cell_length <= width:
                break
        left = max(0, width - row.cell_length)
        self.show(Content(" " * left) + row)
        self.columns = {}
        for tool, button in zip(tools, buttons, strict=True):
            self.columns[tool.action] = range(left, left + button.cell_length)
            left += button.cell_length + 1

    def on_click(self, event: events.Click) -> None:
        for action, columns in self.columns.items():
            if event.x in columns:
                self.post_message(self.Pressed(action))


def _button(tool: Tool, form: str, palette: Palette) -> Content:
    """A tick stands in the key's place while it is lit, for a screen without colour."""
    plain, key = blend(palette.ground, palette.muted, 0.18), key_of(tool.binding_id)
    ground = palette.alarm if tool.urgent else palette.accent if tool.lit else plain
    key_ink, ink = (palette.accent, palette.text) if ground == plain else (text_on(ground),) * 2
    tick = "✓" * (tool.lit and tool.action != "fold")
    text = form.format(key=tick.ljust(len(key)) if tick else key, tick=tick, label=tool.label)
    button = Content.styled(text, f"{ink} on {ground}")
    return button.stylize(f"bold {key_ink}", 0, text.rindex(tool.label))
