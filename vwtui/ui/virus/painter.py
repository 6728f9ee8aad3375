"""Draws cells on a grid."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.rules.view import CellView, is_full
from vwtui.ui.themes import blend, text_on
from vwtui.ui.virus.figures import WIDEST_RADIUS, Detail, detail_for, figure_of
from vwtui.ui.virus.looks import FULL, colour_of, worth_of
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.canvas import Canvas
from vwtui.ui.widgets.discs import Disc, draw_disc

Spot = tuple[int, int]
"""A column and a row."""

SLOT_WIDTH = 6
"""The columns that a small cell is given, with a gap, beside any for its worth."""
# The steps that a small cell may take aside from another, shortest first.
_NUDGES = sorted(
    ((across, down) for across in range(-4, 5) for down in (0, -1, 1)),
    key=lambda step: math.hypot(step[0], 2.5 * step[1]),
)


class Drawn(NamedTuple):
    """Where a cell was put, which is also where a click finds it."""

    colour: str
    ink: str
    column: int
    row: int
    shape: Disc
    labels: tuple[tuple[int, str], ...]
    """Lines of text, each by its row from the centre."""
    radius: float

    def covers(self, column: int, row: int) -> bool:
        across, down = column - self.column, row - self.row
        return (across, down) in self.shape or any(
            down == line and 0 <= across + len(text) // 2 < len(text) for line, text in self.labels
        )

    @property
    def centre(self) -> tuple[float, float]:
        is_blob = (0, -1) in self.shape and (0, 1) not in self.shape
        return self.column + 0.5, self.row + (0 if is_blob else 0.5)

    @property
    def sides(self) -> tuple[int, int]:
        """The columns just left and right of its body."""
        body = [across for (across, down), (glyph, _) in self.shape.items() if glyph == " "]
        return self.column + min(body) - 1, self.column + max(body) + 1

    @property
    def top(self) -> int:
        return self.row + min(down for _, down in self.shape)

    @property
    def bottom(self) -> int:
        return self.row + max(down for _, down in self.shape)


@lru_cache(maxsize=1)  # a click repaints the map, and moves no cell
def _stepped_aside(
    slots: tuple[tuple[Spot, int], ...], height: int, columns: int, rows: int
) -> tuple[Spot, ...]:
    """Where each slot goes, given the spot that it wants and its width."""
    places, used = [], set[Spot]()
    for (column, row), width in slots:
        places.append((column, row))
        for across, down in _NUDGES if 0 <= column < columns and 0 <= row < rows else ():
            left, line = column + across - width // 2, row + down
            slot = [(left + n, line - up) for n in range(width) for up in range(height)]
            if 0 <= left < columns - width and height - 1 <= line < rows and used.isdisjoint(slot):
                used.update(slot)
                places[-1] = column + across, line
                break
    return tuple(places)


class Painter:
    """Needs no battle, so it can also draw a picture of a map."""

    def __init__(self, canvas: Canvas, camera: Camera, cells: Sequence[CellView]) -> None:
        self.canvas, self.camera, self.cells = canvas, camera, cells
        self.palette = canvas.palette
        self.detail = detail_for(camera, cells[0]) if cells else Detail.DISC
        self.drawn: dict[int, Drawn] = {}
        """The cells in view, from the bottom of any heap to the top."""
        self.counts: dict[Spot, int] = {}
        """Whose count each character shows. Counts lie over everything else."""
        self.taken: set[Spot] = set()
        """The characters that hold text, which nothing may be drawn over."""

    def paint(self) -> None:
        self._lay_out()
        self._grid()
        self._cells()
        self._counts()
        self._axes()

    def centre_of(self, cell: int) -> tuple[float, float]:
        if drawn := self.drawn.get(cell):
            return drawn.centre
        return self.camera.to_screen(self.cells[cell].x, self.cells[cell].y)

    def cell_at(self, spot: Spot) -> int | None:
        """The topmost cell that is drawn there."""
        covering = (n for n in reversed(self.drawn) if self.drawn[n].covers(*spot))
        return self.counts[spot] if spot in self.counts else next(covering, None)

    def _lay_out(self, bright: Collection[int] = (), dimmed: Collection[int] = ()) -> None:
        places, palette, scale = self._places(), self.palette, self.camera.scale
        for number in sorted(places, key=lambda n: (n in bright, self.cells[n].colour != NEUTRAL)):
            cell = self.cells[number]
            colour = colour_of(cell.colour, palette)
            ink = text_on(colour)
            if number in dimmed:
                ink = palette.muted if cell.colour == NEUTRAL else blend(colour, palette.text, 0.3)
                colour = blend(colour, palette.ground, 0.62)
            elif number in bright or is_full(cell):
                colour = blend(colour, palette.text, 0.3)
                ink = text_on(colour)
            figure = figure_of(cell, self.detail, scale)
            column, row = places[number]
            self.drawn[number] = Drawn(colour, ink, column, row, *figure)

    def _places(self) -> dict[int, Spot]:
        """Of the cells in view. Small ones step aside from each other, whatever their counts."""
        camera, places = self.camera, {}
        margin = WIDEST_RADIUS * camera.scale + 3
        spots = camera.to_characters((cell.x, cell.y) for cell in self.cells)
        for cell, (column, row) in zip(self.cells, spots, strict=True):
            if min(column, row, camera.width - column, camera.height - row) > -margin:
                places[cell.id] = column, row
        if self.detail not in (Detail.PILL, Detail.BLOB):
            return places
        widths = (SLOT_WIDTH + len(worth_of(self.cells[number].size)) for number in places)
        slots = tuple(zip(places.values(), widths, strict=True))
        spread = _stepped_aside(slots, self.detail, camera.width, camera.height)
        return dict(zip(places, spread, strict=True))

    def _grid_lines(self) -> tuple[dict[float, int], dict[float, int]]:
        """The column of each round x in view, and the row of each round y."""
        camera = self.camera
        power = 10 ** math.floor(math.log10(7 / camera.scale))
        step = next(n * power for n in (1, 2, 5, 10) if n * power * camera.scale >= 7)
        left, top = camera.to_world(0, 0)
        right, bottom = camera.to_world(self.canvas.width - 1, self.canvas.height - 2)
        xs = [n * step for n in range(math.ceil(left / step), math.floor(right / step) + 1)]
        ys = [n * step for n in range(math.ceil(bottom / step), math.floor(top / step) + 1)]
        columns = {x: camera.to_character(x, 0)[0] for x in xs}
        return columns, {y: camera.to_character(0, y)[1] for y in ys}

    def _grid(self) -> None:
        columns, rows = self._grid_lines()
        for y, row in rows.items():
            for x, column in columns.items():
                self.canvas.put(column, row, "+" if x == 0 or y == 0 else "·", self.palette.grid)

    def _axes(self) -> None:
        """Last of all, and only where a number cannot be taken for a cell's count."""
        if self.detail < Detail.BLOB:
            return
        canvas, (columns, rows) = self.canvas, self._grid_lines()
        labels = [(0, row, f"{y:g}") for y, row in rows.items()]
        for x, column in columns.items():
            if 4 < column < canvas.width - 2:
                labels.append((column - len(f"{x:g}") // 2, canvas.height - 1, f"{x:g}"))
        faint = blend(self.palette.grid, self.palette.muted, 0.5)
        for column, row, text in labels:
            around = range(max(0, column - 1), min(canvas.width, column + len(text) + 1))
            if all(canvas.is_bare(near, row) for near in around):
                canvas.write(column, row, text, faint)

    def _cells(self) -> None:
        for number, drawn in self.drawn.items():
            draw_disc(self.canvas, drawn.column, drawn.row, drawn.shape, drawn.colour, drawn.ink)
            for down, text in drawn.labels:
                if down or self.detail == Detail.LETTER:
                    column = drawn.column - len(text) // 2
                    self.write(column, drawn.row + down, text, drawn.ink, drawn.colour)
            if self.detail > Detail.LETTER and is_full(self.cells[number]):
                self._mark_full(drawn)

    def _mark_full(self, drawn: Drawn) -> None:
        if len(drawn.labels) == Detail.DISC:
            below = drawn.labels[-1][1]
            self.write(drawn.column - len(below) // 2 - 1, drawn.row + 1, FULL, drawn.ink)
        else:
            self.write(drawn.sides[1], drawn.top, FULL, drawn.colour)

    def _counts(self) -> None:
        """Each is shown whole or not at all: 148 with a digit covered would read as 14."""
        for cell, drawn in reversed(self.drawn.items()) if self.detail > Detail.LETTER else ():
            text = dict(drawn.labels)[0]
            left = drawn.column - len(text) // 2
            with_gaps = [(column, drawn.row) for column in range(left - 1, left + len(text) + 1)]
            if self.counts.keys().isdisjoint(with_gaps):
                self.write(left, drawn.row, text, drawn.ink, drawn.colour)
                self.counts.update(dict.fromkeys(with_gaps[1:-1], cell))

    def _sign(self, cell: int | None, text: str, colour: str) -> None:
        if cell is not None and (drawn := self.drawn.get(cell)):
            row = drawn.row + min(down for down, _ in drawn.labels) - 1
            if row < 0:
                row, text = drawn.bottom + 1, text.replace("▼", "▲")
            self.write(drawn.column - len(text) // 2, row, text, text_on(colour), colour)

    def _bracket(self, cell: int, pair: str, colour: str) -> None:
        if drawn := self.drawn.get(cell):
            for column, char in zip(drawn.sides, pair, strict=True):
                column += {-1: 1, self.canvas.width: -1}.get(column, 0)  # keep it on the map
                self.write(column, drawn.row, char, colour, self.palette.ground)

    def write(self, column: int, row: int, text: str, fg: str, bg: str | None = None) -> None:
        self.canvas.write(column, row, text, fg, bg, bold=True)
        self.taken.update((column + across, row) for across in range(len(text)))

    def free_spot(self, width: int, spots: Iterable[Spot], taken: set[Spot]) -> Spot | None:
        """The first of `spots` at which a text this wide is on the map and touches no other."""
        for left, row in spots:
            fits = 0 <= left <= self.camera.width - width and 0 <= row < self.camera.height
            if fits and taken.isdisjoint([(at, row) for at in range(left - 1, left + width + 1)]):
                return left, row
        return None
