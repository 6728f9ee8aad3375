"""A tournament as it is played, and its results."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.coordinate import Coordinate
from textual.message import Message
from textual.widgets import DataTable, Label, ProgressBar, Tab, Tabs

from vwtui.errors import UserError
from vwtui.games import TITLES
from vwtui.text import counted, printable, shown
from vwtui.tournament import report
from vwtui.tournament.background import BackgroundTournament
from vwtui.tournament.plan import Plan
from vwtui.tournament.playing import Record
from vwtui.tournament.report import Table
from vwtui.tournament.standings import Results
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import AppScreen, KeyBar, flow
from vwtui.ui.screens.dialogs import confirm
from vwtui.ui.screens.play import start_game
from vwtui.ui.widgets.board import next_in
from vwtui.ui.widgets.readout import Readout
from vwtui.ui.widgets.row_table import RowTable

PAGES = {"standings": "Standings", "rivals": "Head to head", "games": "Games"}
REDRAW_SECONDS = 0.5
MAX_LISTED_GAMES = 500


class ResultTable(RowTable):
    def __init__(self, id: str, title: str) -> None:
        super().__init__(id=id, fixed_columns=2)
        self.border_title = f" {title} "
        self._shown = Table([], [])

    def show(self, table: Table, name_width: int) -> None:
        """Change only what differs, so that the cursor and the scroll bars stay where they are."""
        table = _with_short_names(table, name_width)
        if table.headings != self._shown.headings:
            self._shown = Table(table.headings, [])
            self.clear(columns=True).add_columns(*map(Text, table.headings))
        for y, (row, old_row) in enumerate(zip(table.rows, self._shown.rows, strict=False)):
            for x, (value, old_value) in enumerate(zip(row, old_row, strict=True)):
                if value != old_value:
                    self.update_cell_at(Coordinate(y, x), _cell(value), update_width=True)
        self.add_rows(map(_cell, row) for row in table.rows[len(self._shown.rows) :])
        self._shown = table

    def watch_virtual_size(self) -> None:
        # Columns are measured when idle. Cells drawn before that would keep their old width.
        self.notify_style_update()


def _with_short_names(table: Table, width: int) -> Table:
    widths = {"bot": width, "winner": width, "seats": 2 * width}

    def short(heading: str, value: str | float) -> str | float:
        if heading not in widths:
            return value
        return Content(shown(value)).truncate(widths[heading], ellipsis=True).plain

    return Table(table.headings, [list(map(short, table.headings, row)) for row in table.rows])


def _cell(value: str | float) -> Text:
    if value == report.ITSELF:
        return Text(report.ITSELF, justify="center")
    return Text(shown(value), justify="left" if isinstance(value, str) else "right", no_wrap=True)


def charted_standings(results: Results, chart_width: int) -> Table:
    """The standings, with each interval drawn on a common scale if there is the room."""
    table, lines = report.standings_table(results), results.standings()
    if chart_width < 10:
        return table
    duel = results.plan.is_duel
    top = 1 if duel else _round_up(max(line.interval[1] for line in lines))
    for row, line in zip(table.rows, lines, strict=True):
        figures = *line.interval, line.share if duel else line.median
        low, high, mark = (round(max(0, f) / top * (chart_width - 1)) for f in figures)
        row.append(" " * low + "─" * (mark - low) + "●" + "─" * (high - mark))
    end = "100%" if duel else f"{top:,.0f}"
    return Table([*table.headings, "0" + end.rjust(chart_width - 1)], table.rows)


def _round_up(score: float) -> int:
    """Rounds up to one significant figure, so that the chart's scale seldom moves."""
    step: int = 10 ** (len(str(int(max(1, score)))) - 1)
    return math.ceil(max(1, score) / step) * step


def games_table(plan: Plan, records: Sequence[Record]) -> Table:
    columns = 5 if plan.is_duel else 4  # a whole field's seats are the same in every game
    rows: list[list[str | float]] = []
    for game in (report.game_entry(plan, record) for record in records):
        winner, seats = game["winner"] or "(draw)", " v ".join(game["seats"])
        rows.append([game["number"], winner, game["ticks"], str(game["seed"]), seats][:columns])
    return Table(["game", "winner", "ticks", "seed", "seats"][:columns], rows)


class TournamentScreen(AppScreen):
    """Shows all three tables if they fit, and otherwise one at a time."""

    CSS_PATH = "arena.tcss"
    DEFAULT_CLASSES = "-wide-only -crowded"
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
        self._count, self._page = Readout(id="count"), "standings"
        self._listed: list[Record] = []
        self._redraw_due = False

    def compose(self) -> ComposeResult:
        plan = self.results.plan
        heading = f"{TITLES[plan.setup.game]} tournament, seed {plan.setup.seed}"
        yield Label(heading, classes="heading")
        bar = ProgressBar(plan.total, show_eta=False, show_percentage=False)
        yield HorizontalGroup(self._count, bar, classes="progress")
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
        self._count.show(f"{state}: {done:,} of {counted(plan.total, 'game')}")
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
        self._open(next_in(list(PAGES), self._page, step))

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
        question = "Stop the tournament and drop its results?"
        if not self.playing or await confirm(self.app, "Still playing", question, "Leave"):
            await self.go_back()
