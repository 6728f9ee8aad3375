"""How the teams stand: what each holds, who is still in the game, and the tug of war."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Held(Protocol):
    """A cell, or a view of one."""

    @property
    def colour(self) -> str: ...

    @property
    def viruses(self) -> int: ...


class Holding(NamedTuple):
    """What a team has in its cells. Holdings compare as the tick limit ranks them."""

    cells: int
    viruses: int


class Standing(NamedTuple):
    """All that a verdict depends on, apart from the cells themselves."""

    teams: Sequence[str]
    holdings: Sequence[Holding]
    alive: Sequence[int]
    """The seats that have a cell, or a swarm in the air."""
    points: dict[str, int]
    winning_lead: int | None
    at_limit: bool

    @property
    def lead(self) -> tuple[int, int]:
        """The living seat with most points, and how far ahead of the next it is."""
        points = sorted((self.points.get(self.teams[seat], 0), seat) for seat in self.alive)
        (second, _), (most, seat) = [(0, 0), (0, 0), *points][-2:]
        return seat, most - second

    @property
    def leader(self) -> int | None:
        """The seat that has won the tug of war, if any."""
        if self.winning_lead is None or max(self.points.values()) < self.winning_lead:
            return None
        seat, lead = self.lead
        return seat if lead >= self.winning_lead else None


def holdings_of(teams: Sequence[str], cells: Sequence[Held]) -> list[Holding]:
    holdings, make = [], tuple.__new__  # twice as fast as Holding(...), and this runs every tick
    for team in teams:
        held = [cell.viruses for cell in cells if cell.colour == team]
        holdings.append(make(Holding, (len(held), sum(held))))
    return holdings


def points_gained(holdings: Sequence[Holding]) -> tuple[int, int]:
    """The seat with most cells, and its lead over the next: what it gains in a tick."""
    ranked = sorted(holdings)
    return holdings.index(ranked[-1]), ranked[-1].cells - ranked[-2].cells
