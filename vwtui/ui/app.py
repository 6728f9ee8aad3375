"""The app: what outlives any one screen. Moving between screens is in `flows`."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Concatenate, ParamSpec, TypeVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.reactive import var
from textual.screen import Screen
from textual.widgets import Static
from textual.worker import Worker

from vwtui.errors import UserError
from vwtui.store.location import locate
from vwtui.text import printable_lines
from vwtui.ui.themes import THEMES, chosen_theme, keep_theme

if TYPE_CHECKING:
    from vwtui.match.runner import Fault
    from vwtui.store.database import Database
    from vwtui.ui.session import Session

LEAST_WIDTH, LEAST_HEIGHT = 72, 22
QUIT_KEYS = ("q", "ctrl+c", "ctrl+q")

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Flow = Callable[["VwtuiApp"], Awaitable[None]]


class TooSmall(Static):
    """Covers a screen until the window has room for it."""


class VwtuiApp(App[None]):
    TITLE = "vwtui"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False  # a drag is an order, not a selection of text
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "quit", "Quit"),
        Binding("ctrl+c,ctrl+q", "quit", "Quit", show=False, priority=True),
    ]

    too_small = var(False)

    def __init__(self, database_path: Path | None = None, opening: Flow | None = None) -> None:
        """`opening` puts up the first screen; without one, that is the menu."""
        super().__init__()
        self.database_path = locate(database_path)
        self.session: Session | None = None
        """The game being played. Whoever runs the app closes it, however the app ends."""
        self.faults: list[Fault] = []
        """What bots did wrong, to be printed in full once the terminal is free."""
        self._opening = opening
        self._warned_unsaved = False
        others = list(self.available_themes)
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = chosen_theme(self.database_path)
        for name in others:  # the maps have colours for ours alone
            self.unregister_theme(name)

    @cached_property
    def database(self) -> "Database":
        from vwtui.store.database import Database

        return Database(self.database_path)

    async def in_store(
        self,
        work: Callable[Concatenate["Database", Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Call a function of the store in a thread, so that a slow disk freezes nothing."""
        return await asyncio.to_thread(lambda: work(self.database, *args, **kwargs))

    def on_mount(self) -> None:
        self.screen_change_signal.subscribe(self, lambda _: self._cover_if_small())
        self.watch(self, "theme", lambda name: keep_theme(self.database_path, name), init=False)
        if self._opening:
            self.follow(self._opening(self))
        else:
            self.show_menu()

    def follow(self, flow: Awaitable[None]) -> Worker[None]:
        """Run steps that may wait for dialogs and for the store. A `UserError` is shown."""

        async def guarded() -> None:
            try:
                await flow
            except UserError as error:
                self.complain(error)
            if len(self.screen_stack) == 1:
                self.show_menu()

        return self.run_worker(guarded(), group="flows")

    def complain(self, problem: object, title: str = "") -> None:
        text = printable_lines(str(problem))
        self.notify(text, title=title, severity="error", timeout=7, markup=False)

    def report_fault(self, fault: "Fault") -> None:
        self.faults.append(fault)
        last_line = fault.message.strip().rpartition("\n")[2][:300]
        self.complain(f"{fault.bot}: {last_line}\nThe whole report is printed when you quit.")

    def show_menu(self) -> None:
        from vwtui.ui.screens.menu import MenuScreen

        self.push_screen(MenuScreen())

    def go_back(self) -> None:
        """Leave this screen for the one under it, or for the menu."""
        self.pop_screen()
        if len(self.screen_stack) == 1:
            self.show_menu()

    async def action_back(self) -> None:
        self.go_back()

    def action_help(self, game: str | None = None) -> None:
        from vwtui.ui.screens.help import HelpScreen

        self.push_screen(HelpScreen(game))

    def action_toggle_theme(self) -> None:
        self.theme = "light" if self.current_theme.dark else "dark"

    async def action_quit(self) -> None:
        if self._warned_unsaved:  # asked twice: the player means it
            self.exit()
        else:
            self.follow(self._save_and_exit())

    async def _save_and_exit(self) -> None:
        if await self.may_leave_game():
            self.exit()

    async def may_leave_game(self) -> bool:
        """Save the game being played; if that fails, ask whether to give it up."""
        from vwtui.ui.screens.dialogs import Confirm

        session = self.session
        if session is None or session.autosave is None or session.closed:
            return True
        await asyncio.wrap_future(session.autosave.save(session.look()))
        if session.autosave.error is None:
            return True
        question = f"{session.autosave.error}\n\nLeave anyway, and lose what is not saved?"
        self._warned_unsaved = True
        try:
            return bool(await self.push_screen_wait(Confirm("Not saved", question, "Leave")))
        finally:
            self._warned_unsaved = False

    async def on_event(self, event: events.Event) -> None:
        """Under the notice, a key would act unseen: all but those that quit are dropped."""
        unseen = self.too_small and isinstance(event, events.Key) and event.key not in QUIT_KEYS
        if not unseen:
            await super().on_event(event)

    def on_resize(self, event: events.Resize) -> None:
        self.too_small = event.size.width < LEAST_WIDTH or event.size.height < LEAST_HEIGHT
        self._cover_if_small()

    def _cover_if_small(self) -> None:
        screen: Screen[Any]
        for screen in self.screen_stack:
            covers = screen.query_children(TooSmall)
            if not self.too_small:
                covers.remove()
            elif not covers and screen.is_attached:
                size = f"{LEAST_WIDTH}x{LEAST_HEIGHT}"
                screen.mount(TooSmall(f"The window is too small.\nMake it at least {size}."))
