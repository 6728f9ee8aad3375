"""The first screen. It draws before the store or any game has been imported."""

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center
from textual.content import Content
from textual.widgets import Footer, OptionList
from textual.widgets.option_list import Option

from vwtui.errors import UserError
from vwtui.games import TITLES
from vwtui.text import printable
from vwtui.ui.screens.base import AppScreen
from vwtui.ui.widgets.banner import Banner

if TYPE_CHECKING:
    from vwtui.store.saves import SaveInfo


def _entry(key: str, label: str, detail: str) -> Option:
    return Option(_prompt(label, detail), id=key)


def _prompt(label: str, detail: str) -> Content:
    return Content.assemble((f" {label:<14}", "bold"), printable(detail))


class MenuScreen(AppScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "app.help", "Help"),
        Binding("t", "app.toggle_theme", "Theme"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._choices = OptionList(compact=True)
        self._offers_continue: bool | None = None

    def compose(self) -> ComposeResult:
        yield Banner()
        yield Center(self._choices)
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        # The file's being there is a guess that keeps Continue from jumping in a moment later.
        self._list_choices(can_continue=self._has_database())

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self._look_for_save)

    def _has_database(self) -> bool:
        try:
            return self.app.database_path.exists()
        except OSError:
            return True  # let the store name the trouble

    def _list_choices(self, *, can_continue: bool) -> None:
        if can_continue == self._offers_continue:
            return
        self._offers_continue = can_continue
        self._choices.set_options(
            [
                *([_entry("continue", "Continue", "")] if can_continue else []),
                _entry("campaign", "Campaign", "Learn Virus Wars, mission by mission"),
                *(_entry(f"new:{game}", "New game", title) for game, title in TITLES.items()),
                _entry("arena", "Arena", "Watch bots play, or run a tournament"),
                _entry("saves", "Saved games", "Load, replay, rename, delete"),
                _entry("help", "Help", "The rules and the keys"),
                _entry("quit", "Quit", ""),
            ]
        )
        self._choices.highlighted = 0

    @work(exclusive=True)
    async def _look_for_save(self) -> None:
        latest: list[SaveInfo] = []
        if self._has_database():
            saves = await asyncio.to_thread(import_module, "vwtui.store.saves")
            try:
                latest = await self.app.in_store(saves.list_saves, 1)
            except UserError as error:
                self.app.complain(error, "Saves cannot be opened")
        self._list_choices(can_continue=bool(latest))
        for save in latest:
            state = save.result or f"tick {save.tick}"
            detail = f"{TITLES.get(save.game, save.game)}, {state}: {save.name}"
            self._choices.replace_option_prompt("continue", _prompt("Continue", detail))

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if not self.is_active:  # a double click
            return
        match str(event.option.id).split(":"):
            case ["continue"]:
                from vwtui.ui import flows

                self.lead_on(flows.resume(self.app, None))
            case ["campaign"]:
                from vwtui.ui.campaign.flows import enter

                self.lead_on(enter(self.app))
            case ["new", game]:
                from vwtui.ui.screens.new_game import NewGameScreen

                self.app.push_screen(NewGameScreen(game))
            case ["arena"]:
                from vwtui.ui.arena.screen import ArenaScreen

                self.app.push_screen(ArenaScreen())
            case ["saves"]:
                from vwtui.ui.screens.saves import SavesScreen

                self.app.push_screen(SavesScreen())
            case ["help"]:
                self.app.action_help()
            case ["quit"]:
                await self.app.action_quit()
