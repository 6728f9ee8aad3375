"""What the swarms in the air will do to a cell, if nobody gives another order."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from vwtui.games.virus.core import Cell
from vwtui.games.virus.swarm import Swarm, land

# By then a cell has reached its capacity, so a longer wait need not be played out.
_LONGEST_WAIT = 200


class Forecast(NamedTuple):
    """A cell just after some swarms have landed on it."""

    tick: int
    colour: str
    viruses: int
    defense: int


def forecast(cell: Cell, tick: int, swarms: Iterable[Swarm]) -> list[Forecast]:
    """One for each tick at which any of `swarms`, all bound for `cell`, arrives."""
    cell, arrives, landings = cell.copy(), attrgetter("arrives"), []
    for arrival, together in groupby(sorted(swarms, key=arrives), arrives):
        for _ in range(min(arrival - tick, _LONGEST_WAIT)):
            cell.tick()
        land(cell, list(together))
        tick = arrival
        landings.append(Forecast(tick, cell.colour, cell.viruses, cell.defense))
    return landings
