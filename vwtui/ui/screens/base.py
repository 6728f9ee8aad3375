"""The base of every full screen."""

from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any

from textual import getters
from textual.screen import Screen
from textual.worker import Worker

from vwtui.ui.base_app import BaseApp
from vwtui.ui.places import Help, Place


class AppScreen(Screen[None]):
    """Actions go through `run_flow`, which runs one at a time, so a double press acts once."""

    if TYPE_CHECKING:
        app = getters.app(BaseApp)

    _flow: Worker[None] | None = None

    @property
    def is_idle(self) -> bool:
        """Whether it is ready and on top, with no flow of its own under way."""
        return self.is_mounted and self.is_active and (self._flow is None or self._flow.is_finished)

    def run_flow(self, flow: Coroutine[Any, Any, None]) -> None:
        if self.is_idle:
            self._flow = self.app.run_flow(flow)
        else:
            flow.close()

    def go(self, place: Place) -> None:
        self.run_flow(self.app.go(place))

    def action_help(self, game: str | None = None) -> None:
        self.go(Help(game))

    def action_back(self) -> None:
        self.run_flow(self.go_back())

    async def go_back(self) -> None:
        self.app.pop_screen()
