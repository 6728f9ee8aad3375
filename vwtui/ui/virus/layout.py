"""Gives each cell a box of characters of its own, as near to its true place as the others allow."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

Spot = tuple[int, int]
"""A column and a row."""

JOSTLES, MOST_SHOVES = 8, 1_500
"""The rounds of pushing apart, and the most pushes in them all: a crowd gets fewer rounds."""
FARTHEST_STEP = 40
"""How many columns a box may be put from where it wants to be."""


class Box(NamedTuple):
    x: float
    y: float
    """Where its middle wants to be, as a fractional column and row."""
    width: int
    height: int


@lru_cache(maxsize=4)  # a click repaints the map, and moves no cell
def pack(boxes: tuple[Box, ...], columns: int, rows: int, air: float) -> list[Spot] | None:
    """The top left corner of each box, or None if one of them finds no room.

    `air` is the columns that boxes keep between them where they can.
    """
    filled = [0] * rows  # a bit for each column
    corners = []
    for box, middle in zip(boxes, _jostled(boxes, columns, rows, air), strict=True):
        left = max(0, min(round(middle.real - box.width / 2), columns - box.width))
        top = max(0, min(round(middle.imag / 2 - box.height / 2), rows - box.height))
        for across, down in _steps():
            x, y = left + across, top + down
            if 0 <= x <= columns - box.width and 0 <= y <= rows - box.height:
                bits = (1 << box.width) - 1 << x
                if not any(row & bits for row in filled[y : y + box.height]):
                    break
        else:
            return None
        filled[y : y + box.height] = (row | bits for row in filled[y : y + box.height])
        corners.append((x, y))
    return corners


@cache
def _steps() -> list[Spot]:
    """Shortest first. A row is as long as two columns."""
    across, down = (
        range(-FARTHEST_STEP, FARTHEST_STEP),
        range(-FARTHEST_STEP // 2, FARTHEST_STEP // 2),
    )
    return sorted(product(across, down), key=lambda step: step[0] ** 2 + 4 * step[1] ** 2)


def _jostled(boxes: Sequence[Box], columns: int, rows: int, air: float) -> list[complex]:
    """The boxes' middles, in columns both ways, after neighbours have pushed each other apart.

    Both of a pair give way, and by degrees, so that cells that walk do not make others jump.
    """
    xs, ys = [box.x for box in boxes], [2 * box.y for box in boxes]
    halves = [((box.width + air) / 2, box.height + air / 2) for box in boxes]
    pairs = _near_pairs(xs, ys, halves) if air else []
    for _ in range(min(JOSTLES, MOST_SHOVES // len(pairs)) if pairs else 0):
        for n, box in enumerate(boxes):
            xs[n] = max(box.width / 2, min(xs[n], columns - box.width / 2))
            ys[n] = max(box.height, min(ys[n], 2 * rows - box.height - 2))  # a row for the rim
        for a, b, wide, tall in pairs:
            across, down = xs[b] - xs[a], ys[b] - ys[a]
            if -wide < across < wide and -tall < down < tall:
                across = across or 0.01  # two in one place must part some way
                closeness = ((across / wide) ** 4 + (down / tall) ** 4) ** 0.25
                push = max(0, 1 / closeness - 1) / 2
                xs[a], xs[b] = xs[a] - across * push, xs[b] + across * push
                ys[a], ys[b] = ys[a] - down * push, ys[b] + down * push
    return list(map(complex, xs, ys))


def _near_pairs(
    xs: Sequence[float], ys: Sequence[float], halves: Sequence[tuple[float, float]]
) -> list[tuple[int, int, float, float]]:
    """Those that may come to touch, each with how far apart they do so, across and down."""
    order, pairs = sorted(range(len(xs)), key=xs.__getitem__), []
    reach = 3 * max((wide for wide, _ in halves), default=0)
    for rank, a in enumerate(order):
        for b in order[rank + 1 :]:
            if xs[b] - xs[a] > reach:
                break
            if abs(ys[b] - ys[a]) < 1.5 * (tall := halves[a][1] + halves[b][1]):
                pairs.append((a, b, halves[a][0] + halves[b][0], tall))
    return sorted(pairs)
