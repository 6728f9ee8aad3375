"""A game as one of its players sees it, here or at a friend's: this adds how it ends."""

import asyncio

from textual.content import Content

from vwtui.text import printable
from vwtui.ui.keys import bindings
from vwtui.ui.screens.base import flow
from vwtui.ui.screens.dialogs import Confirm, Report
from vwtui.ui.screens.game import GameScreen, leave_game
from vwtui.ui.widgets.board import Tone

NOT_SAVED = Content.styled(" NOT SAVED ", "bold reverse $error")


class PlayerScreen(GameScreen):
    """Subclasses write `finish`, and call `announce_end`."""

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
        """The first time, it breaks into play. After that the player has called it back."""
        report.asked, self._end_seen = self._end_seen, True
        return await self.app.push_screen_wait(report)

    def end_report(self, note: str = "", **choices: str) -> Report:
        heading, tone, reason = self._verdict()
        verdict = Content.assemble(printable(reason), (note and f"\n{printable(note)}", "bold"))
        body = Content("\n\n").join([verdict, self.board.summary()])
        return Report(heading, body, tone, **choices)

    def _verdict(self) -> tuple[str, Tone, str]:
        outcome, seat = self.board.game.outcome, self.board.seat
        if outcome is None:
            return "Defeat", "bad", "You are out, and the others play on."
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
        question = Confirm(
            "Resign", "Give up this game? It counts as a loss.", "Resign", asked=True
        )
        if await self.app.push_screen_wait(question):
            player.order([order])

    def action_toggle_pause(self) -> None:
        if self.board.game.outcome is None:
            super().action_toggle_pause()
        else:
            self.run_flow(self.finish())
