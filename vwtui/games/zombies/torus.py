"""The geometry of a square board that wraps both ways. A square is the integer `x * size + y`."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vwtui.games.zombies.pieces import MOVES, VISION_RANGE, VISION_WIDTH

Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


@cache
def offsets(radius: int) -> tuple[tuple[int, int], ...]:
    """The cells of the window round a square, by dx and then by dy."""
    span = range(-radius, radius + 1)
    return tuple((dx, dy) for dx in span for dy in span)


def reach(dx: int, dy: int) -> int:
    return max(abs(dx), abs(dy))


def cells_within(radius: int) -> Ints:
    """The cells of a player's sight that make up the smaller window of this radius."""
    return np.flatnonzero([reach(*offset) <= radius for offset in offsets(VISION_RANGE)])


class Torus:
    def __init__(self, size: int) -> None:
        self.size = size
        self.area = size * size
        x, y = np.divmod(np.arange(self.area), size)
        self.steps: Ints = np.stack([self.square(x + m.x, y + m.y) for m in MOVES], axis=1)
        """For each square, where each of the nine moves leads."""
        # With a margin that repeats the far side, no window needs to wrap.
        self._width = size + 2 * VISION_RANGE
        margined = np.arange(-VISION_RANGE, size + VISION_RANGE)
        self._unmargined: Ints = self.square(margined[:, None], margined).ravel()
        self._margined: Ints = (x + VISION_RANGE) * self._width + y + VISION_RANGE
        self._shifts = [
            np.array([dx * self._width + dy for dx, dy in offsets(radius)])
            for radius in range(VISION_RANGE + 1)
        ]

    def square(self, x: Any, y: Any) -> Any:
        """The square at these coordinates, which may be arrays and may lie off the board."""
        return x % self.size * self.size + y % self.size

    def point(self, square: int) -> tuple[int, int]:
        return divmod(square, self.size)

    def offset(self, origin: int, target: int) -> tuple[int, int]:
        """The shortest way from one square to another."""
        size, half = self.size, self.size // 2
        return (
            (target // size - origin // size + half) % size - half,
            (target - origin + half) % size - half,
        )

    def distance(self, origin: int, target: int) -> int:
        return reach(*self.offset(origin, target))

    def windows(self, centres: Ints | list[int], radius: int) -> Ints:
        """A row for each centre: the squares at `offsets(radius)` from it."""
        margined: Ints = self._margined.take(centres)[:, None] + self._shifts[radius]
        return self._unmargined.take(margined)

    def sightings(self, centres: Ints, marked: Flags) -> tuple[Ints, Ints]:
        """Each marked square once for every centre that sees it, and its cell in that window."""
        size, margin, width = self.size, VISION_RANGE, self._width
        grid = marked.reshape(size, size)
        grid = np.concatenate((grid[-margin:], grid, grid[:margin]))
        grid = np.concatenate((grid[:, -margin:], grid, grid[:, :margin]), axis=1)
        # Treating each row of a window as one item makes the copy below several times faster.
        rows: NDArray[Any] = np.ndarray(
            ((size - 1) * width + size, VISION_WIDTH), f"V{VISION_WIDTH}", grid, strides=(1, width)
        )
        middles = self._margined.take(centres)
        hits = rows[middles - margin * (width + 1)].view(np.bool_).ravel().nonzero()[0]
        viewers = hits // VISION_WIDTH**2
        cells = hits - viewers * VISION_WIDTH**2
        return self._unmargined[middles[viewers] + self._shifts[margin][cells]], cells


torus = lru_cache(maxsize=4)(Torus)
