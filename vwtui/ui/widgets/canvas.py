"""A grid of coloured characters to draw on, and the widget that shows one through the Line API."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from vwtui.ui.themes import Palette, palette_of

Ink = tuple[str, str, bool]
"""Foreground, background, bold."""


_BRAILLE = 0x2800
DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
"""By a dot's row and column within its character."""


@lru_cache(maxsize=8192)
def _style(ink: Ink) -> Style:
    return Style(color=ink[0], bgcolor=ink[1], bold=ink[2])


class Canvas:
    """Whatever falls outside it is left out. It holds characters one column wide only."""

    def __init__(self, width: int, height: int, palette: Palette) -> None:
        self.width, self.height, self.palette = width, height, palette
        # Blanks have the grid's ink, to join the editor's grid marks in one segment.
        blank: Ink = (palette.grid, palette.ground, False)
        self.chars = [[" "] * width for _ in range(height)]
        self.inks = [[blank] * width for _ in range(height)]

    def copy_from(self, other: "Canvas") -> None:
        """`other` is of the same size."""
        self.chars = [row.copy() for row in other.chars]
        self.inks = [row.copy() for row in other.inks]

    def put(
        self, column: int, row: int, char: str, fg: str, bg: str | None = None, bold: bool = False
    ) -> None:
        """With no `bg`, what is behind shows through."""
        if 0 <= column < self.width and 0 <= row < self.height:
            inks = self.inks[row]
            self.chars[row][column] = char
            inks[column] = (fg, bg or inks[column][1], bold)

    def write(
        self, column: int, row: int, text: str, fg: str, bg: str | None = None, bold: bool = False
    ) -> None:
        for offset, char in enumerate(text):
            self.put(column + offset, row, char, fg, bg, bold)

    def dot(self, x: float, y: float, colour: str) -> None:
        """A Braille dot at a fractional column and row; a character has room for 2 by 4."""
        if 0 <= x < self.width and 0 <= y < self.height:
            self.add_dots(int(x), int(y), DOT_BITS[int(y * 4) % 4][int(x * 2) % 2], colour)

    def add_dots(self, column: int, row: int, bits: int, colour: str) -> None:
        """Add dots to any that the character already has. `bits` are from `DOT_BITS`."""
        there = ord(self.chars[row][column]) - _BRAILLE
        self.put(column, row, chr(_BRAILLE + (bits | there if 0 <= there < 256 else bits)), colour)

    def line(
        self, start: tuple[float, float], end: tuple[float, float], colour: str, gap: int = 1
    ) -> None:
        """A line of dots, with one at every `gap`th place."""
        (x, y), run, rise = start, end[0] - start[0], end[1] - start[1]
        steps = max(1, round(max(abs(run) * 2, abs(rise) * 4)))
        # Only the stretch that crosses the canvas is walked: a zoomed line can be miles long.
        first, last = 0.0, 1.0
        for origin, span, size in ((x, run, self.width), (y, rise, self.height)):
            if span:
                near, far = sorted((-origin / span, (size - origin) / span))
                first, last = max(first, near), min(last, far)
        for step in range(math.floor(first * steps), math.floor(last * steps) + 1, gap):
            self.dot(x + run * step / steps, y + rise * step / steps, colour)

    def ring(self, centre: tuple[float, float], radius: float, colour: str, gap: int = 1) -> None:
        """A circle of dots, `radius` columns wide and half as many rows tall."""
        count = max(8, min(2000, round(math.tau * radius * 2 / gap)))
        for step in range(count):
            angle = math.tau * step / count
            x, y = math.cos(angle) * radius, math.sin(angle) * radius / 2
            self.dot(centre[0] + x, centre[1] + y, colour)

    def strip(self, row: int) -> Strip:
        text, segments, start = "".join(self.chars[row]), [], 0
        for ink, run in groupby(self.inks[row]):
            end = start + len(list(run))
            segments.append(Segment(text[start:end], _style(ink)))
            start = end
        return Strip(segments, self.width)


class _Row(Strip):
    """Textual's strip keeps itself in its own cache when it is drawn whole. That leaves every
    frame to the garbage collector, which then stops the game for a tenth of a second."""

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else super().divide(cuts)


class CanvasView(Widget):
    """Subclasses write `paint`, and call `redraw`. Only the rows that changed are sent again."""

    _canvas: Canvas | None = None

    def paint(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        width, height = self.size
        if not (width and height and self.is_attached):
            return
        old, new = self._canvas, Canvas(width, height, palette_of(self.app))
        self.paint(new)
        self._canvas = new
        if old is None or (old.width, old.height) != (width, height):
            self.refresh()
            return
        changed = [
            Region(0, row, width, 1)
            for row in range(height)
            if new.chars[row] != old.chars[row] or new.inks[row] != old.inks[row]
        ]
        if changed:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        canvas = self._canvas
        if canvas is None or (canvas.width, canvas.height) != self.size:
            self.redraw()
            canvas = self._canvas
        return canvas.strip(y) if canvas and y < canvas.height else Strip.blank(self.size.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        return [_Row(strip, strip.cell_length) for strip in super().render_lines(crop)]

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())
