"""A bar to click or scrub along."""

from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget

from vwtui.ui.themes import MUTED


class Timeline(Widget):
    tick = reactive(0)

    @dataclass
    class Scrubbed(Message):
        tick: int

        def can_replace(self, message: Message) -> bool:
            """A fast hand must not queue up seeks."""
            return isinstance(message, Timeline.Scrubbed)

    def __init__(self, first: int, last: int) -> None:
        super().__init__()
        self.first, self.last = first, last
        self._labels = f" {first} ", f" {last} "

    @property
    def _track(self) -> int:
        return max(2, self.size.width - sum(map(len, self._labels)))

    def render(self) -> Content:
        share = (self.tick - self.first) / max(1, self.last - self.first)
        knob = round(max(0, share) * (self._track - 1))
        return Content.assemble(
            (self._labels[0], MUTED),
            ("━" * knob + "●", "$primary"),
            ("─" * (self._track - knob - 1) + self._labels[1], MUTED),
        )

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._scrub(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._scrub(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _scrub(self, event: events.MouseEvent) -> None:
        share = (event.screen_x - self.region.x - len(self._labels[0])) / (self._track - 1)
        span = self.last - self.first
        self.post_message(self.Scrubbed(self.first + round(max(0, min(share, 1)) * span)))
