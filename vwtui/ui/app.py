"""The app: what outlives a screen."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.driver import Driver
from textual.reactive import var
from textual.screen import Screen
from textual.widgets import Input
from textual.worker import Worker

from vwtui.errors import UserError
from vwtui.grants import NOTHING, Grants, hold
from vwtui.settings import Settings, database_file, read_settings
from vwtui.text import printable_lines
from vwtui.ui.keys import Keymap, bindings, footer_keys, keys_of, usual_keys
from vwtui.ui.keys.keyboard import Keyboard
from vwtui.ui.keys.keymap import INTERRUPT, read_keymap
from vwtui.ui.keys.names import spell
from vwtui.ui.screens.guard import GuardedScreen
from vwtui.ui.shape import Shape
from vwtui.ui.swipe import Swipes
from vwtui.ui.themes import COLOUR_BLIND, THEMES

if TYPE_CHECKING:
    from vwtui.live.game import LiveGame
    from vwtui.match.runner import Fault
    from vwtui.store.database import Database

MOST_PROBLEMS_TOLD = 4
MENU = "screens.menu:MenuScreen"

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Flow = Callable[["VwtuiApp"], Awaitable[object]]


class VwtuiApp(App[None]):
    TITLE = "vwtui"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False  # a drag is an order, not a selection of text
    BINDINGS = bindings("app")

    shape = var(Shape())
    too_small = var(False)
    """Whether the screen on top is covered, for lack of room."""
    is_unseen = var(False)
    """Whether a visitor's tab has gone. They may be back in a moment."""

    def __init__(
        self,
        database_path: Path | None = None,
        opening: Flow | None = None,
        grants: Grants = NOTHING,
    ) -> None:
        """`opening` puts up the first screen; without one, that is the menu."""
        super().__init__()
        hold(grants)
        self.database_path = database_file(database_path)
        self.live: LiveGame | None = None
        """The game being played. Whoever runs the app closes it, however the app ends."""
        self.party: asyncio.Task[Any] | None = None
        """The flow that is connected to friends. As the app ends, it has time to tell them."""
        self.parting_words: str | None = None
        """A message to print once the terminal is free."""
        self.faults: list[Fault] = []
        """What bots did wrong, to be printed in full once the terminal is free."""
        self._opening = opening
        self.unsaved_warning: Screen[Any] | None = None
        """The dialog that last asked whether to leave a game that could not be saved."""
        self._keyboard, self._swipes = Keyboard(self), Swipes()
        others = list(self.available_themes)
        for theme in THEMES:
            self.register_theme(theme)
        self.settings = Settings()
        self.settings_problems: list[str] = []
        self.keymap: Keymap = {}
        self._usual_motion = self.animation_level
        if os.path.exists(old_theme := f"{self.database_path}.theme"):
            from vwtui.settings_writer import move_old_theme

            move_old_theme(Path(old_theme))
        self.load_settings()
        for name in others:  # the maps have colours only for our own themes
            self.unregister_theme(name)
        self._css_variables = self.get_css_variables()
        self.stylesheet.set_variables(self._css_variables)

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse every style a second time at the start, for the same theme."""
        if (variables := self.get_css_variables()) != self._css_variables:
            self._css_variables = variables
            super().refresh_css(animate)

    def load_settings(self) -> None:
        settings, problems = read_settings()
        keymap, more_problems = read_keymap(settings.keys)
        self.settings_problems = problems + more_problems
        self._use(settings, keymap)

    def change_settings(self, values: Mapping[str, Any], keys: Keymap | None = None) -> None:
        """Applies and writes these settings. If writing fails, they hold until the app ends."""
        from vwtui.settings_writer import write_settings

        keys = keys or {}
        usual = {each for each in keys if keys[each] == usual_keys(each)}
        spelt = {each: [] if each in usual else [*map(spell, keys[each])] for each in keys}
        try:
            write_settings(values, spelt)
        except UserError as error:
            self.complain(error, "The settings were not saved")
            keymap = {
                each: new for each, new in {**self.keymap, **keys}.items() if each not in usual
            }
            self._use(replace(self.settings, **values), keymap)
        else:
            self.load_settings()

    def _use(self, settings: Settings, keymap: Keymap) -> None:
        if settings.less_motion != self.settings.less_motion:
            self.animation_level = "none" if settings.less_motion else self._usual_motion
        self.settings = settings
        self.theme = settings.theme + COLOUR_BLIND * settings.colour_blind
        if keymap != self.keymap:
            self.keymap = keymap
            self._apply_keymap()

    def _apply_keymap(self) -> None:
        if self.screen_stack:
            self.set_keymap({each: ",".join(keys) for each, keys in self.keymap.items()})

    def _keep_theme(self) -> None:
        """Writes a theme that was picked in the command palette to the settings."""
        looks = self.theme.removesuffix(COLOUR_BLIND), self.theme.endswith(COLOUR_BLIND)
        if looks != (self.settings.theme, self.settings.colour_blind):
            self.change_settings({"theme": looks[0], "colour_blind": looks[1]})

    def get_driver_class(self) -> type[Driver]:
        usual = super().get_driver_class()
        if usual.__name__ != "LinuxDriver":  # Windows, or a browser
            return usual
        from vwtui.ui.internals.terminal import TerminalDriver

        return TerminalDriver

    def get_key_display(self, binding: Binding) -> str:
        return footer_keys(binding) or super().get_key_display(binding)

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
        self.screen_change_signal.subscribe(self, lambda _: self.on_descendant_focus())
        self.watch(self, "theme", self._keep_theme, init=False)
        self._apply_keymap()
        if problems := self.settings_problems:
            more = len(problems) - MOST_PROBLEMS_TOLD
            lines = [*problems[:MOST_PROBLEMS_TOLD], *[f"and {more} more"] * (more > 0)]
            self.complain("\n".join(lines), "Passed over in settings.toml")
        self.run_flow(self._opening(self) if self._opening else self.go(MENU))

    async def go(self, name: str, *arguments: object) -> None:
        """Push a screen, or run a flow, that is named as `module:name` under `vwtui.ui`.

        This is for what must load late, belongs to one game, or itself imports the caller.
        Anything else is imported and called. It may raise `UserError`, so call it in a flow.
        """
        found = resolve_name(f"vwtui.ui.{name}")
        if isinstance(found, type):
            await self.push_screen(found(*arguments))
        else:
            await found(self, *arguments)

    def run_flow(self, flow: Awaitable[object]) -> Worker[None]:
        """Run a flow: a coroutine that may await dialogs and the store. A `UserError` is shown.

        If no screen is left when the flow ends, the menu is shown.
        """

        async def guarded() -> None:
            try:
                await flow
            except UserError as error:
                self.complain(error)
            if len(self.screen_stack) == 1 and self.return_code is None:
                await self.go(MENU)

        return self.run_worker(guarded(), group="flows")

    def complain(self, problem: object, title: str = "") -> None:
        text = printable_lines(str(problem))
        self.notify(text, title=title, severity="error", timeout=7, markup=False)

    def report_fault(self, fault: "Fault") -> None:
        self.faults.append(fault)
        if self.is_web:  # the report may name the server's files
            self.complain(f"{fault.bot} failed at tick {fault.tick}.")
            return
        last_line = fault.message.strip().rpartition("\n")[2][:300]
        self.complain(f"{fault.bot}: {last_line}\nThe whole report is printed when you quit.")

    def action_toggle_theme(self) -> None:
        self.change_settings({"theme": "light" if self.current_theme.dark else "dark"})

    async def action_quit(self) -> None:
        if self.screen is self.unsaved_warning:  # asked twice: the player means it
            self.exit()
        else:
            self.run_flow(self.save_and_quit())

    async def save_and_quit(self) -> None:
        if await self.may_leave_game():
            self.exit()

    async def may_leave_game(self) -> bool:
        """Save the game being played; if that fails, ask whether to give it up."""
        live, earlier = self.live, self.unsaved_warning
        if live is None or live.autosave is None or live.closed:
            return True
        try:
            await live.save()
        except UserError as error:
            from vwtui.ui.screens.dialogs import Confirm

            if earlier is not self.unsaved_warning or earlier in self.screen_stack:
                return False  # the player is already being asked
            question = f"{error}\n\nLeave anyway, and lose what is not saved?"
            self.unsaved_warning = Confirm("Not saved", question, "Leave")
            return bool(await self.push_screen_wait(self.unsaved_warning))
        return True

    async def close_game(self) -> bool:
        """Returns False if the game could not be saved and the player chose to stay in it."""
        if not await self.may_leave_game():
            return False
        live, self.live = self.live, None
        if live:
            with suppress(UserError):  # the player has just agreed to lose it
                live.close()
        return True

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent):
            if not self.screen_stack:  # the app is ending
                return
            if isinstance(event, events.Key) and not event.is_forwarded:
                event = self._keyboard.understand(event)
            if self._is_stray(event):
                return
            if isinstance(event, events.MouseEvent) and not event.is_forwarded:
                for each in self._swipes.sift(event, self.screen):
                    await super().on_event(each)
                return
        elif isinstance(event, events.Paste) and isinstance(self.focused, Input):
            event.text = " ".join(filter(None, event.text.splitlines()))  # it takes only one line
        await super().on_event(event)

    def _is_stray(self, event: events.InputEvent) -> bool:
        """Whether to drop input, because the window is too small or a dialog has just appeared."""
        key = event.key if isinstance(event, events.Key) else None
        quits = key is not None and key in (*keys_of("app.quit"), *keys_of(INTERRUPT))
        if quits and self.screen is not self.unsaved_warning:  # quitting is safe
            return False
        if self.too_small and key and not quits:
            return True
        return isinstance(self.screen, GuardedScreen) and self.screen.stops(event)

    def on_descendant_focus(self) -> None:
        if self.shape.by_touch and self.screen_stack:  # none is left as the app ends
            from vwtui.ui.browser import offer_keyboard

            offer_keyboard(self, isinstance(self.focused, Input))

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, Input):  # it may have had the focus, with the keyboard put away
            self.on_descendant_focus()

    def on_resize(self, event: events.Resize) -> None:
        self.shape = self.shape._replace(size=event.size)

    def action_use_pointer(self, pointer: str) -> None:
        self.shape = self.shape._replace(by_touch=pointer == "finger")
        self.on_descendant_focus()

    def watch_shape(self, old: Shape, new: Shape) -> None:
        if (old.is_narrow, old.by_touch) != (new.is_narrow, new.by_touch):
            self.stylesheet.read(Path(__file__).with_name("phone.tcss"))  # few windows need it
            self.set_class(new.is_narrow, "-narrow", update=False)
            self.set_class(new.by_touch, "-touch", update=False)
            super().refresh_css(animate=False)
        self._cover_if_small()

    def _cover_if_small(self) -> None:
        screen: Screen[Any]
        for screen in self.screen_stack:
            why = self.shape.objection(
                wide_only=screen.has_class("-wide-only"), crowded=screen.has_class("-crowded")
            )
            if screen is self.screen:
                self.too_small = why is not None
            covers = screen.query_children("TooSmall")
            if [cover.name for cover in covers] != [why] * bool(why) and screen.is_attached:
                covers.remove()
                if why:
                    from vwtui.ui.screens.too_small import TooSmall

                    screen.mount(TooSmall(name=why))
