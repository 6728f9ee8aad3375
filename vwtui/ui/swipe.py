"""A terminal has no swipes, so a drag stands for one, over whatever can be scrolled."""

from dataclasses import dataclass

from textual import events
from textual.geometry import Offset
from textual.message import Message
from textual.screen import Screen
from textual.scrollbar import ScrollBar
from textual.widget import Widget
from textual.widgets import Input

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
        self._swiped: Widget | None = None
        self._start = self._gone = Offset()
        self._has_moved = False

    def takes(self, event: events.MouseEvent, screen: Screen[object]) -> bool:
        """Whether the event is a part of a swipe, and so must click nothing."""
        if event.is_forwarded:
            return False
        if isinstance(event, events.MouseDown):
            self._start, self._gone, self._has_moved = event.screen_offset, Offset(), False
            self._swiped = _scrollable_at(screen, self._start)
            return False
        if isinstance(event, events.MouseUp) and event.button == _MIDDLE_BUTTON:
            return screen.app.mouse_captured is None  # a pinch, which only a map has a use for
        if (swiped := self._swiped) is None or event.button != _LEFT_BUTTON:
            return False
        gone = event.screen_offset - self._start
        self._has_moved |= abs(gone.x) > 2 or abs(gone.y) > 1
        if isinstance(event, events.MouseUp):
            self._swiped = None
        elif self._has_moved:
            if hasattr(swiped, "on_swiped"):
                swiped.post_message(Swiped(self._gone, gone))
            else:
                swiped.scroll_relative(*self._gone - gone, animate=False, immediate=True)
            self._gone = gone
        return self._has_moved


def _scrollable_at(screen: Screen[object], at: Offset) -> Widget | None:
    for widget, _ in screen.get_widgets_at(*at):
        if isinstance(widget, ScrollBar | Input):  # these have their own use for a drag
            return None
        if hasattr(widget, "on_swiped") or (widget.allow_vertical_scroll and widget.max_scroll_y):
            return widget
    return None
