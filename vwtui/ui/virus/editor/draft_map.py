"""A draft on screen: the map to edit it on, and a picture of it."""

from collections.abc import Collection

from textual.geometry import Offset

from vwtui.games.virus.editing.cells import turned, twins_of
from vwtui.games.virus.editing.draft import Draft, place_of
from vwtui.games.virus.rules.view import Neighbours, view_cells
from vwtui.ui.themes import blend
from vwtui.ui.virus.editor.controls import Controls
from vwtui.ui.virus.field import MAX_SCALE
from vwtui.ui.virus.looks import MARKS, colour_of
from vwtui.ui.virus.painter import Painter
from vwtui.ui.widgets.camera import Bounds, Camera
from vwtui.ui.widgets.canvas import Canvas, CanvasView
from vwtui.ui.widgets.map_view import MapView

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
    """It counts cells by their places in the map, as the game does; a draft goes by its ids."""

    def __init__(self, canvas: Canvas, camera: Camera, draft: Draft) -> None:
        self.draft, self.ids = draft, list(draft.cells)
        super().__init__(canvas, camera, view_cells(draft.built(), draft.rule_set))

    def paint(self) -> None:
        self._lay_out()
        self._grid()
        self._underneath()
        self._cells()
        self._on_top()
        self._counts()
        self._axes()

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
        for number, cell in enumerate(self.draft.cells.values()):
            if "mark" in cell:
                self._sign(number, f" {MARKS[cell['mark']]} ", self.palette.teams[3])


class _EditingPainter(DraftPainter):
    def __init__(self, canvas: Canvas, view: "DraftMap") -> None:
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
                self.write(*self.camera.to_character(point.real, point.imag), "✛", colour)


class DraftPicture(CanvasView):
    draft: Draft | None = None

    def paint(self, canvas: Canvas) -> None:
        if self.draft:
            camera = Camera(bounds_of_draft(self.draft), MAX_SCALE, canvas.width, canvas.height)
            DraftPainter(canvas, camera, self.draft).paint()


class DraftMap(MapView):
    """It keeps the camera, and knows what is drawn where."""

    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self.controls = controls
        self.camera = Camera(bounds_of_draft(controls.draft), MAX_SCALE)
        self.flagged: set[int] = set()
        """The cells that have a problem, by their places."""
        self._painter: DraftPainter | None = None

    def paint(self, canvas: Canvas) -> None:
        self.camera.width, self.camera.height = canvas.width, canvas.height
        self._painter = _EditingPainter(canvas, self)
        self._painter.paint()

    def cell_at(self, at: Offset) -> int | None:
        """The id of the topmost cell that is drawn there."""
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
        column, row = camera.to_screen(controls.cursor.real, controls.cursor.imag)
        if not (0 <= column < camera.width and 0 <= row < camera.height):
            camera.look_at(controls.cursor.real, controls.cursor.imag)

    def zoom(self, factor: float, at: Offset | None) -> None:
        anchor = self.controls.cursor if at is None else self.point_at(at)
        self.camera.zoom_by(factor, (anchor.real, anchor.imag))

    def pan(self, columns: int, rows: int) -> None:
        self.camera.pan(columns, rows)

    def fit(self) -> None:
        self.camera.bounds = bounds_of_draft(self.controls.draft)
        self.camera.fit()
