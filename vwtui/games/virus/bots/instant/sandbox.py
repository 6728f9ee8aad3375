"""A bot's scratch copy of the field, on which each order takes effect as it is given."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Self

from vwtui.arithmetic import dist
from vwtui.games.virus.api import MOOD_COST, Attack, Move, Order, SetMood, View
from vwtui.games.virus.core import Cell
from vwtui.games.virus.rules.rulesets import RULE_SETS, RuleSet
from vwtui.games.virus.rules.view import AnyCell

# In a heap every cell reaches every other, so each one looks at a sample of the crowd: its share
# of the distances that are measured, and never fewer than can surround a cell on a dealt map.
DISTANCES_MEASURED = 10_000
SMALLEST_SAMPLE = 26

Point = tuple[float, float]
Column = tuple[float, ...]


@dataclass(slots=True)
class Sandbox:
    cells: list[AnyCell]
    """Each cell stays a view until it changes, which spares copying most of a big map."""
    ids: list[int]
    """Every id, shuffled: ties are broken in this order, which favours no seat."""
    links: "Links"
    rule_set: RuleSet
    orders: list[Order] = field(default_factory=list)

    @classmethod
    def of(cls, view: View, rng: random.Random) -> Self:
        cells = list[AnyCell](view.cells)
        draw = random.Random(rng.getrandbits(64)).random  # several times faster than `rng`
        ids = sorted(range(len(cells)), key=lambda _: draw())
        return cls(cells, ids, links_of(cells), RULE_SETS[view.rules])

    def copy(self) -> "Sandbox":
        cells: list[AnyCell] = [c.copy() if isinstance(c, Cell) else c for c in self.cells]
        return Sandbox(cells, self.ids, self.links, self.rule_set)

    def owned(self, colour: str) -> list[int]:
        cells = self.cells
        return [number for number in self.ids if cells[number].colour == colour]

    def targets(self, number: int) -> list[int]:
        cells, colour = self.cells, self.cells[number].colour
        return [other for other in self.links.reach[number] if cells[other].colour != colour]

    def strength(self, number: int) -> int:
        cell = self.cells[number]
        return cell.viruses + cell.defense

    def routes(self, colour: str, goals: Iterable[int]) -> dict[int, int]:
        """The next hop toward the nearest goal for each cell that has one, nearest cells first."""
        cells, reached_by = self.cells, self.links.reached_by
        queue = list(goals)
        seen = set(queue)
        onward = {}
        for hop in queue:
            for source in reached_by[hop]:
                if source not in seen and cells[source].colour == colour:
                    seen.add(source)
                    onward[source] = hop
                    if self.rule_set.reinforces:
                        queue.append(source)
        return onward

    def send(self, source: int, target: int) -> None:
        self.orders.append(Attack(source, target))
        self.rule_set.send(self._changeable(source), self._changeable(target))

    def set_mood(self, number: int, mood: str) -> None:
        """Change a cell's mood, unless it cannot pay."""
        if self.cells[number].viruses >= MOOD_COST:
            self.orders.append(SetMood(number, mood))
            self._changeable(number).changeMood(mood)

    def move(self, number: int, x: float, y: float) -> None:
        cell = self.cells[number]
        if (cell.dx, cell.dy) != (x, y):
            self.orders.append(Move(number, x, y))
            self._changeable(number).moveTo(x, y)

    def obey(self, colour: str, orders: Iterable[Order]) -> None:
        """Carry out orders that were planned in another sandbox, skipping the impossible."""
        for order in orders:
            if self.cells[order.cell].colour != colour:
                continue
            if isinstance(order, Attack):
                self.rule_set.send(self._changeable(order.cell), self._changeable(order.target))
            elif isinstance(order, SetMood):
                self.set_mood(order.cell, order.mood)
            elif isinstance(order, Move):
                self.move(order.cell, order.x, order.y)

    def tick(self) -> None:
        for number in range(len(self.cells)):
            self._changeable(number).tick()
        self.links = links_of(self.cells)

    def _changeable(self, number: int) -> Cell:
        cell = self.cells[number]
        if not isinstance(cell, Cell):
            cell = self.cells[number] = cell.to_cell()
        return cell


class Links(NamedTuple):
    """The cells that each cell reaches or is reached by, nearest first, which favours no seat."""

    reach: list[list[int]]
    reached_by: list[list[int]]


def links_of(cells: Sequence[AnyCell]) -> Links:
    """Which cell reaches which, at a cost that grows in step with the number of cells."""
    xs, ys = tuple([cell.x for cell in cells]), tuple([cell.y for cell in cells])
    return _links(xs, ys, tuple([cell.attackRange for cell in cells]))


@lru_cache(maxsize=2)
def _links(xs: Column, ys: Column, ranges: Column) -> Links:
    # One grid for each size of range, so that a single long-range cell does not coarsen them all.
    by_scale: defaultdict[int, list[int]] = defaultdict(list)
    for number, reach in enumerate(ranges):
        by_scale[int(reach).bit_length()].append(number)
    points = list(zip(xs, ys, strict=True))
    links = Links([[] for _ in points], [[] for _ in points])
    for numbers in by_scale.values():
        side = max(1.0, *(ranges[number] for number in numbers))
        for source, others in _surroundings(points, numbers, side):
            here, reach = points[source], ranges[source]
            for other in others:
                if dist(here, points[other]) <= reach and other != source:
                    links.reach[source].append(other)
                    links.reached_by[other].append(source)
    for lists in links:
        for here, others in zip(points, lists, strict=True):
            others[:] = [n for _, n in sorted([(dist(here, points[n]), n) for n in others])]
    return links


def _surroundings(
    points: Sequence[Point], sources: list[int], side: float
) -> Iterator[tuple[int, list[int]]]:
    """Each source, with the cells that may be within `side` of it."""
    sample = max(SMALLEST_SAMPLE, DISTANCES_MEASURED // len(points))
    squares = _grid(points, range(len(points)), side)
    for (column, row), residents in _grid(points, sources, side).items():
        around = [
            other
            for across in (column - 1, column, column + 1)
            for down in (row - 1, row, row + 1)
            for other in squares.get((across, down), ())
        ]
        stride = math.ceil(len(around) / sample)
        for source in residents:
            # A scattered offset keeps the samples from splitting the heap into closed circles.
            yield source, around[hash((source, stride)) % stride :: stride]


def _grid(points: Sequence[Point], numbers: Iterable[int], side: float) -> dict[Point, list[int]]:
    squares = defaultdict(list)
    for number in numbers:
        x, y = points[number]
        squares[x // side, y // side].append(number)
    return squares
