"""A bot that plays a seat of a hosted game, from its author's own machine."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from vwtui import checks, game
from vwtui.errors import UserError
from vwtui.game import Entrant, Json
from vwtui.match.history.records import reading
from vwtui.match.runner import Fault, Match
from vwtui.match.seats import Limits
from vwtui.match.setup import MAX_SEED
from vwtui.net.friends.guest import Guest
from vwtui.net.friends.messages import FromHost, Ready, Refusal, State
from vwtui.rng import fresh_seed

PATIENCE_SECONDS = 300
"""How long a bot waits for a host that is gone."""


class BotGuest:
    """Plays a guest's seat with a bot. Make it once the guest has arrived."""

    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._state, self._game = guest.state, guest.game
        """The latest of the bot's own round. The guest's may already be those of a rematch."""
        self._refused: list[tuple[Json, str]] = []
        self._hear(guest.state)
        guest.listeners.append(self._hear)

    def _hear(self, message: FromHost | None) -> None:
        guest = self._guest
        if self._state.phase == "lobby" or guest.state.round == self._state.round:
            self._state, self._game = guest.state, guest.game
        if isinstance(message, State) and self._state.phase == "lobby" and not guest.is_ready:
            guest.ask(Ready(ready=True))
        elif isinstance(message, Refusal):
            self._refused = message.orders

    async def play(self, bot: Entrant, limits: Limits, on_fault: Callable[[Fault], None]) -> Json:
        """Play one game, and return its result as `match --json` prints it."""
        guest = self._guest
        await self._until(lambda: self._state.phase != "lobby")
        entrants = [Entrant(name, person=True) for name in guest.setup.names]
        seat = guest.seat or 0
        entrants[seat] = replace(bot, name=entrants[seat].name)
        setup = replace(guest.setup, seed=fresh_seed(), entrants=tuple(entrants))
        blank = {"memories": [None] * len(entrants), "errors": [0] * len(entrants)}
        snapshot = {"game": self._game.dump(), **blank}
        with Match(setup, snapshot, limits=limits, on_screen=True, on_fault=on_fault) as match:
            await self._play_ticks(match, seat)
            with reading("the host's result"):
                told = self._state.result or {}
                seed = checks.integer(told["seed"], "seed", -MAX_SEED, MAX_SEED)
                errors = [checks.integer(told["errors"][name], "errors") for name in setup.names]
            errors[seat] = match.errors[seat]
            match.setup, match.game, match.errors = replace(setup, seed=seed), self._game, errors
        return match.result() or {}

    async def _play_ticks(self, match: Match, seat: int) -> None:
        played = None

        def is_due() -> bool:
            if self._state.phase != "over" and self._guest.state.round != self._state.round:
                raise UserError("the game ended while there was no connection")
            is_new = self._game.tick != played and not self._state.waiting_for
            return is_new or self._state.phase == "over"

        while True:
            await self._until(is_due)
            if self._state.phase == "over":
                return
            with reading("the host's refusal"):
                decode, refused, self._refused = match.rules.decode_order, self._refused, []
                match.note_refusals(
                    played or 0, [game.Refusal(seat, decode(o), why) for o, why in refused]
                )
            match.game, played = self._game, self._game.tick
            match.ask()
            await asyncio.to_thread(match.wait)
            if orders := match.answers()[seat]:
                self._guest.order(orders)

    async def own_copy(self) -> str:
        return await self._guest.own_copy(self._state.round)

    async def _until(self, holds: Callable[[], bool]) -> None:
        """Wait through lost connections. Raises `UserError` if the host does not come back."""
        guest = self._guest
        while not holds():
            if guest.goodbye and guest.is_dismissed:
                raise UserError(guest.goodbye.why)
            try:
                async with asyncio.timeout(None if guest.is_connected else PATIENCE_SECONDS):
                    await guest.changes.next()
            except TimeoutError:
                raise UserError("the host has not come back") from None
