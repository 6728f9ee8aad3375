"""A draft on screen: a picture of it, and the sheet that passes clicks and keys to `Controls`."""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product

from textual import events
from textual.geometry import Offset
from textual.message import Message

from vwtui.errors import UserError
from vwtui.games.virus.editing.cells import turned, twins_of
from vwtui.games.virus.editing.draft import Draft, place_of
from vwtui.games.virus.rules.view import Neighbours, view_cells
from vwtui.ui.keys import bindings
from vwtui.ui.themes import blend, text_on
from vwtui.ui.virus.editor.controls import Controls
from vwtui.ui.virus.field import MAX_SCALE
from vwtui.ui.virus.looks import MARKS, colour_of
from vwtui.ui.virus.painter import Painter
from vwtui.ui.widgets.camera import Bounds, Camera
from vwtui.ui.widgets.canvas import Canvas, CanvasView
from vwtui.ui.widgets.map_view import CameraMap, MapView

LEAST_CORNER = 8.5 + 5j
"""An empty map shows the room that is readable in the smallest window."""
MARGIN = 1.3
MOST_CELLS_LINKED = 200


def bounds_round(points: Collection[complex]) -> Bounds:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return Bounds(min(xs) - MARGIN, min(ys) - MARGIN, max(xs) + MARGIN, max(ys) + MARGIN)


def bounds_of_draft(draft: Draft) -> Bounds:
    places = [place_of(cell) for cell in draft.cells.values()] or [0j]
    left, bottom, right, top = bounds_round(places)
    middle = complex(left + right, bottom + top) / 2 if draft.mirror == 1 else 0j
    return bounds_round([*places, middle - LEAST_CORNER, middle + LEAST_CORNER])


