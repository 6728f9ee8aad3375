"""A hosted game as one visitor knows it. The host's own screen is a guest too."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any, NamedTuple

from vwtui.errors import Refused, UserError
from vwtui.game import AnyGame
from vwtui.live.clock import LONGEST_OVERRUN, Pace
from vwtui.live.game import Player
from vwtui.match.records import reading
from vwtui.match.setup import Setup, friends_of
from vwtui.net.connections import Changes
from vwtui.net.friends import messages
from vwtui.net.friends.messages import ClockState, FromHost, Goodbye, Hello, SetPace, State, Welcome
from vwtui.store.verify import LARGEST_IMPORTED, check_numbers

LATENESS_SHARE = 0.1
"""The share of a message's lateness by which the clock falls back."""

RECORD_SECONDS = 30
ANSWER_SECONDS = 0.04


class FollowedClock(Pace):
    """The host's clock as a guest sees it: smooth, however unevenly its messages come."""

    def __init__(self) -> None:
        self.paused = False
        self.speed: float = 1
        self._ticks_a_second = 0.0
        self._tick = 0
        self._known = monotonic(), 0.0
        """A reading of this machine's clock, and where the game was then, in ticks."""

    @property
    def is_running(self) -> bool:
        return self._ticks_a_second > 0

    @property
    def progress(self) -> float:
        return max(0, min(self._place() - self._tick, LONGEST_OVERRUN))

    def follow(self, tick: int, told: ClockState) -> None:
        """A message can be late but never early, so the quickest ones set the clock."""
        place = tick + told.progress
        lateness = self._place() - place
        if told.ticks_a_second == self._ticks_a_second > 0 and 0 < lateness < 1:
            place += (1 - LATENESS_SHARE) * lateness
        self.paused, self.speed = told.paused, told.speed
        self._tick, self._ticks_a_second = tick, told.ticks_a_second
        self._known = monotonic(), place

    def _place(self) -> float:
        then, place = self._known
        return place + (monotonic() - then) * self._ticks_a_second


class Kept(NamedTuple):
    """What became of the last record that the host sent."""

    record: messages.Record
    save_name: str | None
    problem: str = ""


