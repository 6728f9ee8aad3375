"""Quick match and the daily map: the games that the player's records choose."""

from datetime import date

from textual.content import Content
from textual.widgets import Button

from vwtui.games import HEADLINE
from vwtui.live.autosave import new_save
from vwtui.live.game import LiveGame
from vwtui.match.ladder import daily_map, ladder_of, quick_match, today
from vwtui.store.records import DAY, DailyTimes, Records
from vwtui.text import counted
from vwtui.ui.app import VwtuiApp
from vwtui.ui.browser import copy
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.screens.play import ask_to_resign, play, start_game
from vwtui.ui.themes import MUTED

WEEK = 7


class DailyDialog(Report):
    """The last week's times, the streak, and the line to paste. It answers `play` or `back`."""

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


async def play_quick_match(app: VwtuiApp) -> None:
    if await ask_to_resign(app, None, "start another"):
        records = await app.in_store(Records.read)
        await start_game(app, quick_match(HEADLINE, records.rating.mean))


async def offer_daily_map(app: VwtuiApp) -> None:
    records = await app.in_store(Records.read)
    if await app.push_screen_wait(DailyDialog(records.daily, today())) == "play":
        day = today()  # the dialog may have been open over midnight
        setup = daily_map(HEADLINE, day)
        await play(app, LiveGame(setup, new_save(app.database_path, setup, f"daily {day:%d %b}")))
