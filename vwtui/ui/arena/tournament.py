"""A tournament as it is played, and its results."""

from dataclasses import dataclass

from textual import on, work
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.message import Message
from textual.widgets import DataTable, Label, ProgressBar, Tab, Tabs

from vwtui.errors import UserError
from vwtui.games import TITLES
from vwtui.text import counted, printable
from vwtui.tournament import report
from vwtui.tournament.background import BackgroundTournament
from vwtui.tournament.plan import Plan
from vwtui.tournament.record import Record
from vwtui.tournament.standings import Results
from vwtui.ui.arena.tables import ResultTable, charted_standings, games_table
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import AppScreen, flow
from vwtui.ui.screens.dialogs import Confirm
from vwtui.ui.screens.play import start_game
from vwtui.ui.widgets.key_bar import KeyBar
from vwtui.ui.widgets.readout import Readout

PAGES = {"standings": "Standings", "rivals": "Head to head", "games": "Games"}
REDRAW_SECONDS = 0.5
MAX_LISTED_GAMES = 500


class TournamentScreen(AppScreen):
    """Shows all three tables if they fit, and otherwise one at a time."""

    CSS_PATH = "arena.tcss"
    AUTO_FOCUS = "#standings"
    BINDINGS = bindings("tournament")

    @dataclass
    class Played(Message):
        record: Record

    @dataclass
    class Ended(Message):
        error: UserError | None

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.results = Results(plan)
        self.playing = True
        self._tournament = BackgroundTournament(plan)
        self._tables = {page: ResultTable(page, title) for page, title in PAGES.items()}
        self._tabs = Tabs(*(Tab(title, id=f"to-{page}") for page, title in PAGES.items()))
        self._tabs.can_focus = False
        self._page = "standings"
        self._listed: list[Record] = []
        self._redraw_due = False

    def compose(self) -> ComposeResult:
        plan = self.results.plan
        heading = f"{TITLES[plan.setup.game]} tournament, seed {plan.setup.seed}"
        yield Label(heading, classes="heading")
        bar = ProgressBar(plan.total, show_eta=False, show_percentage=False)
        yield HorizontalGroup(Readout(id="count"), bar, classes="progress")
        yield self._tabs
        yield from self._tables.values()
        yield Readout(id="hint")
        yield KeyBar()

    def on_mount(self) -> None:
        if notice := self.results.plan.setup.rules.notice(self.results.plan.setup.settings):
            self.notify(printable(notice), markup=False)
        self._listen()

    def on_unmount(self) -> None:
        self._tournament.cancel()

    @work(thread=True)
    def _listen(self) -> None:
        try:
            for record in self._tournament.records():
                self.post_message(self.Played(record))
        except UserError as error:
            self.post_message(self.Ended(error))
        else:
            self.post_message(self.Ended(None))

    @on(Played)
    def count(self, event: Played) -> None:
        for fault in self.results.add(event.record):
            self.app.report_fault(fault)
        if not self._redraw_due:
            self._redraw_due = True
            self.set_timer(REDRAW_SECONDS, self._redraw)

    @on(Ended)
    def conclude(self, event: Ended) -> None:
        self.playing = False
        if event.error:
            self.app.complain(event.error, "The tournament broke off")
        self.refresh_bindings()
        self._redraw()

    def on_resize(self) -> None:
        self._redraw()

    def _redraw(self) -> None:
        self._redraw_due = False
        results, (width, height) = self.results, self.size
        plan, done = results.plan, len(results)
        state = "Playing" if self.playing else "Finished" if done == plan.total else "Stopped"
        self.query_one("#count", Readout).show(
            f"{state}: {done:,} of {counted(plan.total, 'game')}"
        )
        self.query_one(ProgressBar).update(progress=done)
        lines = len(plan.setup.entrants) + 3  # with a title, headings and a scroll bar
        all_fit = height >= 2 * lines + 10
        self.set_class(all_fit, "-all")
        for page, table in self._tables.items():
            table.display = all_fit or page == self._page
            table.styles.height = lines if all_fit and page != "games" else None
            if table.display:
                self._fill(page, table, width)
        self._hint()

    def _fill(self, page: str, table: ResultTable, width: int) -> None:
        results, name_width = self.results, max(12, min(28, width - 66))
        if page == "standings":
            chart_width = min(60, width - 72 - name_width)
            table.show(charted_standings(results, chart_width), name_width)
        elif page == "rivals":
            table.show(report.head_to_head_table(results), name_width)
        else:
            self._listed = results.records[:MAX_LISTED_GAMES]
            table.show(games_table(results.plan, self._listed), name_width)

    def _hint(self) -> None:
        plan = self.results.plan
        cut = f" The first {MAX_LISTED_GAMES} are listed." * (len(self.results) > MAX_LISTED_GAMES)
        hints = {
            "standings": report.ranking_caption(plan),
            "rivals": f"{report.head_to_head_caption(plan)}.",
            "games": f"Enter plays the game again on screen.{cut}",
        }
        self.query_one("#hint", Readout).show(hints[self._page])

    def action_turn(self, step: int) -> None:
        pages = list(PAGES)
        self._open(pages[(pages.index(self._page) + step) % len(pages)])

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if event.tab.id == self._tabs.active:
            self._open(self._tabs.active.removeprefix("to-"))

    def on_descendant_focus(self) -> None:
        if isinstance(self.focused, ResultTable) and self.focused.id:
            self._page = self.focused.id
            self._hint()

    def _open(self, page: str) -> None:
        self._page, self._tabs.active = page, f"to-{page}"
        self._redraw()
        self.set_focus(self._tables[page])

    @on(DataTable.RowSelected, "#games")
    def watch_game(self, event: DataTable.RowSelected) -> None:
        if event.cursor_row < len(self._listed):
            plan = self.results.plan
            setup = plan.setup_of(self._listed[event.cursor_row].fixture)
            self.run_flow(
                start_game(self.app, setup, saved=False, paused=False, limits=plan.limits)
            )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "stop" or self.playing

    def action_stop(self) -> None:
        self._tournament.cancel()

    @flow
    async def action_leave(self) -> None:
        question = Confirm(
            "Still playing", "Stop the tournament and drop its results?", "Leave", asked=True
        )
        agreed = await self.app.push_screen_wait(question) if self.playing else True
        if agreed:
            await self.go_back()
