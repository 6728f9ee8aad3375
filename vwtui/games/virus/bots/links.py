"""Which cell reaches which, at a cost that grows in step with the number of cells."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from vwtui.games.virus.core import Cell

# In a heap every cell reaches every other, so each one looks at a sample of the crowd.
CROWD = 48

Spot = tuple[float, float, float]
"""A cell's x, y and range."""


class Links(NamedTuple):
    """Lists of ids, indexed by id. The nearest come first, an order that favours no seat."""

    reach: list[list[int]]
    reached_by: list[list[int]]


def links_of(cells: Sequence[Cell]) -> Links:
    return _links(tuple([(cell.x, cell.y, cell.attackRange) for cell in cells]))


@lru_cache(maxsize=2)
def _links(spots: tuple[Spot, ...]) -> Links:
    # One grid for each size of range, so that a single long-range cell does not coarsen them all.
    by_scale: defaultdict[int, list[int]] = defaultdict(list)
    for number, (_, _, reach) in enumerate(spots):
        by_scale[int(reach).bit_length()].append(number)
    pairs = []
    for numbers in by_scale.values():
        pairs += _pairs_in_range(spots, numbers)
    pairs.sort()
    links = Links([[] for _ in spots], [[] for _ in spots])
    for _, source, target in pairs:
        links.reach[source].append(target)
        links.reached_by[target].append(source)
    return links


def _pairs_in_range(spots: Sequence[Spot], sources: list[int]) -> list[tuple[float, int, int]]:
    side = max(1.0, *(spots[source][2] for source in sources))
    squares = _grid(spots, range(len(spots)), side)
    pairs = []
    for (column, row), residents in _grid(spots, sources, side).items():
        around = [
            other
            for across in (column - 1, column, column + 1)
            for down in (row - 1, row, row + 1)
            for other in squares.get((across, down), ())
        ]
        stride = math.ceil(len(around) / CROWD)
        for source in residents:
            x, y, reach = spots[source]
            # A scattered offset keeps the samples from splitting the heap into closed circles.
            for other in around[hash((source, stride)) % stride :: stride]:
                other_x, other_y, _ = spots[other]
                distance = math.hypot(x - other_x, y - other_y)
                if distance <= reach and other != source:
                    pairs.append((distance, source, other))
    return pairs


def _grid(
    spots: Sequence[Spot], numbers: Iterable[int], side: float
) -> dict[tuple[float, float], list[int]]:
    squares = defaultdict(list)
    for number in numbers:
        x, y, _ = spots[number]
        squares[x // side, y // side].append(number)
    return squares