class DraftPainter(Painter):
    """A painter numbers cells by their places in the map. `ids` turns those into a draft's ids."""

    def __init__(self, canvas: Canvas, camera: Camera, draft: Draft) -> None:
        self.draft, self.ids = draft, list(draft.cells)
        super().__init__(canvas, camera, view_cells(draft.built(), draft.rule_set))

    def paint(self) -> None:
        self._grid()
        self._underneath()
        self._cells()
        self._on_top()

    def _grid(self) -> None:
        """A mark at each round x and y, whose numbers stand along the bottom and left edges."""
        canvas, camera, palette = self.canvas, self.camera, self.palette
        power = 10 ** math.floor(math.log10(7 / camera.scale))
        step = next(n * power for n in (1, 2, 5, 10) if n * power * camera.scale >= 7)
        left, top = camera.to_world(0, 0)
        right, bottom = camera.to_world(canvas.width - 1, canvas.height - 2)
        xs = [n * step for n in range(math.ceil(left / step), math.floor(right / step) + 1)]
        ys = [n * step for n in range(math.ceil(bottom / step), math.floor(top / step) + 1)]
        for x, y in product(xs, ys):
            canvas.put(*camera.to_character(x, y), "+" if x == 0 or y == 0 else "·", palette.grid)
        self._axes = [(0, camera.to_character(0, y)[1], f"{y:g}") for y in ys]
        for x in xs:
            if 4 < (column := camera.to_character(x, 0)[0]) < canvas.width - 2:
                self._axes.append((column - len(f"{x:g}") // 2, canvas.height - 1, f"{x:g}"))

    def _underneath(self) -> None:
        """Which cells are in range of which, and the supply lines and walks."""
        canvas, palette, near = self.canvas, self.palette, Neighbours(self.cells)
        faint = blend(palette.grid, palette.muted, 0.4)
        for number in self.drawn if len(self.drawn) <= MOST_CELLS_LINKED else ():
            for other in near.within(self.cells[number], self.cells[number].attackRange)[:8]:
                start, end = sorted((self.centre_of(number), self.centre_of(other.id)))
                canvas.line(start, end, faint)
        for number, cell in enumerate(self.draft.cells.values()):
            colour = colour_of(self.cells[number].colour, palette)
            if (target := self.draft.named(cell.get("supply"))) is not None:
                canvas.line(self.centre_of(number), self.centre_of(self.ids.index(target)), colour)
            if "to" in cell:
                canvas.line(self.centre_of(number), self.camera.to_screen(*cell["to"]), colour, 3)
                canvas.put(*self.camera.to_character(*cell["to"]), "×", colour, bold=True)

    def _on_top(self) -> None:
        gold, faint = self.palette.teams[3], blend(self.palette.grid, self.palette.muted, 0.5)
        for number, cell in enumerate(self.draft.cells.values()):
            if "mark" in cell:
                self._sign(number, (f" {MARKS[cell['mark']]} ", text_on(gold), gold))
        for column, row, text in self._axes:  # only where it cannot be taken for a cell's number
            if all(self.cell_at((column + n, row)) is None for n in range(-1, len(text) + 1)):
                self.canvas.write(column, row, text, faint)


class _EditingPainter(DraftPainter):
    def __init__(self, canvas: Canvas, view: "Sheet") -> None:
        super().__init__(canvas, view.camera, view.controls.draft)
        self._controls, self._flagged = view.controls, view.flagged

    def _underneath(self) -> None:
        super()._underneath()
        controls, camera, palette = self._controls, self.camera, self.palette
        if controls.selected is not None:
            number = self.ids.index(controls.selected)
            cell = self.cells[number]
            radius = cell.attackRange * camera.scale
            self.canvas.ring(camera.to_screen(cell.x, cell.y), radius, palette.accent, 3)
            if controls.mode in ("supply", "walk"):
                end = camera.to_screen(controls.cursor.real, controls.cursor.imag)
                self.canvas.line(self.centre_of(number), end, palette.accent)

    def _on_top(self) -> None:
        super()._on_top()
        controls, palette, mirror = self._controls, self.palette, self.draft.mirror
        for number in self._flagged:
            self._bracket(number, "!!", palette.alarm)
        if controls.selected is not None:
            for twin in twins_of(self.draft, controls.selected):
                if twin is not None:
                    self._bracket(self.ids.index(twin), "‹›", palette.muted)
            self._bracket(self.ids.index(controls.selected), "[]", palette.text)
        if controls.selected is None or controls.mode in ("supply", "walk"):
            for turn in reversed(range(mirror)):
                point = turned(controls.cursor, turn, mirror)
                colour = palette.muted if turn else palette.accent
                if (spot := self.camera.to_character(point.real, point.imag)) not in self.bodies:
                    self.canvas.put(*spot, "✛", colour, bold=True)
                elif not turn:
                    self._bracket(self.bodies[spot], "»«", colour)


class DraftPicture(CanvasView):
    draft: Draft | None = None

    def paint(self, canvas: Canvas) -> None:
        if self.draft:
            camera = Camera(bounds_of_draft(self.draft), MAX_SCALE, canvas.width, canvas.height)
            DraftPainter(canvas, camera, self.draft).paint()


class Sheet(CameraMap):
    SLIP = Offset(1, 0)  # a cell must be able to move by one row
    BINDINGS = bindings("sheet")

    @dataclass
    class Worked(Message):
        """Something may have changed."""

        refusal: UserError | None = None

    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self.controls = controls
        self.camera = Camera(self.extent(), MAX_SCALE)
        self.flagged: set[int] = set()
        """The cells that have a problem, by their places in the map."""
        self._painter: DraftPainter | None = None
        self._grip: complex | None = None
        """During a drag, the offset from the mouse to the dragged cell."""

    def extent(self) -> Bounds:
        return bounds_of_draft(self.controls.draft)

    def zoom_anchor(self) -> tuple[float, float]:
        return self.controls.cursor.real, self.controls.cursor.imag

    def paint(self, canvas: Canvas) -> None:
        self.camera.width, self.camera.height = canvas.width, canvas.height
        self._painter = _EditingPainter(canvas, self)
        self._painter.paint()

    def cell_at(self, at: Offset) -> int | None:
        """The id of the cell that is drawn there."""
        painter = self._painter
        place = painter.cell_at(at) if painter else None
        return None if painter is None or place is None else painter.ids[place]

    def point_at(self, at: Offset) -> complex:
        return complex(*self.camera.to_world(*at))

    def follow_cursor(self) -> None:
        """The map has no edge: the view widens to take in wherever the cursor has gone."""
        camera, controls = self.camera, self.controls
        mirror, scale = controls.draft.mirror, camera.scale
        points = [turned(controls.cursor, turn, mirror) for turn in range(mirror)]
        left, bottom, right, top = camera.bounds
        if not all(left < point.real < right and bottom < point.imag < top for point in points):
            corners = complex(left + MARGIN, bottom + MARGIN), complex(right - MARGIN, top - MARGIN)
            camera.bounds = bounds_round([*points, *corners])
            if camera.zoom != 1:
                camera.zoom *= scale / camera.scale
        column, row = camera.to_screen(*self.zoom_anchor())
        if not (0 <= column < camera.width and 0 <= row < camera.height):
            camera.look_at(*self.zoom_anchor())

    @contextmanager
    def working(self, *, interrupting: bool = False) -> Iterator[None]:
        """Wraps a use of the controls: it redraws, and tells the screen of any refusal.

        `interrupting` first puts down whatever is being carried.
        """
        refusal = None
        try:
            if interrupting:
                self.controls.stop()
            yield
        except UserError as error:
            refusal = error
        if self._grip is None:  # the map keeps still under a drag
            self.follow_cursor()
        self.redraw()  # now, since the next click is looked up in what is drawn
        self.post_message(self.Worked(refusal))

    def action_step(self, across: int, up: int) -> None:
        with self.working():
            self.controls.step(complex(across, up))

    def action_press(self) -> None:
        with self.working():
            self.controls.press()

    def action_next(self, step: int) -> None:
        with self.working():
            self.controls.point_at_next(step)

    def action_delete(self) -> None:
        with self.working(interrupting=True):
            self.controls.delete()

    def action_copy(self) -> None:
        with self.working(interrupting=True):
            self.controls.pick_up_copy()

    def action_team(self) -> None:
        with self.working(interrupting=True):
            self.controls.next_team()

    def action_viruses(self, sign: int) -> None:
        with self.working(interrupting=True):
            self.controls.add_viruses(sign)

    def action_fine(self) -> None:
        with self.working():
            self.controls.fine = not self.controls.fine

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        with self.working():
            if self._grip is None:
                self.controls.click(self.cell_at(event.at), self.point_at(event.at))
            else:  # a drag that came back to its start
                self._grip = None
                self.controls.cancel()

    def on_map_view_right_clicked(self, event: MapView.RightClicked) -> None:
        controls = self.controls
        with self.working():
            if controls.mode != "point":
                controls.cancel()
                return
            controls.select(self.cell_at(event.at))
            if controls.selected is not None:
                controls.delete()

    def on_map_view_hovered(self, event: MapView.Hovered) -> None:
        if event.at is not None and self.controls.mode != "point":
            with self.working():
                self.controls.point_at(self.point_at(event.at))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.call_next(self._follow_drag)  # once `MapView` has had the event

    def _follow_drag(self) -> None:
        if self.drag:
            self._drag(*self.drag)

    def on_map_view_dragged(self, event: MapView.Dragged) -> None:
        self._drag(event.start, event.end)
        if self._grip is not None:
            with self.working(interrupting=True):
                self._grip = None
        elif event.start.get_distance_to(event.end) < 2:  # a click on the ground slid by a row
            self.on_map_view_clicked(self.Clicked(event.start, adding=False))

    def _drag(self, start: Offset, end: Offset) -> None:
        controls = self.controls
        if self._grip is None and (cell := self.cell_at(start)) is not None:
            controls.stop()
            controls.select(cell)
            controls.pick_up()
            self._grip = controls.cursor - self.point_at(start)
        if self._grip is not None:
            with self.working():
                controls.point_at(self.point_at(end) + self._grip)
