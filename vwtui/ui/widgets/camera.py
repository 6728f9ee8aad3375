"""Which part of a flat world is on screen. A row is twice as tall as a column is wide."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from vwtui import checks
from vwtui.game import Json

MAX_ZOOM = 200.0
MAX_STRETCH = 2.0


class Bounds(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def is_wide(self) -> bool:
        return self.right - self.left > self.top - self.bottom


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
    stretch_to: float = 0
    """Below this scale the world spreads into spare columns or rows, by at most `MAX_STRETCH`."""
    turned: bool = False
    """Whether the world is shown a quarter turn round, with its left end at the bottom."""

    def _along_screen(self, x: float, y: float) -> tuple[float, float]:
        """A step in the world, as one to the right and upward on screen."""
        return (-y, x) if self.turned else (x, y)

    def along_world(self, across: float, up: float) -> tuple[float, float]:
        """A step to the right and upward on screen, as one in the world."""
        return (up, -across) if self.turned else (across, up)

    def step_of(self, columns: float, rows: float) -> tuple[float, float]:
        """The step in the world that is so many columns to the right, and rows down."""
        return self.along_world(columns / self.scale_across, -rows * 2 / self.scale_down)

    @property
    def _span(self) -> tuple[float, float]:
        """The units of `bounds` across the screen, and down it."""
        left, bottom, right, top = self.bounds
        return (top - bottom, right - left) if self.turned else (right - left, top - bottom)

    @property
    def scale(self) -> float:
        """Columns to a unit."""
        return min(min(self._fitting) * self.zoom, self.max_scale)

    @property
    def scale_across(self) -> float:
        """`scale`, with any stretch into spare columns."""
        return self._stretched(self._fitting[0])

    @property
    def scale_down(self) -> float:
        """`scale`, with any stretch into spare rows."""
        return self._stretched(self._fitting[1])

    def _stretched(self, fitting: float) -> float:
        scale = self.scale
        if scale >= self.stretch_to:
            return scale
        return max(scale, min(self.stretch_to, fitting * self.zoom, MAX_STRETCH * scale))

    def room(self, margin: int) -> float:
        """The characters that the world covers, in view or not, with `margin` columns round it."""
        wide, high = self._span
        across = min(self.width * self.zoom, wide * self.scale_across + 2 * margin)
        return across * min(self.height * self.zoom, high * self.scale_down / 2 + margin)

    @property
    def is_short_of_width(self) -> bool:
        """Whether more columns would spread the world out."""
        return self._fitting[0] < min(self.stretch_to, MAX_STRETCH * self.scale)

    @property
    def _fitting(self) -> tuple[float, float]:
        """The scales at which `bounds` would just fill the screen's width, and its height."""
        wide, high = self._span
        return self.width / wide, 2 * self.height / high

    @property
    def centre(self) -> tuple[float, float]:
        left, bottom, right, top = self.bounds
        return self.focus or ((left + right) / 2, (bottom + top) / 2)

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        """A fractional column and row."""
        return self.to_screens([(x, y)])[0]

    def to_character(self, x: float, y: float) -> tuple[int, int]:
        column, row = self.to_screen(x, y)
        return math.floor(column), math.floor(row)

    def to_screens(self, points: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
        """Far quicker than calling `to_screen` for each point."""
        (centre_x, centre_y), across, down = self.centre, self.scale_across, self.scale_down
        column, row = self.width / 2, self.height / 2
        steps = (self._along_screen(x - centre_x, y - centre_y) for x, y in points)
        return [(column + right * across, row - up * down / 2) for right, up in steps]

    def to_world(self, column: float, row: float) -> tuple[float, float]:
        """The point in the middle of a character."""
        x, y = self.step_of(column + 0.5 - self.width / 2, row + 0.5 - self.height / 2)
        return self.centre[0] + x, self.centre[1] + y

    def zoom_by(self, factor: float, anchor: tuple[float, float] | None = None) -> None:
        """`anchor`, a point in the world, stays where it is on screen."""
        column, row = self.to_screen(*anchor or self.centre)
        closest = min(MAX_ZOOM, max(1.0, self.max_scale / min(self._fitting)))
        self.zoom = max(0.5, min(self.zoom * factor, closest))
        if anchor:
            x, y = self.step_of(column - self.width / 2, row - self.height / 2)
            self.look_at(anchor[0] - x, anchor[1] - y)

    def pan(self, columns: float, rows: float) -> None:
        x, y = self.step_of(columns, rows)
        self.look_at(self.centre[0] + x, self.centre[1] + y)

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
