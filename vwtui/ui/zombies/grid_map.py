"""The map, and the small overview of the whole board beside it."""

from dataclasses import dataclass

from textual import events
from textual.geometry import Offset
from textual.message import Message

from vwtui.ui.widgets.canvas import Canvas, CanvasView
from vwtui.ui.widgets.map_view import MapView
from vwtui.ui.zombies.camera import CLOSE, WHOLE, GridCamera
from vwtui.ui.zombies.controls import Controls
from vwtui.ui.zombies.painter import Painter


class GridMap(MapView):
    class Moved(Message):
        """The player has zoomed or panned."""

    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self.controls = controls
        self.camera = GridCamera(controls.game.board.size, CLOSE if controls.followed else WHOLE)
        self.tracking = controls.followed is not None
        """Whether the followed player is kept in the middle."""
        self._tags: dict[Offset, int] = {}

    def paint(self, canvas: Canvas) -> None:
        self.camera.width, self.camera.height = canvas.width, canvas.height
        if self.tracking and self.controls.square is not None:
            self.camera.look_at(self.controls.square)
        painter = Painter(canvas, self.camera, self.controls)
        painter.paint()
        self._tags = painter.tags

    def square_at(self, at: Offset | None) -> int | None:
        """The square that is drawn there: from afar, the one whose piece shows."""
        if at is None:
            return None
        if at in self._tags:
            return self._tags[at]
        return max(self.camera.squares_at(at), key=self.controls.kinds.item, default=None)

    def track(self) -> None:
        """Close in on the followed player, and stay with it."""
        self.tracking = True
        if not self.camera.has_tiles:
            self.camera.zoom = CLOSE

    def look_at(self, square: int) -> None:
        self.track()
        self.tracking = False
        self.camera.look_at(square)

    def zoom(self, factor: float, at: Offset | None) -> None:
        self.camera.zoom_by(factor > 1, None if self.tracking else at)
        self.post_message(self.Moved())

    def pan(self, columns: int, rows: int) -> None:
        self.tracking = False
        self.camera.pan(columns, rows)
        self.post_message(self.Moved())

    def fit(self) -> None:
        self.tracking, self.camera.zoom, self.camera.centre = False, WHOLE, None
        self.post_message(self.Moved())


class Overview(CanvasView):
    """The whole board, with corners round the part that the map shows."""

    BORDER_TITLE = "Overview"

    @dataclass
    class Picked(Message):
        square: int

    def __init__(self, main_map: GridMap) -> None:
        super().__init__()
        self._map = main_map
        self._camera = GridCamera(main_map.camera.size)

    def paint(self, canvas: Canvas) -> None:
        camera, shown = self._camera, self._map.camera
        camera.width, camera.height = canvas.width, canvas.height
        Painter(canvas, camera, self._map.controls).paint(tagged=False)
        frame = shown.frame
        corners = frame.offset, frame.top_right - (1, 0), frame.bottom_left - (0, 1)
        for mark, corner in zip("┏┓┗┛", (*corners, frame.bottom_right_inclusive), strict=True):
            squares = shown.squares_at(corner)
            if squares and (at := camera.place(squares[0])) is not None:
                canvas.put(at.x, at.y, mark, canvas.palette.text, bold=True)

    def on_click(self, event: events.Click) -> None:
        if squares := self._camera.squares_at(event.screen_offset - self.content_region.offset):
            self.post_message(self.Picked(squares[len(squares) // 2]))
