"""Which part of the wrapping board is on screen, and how large."""

import math
from dataclasses import dataclass

import numpy as np
from textual.geometry import Offset, Region

from vwtui.games.zombies.pieces import VISION_WIDTH
from vwtui.games.zombies.torus import Ints
from vwtui.ui.shape import shape

TILE_SCALES = (2, 4)
"""The scales at which a piece has characters of its own. Below them, a half-row is a pixel."""
SCALES = (0.5, 1, *TILE_SCALES)
WHOLE, CLOSE = 0.0, -1.0
"""Two zooms that depend on the window: all of the board, and all of one player's sight."""


@dataclass
class GridCamera:
    """Maps squares to characters. It shows no square twice, so a small board gets a margin."""

    size: int
    zoom: float = WHOLE
    centre: tuple[float, float] | None = None
    """The point in the middle of the window; None for the middle of the board."""
    width: int = 1
    height: int = 1

    @property
    def scale(self) -> float:
        """The width of a square in columns. Its height in rows is half of that."""
        fitting = min(self.width, 2 * self.height) / self.size
        whole = max((scale for scale in TILE_SCALES if scale <= fitting), default=fitting)
        if self.zoom == CLOSE:
            small, large = TILE_SCALES
            has_room = min(self.width, 2 * self.height) >= large * VISION_WIDTH
            return large if has_room or shape().by_touch else small  # a finger needs the large
        return max(whole, self.zoom)

    @property
    def has_tiles(self) -> bool:
        return self.scale in TILE_SCALES

    @property
    def frame(self) -> Region:
        """The characters that show the board."""
        side = round(self.size * self.scale)
        width, height = min(self.width, side), min(self.height, (side + 1) // 2)
        return Region((self.width - width) // 2, (self.height - height) // 2, width, height)

    @property
    def corner(self) -> tuple[int, int]:
        """The coordinates at the frame's top left, which may lie off the board."""
        (x, y), frame, scale = self.middle, self.frame, self.scale
        across, down = (min(self.size, side / scale) for side in (frame.width, 2 * frame.height))
        return math.ceil(x - across / 2 - 0.01), math.ceil(y - down / 2 - 0.01)

    @property
    def middle(self) -> tuple[float, float]:
        return self.centre or (self.size / 2, self.size / 2)

    def edges(self) -> tuple[Ints, Ints]:
        """How many squares from the corner each column begins, and each half-row."""
        frame, scale = self.frame, self.scale
        across, down = (
            np.minimum((np.arange(count) / scale).astype(int), self.size - 1)
            for count in (frame.width, 2 * frame.height)
        )
        return across, down

    def places(self, squares: Ints) -> dict[int, Offset]:
        """The top left character of each of these squares that is on screen."""
        frame, scale, (left, top) = self.frame, self.scale, self.corner
        x, y = np.divmod(squares, self.size)
        columns = ((x - left) % self.size * scale).astype(int) + frame.x
        rows = ((y - top) % self.size * scale / 2).astype(int) + frame.y
        shown = (columns < frame.right) & (rows < frame.bottom)
        places = map(Offset, columns[shown].tolist(), rows[shown].tolist())
        return dict(zip(squares[shown].tolist(), places, strict=True))

    def place(self, square: int) -> Offset | None:
        return self.places(np.array([square])).get(square)

    def squares_at(self, at: Offset) -> list[int]:
        """The squares that are drawn in one character, those of its upper left first."""
        if not self.frame.contains(*at):
            return []
        (column, row), scale, (left, top) = at - self.frame.offset, self.scale, self.corner
        xs = range(int(column / scale), math.ceil((column + 1) / scale))
        ys = range(int(2 * row / scale), math.ceil((2 * row + 2) / scale))
        size = self.size
        return [(left + x) % size * size + (top + y) % size for x in xs for y in ys]

    def look_at(self, square: int) -> None:
        self.centre = divmod(square, self.size)

    def pan(self, columns: float, rows: float) -> None:
        x, y = self.middle
        self.centre = (
            (x + columns / self.scale) % self.size,
            (y + 2 * rows / self.scale) % self.size,
        )

    def zoom_by(self, inward: bool, at: Offset | None = None) -> None:
        """Zoom by one step, keeping the point under `at` where it is."""
        before = self.scale
        if inward:
            self.zoom = next((scale for scale in SCALES if scale > 1.1 * before), SCALES[-1])
        else:
            self.zoom = max((scale for scale in SCALES if scale < before), default=WHOLE)
        if at is not None:
            pull = self.scale / before - 1
            self.pan((at.x - self.width / 2) * pull, (at.y - self.height / 2) * pull)
