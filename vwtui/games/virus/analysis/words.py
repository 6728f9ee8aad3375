"""Cells and commands in a player's words. A player sees no ids, only colours, numbers and sizes."""

import re
from collections.abc import Sequence

from vwtui.games.virus.core import NEUTRAL, Cell
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack, Move, Order, Send, SetMood

_CLEAR_GAP = 1.0
"""A cell that is this much farther out than the next one looks it on screen."""
_EDGES = {"leftmost": (-1, 0), "rightmost": (1, 0), "top": (0, 1), "bottom": (0, -1)}
_REGIONS = (
    ("at the bottom left", "at the bottom", "at the bottom right"),
    ("on the left", "in the middle", "on the right"),
    ("at the top left", "at the top", "at the top right"),
)
_TURNED = {_REGIONS[y][x]: _REGIONS[x][2 - y] for y in range(3) for x in range(3)} | {
    "leftmost": "bottom",
    "bottom": "rightmost",
    "rightmost": "top",
    "top": "leftmost",
}


def turned(words: str) -> str:
    """Rewords this module's phrases for a map that is shown with its left end at the bottom."""
    longest_first = "|".join(sorted(_TURNED, key=len, reverse=True))
    return re.sub(rf"\b(?:{longest_first})\b", lambda place: _TURNED[place[0]], words)


def cell_in_words(battle: Battle, cell: int, you: str) -> str:
    """Only your own cell goes by its number, since the map shows a price on any other."""
    cells, this = battle.core.cells, battle.core.cells[cell]
    marked = battle.objective.capture if battle.objective else ()
    if this.colour != you and marked == (cell,):
        return "the marked cell"
    alike = [other for other in cells if other.colour == this.colour and other is not this]
    if this.colour == you:
        owner, noun = "your", str(this.viruses)
        alike = [other for other in alike if other.viruses == this.viruses]
    else:
        owner, noun = "the" if this.colour == NEUTRAL else f"{this.colour}'s", "cell"
        noun = f"neutral {noun}" if this.colour == NEUTRAL else noun
        if this.size > 1 and all(other.size <= 1 for other in alike):
            return f"{owner} big {noun}"
    if not alike:
        return f"{owner} {noun}"
    gap, edge = max(
        (min((this.x - other.x) * x + (this.y - other.y) * y for other in alike), edge)
        for edge, (x, y) in _EDGES.items()
    )
    return (
        f"{owner} {edge} {noun}" if gap >= _CLEAR_GAP else f"{owner} {noun} {_region(this, cells)}"
    )


def _region(cell: Cell, cells: Sequence[Cell]) -> str:
    def third(place: float, places: list[float]) -> int:
        low, span = min(places), max(places) - min(places)
        return min(2, int(3 * (place - low) / span)) if span else 1

    return _REGIONS[third(cell.y, [c.y for c in cells])][third(cell.x, [c.x for c in cells])]


def command_in_words(battle: Battle, orders: Sequence[Order], you: str) -> str:
    """A phrase such as "send half of your 48 to Blue's big cell", for orders not yet given."""
    sends: dict[int, list[Attack]] = {}
    phrases = []
    for order in orders:
        cell = cell_in_words(battle, order.cell, you)
        if isinstance(order, Attack):
            sends.setdefault(order.target, []).append(order)
        elif isinstance(order, SetMood):
            phrases.append(f"turn {cell} {order.mood}")
        elif isinstance(order, Move):
            phrases.append(f"walk {cell}")
        elif order.target is None:
            phrases.append(f"end the supply line of {cell}")
        else:
            phrases.append(f"supply {cell_in_words(battle, order.target, you)} from {cell}")
    for target, group in sends.items():
        phrases.append(f"send {_sent(battle, group, you)} to {cell_in_words(battle, target, you)}")
    return ", and ".join(phrases) or "wait"


def _sent(battle: Battle, sends: Sequence[Attack], you: str) -> str:
    cells = battle.core.cells
    shares = [send.share if isinstance(send, Send) else 1 for send in sends]
    total = sum(int(cells[s.cell].viruses * share) for s, share in zip(sends, shares, strict=True))
    part = "half of " if set(shares) == {0.5} else ""
    if len(sends) > 1:
        return f"{part}{len(sends)} cells ({total})"
    if shares[0] not in (0.5, 1):
        part = f"{total} of " if cells[sends[0].cell].colour == you else f"{shares[0]:.0%} of "
    return part + cell_in_words(battle, sends[0].cell, you)
