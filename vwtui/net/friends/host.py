"""Lets visitors in, takes their requests, and tells them all how the game stands."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic

from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.live import news
from vwtui.live.game import LiveGame
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.net.connections import Changes, in_background
from vwtui.net.friends import messages
from vwtui.net.friends.messages import Goodbye, Phase, Record, Refusal, Welcome
from vwtui.net.friends.round import Round
from vwtui.net.friends.seating import GameIsFull, Seating, Visitor
from vwtui.net.invitation import fresh_secret
from vwtui.rng import fresh_seed
from vwtui.store.database import Database
from vwtui.store.hosting import Claim, Hosting
from vwtui.store.saves import OpenedSave
from vwtui.store.writer import SaveWriter

MOST_PEOPLE, MOST_ONLOOKERS = 4, 32
LEAST_SECONDS_BETWEEN_STATES = 0.02


@dataclass(frozen=True)
class Plan:
    """What to host: a new game from `Setup.for_friends`, or a save that was hosted before."""

    setup: Setup
    hosting: Hosting
    resumed: OpenedSave | None = None
    name: str | None = None
    replaces_save: bool = False
    keeps_seed: bool = False
    offers_rematch: bool = True
    paused: bool = False
    speed: float | None = None
    limits: Limits | None = None


class Host:
    """A hosted game and its rematches. Its owner awaits `run`, and closes `live` afterwards."""

    def __init__(self, plan: Plan, database: Database) -> None:
        self.plan = plan
        self.hosting = plan.hosting
        self.seating = Seating(plan.setup, plan.hosting.claims)
        self.visitors: list[Visitor] = []
        self.changes = Changes()
        self.report: Callable[[news.News | str], None] = lambda _: None
        """Called with the game's news, and with a line whenever somebody comes or goes."""
        self.live: LiveGame | None = None
        """The game being played, or else the last one."""
        self.result: Json | None = None
        """The last finished game's result. It is set once the players' records are sent."""
        self._database = database
        self._begun: asyncio.Queue[Round] = asyncio.Queue()
        self._is_stale = False
        self._records: dict[tuple[str, int], dict[str, Record]] = {}
        """Each player's last record sent and all unsent ones, by key and seat, then by round."""
        self._endings: dict[str, str] = {}
        """The final state of the round before this one, by its id."""
        self._last_game = ""
        self._round = Round(
            plan.hosting.round or fresh_secret(), plan.setup, self.seating, self._hear
        )
        if plan.resumed:
            self._begin(plan.setup, plan.resumed)
        elif self._round.game.outcome:
            raise UserError("this game is over before it has begun")

    @property
    def phase(self) -> Phase:
        return self._round.phase

    async def run(self) -> None:
        try:
            async with in_background(self._keep_everyone_told()):
                while True:
                    round = await self._begun.get()
                    self.report("The game begins.")
                    await round.play(self._database, partial(self._share, self.seating.claims))
                    self.result = round.live.match.result() if round.live else None
                    self.changes.note()
        finally:
            goodbye = Goodbye(why="the host has closed the game", cause="closed")
            if self.phase == "playing":
                goodbye = Goodbye(why="the host has left", cause="interrupted")
            while self.visitors:
                self.visitors.pop().dismiss(goodbye)

    def admit(self, visitor: Visitor) -> None:
        """Give the visitor a seat, or a place among the onlookers. Raises `UserError`."""
        try:
            if not visitor.hello.watch:
                self._seat(visitor)
            elif sum(other.seat is None for other in self.visitors) >= MOST_ONLOOKERS:
                raise UserError(f"the game has its limit of {MOST_ONLOOKERS} onlookers")
            self.visitors.append(visitor)
            self._note_change()
            self._welcome(visitor)
        finally:  # whoever has lost their seat still gets their result
            self._send_records(visitor)

    def _welcome(self, visitor: Visitor) -> None:
        number = visitor.seat.number if visitor.seat else None
        visitor.send("welcome", Welcome(seat=number, may_hand_over=self._may_hand_over(visitor)))
        if missed := self._endings.get(visitor.hello.playing or ""):
            visitor.send("missed end", missed)
        visitor.send("end" if self.phase == "over" else "state", self._state())

    def _seat(self, visitor: Visitor) -> None:
        hello = visitor.hello
        messages.check_player_name(hello.name)
        seat = self.seating.owners_seat if visitor.is_owner else self.seating.kept_for(hello)
        if seat is None:
            if self.phase == "playing":
                raise GameIsFull("the game has begun, and no seat in it is yours")
            self.seating.check_room()
            self._open_lobby()
            seat = self.seating.for_newcomer()
        if earlier := seat.visitor:
            earlier.dismiss(Goodbye(why="you have joined from another window", cause="refused"))
            self.visitors.remove(earlier)
        is_back = bool(seat.name)
        self.seating.sit(visitor, seat)
        self.report(f"{seat.name} {'is back' if is_back else 'has joined'}.")

    def drop(self, visitor: Visitor, *, on_purpose: bool) -> None:
        if visitor not in self.visitors:
            return
        self.visitors.remove(visitor)
        if (seat := visitor.seat) and not visitor.is_away:
            self.report(f"{seat.name} has {'left' if on_purpose else 'dropped out'}.")
            seat.has_left = on_purpose
            if not on_purpose or self._round.is_playing(seat):
                seat.keep()
            elif self.phase == "lobby":
                seat.vacate()
        if seat:
            seat.visitor, seat.ready = None, False
        self._note_change()

    def _note_presence(self, visitor: Visitor, is_away: bool) -> None:
        was_away, visitor.is_away = visitor.is_away, is_away
        if (seat := visitor.seat) and is_away != was_away:
            self.report(f"{seat.name} {'has dropped out' if is_away else 'is back'}.")
            seat.handed_over, seat.kept_until = False, 0
            if is_away:
                seat.keep()

    def take(self, visitor: Visitor, request: messages.Request) -> None:
        """Do what a visitor asks, or tell them why not."""
        if visitor not in self.visitors:
            return
        try:
            self._do(visitor, request)
        except UserError as error:
            visitor.send("refusal", Refusal(why=str(error)))
        else:
            self._note_change()

    def _do(self, visitor: Visitor, request: messages.Request) -> None:
        if isinstance(request, messages.HandOver):
            self._hand_over(visitor)
        elif isinstance(request, messages.Presence):
            self._note_presence(visitor, request.is_away)
        elif (seat := visitor.seat) is None:
            raise UserError("an onlooker only watches")
        elif isinstance(request, messages.Orders):
            if refusal := self._round.order(seat, request.orders):
                visitor.send("refusal", refusal)
        elif isinstance(request, messages.SetPace):
            self._round.set_pace(seat, request.change)
        elif self.phase == "playing":
            raise UserError("the game has begun")
        elif isinstance(request, messages.Rename):
            self.seating.rename(seat, request.name)
        else:
            self._open_lobby()
            seat.ready = request.ready

    def _may_hand_over(self, visitor: Visitor) -> bool:
        """The host may hand seats to bots. With nobody at the host's screen, any player may."""
        has_owner = any(other.is_owner for other in self.visitors)
        return visitor.is_owner if has_owner else visitor.seat is not None

    def _hand_over(self, visitor: Visitor) -> None:
        if not self._may_hand_over(visitor):
            raise UserError("only the host can hand a seat to a bot")
        for seat in self.seating.seats:
            if seat.is_missing:
                seat.handed_over = True
                self.report(f"A bot plays for {seat.name or 'an open seat'}.")

    def _open_lobby(self) -> None:
        if self.phase == "lobby":
            return
        if not self.plan.offers_rematch:
            raise UserError("the game is over, and this host plays only one")
        setup, outcome = self.plan.setup, self._round.game.outcome
        self._endings = {self._round.id: self._state()}
        winner = outcome.winner if outcome else None
        self._last_game = "a draw" if winner is None else f"{self._round.setup.names[winner]} won"
        if not self.plan.keeps_seed:  # the last game's record has given its seed away
            setup = replace(setup, seed=fresh_seed())
        self._round = Round(fresh_secret(), setup, self.seating, self._hear)
        self.seating.clear_for_lobby()

    def _begin(self, setup: Setup, resumed: OpenedSave | None = None) -> None:
        plan, round, claims = self.plan, self._round, self.seating.claims
        replaces = plan.replaces_save and self.live is None

        def make_writer() -> SaveWriter:
            if resumed:
                writer = SaveWriter.resuming(self._database, resumed)
            else:
                writer = SaveWriter(self._database, setup, plan.name, replace=replaces)
            writer.hosting = replace(self.hosting, round=round.id, claims=claims).pack()
            return writer

        moment = resumed.moment if resumed else None
        self.live = LiveGame(setup, make_writer, moment, limits=plan.limits, paused=plan.paused)
        self.live.clock.speed = plan.speed or self.live.clock.speed
        round.begin(self.live)
        self._begun.put_nowait(round)

    def _share(self, claims: dict[int, Claim], record: Record, seats: list[int]) -> None:
        for number in claims.keys() & seats:
            held = self._records.setdefault((claims[number].key, number), {})
            held[record.round] = record.model_copy(update={"seat": number})
        for visitor in self.visitors:
            if visitor.seat and visitor.seat.number in seats:
                self._send_records(visitor)

    def _send_records(self, visitor: Visitor) -> None:
        """Send a player their records. Where two terminals share a key, each gets its seat's."""
        others = {(v.hello.key, v.seat.number) for v in self.visitors if v.seat and v != visitor}
        for (key, number), held in self._records.items():
            if key == visitor.hello.key and (key, number) not in others:
                for round, record in held.items():
                    visitor.send(f"record {round}", record)
                self._records[key, number] = dict([held.popitem()])

    def _hear(self, item: news.News) -> None:
        self.report(item)
        if isinstance(item, news.Ended):
            self._tell_everyone()  # now, before anybody can ask for a rematch
        if not isinstance(item, news.Saved):
            self._note_change()

    def _note_change(self) -> None:
        if self.phase == "lobby" and self.seating.all_ready:
            self._begin(replace(self._round.setup, entrants=self.seating.lineup()))
        self._round.follow_seating()
        self._is_stale = True
        self.changes.note()

    async def _keep_everyone_told(self) -> None:
        while True:
            await self.changes.until(lambda: self._is_stale)
            began = monotonic()
            self._tell_everyone()
            # However large the map, the game keeps most of the time for itself.
            await asyncio.sleep(max(LEAST_SECONDS_BETWEEN_STATES, 10 * (monotonic() - began)))

    def _tell_everyone(self) -> None:
        self._is_stale = False
        state = self._state()
        for visitor in reversed(self.visitors):  # the host's screen is slow to draw, so it is last
            visitor.send("end" if self.phase == "over" else "state", state)

    def _state(self) -> str:
        onlookers = sum(visitor.seat is None and not visitor.is_away for visitor in self.visitors)
        state = self._round.state(onlookers, self.plan.offers_rematch, self._last_game)
        return state.model_dump_json()
