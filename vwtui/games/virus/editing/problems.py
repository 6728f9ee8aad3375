"""What is wrong with a draft: what stops it from being played, and what only looks like a slip."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from vwtui.games.virus.core import Cell
from vwtui.games.virus.editing.cells import LEAST_GAP
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.maps.mapfile import mistakes_in
from vwtui.text import sentence


class Problem(NamedTuple):
    text: str
    cells: tuple[int, ...] = ()
    """By their places in the map, as the text counts them."""
    fatal: bool = False
    """Whether the game would refuse the map."""


class Neighbours:
    """Finds the cells near one, without measuring every pair of 2,000."""

    def __init__(self, cells: list[Cell]) -> None:
        self._cells = cells
        self._order = sorted(range(len(cells)), key=lambda number: cells[number].x)
        self._xs = [cells[number].x for number in self._order]

    def within(self, number: int, distance: float) -> list[int]:
        cells, cell = self._cells, self._cells[number]
        first = bisect_left(self._xs, cell.x - distance - 1e-6)
        last = bisect_right(self._xs, cell.x + distance + 1e-6)
        near = (n for n in self._order[first:last] if abs(cells[n].y - cell.y) <= distance + 1e-6)
        return [n for n in near if n != number and cell.distance(cells[n]) <= distance]


def problems_of(draft: Draft) -> list[Problem]:
    """The fatal ones first."""
    if not draft.cells:
        return [Problem("There are no cells yet.", fatal=True)]
    cells = draft.built()
    near = Neighbours(cells)
    refusals = map(_refusal, mistakes_in(draft.document))
    slips = [*_overlaps(cells, near), *_stranded_teams(draft, cells, near)]
    return [*refusals, *slips, *_out_of_reach(draft, near)]


def _refusal(mistake: str) -> Problem:
    cell = re.match(r"cell (\d+)", mistake)
    return Problem(sentence(mistake), (int(cell[1]),) if cell else (), True)


def _overlaps(cells: list[Cell], near: Neighbours) -> Iterator[Problem]:
    for number in range(len(cells)):
        if earlier := [n for n in near.within(number, LEAST_GAP - 0.01) if n < number]:
            yield Problem(f"Cell {number} overlaps cell {earlier[0]}.", (number, earlier[0]))


def _stranded_teams(draft: Draft, cells: list[Cell], near: Neighbours) -> Iterator[Problem]:
    """In a mission that may be the puzzle."""
    for team in () if draft.objective or len(draft.teams) < 2 else draft.teams:
        own = [number for number, cell in enumerate(cells) if cell.colour == team]
        if all(cells[n].colour == team for o in own for n in near.within(o, cells[o].attackRange)):
            yield Problem(f"{team} starts with nothing in range.", tuple(own))


def _out_of_reach(draft: Draft, near: Neighbours) -> Iterator[Problem]:
    """A send may go from cell to cell, each in the mood that reaches farthest."""
    cells = draft.built()
    for cell in cells:
        cell.set_mood("Angry")
    targets: dict[int, list[int]] = {}
    reach: dict[str, set[int]] = {}
    for team in draft.teams:
        waiting = [number for number, cell in enumerate(cells) if cell.colour == team]
        reached = reach[team] = set(waiting)
        while waiting and len(reached) < len(cells):
            if (number := waiting.pop()) not in targets:
                targets[number] = near.within(number, cells[number].attackRange)
            waiting += set(targets[number]) - reached
            reached.update(targets[number])
    for team, reached in reach.items() if len(reach) > 1 else ():
        if not {cells[number].colour for number in reached} & (reach.keys() - {team}):
            yield Problem(f"{team} reaches no rival unless a cell walks.")
    for number in sorted(set(range(len(cells))).difference(*reach.values())) if reach else ():
        yield Problem(f"Nobody reaches cell {number} unless a cell walks.", (number,))
