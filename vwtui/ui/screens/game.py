"""The screen that every game is shown on, and what it adds for one of the game's players."""

import asyncio
from typing import Any

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from vwtui.live.clock import Clock, Pace
from vwtui.live.game import Player
from vwtui.text import printable
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import AppScreen, KeyBar, flow
from vwtui.ui.screens.dialogs import Report, confirm
from vwtui.ui.themes import MUTED
from vwtui.ui.widgets.board import Board, Tone
from vwtui.ui.widgets.readout import Readout

_TONES = {"plain": MUTED, "good": "$text-success", "bad": "bold $text-error"}
CAPTION_WIDTH = 24

NOT_SAVED = Content.styled(" NOT SAVED ", "bold reverse $error")
UNRATED = Content.styled("unrated", MUTED)


class GameScreen(AppScreen):
    """A board between a status line and a hint line. Subclasses write `caption`.

    Pausing and changing the speed go through `timekeeper`: the clock itself, or a `Player`.
    """

    AUTO_FOCUS = "MapView"
    HORIZONTAL_BREAKPOINTS = [(0, "-usual"), (120, "-wide")]  # noqa: RUF012
    BINDINGS = bindings("game")

    def __init__(self, board: Board[Any], clock: Pace, timekeeper: Clock | Player) -> None:
        super().__init__()
        self.board = board
        self.clock = board.clock = clock
        self.timekeeper = timekeeper
        self._status = Readout(id="status")
        self._hint = Readout(id="hint")
        self.set_class(not board.FITS_NARROW, "-wide-only")

    def caption(self) -> Content:
        """The right end of the status line."""
        raise NotImplementedError

    def standing(self, width: int) -> Content:
        """The middle of the status line."""
        return self.board.standing(width)

    def compose(self) -> ComposeResult:
        yield self._status
        yield self.board
        yield from self.compose_extras()
        yield self._hint
        yield KeyBar()

    def compose_extras(self) -> ComposeResult:
        """What goes between the board and the hint line."""
        yield from ()

    def on_mount(self) -> None:
        self.watch(self.app, "too_small", self._hold_if_hidden)
        self.watch(self.app, "is_unseen", self.follow_tab)
        self.watch(self.app, "shape", lambda: self.show(), init=False)
        self.app.theme_changed_signal.subscribe(self, lambda _: self.show())

    def on_screen_resume(self) -> None:
        self._hold_if_hidden()
        self.show()

    def on_screen_suspend(self) -> None:
        self.timekeeper.hold(True)

    def follow_tab(self, is_unseen: bool) -> None:
        if is_unseen and self.board.seat is not None and not self.clock.paused:
            self.timekeeper.pause(True)

    def on_resize(self) -> None:
        self.show()

    def _hold_if_hidden(self) -> None:
        self.timekeeper.hold(self.app.too_small or not self.is_active)

    def show(self) -> None:
        if self.board.is_mounted and self.board.is_attached:
            self.board.show()
            self.show_status()

    def show_status(self) -> None:
        game, clock, width = self.board.game, self.clock, self.app.size.width
        if game.outcome is not None:
            state = " OVER ", "bold reverse"
        elif clock.paused:
            state = " PAUSED ", "bold reverse $warning"
        else:
            state = " ▶ ", "bold reverse $success"
        left = Content.assemble(state, (f" Tick {game.tick} ", "bold"), f"{clock.speed:g}×  ")
        if self.app.shape.is_narrow:
            right = self.caption().truncate(max(0, width - left.cell_length - 2), ellipsis=True)
            first = left.truncate(width - right.cell_length - 1, pad=True) + right
            self._status.show(first, Content(" ") + self.standing(width - 2))
            return
        right = self.caption().truncate(min(CAPTION_WIDTH, width // 7), ellipsis=True)
        room = max(0, width - left.cell_length - right.cell_length - 2)
        middle = self.standing(room).truncate(room, pad=True)
        self._status.show(Content.assemble(left, middle, " ", right))

    def say(self, text: str, tone: Tone = "plain") -> None:
        self._hint.show(Content.styled(printable(text), _TONES[tone]))

    def on_board_said(self, event: Board.Said) -> None:
        self.say(event.text, event.tone)

    def action_toggle_pause(self) -> None:
        self.timekeeper.pause(not self.clock.paused)
        self.show()  # the last tick may have come between frames

    def action_step(self) -> None:
        self.timekeeper.step()

    def action_speed(self, notches: int) -> None:
        self.timekeeper.change_speed(notches)
        self.show_status()

    def action_help(self, game: str | None = None) -> None:
        super().action_help(self.board.setup.game)


async def leave_game(app: VwtuiApp) -> bool:
    """Go back to the screen under the game. Returns False if the player chose to stay."""
    if not await app.close_game():
        return False
    if isinstance(app.screen, GameScreen):
        app.pop_screen()
    return True


class EndReport(Report):
    """A verdict over the board's summary, which is laid out again when the window changes."""

    def __init__(
        self, heading: str, verdict: Content, board: Board[Any], tone: str, **choices: str
    ) -> None:
        self._verdict, self._board = verdict, board
        super().__init__(heading, self._with_summary(), tone, **choices)

    def _with_summary(self) -> Content:
        return Content("\n\n").join([self._verdict, self._board.summary()])

    def on_mount(self) -> None:
        text = self.query_one(".text Static", Static)
        self.watch(self.app, "shape", lambda: text.update(self._with_summary()), init=False)


class PlayerScreen(GameScreen):
    """Adds resigning and the result. Subclasses write `finish`, and call `announce_end`."""

    BINDINGS = bindings("play.resign")

    _end_seen = False

    async def finish(self) -> None:
        """Say how the game ended, and do what the player then picks."""
        raise NotImplementedError

    def announce_end(self) -> None:
        async def when_idle() -> None:
            while not (self.is_idle or self._end_seen):  # not on top of help, or of a question
                await asyncio.sleep(0.2)
            if not self._end_seen:
                self.run_flow(self.finish())

        self._end_seen = False
        self.run_worker(when_idle())

    async def ask_what_next(self, report: Report) -> str | None:
        """The first report interrupts play, so it ignores stray keys. Later ones were asked for."""
        report.asked, self._end_seen = self._end_seen, True
        return await self.app.push_screen_wait(report)

    def with_replay(self, choices: dict[str, str]) -> dict[str, str]:
        """A review is offered before all else, and a plain replay after."""
        if self.board.setup.rules.why_no_review(self.board.game):
            return choices | {"replay": "Replay"}
        return {"replay": "Review"} | choices

    def end_report(self, note: str = "", **choices: str) -> Report:
        heading, tone, reason = self._verdict()
        verdict = Content.assemble(printable(reason), (note and f"\n{printable(note)}", "bold"))
        return EndReport(heading, verdict, self.board, tone, **choices)

    def _verdict(self) -> tuple[str, Tone, str]:
        outcome, seat = self.board.game.outcome, self.board.seat
        if outcome is None:
            return "Defeat", "bad", "You are out, and the game goes on."
        reason = f"{outcome.reason}."
        if outcome.winner is None:
            return "Draw", "plain", reason
        if seat is None:
            return f"{self.board.setup.names[outcome.winner]} wins", "good", reason
        return ("Victory", "good", reason) if outcome.winner == seat else ("Defeat", "bad", reason)

    def action_leave(self) -> None:
        self.run_flow(leave_game(self.app))

    @flow
    async def action_resign(self) -> None:
        player, game, order = self.board.player, self.board.game, self.board.setup.rules.resignation
        if not player or player.seat is None or game.outcome or game.is_out(player.seat):
            return
        if order is None:
            self.say("This game cannot be resigned.")
            return
        if await confirm(self.app, "Resign", "Give up this game? It counts as a loss.", "Resign"):
            player.order([order])

    def action_toggle_pause(self) -> None:
        if self.board.game.outcome is None:
            super().action_toggle_pause()
        else:
            self.run_flow(self.finish())
