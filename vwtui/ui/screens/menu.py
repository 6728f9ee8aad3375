"""The first screen. It draws before the store or any game has been imported."""

import asyncio
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.containers import Center
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from vwtui import grants
from vwtui.errors import UserError
from vwtui.games import HEADLINE, TITLES
from vwtui.text import printable
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import AppScreen, KeyBar
from vwtui.ui.shape import shape
from vwtui.ui.themes import text_on
from vwtui.ui.widgets.canvas import Canvas, CanvasView
from vwtui.ui.widgets.discs import disc, draw_disc

TITLE = (
    "█ █ ▀█▀ █▀▄ █ █ ▄▀▀   █   █ ▄▀▄ █▀▄ ▄▀▀",
    "█ █  █  █▀▄ █ █  ▀▄   █ █ █ █▀█ █▀▄  ▀▄",
    " ▀  ▀▀▀ ▀ ▀ ▀▀▀ ▀▀     ▀ ▀  ▀ ▀ ▀ ▀ ▀▀ ",
)
MOTTO = "grow, spread, take every cell"
# Column and row from the centre, radius, face. The other team's cells mirror these.
CELLS = ((-28, -1, 5.5, ">_<"), (-35, 3, 3.0, "o_o"), (-45, -3, 4.5, "-_-"), (-52, 3, 3.5, "^_^"))
TALL_CELLS = ((-9, 6, 5.5, ">_<"), (-19, 5, 3.0, "o_o"), (2, 8, 3.5, "^_^"), (-17, 10, 4.5, "-_-"))


