"""Each game's rules and controls, then the keys that all games share."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Footer, Markdown, Tab, Tabs

from vwtui.games import TITLES
from vwtui.ui.screens.base import AppScreen

_UI = Path(__file__).parents[1]
_SHARED = "screens"


class HelpScreen(AppScreen):
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "turn(1)", "Page", key_display="←→", priority=True),
        Binding("left", "turn(-1)", "Previous page", show=False, priority=True),
        Binding("escape,question_mark", "app.back", "Close"),
    ]

    def __init__(self, game: str | None) -> None:
        super().__init__()
        pages = {**TITLES, _SHARED: "Keys in every game"}
        self._tabs = Tabs(*(Tab(title, id=page) for page, title in pages.items()), active=game)
        self._tabs.can_focus = False

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield VerticalScroll(Markdown(open_links=False))
        yield Footer(compact=True, show_command_palette=False)

    async def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        page = _UI / str(event.tab.id) / "help.md"
        await self.query_one(Markdown).update(page.read_text(encoding="utf-8"))
        self.query_one(VerticalScroll).scroll_home(animate=False)

    def action_turn(self, step: int) -> None:
        if step > 0:
            self._tabs.action_next_tab()
        else:
            self._tabs.action_previous_tab()
