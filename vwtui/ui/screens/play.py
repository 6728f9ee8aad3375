"""A live game, played or watched."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from vwtui.errors import Refused, UserError
from vwtui.rng import fresh_seed
from vwtui.store.autosave import INTERVAL_SECONDS
from vwtui.store.names import NameInUse
from vwtui.text import printable, quoted
from vwtui.ui import flows
from vwtui.ui.clock import SPEEDS
from vwtui.ui.screens.dialogs import AskText, Report, confirm_replace
from vwtui.ui.screens.stage import Stage
from vwtui.ui.session import Session, new_save
from vwtui.ui.widgets.board import Tone, board_for

# A rewind goes back by whichever is more.
REWIND_TICKS, REWIND_SECONDS = 10, 3
RETRY_SECONDS = 5


class PlayScreen(Stage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "rewind", "Rewind"),
        Binding("s", "save_as", "Save as"),
        Binding("m", "leave", "Menu"),
    ]

    def __init__(self, session: Session, *, paused: bool) -> None:
        self.session = session
        self.match = match = session.match
        super().__init__(board_for(match.game, match.setup, match.setup.person), paused=paused)
        self.board.on_orders = self._take_orders
        self._unsaved = asyncio.Event()
        self._announced: str | None = None
        with suppress(Exception):  # a zoom or a selection that is damaged is no loss
            self.clock.speed = SPEEDS[SPEEDS.index(session.look()["speed"])]
            self.board.restore(session.look()["board"])
        session.look = lambda: {"speed": self.clock.speed, "board": self.board.remember()}

    def on_mount(self) -> None:
        self.match.on_fault = self.app.report_fault
        notice = self.match.rules.notice(self.match.setup.settings)
        if notice and self.match.game.tick == 0:
            self.notify(printable(notice), markup=False, timeout=3)
        self.call_after_refresh(self.run_worker, self._keep_saved)
        self._note_change()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("rewind", "save_as") or self.session.autosave is not None

    def caption(self) -> Content:
        autosave = self.session.autosave
        if autosave and autosave.error:
            return Content.styled(" NOT SAVED ", "bold reverse $error")
        return Content.styled(printable((autosave and autosave.name) or ""), "$text-muted")

    async def advance(self) -> float | None:
        match, before = self.match, self.match.game.elapsed
        if match.game.outcome is not None or self.session.closed:
            return None
        match.ask()
        await asyncio.to_thread(match.wait)
        if self.session.closed:
            return None
        match.advance()
        self._note_change()
        return match.game.elapsed - before

    def _take_orders(self, orders: Sequence[Any], takes_turn: bool) -> None:
        if self.board.seat is None or self.session.closed:
            return
        refusals = []
        for order in orders:
            try:
                self.match.order(self.board.seat, order)
            except Refused as refusal:
                refusals.append(refusal)
        if len(refusals) == len(orders):
            self.board.note_reply(f"Refused: {refusals[0]}.", "bad")
        elif takes_turn and self.clock.paused:
            self.clock.step()
        self._note_change()
        self.show()

    def _note_change(self) -> None:
        self._unsaved.set()
        game, seat = self.match.game, self.board.seat
        knocked_out = seat is not None and game.is_out(seat)
        ending = "over" if game.outcome else "out" if knocked_out else None
        if ending != self._announced:
            self._announced = ending
            self.clock.pause(True)
            self.app.follow(self._announce_end())

    async def _announce_end(self) -> None:
        while self.is_attached and not self.is_active:  # not on top of help, or of a question
            await asyncio.sleep(0.2)
        if self.is_attached:
            await self.finish()

    async def finish(self) -> None:
        """Say how the game ended, and do what the player then picks."""
        heading, tone, reason = self._verdict()
        body = Content("\n\n").join([Content(printable(reason)), self.board.summary()])
        choices = {"rematch": "Rematch", "fresh": "New seed", "replay": "Replay", "menu": "Menu"}
        if self.session.autosave is None:
            del choices["replay"]
        if self.match.game.outcome is None:
            choices["watch"] = "Watch on"
        setup = self.match.setup
        match await self.app.push_screen_wait(Report(heading, body, tone, **choices)):
            case "rematch" | "fresh" as again:
                setup = replace(setup, seed=fresh_seed()) if again == "fresh" else setup
                save = new_save(self.app.database_path, setup) if self.session.autosave else None
                await flows.play(self.app, Session.begin(setup, save, limits=self.match.limits))
            case "replay":
                await self.open_replay(None)
            case "menu":
                await flows.leave_game(self.app)
            case "watch":
                self.clock.pause(False)

    def _verdict(self) -> tuple[str, Tone, str]:
        outcome, seat = self.match.game.outcome, self.board.seat
        if outcome is None:
            return "Defeat", "bad", "You are out, and the others play on."
        reason = f"{outcome.reason}."
        if outcome.winner is None:
            return "Draw", "plain", reason
        if seat is None:
            return f"{self.match.setup.names[outcome.winner]} wins", "good", reason
        return ("Victory", "good", reason) if outcome.winner == seat else ("Defeat", "bad", reason)

    def action_toggle_pause(self) -> None:
        if self.match.game.outcome is None:
            super().action_toggle_pause()
        else:
            self.app.follow(self._announce_end())

    async def _keep_saved(self) -> None:
        """Sleeps until something changes, so that a paused game costs nothing."""
        autosave = self.session.autosave
        while autosave and await self._unsaved.wait() and not self.session.closed:
            self._unsaved.clear()
            failed_before = autosave.error is not None
            await asyncio.wrap_future(autosave.save(self.session.look()))
            if autosave.error:
                self._unsaved.set()
                if not failed_before:
                    self.app.complain(f"{autosave.error}\nPlay goes on.", "Not saved")
            if autosave.displaced:
                autosave.displaced = False
                self.notify(
                    "Another program changed this save, so your game goes on as "
                    f"{quoted(autosave.name)}.",
                    severity="warning",
                    markup=False,
                )
            self.show_status()
            await asyncio.sleep(RETRY_SECONDS if autosave.error else INTERVAL_SECONDS)

    def action_leave(self) -> None:
        self.app.follow(flows.leave_game(self.app))

    def action_rewind(self) -> None:
        self.clock.pause(True)
        game = self.match.game
        ticks = round(REWIND_SECONDS * game.tick / game.elapsed) if game.elapsed else 0
        self.lead_on(self.open_replay(game.tick - max(REWIND_TICKS, ticks)))

    async def open_replay(self, tick: int | None) -> None:
        autosave = self.session.autosave
        if autosave is None or self.session.closed:
            return
        await asyncio.wrap_future(autosave.save(self.session.look()))
        if autosave.error or autosave.name is None:
            raise UserError(f"A replay needs the game to be saved: {autosave.error}")
        if self.is_active:
            await flows.watch_replay(self.app, autosave.name, tick)

    def action_save_as(self) -> None:
        self.lead_on(self._save_as())

    async def _save_as(self) -> None:
        autosave, app = self.session.autosave, self.app
        if autosave is None:
            return
        prompt = "The game saves itself as you play. Go on under this name:"
        name = await app.push_screen_wait(AskText("Save as", prompt, autosave.name or ""))
        if name is None:
            return
        try:
            await asyncio.wrap_future(autosave.save_as(name, self.session.look(), replace=False))
        except NameInUse:
            if not await app.push_screen_wait(confirm_replace(name)):
                return
            await asyncio.wrap_future(autosave.save_as(name, self.session.look(), replace=True))
        self.say(f"Saved as {autosave.name}.", "good")
        self.show_status()
