"""The map grid: it keeps the camera, runs the animations, and knows what is drawn where."""

from collections.abc import Sequence
from time import monotonic

from textual.geometry import Offset, Region
from textual.timer import Timer

from vwtui.games.virus.chronicle import Event
from vwtui.games.virus.view import CellView
from vwtui.ui.virus.controls import Controls
from vwtui.ui.virus.painter import LARGEST, Drawn, Painter
from vwtui.ui.widgets.camera import Bounds, Camera
from vwtui.ui.widgets.canvas import Canvas
from vwtui.ui.widgets.map_view import MapView

MAX_SCALE = 11.0
FLIGHT_SECONDS = 0.4
FRAME_SECONDS = 1 / 15
# A crowded map is redrawn once a tick only, which leaves the time for the player's clicks.
MOST_CELLS_ANIMATED = 80


def bounds_of(cells: Sequence[CellView], margin: float = LARGEST + 0.2) -> Bounds:
    xs, ys = [cell.x for cell in cells], [cell.y for cell in cells]
    return Bounds(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


class Field(MapView):
    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self.controls = controls
        self.camera = Camera(bounds_of(controls.battle.cells), MAX_SCALE)
        self.drawn: dict[int, Drawn] = {}
        self._counts: dict[tuple[int, int], int] = {}
        self._launched: dict[Event, float] = {}
        self._next_frame: Timer | None = None

    def paint(self, canvas: Canvas) -> None:
        self.camera.width, self.camera.height = canvas.width, canvas.height
        self._keep_cells_in_bounds()
        painter = Painter(canvas, self.camera, self.controls)
        painter.paint(self._sends())
        self.drawn, self._counts = painter.drawn, painter.counts
        if self.drag:
            self._paint_drag(canvas, *self.drag)

    def _keep_cells_in_bounds(self) -> None:
        """The view widens only when a cell leaves it, so that it stays still under the mouse."""
        held, cells = self.camera.bounds, self.controls.battle.cells
        left, bottom, right, top = bounds_of(cells, margin=0.5)
        if left < held.left or bottom < held.bottom or right > held.right or top > held.top:
            self.camera.bounds = bounds_of(cells, margin=LARGEST + 1)

    def _sends(self) -> list[tuple[Event, float | None]]:
        """Those of this tick and the last, each with how far its swarm has flown."""
        battle, now = self.controls.battle, monotonic()
        recent = [event for event in battle.chronicle.sends if event.tick >= battle.tick - 1]
        if self.app.animation_level == "none" or len(battle.cells) > MOST_CELLS_ANIMATED:
            return [(event, None) for event in recent]
        self._launched = {event: self._launched.get(event, now) for event in recent}
        flights = [(event, (now - time) / FLIGHT_SECONDS) for event, time in self._launched.items()]
        if self._next_frame is None and any(flown < 1 for _, flown in flights):
            self._next_frame = self.set_timer(FRAME_SECONDS, self._animate_frame)
        return [(event, flown if flown < 1 else None) for event, flown in flights]

    def _animate_frame(self) -> None:
        self._next_frame = None
        self.redraw()

    def _paint_drag(self, canvas: Canvas, start: Offset, end: Offset) -> None:
        left, top, right, bottom = start.x + 0.5, start.y + 0.5, end.x + 0.5, end.y + 0.5
        if self.controls.owns(self.cell_at(start)) and self.cell_at(end) is not None:
            canvas.line((left, top), (right, bottom), canvas.palette.accent)
            return
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        for side in range(4):
            canvas.line(corners[side - 1], corners[side], canvas.palette.accent)

    def cell_at(self, at: Offset) -> int | None:
        """The topmost cell that is drawn there."""
        column, row = at
        if (column, row) in self._counts:
            return self._counts[column, row]
        return next((n for n in reversed(self.drawn) if self.drawn[n].covers(column, row)), None)

    def cells_in(self, start: Offset, end: Offset) -> list[int]:
        box = Region.from_union([Region(*start, 1, 1), Region(*end, 1, 1)])
        return [n for n, drawn in self.drawn.items() if box.contains(drawn.column, drawn.row)]

    def zoom(self, factor: float, at: Offset | None) -> None:
        cells = [self.controls.battle.cells[cell] for cell in self.controls.studied[:1]]
        anchor = (cells[0].x, cells[0].y) if cells else None
        self.camera.zoom_by(factor, anchor if at is None else self.camera.to_world(*at))

    def pan(self, columns: int, rows: int) -> None:
        self.camera.pan(columns, rows)

    def fit(self) -> None:
        self.camera.bounds = bounds_of(self.controls.battle.cells)
        self.camera.fit()
