"""A match in real time. Screens and sockets join it as clients, and any seat may be a person's."""

import asyncio
from collections.abc import Sequence
from typing import Any, Protocol

from vwtui.errors import Refused, UserError
from vwtui.game import AnyGame, Json
from vwtui.live import news
from vwtui.live.autosave import INTERVAL_SECONDS, Autosave, MakeWriter
from vwtui.live.clock import Clock
from vwtui.match.journal import MatchJournal
from vwtui.match.records import Moment
from vwtui.match.runner import Match, OnTick
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.settings import SPEEDS

RETRY_SECONDS = 5


class Client(Protocol):
    def hear(self, item: news.News) -> None:
        """Receives each piece of news at once, so it must not block."""

    def remember(self) -> Json:
        """Returns the client's own state, such as its zoom and selection, to save with the game."""
        return {}


class Player(Protocol):
    """How a client gives orders and sets the pace, in a game on this machine or on another."""

    seat: int | None
    """None for an onlooker."""

    @property
    def can_take_back(self) -> bool: ...

    def take_back(self) -> None:
        """Undo the last orders, if `can_take_back`. The game is a new object afterwards."""

    def order(self, orders: Sequence[Any], *, takes_turn: bool = False) -> Refused | None:
        """Returns the first refusal, if it is known at once that every order was refused.

        With `takes_turn` a paused game then plays one tick, so it can be played turn by turn.
        """

    def pause(self, paused: bool) -> None: ...

    def step(self) -> None: ...

    def change_speed(self, notches: int) -> None: ...

    def hold(self, away: bool) -> None:
        """Mark the player as away, as when help is open. The clock stops once all are away."""