class Banner(CanvasView):
    """The picture over the menu."""

    def paint(self, canvas: Canvas) -> None:
        if canvas.height < len(TITLE):
            return
        palette, middle, level = canvas.palette, canvas.width // 2, max(2, canvas.height // 2)
        places: Sequence[tuple[int, int, float, str]] = CELLS
        if shape().is_narrow:
            places = TALL_CELLS if level > 12 else TALL_CELLS[:2] * (level > 8)
        for side, colour in ((1, palette.teams[0]), (-1, palette.teams[1])):
            cells = [
                (middle + side * across, level + side * down, radius, face)
                for across, down, radius, face in places
                if abs(across) + radius < middle
            ]
            for column, row, _, _ in cells[1:]:
                hub = cells[0][0] + 0.5, cells[0][1] + 0.5
                canvas.line(hub, (column + 0.5, row + 0.5), colour, gap=2)
            for column, row, radius, face in cells:
                draw_disc(canvas, column, row, disc(radius), colour, text_on(colour))
                canvas.write(column - 1, row, face, text_on(colour), colour, bold=True)
        for row, line in enumerate(TITLE, level - 2):
            canvas.write(middle - len(line) // 2, row, line, palette.accent)
        canvas.write(middle - len(MOTTO) // 2, level + 1, MOTTO, palette.muted)


class Entry(NamedTuple):
    label: str
    detail: str = ""
    opens: str | None = None
    """The screen or flow, as `VwtuiApp.go` names it. None turns to the other page."""
    arguments: tuple[object, ...] = ()

    @property
    def prompt(self) -> Content:
        window, detail = shape(), printable(self.detail)
        if window.by_touch or window.is_narrow:
            return Content.assemble((f" {self.label}\n", "bold"), f"   {detail}")
        return Content.assemble((f" {self.label:<15}", "bold"), detail)


_NEW_GAME = "new_game.form:start_new_game"
_CONTINUE = Entry("Continue", "", "resume:resume")
_FIRST_PAGE = {
    "campaign": Entry(
        "Campaign",
        "Learn Virus Wars, mission by mission",
        f"{HEADLINE}.campaign.screen:show_latest",
    ),
    "quick": Entry(
        "Quick match", "A rated game at your level", "screens.challenges:play_quick_match"
    ),
    "daily": Entry(
        "Daily map", "Against the clock, and a puzzle a day", "screens.challenges:offer_daily_map"
    ),
    f"new:{HEADLINE}": Entry("New game", "Pick a map and an opponent", _NEW_GAME, (HEADLINE,)),
    "friends": Entry(
        "Play a friend", "Host a game, or join one", "friends.flows:host_or_join", (HEADLINE,)
    ),
    "saves": Entry("Saved games", "Load, review, rename, delete", "screens.saves:SavesScreen"),
    "more": Entry("More", "Other games, editor, settings, help"),
    "quit": Entry("Quit", "", "app:VwtuiApp.save_and_quit"),
}
_SECOND_PAGE = {
    **{
        f"new:{game}": Entry(title, "A new game", _NEW_GAME, (game,))
        for game, title in TITLES.items()
        if game != HEADLINE
    },
    "arena": Entry("Arena", "Watch bots play, or run a tournament", "arena.screen:ArenaScreen"),
    "editor": Entry(
        "Editor", "Make a map, a mission or a campaign", f"{HEADLINE}.editor.home:EditorHome"
    ),
    "records": Entry("Records", "Your rating, results and streaks", "screens.records:show_records"),
    "settings": Entry("Settings", "Name, looks, speed and keys", "screens.settings:SettingsScreen"),
    "help": Entry("Help", "The rules and the keys", "screens.help:HelpScreen"),
    "back": Entry("Back"),
}


class MenuScreen(AppScreen):
    CSS = """
    MenuScreen {
        Banner {
            height: 1fr;
        }

        Center {
            height: 1fr;
            min-height: 10;
        }

        OptionList, OptionList:focus {
            width: 58;
            height: auto;
            background: $background;
            background-tint: transparent;
            text-wrap: nowrap;
            text-overflow: ellipsis;
        }
    }
    """
    BINDINGS = bindings("menu")

    def __init__(self) -> None:
        super().__init__()
        self._choices = OptionList(compact=True)
        self._continue: Entry | None = None
        self._quick = _FIRST_PAGE["quick"]
        self._on_second_page = False

    @property
    def _entries(self) -> dict[str, Entry]:
        if self._on_second_page:
            return _SECOND_PAGE
        entries = _FIRST_PAGE | {"quick": self._quick}
        if not grants.allows(grants.Grant.NETWORK):
            del entries["friends"]
        return {"continue": self._continue, **entries} if self._continue else entries

    def compose(self) -> ComposeResult:
        yield Banner()
        yield Center(self._choices)
        yield KeyBar()

    def on_mount(self) -> None:
        # Offer Continue as soon as there is a database, so that the list does not jump later.
        self._continue = _CONTINUE if self._has_database() else None
        self._list_entries()
        self.watch(self.app, "shape", lambda: self._list_entries(), init=False)

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self._look_for_save)

    def _has_database(self) -> bool:
        try:
            return self.app.database_path.exists()
        except OSError:
            return True  # let the store name the trouble

    def _list_entries(self, highlight: str | None = None) -> None:
        """By default the highlight stays on its entry. If that has gone, it is on the first."""
        entries, was = self._entries, self._choices.highlighted_option
        highlight = highlight or (was.id if was else None)
        self._choices.set_options(Option(entry.prompt, id=name) for name, entry in entries.items())
        self._choices.highlighted = list(entries).index(highlight) if highlight in entries else 0

    @work(exclusive=True)
    async def _look_for_save(self) -> None:
        to_continue, quick = None, _FIRST_PAGE["quick"]
        if self._has_database():
            saves = await asyncio.to_thread(import_module, "vwtui.store.saves")
            rated = await asyncio.to_thread(import_module, "vwtui.store.rated")
            try:
                if save := await self.app.in_store(saves.to_resume, None):
                    detail = f"{TITLES.get(save.game, save.game)}, {save.standing}: {save.name}"
                    to_continue = _CONTINUE._replace(detail=detail)
                if await self.app.in_store(rated.rated_under_way):
                    quick = quick._replace(detail="A rated game is under way")
            except UserError as error:
                self.app.complain(error, "Saves cannot be opened")
        before, self._continue, self._quick = self._entries, to_continue, quick
        if self._entries != before:
            self._list_entries()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn_page" or self._on_second_page

    def action_turn_page(self) -> None:
        self._on_second_page = not self._on_second_page
        self._list_entries(None if self._on_second_page else "more")
        self.refresh_bindings()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        entry = self._entries.get(str(event.option.id))
        if entry is None:  # pressed twice, and the page has turned
            return
        if entry.opens:
            self.run_flow(self.app.go(entry.opens, *entry.arguments))
        else:
            self.action_turn_page()
