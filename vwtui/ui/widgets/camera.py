"""Which part of a world is on screen. A row is twice as tall as a column is wide."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from vwtui import checks
from vwtui.game import Json

MAX_ZOOM = 200.0


class Bounds(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


@dataclass
class Camera:
    """At zoom 1 it shows all of `bounds`. In the world, y grows upward."""

    bounds: Bounds
    max_scale: float
    """The most columns that one unit may take."""
    width: int = 1
    height: int = 1
    zoom: float = 1.0
    focus: tuple[float, float] | None = None
    """The point in the middle of the screen; None for the middle of `bounds`."""

    @property
    def scale(self) -> float:
        """Columns to a unit."""
        return min(self._fitting_scale * self.zoom, self.max_scale)

    @property
    def _fitting_scale(self) -> float:
        left, bottom, right, top = self.bounds
        return min(self.width / (right - left), 2 * self.height / (top - bottom))

    @property
    def centre(self) -> tuple[float, float]:
        left, bottom, right, top = self.bounds
        return self.focus or ((left + right) / 2, (bottom + top) / 2)

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        """A fractional column and row."""
        (centre_x, centre_y), scale = self.centre, self.scale
        return self.width / 2 + (x - centre_x) * scale, self.height / 2 - (y - centre_y) * scale / 2

    def to_character(self, x: float, y: float) -> tuple[int, int]:
        column, row = self.to_screen(x, y)
        return math.floor(column), math.floor(row)

    def to_world(self, column: float, row: float) -> tuple[float, float]:
        """The point in the middle of a character."""
        (centre_x, centre_y), scale = self.centre, self.scale
        return (
            centre_x + (column + 0.5 - self.width / 2) / scale,
            centre_y - (row + 0.5 - self.height / 2) * 2 / scale,
        )

    def fit(self) -> None:
        self.zoom, self.focus = 1.0, None

    def zoom_by(self, factor: float, anchor: tuple[float, float] | None = None) -> None:
        """`anchor`, a point in the world, stays where it is on screen."""
        before, (centre_x, centre_y) = self.scale, self.centre
        closest = min(MAX_ZOOM, max(1.0, self.max_scale / self._fitting_scale))
        self.zoom = max(0.5, min(self.zoom * factor, closest))
        if anchor:
            pull = 1 - before / self.scale
            self.look_at(
                centre_x + (anchor[0] - centre_x) * pull, centre_y + (anchor[1] - centre_y) * pull
            )

    def pan(self, columns: float, rows: float) -> None:
        x, y = self.centre
        self.look_at(x + columns / self.scale, y - rows * 2 / self.scale)

    def look_at(self, x: float, y: float) -> None:
        left, bottom, right, top = self.bounds
        self.focus = max(left, min(x, right)), max(bottom, min(y, top))

    def reveal(self, x: float, y: float) -> None:
        """Bring a point into view if it is out of it."""
        column, row = self.to_screen(x, y)
        if not (1 <= column < self.width - 1 and 0.5 <= row < self.height - 0.5):
            self.look_at(x, y)

    def remember(self) -> Json:
        return {"zoom": self.zoom, "focus": self.focus and list(self.focus)}

    def restore(self, state: Json) -> None:
        self.zoom = checks.number(state["zoom"], "zoom", 0.5, MAX_ZOOM)
        if state["focus"]:
            self.look_at(*(checks.number(value, "focus") for value in state["focus"]))
