"""The daily map's dialog: the last week's times, the streak, and the line to paste."""

from datetime import date

from textual.content import Content
from textual.widgets import Button

from vwtui.games import HEADLINE
from vwtui.match.ladder import ladder_of
from vwtui.store.records import DAY, DailyTimes
from vwtui.text import counted
from vwtui.ui.browser import copy
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.themes import MUTED

WEEK = 7


class DailyDialog(Report):
    """It answers `play` or `back`."""

    def __init__(self, times: DailyTimes, day: date) -> None:
        self._line = times.line(day)
        week = [day - back * DAY for back in reversed(range(WEEK))]
        level = ladder_of(HEADLINE).daily_level
        lines = [
            Content("Everyone has the same map until midnight UTC."),
            Content(f"Beat {level} in the fewest ticks. Try as often as you like.\n"),
            Content("").join(Content.styled(f"{each:%a}".rjust(8), MUTED) for each in week),
            Content("".join(str(times.best.get(each, "-")).rjust(8) for each in week)),
            Content(f"\nStreak: {counted(times.streak(day), 'day')}, best {times.longest_streak}."),
        ]
        choices = {"play": "Play", "back": "Back"}
        if self._line:
            lines.append(Content.styled(f"\n{self._line}", "bold"))
            choices = {"play": "Play again", "copy": "Copy the line", "back": "Back"}
        super().__init__(f"Daily map, {day}", Content("\n").join(lines), "plain", **choices)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "copy" and self._line:
            event.prevent_default()  # the dialog stays
            copy(self.app, self._line)
