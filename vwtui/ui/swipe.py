"""A terminal has no swipes, so a drag stands for one, over whatever can be scrolled."""

from dataclasses import dataclass

from textual import events
from textual.geometry import Offset
from textual.message import Message
from textual.screen import Screen
from textual.scrollbar import ScrollBar
from textual.widget import Widget
from textual.widgets import Input

from vwtui.ui.shape import shape

_LEFT_BUTTON, _MIDDLE_BUTTON = 1, 2


@dataclass
class Swiped(Message, bubble=False):
    """For a widget that has `on_swiped`: how far the finger had gone, and has gone now."""

    before: Offset
    now: Offset

    def steps(self, length: int, axis: int) -> int:
        """How many more whole lengths have been pulled into view. Axis 0 is across, 1 is down."""
        return int(self.before[axis] / length) - int(self.now[axis] / length)


class Swipes:
    def __init__(self) -> None:
        self._press: tuple[events.MouseDown, Widget] | None = None
        """A press on something that scrolls. It is held back, in case a swipe comes of it."""
        self._gone: Offset | None = None
        self._is_panning = False

    def sift(self, event: events.MouseEvent, screen: Screen[object]) -> list[events.MouseEvent]:
        """Returns the events to deliver now. A swipe has none, so it clicks and focuses nothing."""
        at = event.screen_offset
        # A pinch comes as the middle button. It pans a map or ends a drag, and clicks nothing.
        if event.button == _MIDDLE_BUTTON:
            if isinstance(event, events.MouseDown):
                under = next((widget for widget, _ in screen.get_widgets_at(*at)), None)
                self._press = None
                self._is_panning = bool(screen.app.mouse_captured) or hasattr(under, "pan")
            return [event] if self._is_panning else []
        if isinstance(event, events.MouseDown):
            swiped = _scrollable_at(screen, at) if event.button == _LEFT_BUTTON else None
            self._press, self._gone = None if swiped is None else (event, swiped), None
            return [] if self._press else [event]
        if self._press is None or event.button != _LEFT_BUTTON:
            return [event]
        press, swiped = self._press
        if isinstance(event, events.MouseUp):
            self._press = None
            return [press, event] if self._gone is None else []
        before, gone = self._gone or Offset(), at - press.screen_offset
        if self._gone is not None or abs(gone.x) > 2 or abs(gone.y) > 1:
            self._gone = gone
            if hasattr(swiped, "on_swiped"):
                swiped.post_message(Swiped(before, gone))
            else:
                swiped.scroll_relative(*before - gone, animate=False, immediate=True)
        return []


def _scrollable_at(screen: Screen[object], at: Offset) -> Widget | None:
    for widget, _ in screen.get_widgets_at(*at):
        if isinstance(widget, ScrollBar) or (isinstance(widget, Input) and not shape().by_touch):
            return None  # it has its own use for a drag
        if hasattr(widget, "on_swiped") or (widget.allow_vertical_scroll and widget.max_scroll_y):
            return widget
    return None
