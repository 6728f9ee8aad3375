"""A canvas with the zoom, pan and mouse gestures that every game's map has."""

from dataclasses import dataclass

from textual import events
from textual.geometry import Offset
from textual.message import Message

from vwtui.ui.keys import bindings
from vwtui.ui.shape import shape
from vwtui.ui.widgets.camera import Bounds, Camera
from vwtui.ui.widgets.canvas import CanvasView

LEFT_BUTTON, RIGHT_BUTTON = 1, 3
ZOOM_STEP = 1.4


class MapView(CanvasView, can_focus=True):
    """Subclasses write `paint`, `zoom`, `pan` and `fit`. Positions are columns and rows.

    A press and release becomes exactly one message; Textual's own `Click` also fires after a drag.
    """

    BINDINGS = bindings("map")

    @dataclass
    class Clicked(Message):
        at: Offset
        adding: bool
        """Whether Shift, Ctrl or Alt was held."""

    @dataclass
    class RightClicked(Message):
        at: Offset

    @dataclass
    class Dragged(Message):
        start: Offset
        end: Offset

    @dataclass
    class Hovered(Message):
        at: Offset | None

    SLIP = Offset(1, 1)
    """A hand that slips this far still clicks."""

    drag: tuple[Offset, Offset] | None = None
    """The ends of a drag with the left button, while it lasts."""
    _press: tuple[int, Offset] | None = None
    _panned_to: Offset | None = None

    def zoom(self, factor: float, at: Offset | None) -> None:
        raise NotImplementedError

    def pan(self, columns: int, rows: int) -> None:
        raise NotImplementedError

    def fit(self) -> None:
        raise NotImplementedError

    def action_zoom(self, steps: int, at: Offset | None = None) -> None:
        self.zoom(ZOOM_STEP**steps, at)
        self.redraw()

    def action_pan(self, across: int, down: int) -> None:
        self.pan(across * max(2, self.size.width // 6), down * max(1, self.size.height // 6))
        self.redraw()

    def action_fit(self) -> None:
        self.fit()
        self.redraw()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_zoom(1, self._place(event))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_zoom(-1, self._place(event))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._drop_drag()
        self._press, self._panned_to = (event.button, self._place(event)), None
        self.capture_mouse()

    def on_mouse_release(self) -> None:
        if self.app.mouse_captured is not self:  # a dialog may have opened during a drag
            self._drop_drag()

    def _drop_drag(self) -> None:
        self._press = None
        if self.drag:
            self.drag = None
            self.redraw()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        at = self._place(event)
        if self._press is None:
            self.post_message(self.Hovered(at))
            return
        button, start = self._press
        if button != LEFT_BUTTON:
            if self._panned_to or self._is_drag(start, at):
                self.pan(*((self._panned_to or start) - at))
                self._panned_to = at
        else:
            self.drag = (start, at) if self._is_drag(start, at) else None
        self.redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.release_mouse()
        if self._press is None:
            return
        (button, start), end = self._press, self._place(event)
        self._press = self.drag = None
        if button == LEFT_BUTTON and self._is_drag(start, end):
            self.post_message(self.Dragged(start, end))
        elif button == LEFT_BUTTON:
            self.post_message(self.Clicked(start, event.shift or event.ctrl or event.meta))
        elif button == RIGHT_BUTTON and self._panned_to is None and not shape().by_touch:
            self.post_message(self.RightClicked(start))

    def on_leave(self) -> None:
        self.post_message(self.Hovered(None))

    def _place(self, event: events.MouseEvent) -> Offset:
        return event.screen_offset - self.content_region.offset

    def _is_drag(self, start: Offset, end: Offset) -> bool:
        return abs(end.x - start.x) > self.SLIP.x or abs(end.y - start.y) > self.SLIP.y


class CameraMap(MapView):
    """A map of a flat world, zoomed and panned by a `Camera`. Subclasses write `extent` too."""

    camera: Camera

    def extent(self) -> Bounds:
        """The part of the world that holds everything."""
        raise NotImplementedError

    def zoom_anchor(self) -> tuple[float, float] | None:
        """The point that stays in place when a key zooms. None is the middle of the screen."""
        return None

    def zoom(self, factor: float, at: Offset | None) -> None:
        self.camera.zoom_by(factor, self.zoom_anchor() if at is None else self.camera.to_world(*at))

    def pan(self, columns: int, rows: int) -> None:
        self.camera.pan(columns, rows)

    def fit(self) -> None:
        self.camera.bounds, self.camera.zoom, self.camera.focus = self.extent(), 1.0, None
