"""Quick match and the daily map: the games that the player's records choose."""

import asyncio
from datetime import date

from textual import work
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Button, Static

from vwtui.games import HEADLINE
from vwtui.live.autosave import new_save
from vwtui.live.game import LiveGame
from vwtui.match.ladder import MEDALS, daily_map, ladder_of, quick_match, today
from vwtui.match.setup import Setup
from vwtui.store.puzzles import PuzzleHistory
from vwtui.store.records import DAY, DailyTimes, Records
from vwtui.text import counted
from vwtui.ui.app import VwtuiApp
from vwtui.ui.browser import copy
from vwtui.ui.screens.dialogs import Dialog, buttons
from vwtui.ui.screens.play import ask_to_resign, play, start_game
from vwtui.ui.themes import MUTED

WEEK = 7
_MEDAL_STYLES = dict(zip(MEDALS, ("bold $text-warning", "bold", "bold $text-error"), strict=True))


class DailyDialog(Dialog[Setup | str]):
    """The day's map and the day's puzzle, each with its streak and its line to paste.

    It answers with the map's game, or with the name of the flow that opens a puzzle.
    """

    AUTO_FOCUS = "Button"
    DEFAULT_CLASSES = "-broad"
    CSS = """
    DailyDialog {
        .box {
            padding: 0 2;
            overflow-y: auto;
        }

        #about, #terms {
            margin-bottom: 1;
        }

        #puzzle {
            margin-top: 1;
            border-top: solid $primary;
            border-title-align: center;
            border-title-style: bold;
        }

        .day {
            width: 1fr;
            text-align: center;
        }

        &.-low #about, &.-low #puzzle, &.-low .buttons {
            margin: 0;
        }
    }
    """

    def __init__(self, times: DailyTimes, puzzles: PuzzleHistory, day: date) -> None:
        super().__init__(f"Daily map, {day}")
        self._times, self._puzzles, self._day = times, puzzles, day
        self._lines = {"copy": times.line(day), "copy_puzzle": puzzles.line(day)}
        self._targets = Static(Content.styled("Bots are setting the times to beat…", MUTED))
        self._setup: Setup | None = None
        self._wants_to_play = False

    def compose_body(self) -> ComposeResult:
        times, day = self._times, self._day
        yield Static(Content("\n".join(ladder_of(HEADLINE).daily(day)[1])), id="about")
        yield self._targets
        yield Static("Try as often as you like, until midnight UTC. Pausing is free.", id="terms")
        with HorizontalGroup():
            for each in (day - back * DAY for back in reversed(range(WEEK))):
                win = times.best.get(each)
                medal = (win and win.medal) or ""
                ticks = f"\n{win.ticks if win else '-'}\n"
                column = (f"{each:%a}", MUTED), ticks, (medal, _MEDAL_STYLES.get(medal, ""))
                yield Static(Content.assemble(*column), classes="day")
        yield Static(f"Streak: {counted(times.streak(day), 'day')}, best {times.longest_streak}.")
        if line := self._lines["copy"]:
            yield Static(Content.styled(line, "bold"))
            yield buttons(play="Play again", copy="Copy the line", back="Back")
        else:
            yield buttons(play="Play", back="Back")
        yield from self._compose_puzzle()

    def _compose_puzzle(self) -> ComposeResult:
        streak, solved = counted(self._puzzles.streak(self._day), "day"), len(self._puzzles.solved)
        about = Static(f"A few commands win it. Streak: {streak}. Solved in all: {solved}.")
        about.id, about.border_title = "puzzle", Content(" Daily puzzle ")
        yield about
        choices = {"play_todays": "Today's puzzle", "play_puzzle": "More puzzles"}
        if line := self._lines["copy_puzzle"]:
            yield Static(Content.styled(line, "bold"))
            choices["copy_puzzle"] = "Copy its line"
        yield buttons(**choices)

    def on_resize(self) -> None:
        rows_needed = 24 if self.size.width >= 80 else 26  # in fewer columns, more lines wrap
        self.set_class(self.size.height < rows_needed, "-low")

    def on_mount(self) -> None:
        self._wait_for_targets()

    @work
    async def _wait_for_targets(self) -> None:
        self._setup = await asyncio.to_thread(daily_map, HEADLINE, self._day)
        times = zip(MEDALS, self._setup.targets or (), strict=True)
        targets = (Content.assemble((m, _MEDAL_STYLES[m]), f" {ticks}") for m, ticks in times)
        self._targets.update(
            Content("Win in this many ticks: ") + Content(", ").join(targets) + "."
        )
        if self._wants_to_play:
            self.answer(self._setup)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if line := self._lines.get(str(event.button.id)):
            copy(self.app, line)
        elif event.button.id in ("play_todays", "play_puzzle"):
            self.answer(f"{HEADLINE}.puzzle.screen:{event.button.id}")
        elif event.button.id == "back":
            self.answer(None)
        elif self._setup:
            self.answer(self._setup)
        else:
            self._wants_to_play, event.button.label = True, "Wait…"


async def play_quick_match(app: VwtuiApp) -> None:
    if await ask_to_resign(app, None, "start another"):
        records = await app.in_store(Records.read)
        await start_game(app, quick_match(HEADLINE, records.rating.mean))


async def offer_daily_map(app: VwtuiApp) -> None:
    records = await app.in_store(Records.read)
    puzzles = await app.in_store(PuzzleHistory.read)
    while setup := await app.push_screen_wait(DailyDialog(records.daily, puzzles, day := today())):
        if isinstance(setup, str):
            await app.go(setup)
            return
        if day == today():  # or else the dialog was open over midnight, and there is a new map
            name = f"daily {day:%d %b}"
            await play(app, LiveGame(setup, new_save(app.database_path, setup, name)))
            return
