"""What the swarms in the air will make of one cell, played out by the engine's own arithmetic."""

from collections.abc import Iterable
from typing import NamedTuple

from vwtui.games.virus.api import Swarm
from vwtui.games.virus.core import Cell
from vwtui.games.virus.rules.swarm import land

HORIZON = 20
"""How many ticks ahead the bots look."""

Landings = dict[int, list[Swarm]]
"""The swarms bound for one cell, by the ticks until they land."""


class Moment(NamedTuple):
    colour: str
    viruses: int
    defense: int


def landings_of(swarms: Iterable[Swarm], tick: int) -> Landings:
    landings: Landings = {}
    for swarm in swarms:
        landings.setdefault(swarm.arrives - tick, []).append(swarm)
    return landings


def play_out(cell: Cell, landings: Landings, ticks: int = HORIZON) -> list[Moment]:
    """The cell as it is, and after each of `ticks`."""
    cell = cell.copy()
    make = tuple.__new__  # twice as fast as Moment(...), and this is the bots' inner loop
    moments = [Moment(cell.colour, cell.viruses, cell.defense)]
    for wait in range(1, ticks + 1):
        cell.tick()
        if wait in landings:
            land(cell, landings[wait])
        moments.append(make(Moment, (cell.colour, cell.viruses, cell.defense)))
    return moments
