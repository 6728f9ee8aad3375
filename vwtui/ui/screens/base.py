"""What every full screen is built from: its base, its flows and its bar of keys."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from textual import getters
from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.screen import Screen
from textual.widgets import Footer
from textual.worker import Worker

from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys.names import NO_KEY
from vwtui.ui.shape import shape

KEYS_IN_A_NARROW_ROW = 4

Arguments = ParamSpec("Arguments")
ScreenT = TypeVar("ScreenT", bound="AppScreen")


def flow(
    method: Callable[Concatenate[ScreenT, Arguments], Coroutine[Any, Any, object]],
) -> Callable[Concatenate[ScreenT, Arguments], None]:
    """Makes a screen's async method run through `run_flow`, so that it may wait for dialogs."""

    @wraps(method)
    def start(screen: ScreenT, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        screen.run_flow(method(screen, *args, **kwargs))

    return start


class AppScreen(Screen[None]):
    if TYPE_CHECKING:
        app = getters.app(VwtuiApp)

    _flow: Worker[None] | None = None

    @property
    def is_idle(self) -> bool:
        """Whether the screen is mounted and on top, with no flow of its own under way."""
        return self.is_mounted and self.is_active and (self._flow is None or self._flow.is_finished)

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """The footer leaves out an action that has no key."""
        return {key: each for key, each in super().active_bindings.items() if key != NO_KEY}

    def run_flow(self, flow: Coroutine[Any, Any, object]) -> None:
        """A screen runs one flow at a time and drops the rest, so a double press acts once."""
        if self.is_idle:
            self._flow = self.app.run_flow(flow)
        else:
            flow.close()

    def action_help(self, game: str | None = None) -> None:
        self.run_flow(self.app.go("screens.help:HelpScreen", game))

    def action_back(self) -> None:
        self.run_flow(self.go_back())

    async def go_back(self) -> None:
        self.app.pop_screen()


class KeyBar(Footer):
    """A footer that is rebuilt only when its keys change, and not at every change of focus."""

    def __init__(self) -> None:
        super().__init__(compact=True, show_command_palette=False)
        self._shown: object = None

    def on_mount(self) -> None:
        self.watch(self.app, "shape", lambda: self.screen.refresh_bindings(), init=False)

    def compose(self) -> ComposeResult:
        if shape().by_touch:
            from vwtui.ui.widgets.touch_bar import TouchBar

            yield TouchBar()
        else:
            yield from super().compose()
            self.styles.grid_size_columns = KEYS_IN_A_NARROW_ROW

    async def recompose(self) -> None:
        if not self.is_attached:
            return
        keys = [
            (binding, self.app.get_key_display(binding), enabled)
            for _, binding, enabled, _ in self.screen.active_bindings.values()
            if binding.show or shape().by_touch
        ]
        if keys != self._shown:
            self._shown = keys
            await super().recompose()
