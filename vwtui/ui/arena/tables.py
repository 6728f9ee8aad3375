"""The tables of a tournament's screen."""

import math
from collections.abc import Sequence

from rich.text import Text
from textual.content import Content
from textual.coordinate import Coordinate
from textual.widgets import DataTable

from vwtui.text import shown
from vwtui.tournament import report
from vwtui.tournament.plan import Plan
from vwtui.tournament.record import Record
from vwtui.tournament.report import Table
from vwtui.tournament.standings import Results


class ResultTable(DataTable[Text]):
    def __init__(self, id: str, title: str) -> None:
        super().__init__(id=id, cursor_type="row", fixed_columns=2)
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
    """To one significant figure, so that the scale seldom moves."""
    step: int = 10 ** (len(str(int(max(1, score)))) - 1)
    return math.ceil(max(1, score) / step) * step


def games_table(plan: Plan, records: Sequence[Record]) -> Table:
    columns = 5 if plan.is_duel else 4  # a whole field's seats are the same in every game
    rows: list[list[str | float]] = []
    for game in (report.game_entry(plan, record) for record in records):
        winner, seats = game["winner"] or "(draw)", " v ".join(game["seats"])
        rows.append([game["number"], winner, game["ticks"], str(game["seed"]), seats][:columns])
    return Table(["game", "winner", "ticks", "seed", "seats"][:columns], rows)
