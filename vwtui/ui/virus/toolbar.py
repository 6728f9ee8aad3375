"""The buttons along the bottom of the map, which stay when the side panel is folded."""

from typing import NamedTuple

from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.ui.keys import key_of
from vwtui.ui.themes import blend, text_on
from vwtui.ui.virus.controls import Controls
from vwtui.ui.widgets.canvas import Canvas


class Tool(NamedTuple):
    binding_id: str
    label: str
    action: str
    """The board's action that a click runs."""
    lit: bool = False
    urgent: bool = False


def tools_for(controls: Controls, *, folded: bool, cramped: bool) -> list[Tool]:
    """They are laid out from the right edge, so a button that comes and goes moves no other."""
    suggest = cramped and not folded
    tools = [
        Tool(
            "virus.fold",
            "Panel" if folded else "Fold for room" if suggest else "Fold",
            "fold",
            suggest,
        )
    ]
    if controls.colour is None:
        return tools
    if controls.battle.rule_set.splits_sends:
        half = controls.share < 1
        tools.append(Tool("virus.half", "Half ✓" if half else "Half  ", "toggle_half", half))
        tools.append(Tool("virus.select_all", "Select all", "select_all"))
    for mood in reversed(CHOOSABLE_MOODS) if folded else ():
        ready = not controls.mood_objection(mood)
        tools.append(Tool(f"virus.{mood.lower()}", mood, f"mood('{mood}')", ready))
    if controls.falling:
        tools.append(Tool("virus.defend", "Defend", "defend", urgent=True))
    return tools


def paint_tools(canvas: Canvas, tools: list[Tool]) -> dict[int, str]:
    """Paint the buttons on the last row, and return the action at each column."""
    palette, row, right = canvas.palette, canvas.height - 1, canvas.width
    actions: dict[int, str] = {}
    canvas.write(0, row, " " * canvas.width, palette.grid, palette.ground)
    for tool in tools:
        bound = key_of(tool.binding_id)
        text = f" {bound} {tool.label} "
        left = right - len(text)
        plain = blend(palette.ground, palette.muted, 0.18)
        ground = palette.alarm if tool.urgent else palette.accent if tool.lit else plain
        key, ink = (palette.accent, palette.muted) if ground == plain else (text_on(ground),) * 2
        canvas.write(left, row, text, ink, ground)
        canvas.write(left + 1, row, bound, key, ground, bold=True)
        actions |= dict.fromkeys(range(left, right), tool.action)
        right = left - 1
    return actions
