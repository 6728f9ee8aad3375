"""Each game's rules and controls, then the keys that all games share."""

from functools import partial
from importlib import import_module
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Markdown, Tab, Tabs

from vwtui.games import TITLES
from vwtui.ui.keys import bindings, with_marked_keys
from vwtui.ui.screens.base import AppScreen, KeyBar
from vwtui.ui.shape import shape

_UI = Path(__file__).parents[1]
_SHARED = "screens"


def _page(name: str) -> str:
    """A game's `help.md`. If there is a `help.py` beside it, that fills in its numbers."""
    file = "touch.md" if name == _SHARED and shape().by_touch else "help.md"
    text = (_UI / name.replace("-", "/") / file).read_text(encoding="utf-8")
    if name in TITLES and (_UI / name / "help.py").exists():
        text = import_module(f"vwtui.ui.{name}.help").fill_in(text)
    return "\n".join(with_marked_keys(line, partial(_as_code, line)) for line in text.split("\n"))


def _as_code(line: str, key: str) -> str:
    """A key may be a backtick, or a bar in a table."""
    return "`` {} ``".format(key.replace("|", r"\|") if line.startswith("|") else key)


class PageTabs(Tabs, can_focus=False):
    def validate_active(self, active: str) -> str:
        # An app that is quitting mounts no tabs, and Textual then refuses the first one's id.
        return super().validate_active(active) if self.tab_count else ""


class HelpScreen(AppScreen):
    CSS = """
    HelpScreen {
        VerticalScroll {
            height: 1fr;
            align-horizontal: center;
        }

        Markdown {
            max-width: 100;
        }

        MarkdownH2 {
            margin: 0;
            text-style: bold;
        }

        MarkdownTableContent {
            keyline: none;
            grid-gutter: 0 1;
        }
    }
    """
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS = bindings("help")

    def __init__(self, game: str | None = None, extra: dict[str, str] | None = None) -> None:
        """`extra` has the titles of more pages. A hyphen in a page's name leads into a folder."""
        super().__init__()
        keys = "Keys" if shape().is_narrow else "Keys in every game"
        pages = {**(extra or {}), **TITLES, _SHARED: "Touch" if shape().by_touch else keys}
        game = _SHARED if shape().by_touch else game  # the games' pages speak of mice and keys
        self._tabs = PageTabs(*(Tab(title, id=page) for page, title in pages.items()), active=game)

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield VerticalScroll(Markdown(open_links=False))
        yield KeyBar()

    async def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        await self.query_one(Markdown).update(_page(str(event.tab.id)))
        self.query_one(VerticalScroll).scroll_home(animate=False)

    def action_turn(self, step: int) -> None:
        if step > 0:
            self._tabs.action_next_tab()
        else:
            self._tabs.action_previous_tab()
