"""One hosted game, from its lobby to its end. A rematch is another round."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from vwtui.errors import UserError
from vwtui.game import RESIGNATION, AnyGame
from vwtui.live import news
from vwtui.live.game import Client, LiveGame
from vwtui.match.results import MOST_TOLD
from vwtui.match.setup import Setup, friends_of
from vwtui.net.connections import Changes, in_background
from vwtui.net.friends.messages import ClockState, Phase, Record, Refusal, State
from vwtui.net.friends.seating import Seat, Seating
from vwtui.store.database import Database
from vwtui.store.hosting import record_for_guests

COUNTDOWN = 3


class Round(Client):
    """The live game's one client, for all players. It holds the clock while any is missing."""

    def __init__(
        self, id: str, setup: Setup, seating: Seating, tell: Callable[[news.News], None]
    ) -> None:
        self.id = id
        self.setup = setup
        self.live: LiveGame | None = None
        self._seating = seating
        self._tell = tell
        self._dealt: AnyGame | None = None
        self._countdown = 0
        self._paused_by = ""
        self._record_is_due = False
        self._changes = Changes()

    @property
    def game(self) -> AnyGame:
        if self.live:
            return self.live.game
        setup = self.setup
        self._dealt = self._dealt or setup.rules.new(setup.seed, setup.settings, setup.names)
        return self._dealt

    @property
    def phase(self) -> Phase:
        return "lobby" if self.live is None else "over" if self.game.outcome else "playing"

    @property
    def waiting_for(self) -> list[str]:
        return [s.name for s in self._seating.seats if s.is_missing and self.is_playing(s)]

    def is_playing(self, seat: Seat) -> bool:
        return self.phase == "playing" and not self.game.is_out(seat.number)

    def begin(self, live: LiveGame) -> None:
        self.live, self.setup, self._countdown = live, live.setup, COUNTDOWN
        self._player = live.join(self, None)
        self.follow_seating()

    def follow_seating(self) -> None:
        """Hold or release the clock. Call it whenever somebody may have come or gone."""
        if self.live and self.phase == "playing":
            self._countdown = COUNTDOWN if self.waiting_for else self._countdown
            self.live.absent = {seat.number for seat in self._seating.seats if seat.handed_over}
            if self._player.away != bool(self._countdown):
                self._player.hold(bool(self._countdown))
        self._changes.note()

    async def play(self, database: Database, share: Callable[[Record, list[int]], None]) -> None:
        """Play to the end. `share` gets a record for each seat when it is out or the game ends."""
        live, is_over = self.live, False
        assert live
        async with in_background(live.run()), in_background(self._count_down(live)):
            while not is_over:
                await self._changes.until(lambda: self._record_is_due)
                self._record_is_due, is_over, game = False, self.phase == "over", None
                seats = [seat for seat in self.setup.people if is_over or self.game.is_out(seat)]
                with suppress(UserError):  # the clients have heard `SaveFailed`
                    game = await asyncio.to_thread(record_for_guests, database, await live.save())
                share(Record(round=self.id, is_over=is_over, game=game), seats)
        with suppress(UserError):
            live.close()

    async def _count_down(self, live: LiveGame) -> None:
        """Count down at the start, and again whenever a missing player has come back."""
        while True:
            await self._changes.until(lambda: self._countdown and not self.waiting_for)
            await asyncio.sleep(1 / max(1, live.clock.speed))
            self._countdown -= 1
            self._tell(news.ClockSet(None))

    def hear(self, item: news.News) -> None:
        if isinstance(item, news.Ended | news.KnockedOut):
            self._record_is_due = True
            self._changes.note()
            if self.phase == "playing" and all(map(self.game.is_out, self.setup.people)):
                self._player.pause(False)  # the bots finish it
        self._tell(item)

    def order(self, seat: Seat, encoded: list[object]) -> Refusal | None:
        live, rules = self._running(alone=encoded == [RESIGNATION]), self.setup.rules
        refused = [
            (rules.encode_order(order), str(refusal))
            for order in [rules.decode_persons_order(order) for order in encoded]
            for refusal in live.order(seat.number, [order])
        ]
        if not refused:
            return None
        why = refused[0][1] if len(refused) == len(encoded) else ""
        return Refusal(why=why, orders=refused[:MOST_TOLD])

    def set_pace(self, seat: Seat, change: str) -> None:
        clock = self._running(alone=change not in ("go", "step")).clock
        if change in ("faster", "slower"):
            clock.change_speed(1 if change == "faster" else -1)
            return
        if change == "step":
            clock.step()
        else:
            clock.pause(change == "pause")
        self._paused_by = seat.name

    def _running(self, *, alone: bool) -> LiveGame:
        """Pass `alone` for a request that is fair while a player is away, such as resigning."""
        if self.live is None or self.phase == "over":
            raise UserError("no game is being played")
        if self.waiting_for and not alone:
            raise UserError(f"the game is waiting for {' and '.join(self.waiting_for)}")
        return self.live

    def state(self, onlookers: int, offers_rematch: bool, last_game: str) -> State:
        live, waiting_for = self.live, self.waiting_for
        clock = (
            ClockState.model_validate(live.clock, from_attributes=True) if live else ClockState()
        )
        return State(
            round=self.id,
            phase=self.phase,
            seats=self._seating.describe(),
            onlookers=onlookers,
            waiting_for=waiting_for,
            paused_by=self._paused_by if clock.paused else "",
            countdown=self._countdown if self.phase == "playing" else 0,
            clock=clock.model_copy(update={"paused": True}) if waiting_for else clock,
            setup=replace(self.setup.without_outside_bots(), seed=0).dump(),
            game=friends_of(self.setup.rules).publish(self.game),
            result=live.match.result() if live else None,
            offers_rematch=offers_rematch,
            last_game=last_game,
        )
