"""Orders that the map shows without giving them, and how each looks."""

from typing import Literal, NamedTuple

from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack, Move, Order, Send, SetMood, Supply
from vwtui.ui.themes import Palette, blend, text_on
from vwtui.ui.virus.streams import ARROWS

MOST_PLANNED = 6
"""More of the rivals' orders at once would bury the map."""


class DrawnOrder(NamedTuple):
    """A suggested order is a band of arrows. A played one is dotted, and its sign in brackets."""

    order: Order
    look: Literal["suggested", "played"]
    note: str = ""
    """A few characters to end its sign, such as when it comes."""

    @property
    def shaft(self) -> str:
        """The characters along its arrow, by eighths of a turn."""
        return ARROWS if self.look == "suggested" else "•" * len(ARROWS)

    def inks(self, palette: Palette, *, filled: bool) -> tuple[str, str]:
        if self.look == "played":
            return palette.teams[3], palette.ground
        accent, glow = palette.accent, blend(palette.accent, palette.ground, 0.78)
        return (text_on(accent), accent) if filled else (accent, glow)

    @property
    def sign(self) -> str:
        """What is written by the cell that gets the order."""
        match self.order:
            case Send(share=share) if share < 1:
                deed = "½" if share == 0.5 else f"{share:.0%}"
            case Attack():
                deed = "all"
            case SetMood(mood=mood):
                deed = mood
            case Move():
                deed = "walk"
            case Supply(target=target):
                deed = "cut" if target is None else "line"
        return self.framed(f"{deed} {self.note}".strip())

    def framed(self, words: str) -> str:
        return f" {words} " if self.look == "suggested" else f"({words})"


def rivals_plan(battle: Battle) -> list[DrawnOrder]:
    """The next of the orders that a map has fixed. The signs count them, so they must be seen."""
    coming = sorted(battle.timed_orders, key=lambda timed: timed.tick)
    return [
        DrawnOrder(order, "played", f"at {tick}")
        for tick, colour, order in coming
        if battle.cells[order.cell].colour == colour
    ][:MOST_PLANNED]
