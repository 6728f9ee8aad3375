"""The base of every full screen."""

from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any

from textual import getters
from textual.screen import Screen
from textual.worker import Worker

from vwtui.ui.app import VwtuiApp


class AppScreen(Screen[None]):
    """A screen whose `app` is known to be ours."""

    if TYPE_CHECKING:
        app = getters.app(VwtuiApp)

    _flow: Worker[None] | None = None

    def lead_on(self, flow: Coroutine[Any, Any, None]) -> None:
        """`app.follow`, one at a time: a double click must not open two games or make two saves."""
        if self.is_active and (self._flow is None or self._flow.is_finished):
            self._flow = self.app.follow(flow)
        else:
            flow.close()
