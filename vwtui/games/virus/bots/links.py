"""Which cell reaches which, at a cost that grows in step with the number of cells."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from vwtui.arithmetic import dist
from vwtui.games.virus.rules.view import AnyCell

# In a heap every cell reaches every other, so each one looks at a sample of the crowd: its share
# of the distances that are measured, and never fewer than can surround a cell on a dealt map.
DISTANCES_MEASURED = 10_000
SMALLEST_SAMPLE = 26

Point = tuple[float, float]
Column = tuple[float, ...]


class Links(NamedTuple):
    """Lists of ids, indexed by id. The nearest come first, an order that favours no seat."""

    reach: list[list[int]]
    reached_by: list[list[int]]


def links_of(cells: Sequence[AnyCell]) -> Links:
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