class Guest(Player):
    """Mirrors the host's game. All that the host sends is checked, and none of it is run."""

    state: State
    setup: Setup
    game: AnyGame

    def __init__(self, key: str, name: str, *, insists: bool = False, watch: bool = False) -> None:
        name, ticket = messages.check_player_name(name), secrets.token_hex(16)
        self.hello = Hello(key=key, ticket=ticket, name=name, insists=insists, watch=watch)
        self.seat: int | None = None
        self.may_hand_over = False
        self.has_arrived = False
        """Whether there is a `state` yet, and with it a `setup` and a `game`."""
        self.is_away = False
        self.means_to_leave = True
        """Whether closing the connection gives up a seat in the lobby."""
        self.clock = FollowedClock()
        self.goodbye: Goodbye | None = None
        self.obstacle = ""
        """Why the last call was turned away, if something answered it."""
        self.kept: Kept | None = None
        self.changes = Changes()
        self.listeners: list[Callable[[FromHost | None], None]] = []
        """Each listener is called with every message, and with None for any other change."""
        self._send: Callable[[messages.Request], None] | None = None

    @property
    def is_connected(self) -> bool:
        return self._send is not None

    @property
    def is_dismissed(self) -> bool:
        """Whether the host is gone for good."""
        return self.goodbye is not None and self.goodbye.cause != "interrupted"

    @property
    def is_ready(self) -> bool:
        return self.seat is not None and self.state.seats[self.seat].status == "ready"

    def connect(self, send: Callable[[messages.Request], None] | None) -> None:
        """Send requests through `send` from now on. Pass None when the connection is lost."""
        was_connected, self._send = self.is_connected, send
        if self.is_away:
            self.ask(messages.Presence(is_away=True))
        if was_connected and send is None and self.has_arrived:
            playing = self.state.round if self.state.phase == "playing" else None
            self.hello = self.hello.model_copy(update={"playing": playing})
            still = {"paused": True, "ticks_a_second": 0, "progress": self.clock.progress}
            self.clock.follow(self.game.tick, self.state.clock.model_copy(update=still))
            self.tell(None)

    def set_away(self, is_away: bool) -> None:
        self.is_away = is_away
        self.ask(messages.Presence(is_away=is_away))

    def receive(self, text: str | bytes) -> FromHost:
        """Raises `UserError` if the message makes no sense."""
        message = messages.read(messages.FROM_HOST, text)
        if isinstance(message, Welcome):
            if self.has_arrived and message.seat != self.seat and self.state.phase != "lobby":
                raise UserError("your seat has gone to somebody else")
            self.seat, self.may_hand_over, self.goodbye = message.seat, message.may_hand_over, None
            return message  # a state follows, which checks the seat
        if isinstance(message, State):
            self._mirror(message)
        elif isinstance(message, Goodbye):
            self.goodbye = message
        self.tell(message)
        return message

    def tell(self, message: FromHost | None) -> None:
        self.changes.note()
        for listener in list(self.listeners):
            listener(message)

    def _mirror(self, state: State) -> None:
        is_same_game = self.has_arrived and state.round == self.state.round
        with reading("the host's game"):
            if is_same_game and state.setup == self.state.setup:
                setup = self.setup
            else:
                check_numbers(state.setup, LARGEST_IMPORTED)
                setup = Setup.load(state.setup).without_outside_bots()
                setup.rules.new(setup.seed, setup.settings, setup.names)
            check_numbers(state.game, LARGEST_IMPORTED)
            game = friends_of(setup.rules).mirror(state.game, self.game if is_same_game else None)
            seats = len(game.seats)
            if {len(state.seats), len(setup.entrants)} != {seats} or (self.seat or 0) >= seats:
                raise UserError("its seats do not agree")
            if (state.phase == "over") != (game.outcome is not None) and state.phase != "lobby":
                raise UserError("it is both over and not over")
        self.state, self.setup, self.game, self.has_arrived = state, setup, game, True
        self.clock.follow(game.tick, state.clock)

    def final_record(self, round: str) -> Kept | None:
        kept = self.kept
        return kept if kept and kept.record.is_over and kept.record.round == round else None

    async def own_copy(self, round: str) -> str:
        """Wait for the record of a game that is over, and return the name of its save here."""
        await self.changes.until(
            lambda: self.final_record(round) or not self.is_connected, RECORD_SECONDS
        )
        kept = self.final_record(round)
        if kept and kept.save_name:
            return kept.save_name
        why = kept.problem if kept else "the host has not sent it"
        raise UserError(f"there is no replay: {why}")

    def ask(self, request: messages.Request) -> None:
        """Send a request. With no connection it is dropped, since it would arrive out of date."""
        if self._send:
            self._send(request)

    def order(self, orders: Sequence[Any], *, takes_turn: bool = False) -> Refused | None:
        """Send orders to the host. If it refuses any, it says so later in a message."""
        if not self.is_connected:
            return Refused("there is no connection to the host")
        encoded = [self.setup.rules.encode_order(order) for order in orders]
        for start in range(0, len(encoded), messages.MOST_ORDERS):
            self.ask(messages.Orders(orders=encoded[start : start + messages.MOST_ORDERS]))
        if orders:
            # A nearby host answers within this time, and drawing now would delay its answer.
            asyncio.get_running_loop().call_later(ANSWER_SECONDS, self._tell_if_still, self.state)
        else:
            self.tell(None)
        return None

    def _tell_if_still(self, state: State) -> None:
        if self.state is state:
            self.tell(None)

    @property
    def can_take_back(self) -> bool:
        return False

    def take_back(self) -> None:
        """In a hosted game an order stands, since others may have seen it."""

    def pause(self, paused: bool) -> None:
        self.ask(SetPace(change="pause" if paused else "go"))

    def step(self) -> None:
        self.ask(SetPace(change="step"))

    def change_speed(self, notches: int) -> None:
        self.ask(SetPace(change="faster" if notches > 0 else "slower"))

    def hold(self, away: bool) -> None:
        """Does nothing, since one player who reads the help must not stop the others' clock."""
