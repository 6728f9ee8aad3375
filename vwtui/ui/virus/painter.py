"""Draws cells on a grid, each in as much detail as the map has room for."""

import math
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.rules.rulesets import RULE_SETS
from vwtui.games.virus.rules.view import CellView, is_full
from vwtui.ui.themes import blend, text_on
from vwtui.ui.virus.looks import FACES, FULL, colour_of, letter_of, short_count, worth_of
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.canvas import Canvas
from vwtui.ui.widgets.discs import Disc, disc, draw_disc

Spot = tuple[int, int]
"""A column and a row."""

SLOT_WIDTH = 6
"""The columns that a small cell is given, with a gap, beside any for its worth."""
# The steps that a small cell may take aside from another, shortest first.
_NUDGES = sorted(
    ((across, down) for across in range(-4, 5) for down in (0, -1, 1)),
    key=lambda step: math.hypot(step[0], 2.5 * step[1]),
)


# Radii in units, and the population at which a cell without a capacity stops swelling.
SMALLEST, LARGEST, LARGEST_PLAIN, FULL_GROWN = 0.52, 1.02, 0.85, 300
# Under the swarm rules cells are slimmer, to leave air for the swarms.
EMPTY_RADIUS, FULL_RADIUS, WIDEST_RADIUS = 0.56, 0.7, 1.2
ROOM_FOR_A_FACE = 2.75
_ONE_CHARACTER: Disc = {(0, 0): (" ", True)}


class Detail(IntEnum):
    """How many rows of text a cell has."""

    LETTER = 0
    PILL = 1
    BLOB = 2
    DISC = 3


class Figure(NamedTuple):
    shape: Disc
    labels: tuple[tuple[int, str], ...]
    """Lines of text, each by its row from the centre. The count is in row 0."""
    radius: float
    """In columns."""


def detail_for(camera: Camera, cell: CellView) -> Detail:
    """Where there are swarms, cells shrink sooner."""
    airy = RULE_SETS[cell.rules].travels
    if camera.scale >= (3.4 if airy else 2.6):
        return Detail.DISC
    if camera.scale >= 2.05 and camera.scale_across * camera.scale_down >= (5.3 if airy else 4.5):
        return Detail.BLOB
    return Detail.PILL if camera.scale >= 1 and camera.scale_across >= 1.4 else Detail.LETTER


def figure_of(cell: CellView, detail: Detail, scale: float) -> Figure:
    letter, count, worth = letter_of(cell.colour), short_count(cell.viruses), worth_of(cell.size)
    # A neutral cell in its first mood has no face, so that the teams stand out.
    face = "" if cell.colour == NEUTRAL and cell.mood == "Happy" else FACES[cell.mood]
    if detail == Detail.LETTER:
        return Figure(_ONE_CHARACTER, ((0, letter or worth[:1] or "·"),), 0.5)
    if detail == Detail.PILL:
        text = f"{letter}{count}{face[:1]}{worth}".rjust(2)
        return Figure(_pill(len(text)), ((0, text),), 2)
    if detail == Detail.BLOB and (face or worth):
        above, text = face + worth, letter + count
        width = max(5 if worth else 3, len(text))
        return Figure(_blob(width), _lines(above, text, ""), width / 2 + 0.5)
    if detail == Detail.BLOB:
        return Figure(disc(2), ((0, count),), 2)
    radius = _radius(cell, scale, has_face=bool(face or worth))
    return Figure(disc(radius), _lines(face, count, letter + worth), radius)


def _lines(*texts: str) -> tuple[tuple[int, str], ...]:
    return tuple((down, text) for down, text in enumerate(texts, -1) if text)


def _radius(cell: CellView, scale: float, *, has_face: bool) -> float:
    if cell.capacity:
        filled = min(1, cell.viruses / cell.capacity)
        units = (EMPTY_RADIUS + (FULL_RADIUS - EMPTY_RADIUS) * filled) * math.sqrt(cell.size)
        least = ROOM_FOR_A_FACE + (cell.size > 1) / 2
        radius = max(least, min(units, WIDEST_RADIUS) * scale)
    else:
        smallest, largest = SMALLEST * scale, (LARGEST if has_face else LARGEST_PLAIN) * scale
        if has_face:
            smallest, largest = max(smallest, ROOM_FOR_A_FACE), max(largest, ROOM_FOR_A_FACE + 0.5)
        radius = smallest + (largest - smallest) * math.sqrt(min(1, cell.viruses / FULL_GROWN))
    return round(radius * 4) / 4


def _row(width: int, down: int, left: tuple[str, bool], right: tuple[str, bool]) -> Disc:
    first = -(width // 2)
    body: Disc = {(first + across, down): (" ", True) for across in range(width)}
    return {(first - 1, down): left, **body, (first + width, down): right}


@lru_cache(maxsize=16)
def _pill(width: int) -> Disc:
    return _row(width, 0, ("▐", False), ("▌", False))


@lru_cache(maxsize=16)
def _blob(width: int) -> Disc:
    return _row(width, -1, ("▗", False), ("▖", False)) | _row(width, 0, ("▝", False), ("▘", False))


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
