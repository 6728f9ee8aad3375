"""The Records screen: the rating over time, the latest games, and what they add up to."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import DataTable, Label, Static

from vwtui.games import HEADLINE, TITLES
from vwtui.match.ladder import ladder_of, today
from vwtui.store.records import Records, Tally
from vwtui.text import counted, printable
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import AppScreen, KeyBar
from vwtui.ui.themes import MUTED
from vwtui.ui.widgets.canvas import Canvas, CanvasView
from vwtui.ui.widgets.readout import Readout
from vwtui.ui.widgets.row_table import RowTable

LABEL_WIDTH = 13
MARGIN = 240
"""Rating points above and below the curve: enough to show the next level either way."""
FEWEST_STEPS = 10

LISTED = 200
SIDE_WIDTH = 25
FULL_WIDTH = 79
"""The narrowest window with room for the hour at which a game ended."""


class RatingChart(CanvasView):
    """The rating over time, against a line for each level near it."""

    def __init__(self, curve: Sequence[int], levels: Mapping[str, int]) -> None:
        super().__init__()
        self._curve, self._levels = curve, levels

    def paint(self, canvas: Canvas) -> None:
        curve, palette = self._curve, canvas.palette
        low, high = min(curve) - MARGIN, max(curve) + MARGIN
        step = (canvas.width - LABEL_WIDTH - 1) / max(FEWEST_STEPS, len(curve) - 1)

        def row_of(rating: int) -> float:
            return 0.5 + (canvas.height - 1) * (high - rating) / (high - low)

        for level, rating in self._levels.items():
            if low <= rating <= high:
                row = row_of(rating)
                canvas.write(0, int(row), f"{level:<7}{rating:>5}", palette.muted)
                canvas.write(LABEL_WIDTH, int(row), "·" * canvas.width, palette.grid)
        points = [(LABEL_WIDTH + step * n, row_of(rating)) for n, rating in enumerate(curve)]
        for start, end in pairwise(points):
            canvas.line(start, end, palette.accent)
        column, row = points[-1]
        canvas.put(int(column), int(row), "●", palette.accent, bold=True)


class RecordsScreen(AppScreen):
    CSS_PATH = "records.tcss"
    AUTO_FOCUS = "DataTable"
    BINDINGS = bindings("records")

    def __init__(self, records: Records) -> None:
        super().__init__()
        self._records = records
        self._listed = records.results[-LISTED:][::-1]
        self._table = RowTable(zebra_stripes=True)
        self._hint = Readout(id="hint")

    def compose(self) -> ComposeResult:
        records, daily = self._records, self._records.daily
        rating = f"Rating {records.rating.shown} ± {records.rating.uncertainty:.0f}"
        chart = RatingChart(records.curve, ladder_of(HEADLINE).ratings)
        streaks = [
            ("Rated wins", f"{records.streak}, best {records.longest_streak}"),
            ("Daily maps", f"{daily.streak(today())}, best {daily.longest_streak}"),
        ]
        stars = [(name, f"★ {won} of {most}") for name, (won, most) in records.stars.items()]
        yield Label("Records", classes="heading")
        with Horizontal():
            with Vertical():
                yield _titled(f"{rating}, after {counted(len(records.moves), 'game')}", chart)
                yield self._table
            with VerticalScroll():
                yield _panel("Streaks", streaks)
                yield _panel("Levels", _tallies(records.levels))
                yield _panel("Friends", _tallies(records.friends))
                yield _panel("Campaigns", stars)
        yield self._hint
        yield KeyBar()

    def on_mount(self) -> None:
        self._hint.show("No game has ended yet. Quick match, in the menu, plays a rated one.")

    def on_resize(self) -> None:
        table, row, spare = self._table, self._table.cursor_row, self.size.width - FULL_WIDTH
        when, width = ("%d %b", 6) if spare < 0 else ("%d %b %H:%M", 12)
        # Widths are given, since a cell that is drawn before its column is measured stays cut.
        table.clear(columns=True).add_column("Ended", width=width)
        table.add_column("Against", width=7 + max(0, min(spare, 24)))
        table.add_column("Result")
        table.add_column("Counts as", width=len("rated 1157 (+157)"))
        for result in self._listed:
            ended = result.ended.astimezone().strftime(when)
            cells = ended, result.opponent, result.result, self._records.counts_as(result)
            table.add_row(
                *(Text(printable(cell), overflow="ellipsis") for cell in cells),
                height=self.app.shape.target_rows,
            )
        table.move_cursor(row=row)

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if event.cursor_row < 0:  # the table is empty
            return
        result = self._listed[event.cursor_row]
        about = f"{TITLES.get(result.game, result.game)}, {counted(result.ticks, 'tick')}"
        more = f". Practice: {result.why}" if result.why else f", against {result.opponent}"
        self._hint.show(printable(f"{about}{more}."))


async def show_records(app: VwtuiApp) -> None:
    await app.push_screen(RecordsScreen(await app.in_store(Records.read)))


def _titled(title: str, widget: Widget) -> Widget:
    widget.border_title = Content(title)
    return widget.add_class("titled")


def _panel(title: str, rows: Iterable[tuple[str, str]]) -> Widget:
    lines = [
        Content(printable(name)).truncate(SIDE_WIDTH - len(figure) - 1, ellipsis=True, pad=True)
        + f" {figure}"
        for name, figure in rows
    ]
    return _titled(title, Static(Content("\n").join(lines or [Content.styled("None yet", MUTED)])))


def _tallies(tallies: Mapping[str, Tally]) -> list[tuple[str, str]]:
    return [
        (name, f"{tally['win']:>3}W {tally['draw']:>2}D {tally['loss']:>2}L")
        for name, tally in tallies.items()
        if tally
    ]