class LiveGame:
    """Clients `join` it; its owner calls `run` and then `close`. Use it from one thread only."""

    def __init__(
        self,
        setup: Setup,
        make_writer: MakeWriter | None = None,
        moment: Moment | None = None,
        *,
        limits: Limits | None = None,
        paused: bool = True,
        real_time: bool = True,
        on_tick: OnTick | None = None,
    ) -> None:
        """Starts a game, or goes on from `moment`. Without `make_writer` it is not saved."""
        self.setup = setup
        self.players: list[LocalPlayer] = []
        self.absent: set[int] = set()
        """The seats of people for whom a bot plays, from the next tick on."""
        self.closed = False
        self._journal = journal = MatchJournal(moment.seq if moment else 0)
        self.autosave = make_writer and Autosave(journal, make_writer)
        self.match = Match(
            setup,
            moment.snapshot if moment else None,
            limits=limits,
            on_screen=real_time,
            on_fault=lambda fault: self.tell(news.BotFailed(fault)),
            on_tick=on_tick,
            journal=journal if make_writer else None,
        )
        self.clock = Clock(self._play_tick, lambda: self.tell(news.Changed()), paused=paused)
        self._remembered: Json = {}
        self._unsaved = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []
        self._endings_told: set[int | None] = set()
        self._has_own_speed = False
        self._undoable: list[Moment] = []
        """The game before each paused order, if the only person plays at this machine."""
        self._restore(moment.snapshot.get("screen") if moment else None)

    @property
    def game(self) -> AnyGame:
        return self.match.game

    def start_at(self, speed: float) -> None:
        """Set the starting speed, unless the game was saved with a speed of its own."""
        if not self._has_own_speed:
            self.clock.speed = speed

    def join(self, client: Client, seat: int | None) -> "LocalPlayer":
        """Give the client a person's seat. With None it joins as a spectator."""
        if seat is not None and seat not in self.setup.people:
            raise UserError("that seat is not a person's")
        if seat is not None and any(player.seat == seat for player in self.players):
            raise UserError("that seat is taken")
        self.players.append(LocalPlayer(self, client, seat, self._remembered.get(str(seat))))
        self.hold_if_all_away()
        return self.players[-1]

    def leave(self, player: "LocalPlayer") -> None:
        self._remembered[str(player.seat)] = player.client.remember()
        self.players.remove(player)
        player.seat = None
        self.hold_if_all_away()

    def hold_if_all_away(self) -> None:
        self.clock.hold(all(player.away for player in self.players))

    def tell(self, item: news.News) -> None:
        for player in list(self.players):
            player.client.hear(item)

    async def run(self) -> None:
        """Play ticks in real time and autosave, until `close`. While paused it uses no CPU."""
        if self.closed:
            return
        self._note_change()
        async with asyncio.TaskGroup() as tasks:
            self._tasks = [tasks.create_task(job) for job in (self.clock.run(), self._keep_saved())]

    def play_to_end(self) -> None:
        """Instead of `run`, play the whole game as fast as the bots can."""
        self._save_if_due()  # so that a failure to save is reported before a long game
        self.match.play(after_turn=self._save_if_due)
        self._note_change()

    def order(self, seat: int, orders: Sequence[Any]) -> list[Refused]:
        """Apply a person's orders now. Those that the rules refuse are skipped, and returned."""
        is_undoable = self.clock.paused and self.setup.people == [self.setup.person]
        before = is_undoable and Moment(self._journal.seq, self.game.tick, self.game.dump())
        refusals = []
        for order in orders:
            try:
                if self.closed:
                    raise Refused("the game is closed")
                self.match.order(seat, order)
            except Refused as refusal:
                refusals.append(refusal)
        if len(refusals) < len(orders):
            earlier = self._undoable if self.can_take_back else []
            self._undoable = [*earlier, before] if before else []
            self._note_change()
            self.tell(news.Changed())
        return refusals

    @property
    def can_take_back(self) -> bool:
        """An order that has decided the game for its player stands, since its result is kept."""
        if not self._undoable or self._endings_told or self.closed:
            return False
        seq, tick, _ = self._undoable[-1]
        return tick == self.game.tick and (not self.autosave or self._journal.can_cut_to(seq))

    def take_back(self) -> None:
        """Leaves the game and its record as if the last orders had never been given."""
        if self.can_take_back:
            seq, _, state = self._undoable.pop()
            self.match.game = self.setup.rules.load(state)
            if self.autosave:
                self._journal.cut_to(seq)
            self._note_change()
            self.tell(news.Changed())

    def step(self, orders: Sequence[Sequence[Any]]) -> None:
        """Play one tick with these orders. A client with its own clock calls it, not `run`."""
        self.match.step(orders)
        self._note_change()

    async def save(self) -> str:
        """Save now, and return the save's name. Raises `UserError`."""
        autosave = self._require_autosave()
        failed_before = autosave.error is not None
        await asyncio.wrap_future(autosave.save(self._screen_state()))
        if autosave.error:
            if not failed_before:
                self.tell(news.SaveFailed(autosave.error))
            raise autosave.error
        displaced, autosave.displaced = autosave.displaced, False
        self.tell(news.Saved(str(autosave.name), displaced))
        return str(autosave.name)

    async def save_as(self, name: str, *, replace: bool = False) -> str:
        """Save under this name from now on. Raises `NameInUse`, or any other `UserError`."""
        autosave = self._require_autosave()
        await asyncio.wrap_future(autosave.save_as(name, self._screen_state(), replace=replace))
        self.tell(news.Saved(str(autosave.name), displaced=False))
        return str(autosave.name)

    def close(self) -> None:
        """Save for the last time and end the bots. Raises `UserError` if the save fails."""
        if self.closed:
            return
        self.closed = True
        for task in self._tasks:
            task.cancel()
        try:
            if self.autosave:
                self.autosave.close(self._screen_state())
        finally:
            self.match.close()

    async def _play_tick(self) -> float | None:
        """Returns the tick's length in seconds, or None if there is nothing more to play."""
        before = self.game.elapsed
        if self.game.outcome:
            return None
        self.match.cover_for(self.absent)
        self.match.ask()
        await asyncio.to_thread(self.match.wait)  # people's orders are taken meanwhile
        self.match.advance()
        self._note_change()
        return self.game.elapsed - before

    def _note_change(self) -> None:
        self._unsaved.set()
        outcome, people = self.game.outcome, self.setup.people
        endings: dict[int | None, news.News] = (
            {None: news.Ended(outcome)}
            if outcome
            else {seat: news.KnockedOut(seat) for seat in people if self.game.is_out(seat)}
        )
        for whose, ending in endings.items():
            if whose not in self._endings_told:
                self._endings_told.add(whose)
                if outcome or len(endings) == len(people):
                    self.clock.pause(True)
                self.tell(ending)

    async def _keep_saved(self) -> None:
        while self.autosave and await self._unsaved.wait():
            self._unsaved.clear()
            try:
                await self.save()
            except UserError:
                self._unsaved.set()
            await asyncio.sleep(RETRY_SECONDS if self.autosave.error else INTERVAL_SECONDS)

    def _save_if_due(self) -> None:
        if self.autosave:
            failed_before = self.autosave.error is not None
            self.autosave.save_if_due()
            if self.autosave.error and not failed_before:
                self.tell(news.SaveFailed(self.autosave.error))

    def _require_autosave(self) -> Autosave:
        if self.autosave is None or self.closed:
            raise UserError("this game is not being saved")
        return self.autosave

    def _screen_state(self) -> Json:
        present = {str(player.seat): player.client.remember() for player in self.players}
        return {"speed": self.clock.speed, "seats": self._remembered | present}

    def _restore(self, state: object) -> None:
        """Restore the speed and the clients' state. Damaged values matter little: skip them."""
        if not isinstance(state, dict):
            return
        if state.get("speed") in SPEEDS:
            self.clock.speed, self._has_own_speed = state["speed"], True
        # Release 0.1.0 had one screen to a game, and kept its state under `board`.
        seats = state.get("seats", {str(self.setup.person): state.get("board")})
        self._remembered = seats if isinstance(seats, dict) else {}


class LocalPlayer(Player):
    """The `Player` that `LiveGame.join` returns."""

    def __init__(self, live: LiveGame, client: Client, seat: int | None, remembered: Any) -> None:
        self.client = client
        self.seat = seat
        self.remembered = remembered
        """What `Client.remember` last returned for this seat. A damaged save may hold anything."""
        self.away = False
        self._live = live

    def order(self, orders: Sequence[Any], *, takes_turn: bool = False) -> Refused | None:
        if self.seat is None:
            return Refused("an onlooker gives no orders")
        refusals = self._live.order(self.seat, orders)
        if refusals and len(refusals) == len(orders):
            return refusals[0]
        if takes_turn and self._live.clock.paused:
            self.step()
        return None

    @property
    def can_take_back(self) -> bool:
        return self.seat is not None and self._live.can_take_back

    def take_back(self) -> None:
        self._live.take_back()

    def pause(self, paused: bool) -> None:
        self._live.clock.pause(paused)
        self._live.tell(news.ClockSet(self.seat))

    def step(self) -> None:
        self._live.clock.step()
        self._live.tell(news.ClockSet(self.seat))

    def change_speed(self, notches: int) -> None:
        self._live.clock.change_speed(notches)
        self._live.tell(news.ClockSet(self.seat))

    def hold(self, away: bool) -> None:
        self.away = away
        self._live.hold_if_all_away()
