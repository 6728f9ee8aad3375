"""Draws the field: the grid, then lines and rings, then the cells, then the marks on them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from vwtui.games.virus.chronicle import Event
from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.view import CellView
from vwtui.ui.themes import blend, text_on
from vwtui.ui.virus.controls import Controls
from vwtui.ui.virus.looks import FACES, MARKS, colour_of, letter_of, short_count
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.canvas import Canvas
from vwtui.ui.widgets.discs import Disc, disc, draw_disc

# Columns to a unit at which a cell has room for three lines of text, and for one.
FACE_SCALE, LABEL_SCALE = 2.6, 1.5
# Radii in units, and the population at which a cell stops swelling.
SMALLEST, LARGEST, LARGEST_PLAIN, FULL_GROWN = 0.52, 1.02, 0.85, 300
ROOM_FOR_A_FACE = 2.75
MOST_RINGS = 6
ARROWS = "→↗↑↖←↙↓↘"
_ONE_CHARACTER: Disc = {(0, 0): (" ", True)}


class Drawn(NamedTuple):
    """Where a cell was put, which is also where a click finds it."""

    colour: str
    column: int
    row: int
    shape: Disc
    labels: tuple[tuple[int, str], ...]
    """Lines of text, each by its row from the centre."""

    def covers(self, column: int, row: int) -> bool:
        across, down = column - self.column, row - self.row
        return (across, down) in self.shape or any(
            down == line and 0 <= across + len(text) // 2 < len(text) for line, text in self.labels
        )

    @property
    def reach(self) -> int:
        """Columns from the centre to the edge."""
        widest = max(len(text) // 2 for _, text in self.labels)
        return max(widest, max(across for across, _ in self.shape))


def _is_plain(cell: CellView) -> bool:
    """A neutral cell in its first mood has no face, so that the teams stand out."""
    return cell.colour == NEUTRAL and cell.mood == "Happy"


class Painter:
    def __init__(self, canvas: Canvas, camera: Camera, controls: Controls) -> None:
        self.canvas, self.camera, self.controls = canvas, camera, controls
        self.palette = canvas.palette
        self.scale = camera.scale
        self.cells = controls.battle.cells
        self.drawn: dict[int, Drawn] = {}
        """The cells in view, from the bottom of any heap to the top."""
        self.counts: dict[tuple[int, int], int] = {}
        """Whose count each character shows. Counts lie over everything else."""

    def paint(self, sends: Sequence[tuple[Event, float | None]]) -> None:
        """Each send comes with how far it has flown, from 0 to 1, or None once it has landed."""
        controls = self.controls
        self._grid()
        self._plans()
        for event, flown in sends:
            self._send(event, flown)
        selected = set(controls.selected)
        for cell in sorted(self.cells, key=lambda c: (c.id in selected, c.colour != NEUTRAL)):
            self._cell(cell, lit=cell.id in selected)
        for event, flown in sends:
            if flown is not None:
                self._swarm(event, flown)
        self._mission_marks()
        self._marks()
        if self.scale >= LABEL_SCALE:
            self._counts()

    def _centre(self, cell: CellView) -> tuple[float, float]:
        column, row = self.camera.to_character(cell.x, cell.y)
        return column + 0.5, row + 0.5

    def _radius(self, cell: CellView) -> float:
        grown = math.sqrt(min(cell.viruses, FULL_GROWN) / FULL_GROWN)
        smallest, largest = SMALLEST * self.scale, LARGEST * self.scale
        if _is_plain(cell):
            largest = LARGEST_PLAIN * self.scale
        elif self.scale >= FACE_SCALE:
            smallest, largest = max(smallest, ROOM_FOR_A_FACE), max(largest, ROOM_FOR_A_FACE + 0.5)
        return round((smallest + (largest - smallest) * grown) * 4) / 4

    def _grid(self) -> None:
        canvas, camera, palette = self.canvas, self.camera, self.palette
        power = 10 ** math.floor(math.log10(7 / self.scale))
        step = next(n * power for n in (1, 2, 5, 10) if n * power * self.scale >= 7)
        left, top = camera.to_world(0, 0)
        right, bottom = camera.to_world(canvas.width - 1, canvas.height - 2)
        xs = [n * step for n in range(math.ceil(left / step), math.floor(right / step) + 1)]
        ys = [n * step for n in range(math.ceil(bottom / step), math.floor(top / step) + 1)]
        columns = [camera.to_character(x, 0)[0] for x in xs]
        faint = blend(palette.grid, palette.muted, 0.5)
        for y in ys:
            row = camera.to_character(0, y)[1]
            for x, column in zip(xs, columns, strict=True):
                canvas.put(column, row, "+" if x == 0 or y == 0 else "·", palette.grid)
            canvas.write(0, row, f"{y:g}", faint)
        for x, column in zip(xs, columns, strict=True):
            if column > 4:
                canvas.write(column - len(f"{x:g}") // 2, canvas.height - 1, f"{x:g}", faint)

    def _plans(self) -> None:
        """Range rings, destinations and supply lines."""
        canvas, camera, controls, palette = self.canvas, self.camera, self.controls, self.palette
        studied = [self.cells[cell] for cell in controls.studied]
        ring_colour = palette.accent if controls.selected else palette.muted
        for cell in studied if len(studied) <= MOST_RINGS else ():
            centre = camera.to_screen(cell.x, cell.y)
            canvas.ring(centre, cell.attackRange * self.scale, ring_colour, gap=2)
        # In classic rules every cell is bound for the centre, which is not worth showing.
        drift = (0, 0) if controls.battle.rules == "classic" else None
        travelling = [
            c for c in self.cells if c.colour == controls.colour and (c.dx, c.dy) != drift
        ]
        for cell in (*travelling, *studied):
            if (cell.dx, cell.dy) != (cell.x, cell.y):
                colour = colour_of(cell.colour, palette)
                canvas.line(self._centre(cell), camera.to_screen(cell.dx, cell.dy), colour, gap=3)
                canvas.put(*camera.to_character(cell.dx, cell.dy), "×", colour, bold=True)
        for source, target in controls.battle.supply_lines.items():
            start, end = self.cells[source], self.cells[target]
            canvas.line(self._centre(start), self._centre(end), colour_of(start.colour, palette))

    def _send(self, event: Event, flown: float | None) -> None:
        canvas, target = self.canvas, self.cells[event.target]
        start, end = self._centre(self.cells[event.cell]), self._centre(target)
        colour = colour_of(event.colour, self.palette)
        canvas.line(start, end, colour)
        if event.kind in ("capture", "wipe"):
            canvas.ring(end, self._radius(target) + 1 + 4 * (flown or 0), colour)

    def _swarm(self, event: Event, flown: float) -> None:
        x, y = self._centre(self.cells[event.cell])
        end_x, end_y = self._centre(self.cells[event.target])
        colour = blend(colour_of(event.colour, self.palette), self.palette.text, 0.6)
        for lag, char in ((0.24, "·"), (0.12, "•"), (0, "●")):
            share = 0.25 + 0.6 * max(0, flown - lag)
            place = math.floor(x + (end_x - x) * share), math.floor(y + (end_y - y) * share)
            self.canvas.put(*place, char, colour, bold=True)

    def _cell(self, cell: CellView, *, lit: bool) -> None:
        canvas = self.canvas
        column, row = self.camera.to_character(cell.x, cell.y)
        margin = LARGEST * self.scale + 3
        if not (
            -margin < column < canvas.width + margin and -margin < row < canvas.height + margin
        ):
            return
        colour = colour_of(cell.colour, self.palette)
        if lit:
            colour = blend(colour, self.palette.text, 0.25)
        ink = text_on(colour)
        shape, labels = self._figure(cell)
        draw_disc(canvas, column, row, shape, colour, ink)
        for down, text in labels:
            if down or self.scale < LABEL_SCALE:
                canvas.write(column - len(text) // 2, row + down, text, ink, colour, bold=True)
        self.drawn[cell.id] = Drawn(colour, column, row, shape, labels)

    def _counts(self) -> None:
        """Each is shown whole or not at all: 148 with a digit covered would read as 14."""
        for cell, drawn in reversed(self.drawn.items()):
            text, colour = dict(drawn.labels)[0], drawn.colour
            left = drawn.column - len(text) // 2
            with_gaps = [(column, drawn.row) for column in range(left - 1, left + len(text) + 1)]
            if self.counts.keys().isdisjoint(with_gaps):
                self.canvas.write(left, drawn.row, text, text_on(colour), colour, bold=True)
                self.counts.update(dict.fromkeys(with_gaps[1:-1], cell))

    def _figure(self, cell: CellView) -> tuple[Disc, tuple[tuple[int, str], ...]]:
        letter, count, face = letter_of(cell.colour), short_count(cell.viruses), FACES[cell.mood]
        if self.scale < LABEL_SCALE:
            return _ONE_CHARACTER, ((0, letter or "·"),)
        shape = disc(self._radius(cell))
        if _is_plain(cell):
            return shape, ((0, count),)
        if self.scale < FACE_SCALE:
            return shape, ((0, f"{letter}{count}{face[0]}"),)
        return shape, ((-1, face), (0, count), (1, letter))

    def _mission_marks(self) -> None:
        """A sign over each cell that the objective names, and arrows over the hint's."""
        objective, hinted = self.controls.battle.objective, self.controls.hinted
        if hinted is not None:
            self._sign(hinted, " ▼▼▼ ", self.palette.accent)
        for mark, cells in zip(MARKS.values(), objective[1:] if objective else (), strict=False):
            for cell in cells:
                sign = f" ▼{mark}▼ " if cell == hinted else f" {mark} "
                self._sign(
                    cell, sign, self.palette.accent if cell == hinted else self.palette.teams[3]
                )

    def _sign(self, cell: int, text: str, colour: str) -> None:
        if drawn := self.drawn.get(cell):
            row = max(0, drawn.row + min(down for down, _ in drawn.labels) - 1)
            self.canvas.write(
                drawn.column - len(text) // 2, row, text, text_on(colour), colour, True
            )

    def _marks(self) -> None:
        canvas, controls, palette = self.canvas, self.controls, self.palette
        for source, target in controls.battle.supply_lines.items():
            start, end = self.cells[source], self.cells[target]
            turn = round(math.atan2(end.y - start.y, end.x - start.x) / math.tau * 8)
            self._badge(source, ARROWS[turn % 8])
        if len(controls.selected) <= MOST_RINGS and controls.mode == "send":
            self._tick_captures()
        for cell in controls.selected:
            self._flank(cell, "[]", palette.text)
        if controls.mode == "move":
            canvas.put(*self.camera.to_character(*controls.aim), "✛", palette.accent, bold=True)
        elif controls.pointed is not None and controls.pointed not in controls.selected:
            self._flank(controls.pointed, "▶◀", palette.accent)

    def _tick_captures(self) -> None:
        """A tick on each cell that the selection would capture now."""
        sources = [self.cells[cell] for cell in self.controls.selected]
        for cell in self.drawn if sources else ():
            target = self.cells[cell]
            if target.colour != sources[0].colour and any(s.reaches(target) for s in sources):
                preview = self.controls.preview(cell)
                if preview and preview.good:
                    self._badge(cell, "✓")

    def _badge(self, cell: int, char: str) -> None:
        drawn = self.drawn.get(cell)
        if drawn and self.scale >= LABEL_SCALE:
            column, colour = drawn.column + (len(drawn.labels) > 1), drawn.colour
            self.canvas.put(column, drawn.row + 1, char, text_on(colour), colour, bold=True)

    def _flank(self, cell: int, pair: str, colour: str) -> None:
        if drawn := self.drawn.get(cell):
            for side, char in zip((-1, 1), pair, strict=True):
                column = drawn.column + side * (drawn.reach + 1)
                column += {-1: 1, self.canvas.width: -1}.get(column, 0)  # keep it on the map
                self.canvas.put(column, drawn.row, char, colour, self.palette.ground, bold=True)
