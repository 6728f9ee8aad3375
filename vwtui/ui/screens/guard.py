"""Stops keys and clicks that were meant for a game from answering a dialog that interrupts it."""

import math
from typing import TypeVar

from textual import events
from textual.screen import ModalScreen
from textual.timer import Timer

from vwtui.ui.keys import with_keys

Answer = TypeVar("Answer")


class GuardedScreen(ModalScreen[Answer]):
    """Unless the player `asked` for it, it ignores input until there has been none for a moment."""

    REST_SECONDS = 0.7
    """Longer than a held key takes to begin repeating: 0.66 s in X11."""

    asked = True
    _opens_at = math.inf
    _note_timer: Timer | None = None

    def on_mount(self) -> None:
        if self.app.screen_stack[1:] == [self]:  # the program opens with it: no key called it up
            self.asked = False
        self.call_after_refresh(self._begin_rest)

    def _begin_rest(self) -> None:
        self._opens_at = events.Event().time + self.REST_SECONDS  # on the events' own clock

    def stops(self, event: events.InputEvent) -> bool:
        """Whether to drop the event. This goes by when it was typed, since the app may be slow."""
        guarded = self.REST_SECONDS and not self.asked
        if not (guarded and isinstance(event, events.Key | events.MouseDown)):
            return False
        if event.time >= self._opens_at:
            return False
        self._opens_at = max(self._opens_at, event.time + self.REST_SECONDS)
        if self._note_timer:
            self._note_timer.stop()
        self._note_timer = self.set_timer(self.REST_SECONDS, lambda: self._note(""))
        self._note(with_keys("Let go of the keys first", "Wait a moment first"))
        return True

    def _note(self, text: str) -> None:
        for box in self.query(".box"):
            box.styles.border_subtitle_align = "left"  # clear of the notifications
            box.border_subtitle = text
