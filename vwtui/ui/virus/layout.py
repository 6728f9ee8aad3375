"""Gives each cell a box of characters of its own, as near to its true place as the others allow."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

Spot = tuple[int, int]
"""A column and a row."""

JOSTLES, MOST_SHOVES = 8, 1_500
"""The rounds of pushing apart, and the most pushes in them all: a crowd gets fewer rounds."""
NEAR_STEP, FARTHEST_STEP = 14, 40
"""How many columns a box may be put from where it wants to be: as a rule, and as a last resort."""
CROWD = 50
"""With more boxes than this, the last resort would scramble the map: smaller cells do better."""


class Box(NamedTuple):
    x: float
    y: float
    """Where its middle wants to be, as a fractional column and row."""
    width: int
    height: int


class Layout(NamedTuple):
    boxes: dict[int, Box]
    corners: dict[int, Spot]
    """The top left corner of each box."""


def lay_out(
    boxes: dict[int, Box], columns: int, rows: int, air: float, last: Layout | None = None
) -> Layout | None:
    """Returns None if a box finds no room. Boxes keep `air` columns apart where they can.

    A box that was in the `last` layout keeps its place, so that it stays under the mouse, unless
    that would put one that has moved too far from its own.
    """
    if last and last.boxes == boxes:
        return last
    middles = dict(zip(boxes, _jostled(list(boxes.values()), columns, rows, air), strict=True))
    wanted = {
        n: (
            max(0, min(round(middles[n].real - box.width / 2), columns - box.width)),
            max(0, min(round(middles[n].imag / 2 - box.height / 2), rows - box.height)),
        )
        for n, box in boxes.items()
    }
    kept = {n: last.corners[n] for n in boxes if last.boxes.get(n) == boxes[n]} if last else {}
    moved = {n: corner for n, corner in wanted.items() if n not in kept}
    corners = _packed(boxes, kept | moved, columns, rows, NEAR_STEP) if kept else None
    farthest = NEAR_STEP if air and len(boxes) > CROWD else FARTHEST_STEP
    corners = corners or _packed(boxes, wanted, columns, rows, farthest)
    return None if corners is None else Layout(boxes, corners)


def _packed(
    boxes: dict[int, Box], wanted: dict[int, Spot], columns: int, rows: int, farthest: int
) -> dict[int, Spot] | None:
    """Puts each in turn at the free corner that is nearest to the one it wants."""
    filled = [0] * rows  # a bit for each column
    corners = {}
    for number, (left, top) in wanted.items():
        _, _, width, height = boxes[number]
        for across, down in _steps(farthest):
            x, y = left + across, top + down
            if 0 <= x <= columns - width and 0 <= y <= rows - height:
                bits = (1 << width) - 1 << x
                if not any(row & bits for row in filled[y : y + height]):
                    break
        else:
            return None
        filled[y : y + height] = (row | bits for row in filled[y : y + height])
        corners[number] = x, y
    return corners


@cache
def _steps(farthest: int) -> list[Spot]:
    """Shortest first. A row is as long as two columns."""
    steps = product(range(-farthest, farthest + 1), range(-(farthest // 2), farthest // 2 + 1))
    return sorted(steps, key=lambda step: step[0] ** 2 + 4 * step[1] ** 2)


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
