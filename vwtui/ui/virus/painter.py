"""Draws cells: round, each in a place of its own, with as much inside as the map has room for."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.rules.view import CellView, is_full
from vwtui.ui.themes import text_on
from vwtui.ui.virus.layout import Box, Layout, Spot, lay_out
from vwtui.ui.virus.looks import FACES, FULL, build_of, colour_of, letter_of, short_count, worth_of
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.canvas import Canvas, Ink
from vwtui.ui.widgets.discs import oval


class Form(NamedTuple):
    lines: int
    """The lines of text in a cell. With none, it is a single character."""
    headroom: int
    """The rows kept free over it, for a sign."""


FORMS = ROUND, SMALL, TIGHT, DOT = Form(2, 1), Form(1, 1), Form(1, 0), Form(0, 0)
MOST_FILLED = 0.62
"""The share of the map that cells may take. Past it, they take the next smaller form."""
WIDTH, WIDEST = 1.4, 2.3
"""In units: a cell of size 1, and any cell."""
LEAST_WIDTH = 6
"""In columns: what the longest text needs, beside any stars."""

Text = tuple[str, str, str]
"""Characters, their ink and their ground."""


class Drawn(NamedTuple):
    """Where a cell was put, which is also where a click finds it. Its number is on `row`."""

    column: int
    row: int
    width: int
    """The most columns that it may take."""
    rows: range
    """The rows of its body. A sliver of it, the rim, may show over and under them."""

    @property
    def centre(self) -> tuple[float, float]:
        return self.column + 0.5, (self.rows.start + self.rows.stop) / 2


class Look(NamedTuple):
    colour: str
    ink: str
    face: str
    number: int
    badge: str
    """One character beside the face, or none."""


class Stamp(NamedTuple):
    """A cell's characters, by their steps from its `Drawn.column` and `Drawn.row`."""

    body: dict[Spot, tuple[str, Ink]]
    rim: dict[Spot, tuple[str, Ink]]


@lru_cache(maxsize=2048)
def _stamp(lines: tuple[str, ...], width: int, height: float, rows: range, *inks: str) -> Stamp:
    """An oval whose middle is between two lines of text, or within the only one."""
    colour, ink, ground = inks
    fill, edges = (ink, colour, True), ((colour, ground, False), (ground, colour, False))
    stamp = Stamp({}, {})
    shape = oval(width, height, complex(width % 2, len(lines) % 2) / 2) if width else {}
    for spot, (glyph, swapped) in shape.items():
        part = stamp.body if spot[1] in rows else stamp.rim
        part[spot] = glyph, fill if glyph == " " else edges[swapped]
    for down, text in enumerate(lines, 1 - len(lines)):
        for across, char in enumerate(text, -(len(text) // 2)):
            stamp.body[across, down] = char, fill
    return stamp


class Painter:
    """Needs no battle, so it can also draw a picture of a map."""

    AIR = 0.5
    """The columns to leave between cells, where there is room."""

    def __init__(
        self,
        canvas: Canvas,
        camera: Camera,
        cells: Sequence[CellView],
        last: "Painter | None" = None,
    ) -> None:
        """While the view stays the same, cells keep their form and places in the `last` picture."""
        self.canvas, self.camera, self.cells = canvas, camera, cells
        self.palette, self._scale = canvas.palette, camera.scale
        self._view: object = camera.width, camera.height, camera.zoom, camera.turned
        self.form: Form
        self._layout: Layout
        self.form, self._layout = self._lay_out(last if last and last._view == self._view else None)
        boxes, corners = self._layout
        self.drawn = {n: _place(corners[n], boxes[n], self.form) for n in corners}
        self.bodies: dict[Spot, int] = {}
        """Whose body, sign or bracket each character shows. Nothing is drawn over these."""
        self.rims: dict[Spot, int] = {}
        """Whose rim. A rim gives way to a sign or an attack."""
        self.sign_rows: dict[int, int] = {}

    def paint(self) -> None:
        self._cells()

    def centre_of(self, cell: int) -> tuple[float, float]:
        if drawn := self.drawn.get(cell):
            return drawn.centre
        return self.camera.to_screen(self.cells[cell].x, self.cells[cell].y)

    def cell_at(self, spot: Spot) -> int | None:
        return self.bodies.get(spot, self.rims.get(spot))

    def _lay_out(self, last: "Painter | None") -> tuple[Form, Layout]:
        """The largest form in which all the cells in view find room, and their places."""
        camera, cells = self.camera, self.cells
        columns, rows, room = camera.width, camera.height, camera.room(LEAST_WIDTH)
        points = enumerate(camera.to_screens((cell.x, cell.y) for cell in cells))
        seen = {n: (x, y) for n, (x, y) in points if 0 <= x < columns and 0 <= y < rows}
        for form in FORMS[FORMS.index(last.form) if last else 0 :]:
            sizes = {size: self._box(size, form) for size in {cell.size for cell in cells}}
            spare = MOST_FILLED - sum(math.prod(sizes[cell.size]) for cell in cells) / room
            if spare < 0:
                continue
            lift, air = form.headroom / 2, self.AIR * min(1, 5 * spare) * form.headroom
            boxes = {n: Box(x, y - lift, *sizes[cells[n].size]) for n, (x, y) in seen.items()}
            if layout := lay_out(boxes, columns, rows, air, last._layout if last else None):
                return form, layout
        # With hardly a character for each, the teams' cells lie over the neutral ones.
        order = sorted(seen, key=lambda n: cells[n].colour != NEUTRAL)
        piled = {n: Box(*seen[n], 1, 1) for n in order}
        return DOT, Layout(piled, {n: (int(box.x), int(box.y)) for n, box in piled.items()})

    def _true_width(self, size: float) -> int:
        return round(min(WIDTH * math.sqrt(size), WIDEST) * self._scale)

    def _box(self, size: float, form: Form) -> tuple[int, int]:
        """The columns and rows that a cell is given, with a column to part it from the next.

        What it holds plays no part, so that no cell moves as another breeds or changes mood.
        """
        least, true = LEAST_WIDTH + (size > 1), self._true_width(size)
        if form == ROUND:
            return max(least, true) + 1, 2 * max(1, (true + 1) // 4) + form.headroom
        return LEAST_WIDTH + len(worth_of(size)) + 1 if form.lines else 1, 1 + form.headroom

    def _look(self, cell: CellView) -> Look:
        colour = colour_of(cell.colour, self.palette)
        return Look(colour, text_on(colour), FACES[cell.mood], cell.viruses, FULL * is_full(cell))

    def _stamp_of(self, cell: CellView, drawn: Drawn) -> Stamp:
        look, letter, worth = self._look(cell), letter_of(cell.colour), worth_of(cell.size)
        number, height, build = letter + short_count(look.number), 3.0, build_of(cell)
        lines: tuple[str, ...]
        if self.form == ROUND:
            lines = look.face + build + worth + look.badge, number
            snug, true = max(map(len, lines)) + 2, self._true_width(cell.size)
            # The text is in the middle only if it and the cell are both odd or both even.
            width = min(drawn.width, max(snug, true - (true - snug) % 2))
            height = max(3.5 + width / 4, min(width, true))
        elif self.form == DOT:
            lines, width = (look.badge.strip(FULL) or letter or build or worth[:1] or "·",), 0
        else:
            lines = (number + (look.badge or build or look.face[0]) + worth,)
            width = min(drawn.width, len(lines[0]) + 2)
        rows = range(drawn.rows.start - drawn.row, drawn.rows.stop - drawn.row)
        return _stamp(lines, width, height, rows, look.colour, look.ink, self.palette.ground)

    def _cells(self) -> None:
        stamps = {n: self._stamp_of(self.cells[n], drawn) for n, drawn in self.drawn.items()}
        chars, inks, height = self.canvas.chars, self.canvas.inks, self.camera.height
        for number, stamp in stamps.items():
            column, row, _, _ = self.drawn[number]
            for (across, down), drawing in stamp.body.items():
                spot = x, y = column + across, row + down
                chars[y][x], inks[y][x] = drawing
                self.bodies[spot] = number
        for number, stamp in stamps.items():
            column, row, _, _ = self.drawn[number]
            for (across, down), drawing in stamp.rim.items():
                spot = x, y = column + across, row + down
                if 0 <= y < height and spot not in self.bodies:
                    chars[y][x], inks[y][x] = drawing
                    self.rims[spot] = number

    def _write(self, cell: int, column: int, row: int, *texts: Text) -> bool:
        """Write what belongs to a cell, whole and over no other text, or else return False."""
        spots = [(column + n, row) for n in range(sum(len(text) for text, _, _ in texts))]
        on_map = 0 <= row < self.camera.height and 0 <= column <= self.camera.width - len(spots)
        if not (on_map and self.bodies.keys().isdisjoint(spots)):
            return False
        self.bodies.update(dict.fromkeys(spots, cell))
        for text, ink, ground in texts:
            self.canvas.write(column, row, text, ink, ground, bold=True)
            column += len(text)
        return True

    def _sign(self, cell: int, *texts: Text) -> None:
        """Write over a cell, or failing that under it."""
        if drawn := self.drawn.get(cell):
            column = drawn.column - sum(len(text) for text, _, _ in texts) // 2
            turned = [(text.translate(_UPSIDE_DOWN), ink, ground) for text, ink, ground in texts]
            if self._write(cell, column, drawn.rows.start - 1, *texts):
                self.sign_rows[cell] = drawn.rows.start - 1
            elif self._write(cell, column, drawn.rows.stop, *turned):
                self.sign_rows.setdefault(cell, drawn.rows.stop)

    def _bracket(self, cell: int, pair: str, colour: str) -> None:
        """Beside the cell, or on its edge where a neighbour or the map's end is that close."""
        if (drawn := self.drawn.get(cell)) is None:
            return
        for char, step in zip(pair, (-1, 1), strict=True):
            column, row = drawn.column, drawn.row
            while self.bodies.get((column + step, row)) == cell:
                column += step
            is_beside = self._write(cell, column + step, row, (char, colour, self.palette.ground))
            if not is_beside and not self.canvas.inks[row][column][2]:  # text is bold
                self.canvas.put(column, row, char, colour, self.palette.ground, bold=True)


_UPSIDE_DOWN = str.maketrans("▼↓", "▲↑")


def _place(corner: Spot, box: Box, form: Form) -> Drawn:
    (left, top), (_, _, width, height) = corner, box
    body = range(top + form.headroom, top + height)
    return Drawn(left + (width - 1) // 2, body[len(body) // 2], width - 1, body)
