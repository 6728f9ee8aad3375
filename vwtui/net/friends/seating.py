"""Who is connected to a host, and whose seat is whose."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from time import monotonic

from vwtui.errors import UserError
from vwtui.game import Entrant
from vwtui.match.setup import Setup
from vwtui.net.connections import Changes
from vwtui.net.friends.messages import (
    Goodbye,
    Hello,
    Message,
    SeatState,
    Status,
    check_player_name,
)
from vwtui.net.invitation import same_secret
from vwtui.store.hosting import Claim
from vwtui.store.names import fresh

KEPT_SECONDS = 120
"""For this long, no newcomer gets the seat of somebody who is away."""


class GameIsFull(UserError):
    """There is no seat for a newcomer, who may still watch."""


class Visitor:
    """One connection. Only the latest message on each topic waits, so a slow one costs nothing."""

    def __init__(self, hello: Hello, *, is_owner: bool = False) -> None:
        self.hello = hello
        self.is_owner = is_owner
        """Whether this is the host's own screen."""
        self.seat: Seat | None = None
        self.is_away = False
        self._waiting: dict[str, str] = {}
        self._changes = Changes()

    def send(self, topic: str, message: Message | str) -> None:
        self._waiting.pop(topic, None)
        self._waiting[topic] = message if isinstance(message, str) else message.model_dump_json()
        self._changes.note()

    def dismiss(self, goodbye: Goodbye) -> None:
        self.send("goodbye", goodbye)

    async def outgoing(self) -> AsyncIterator[str]:
        topic = None
        while topic != "goodbye":
            await self._changes.until(lambda: self._waiting)
            topic = next(iter(self._waiting))
            yield self._waiting.pop(topic)


@dataclass
class Seat:
    """A place for a person."""

    number: int
    name: str = ""
    claim: Claim | None = None
    """Who may come back to it."""
    visitor: Visitor | None = None
    ticket: str = ""
    ready: bool = False
    handed_over: bool = False
    has_left: bool = False
    """Whether its person left on purpose, which frees the seat for the next game."""
    kept_until: float = 0

    @property
    def is_taken(self) -> bool:
        return self.visitor is not None or monotonic() < self.kept_until

    @property
    def is_awaited(self) -> bool:
        """Whether its person has been away only a short while."""
        return self.is_taken and self.status not in ("here", "ready")

    @property
    def status(self) -> Status:
        if self.visitor and not self.visitor.is_away:
            return "ready" if self.ready else "here"
        return "handed over" if self.handed_over else "away" if self.name else "open"

    @property
    def is_missing(self) -> bool:
        return self.status in ("away", "open")

    def keep(self) -> None:
        self.kept_until = monotonic() + KEPT_SECONDS

    def vacate(self) -> None:
        self.name, self.claim, self.ticket, self.kept_until = "", None, "", 0
        self.ready = self.handed_over = self.has_left = False


class Seating:
    def __init__(self, setup: Setup, claims: dict[int, Claim]) -> None:
        self._setup = setup
        self.seats = [Seat(n, setup.names[n], claims.get(n)) for n in setup.people]

    @property
    def claims(self) -> dict[int, Claim]:
        return {seat.number: seat.claim for seat in self.seats if seat.claim}

    @property
    def owners_seat(self) -> Seat | None:
        return next((seat for seat in self.seats if seat.number == self._setup.person), None)

    @property
    def all_ready(self) -> bool:
        statuses = {seat.status for seat in self.seats}
        return "ready" in statuses and statuses <= {"ready", "handed over"}

    def kept_for(self, hello: Hello) -> Seat | None:
        """The seat that this person had before.

        Two terminals that share a database share a key, so the key alone takes no seat in use.
        """
        theirs = [s for s in self.seats if s.claim and same_secret(hello.key, s.claim.key)]
        named = [s for s in theirs if s.claim and hello.name in (s.name, s.claim.name)]
        found = [seat for seat in theirs if seat.ticket == hello.ticket]
        found += [seat for seat in named if not seat.visitor]
        if not hello.insists:
            found += [seat for seat in theirs if not seat.visitor]
        if not (found or self._free()):  # the old connection may be dead, and not yet known to be
            found = named if hello.insists or len(theirs) > 1 else theirs
        return found[0] if found else None

    def _free(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.name]

    def check_room(self) -> None:
        if all(seat.is_taken for seat in self.seats):
            names = " and ".join(seat.name for seat in self.seats if seat.is_awaited)
            raise GameIsFull("every seat is taken" + f", or kept for {names}" * bool(names))

    def for_newcomer(self) -> Seat:
        """Returns an open seat, or else vacates that of somebody who has long been away."""
        seat = (self._free() or [seat for seat in self.seats if not seat.is_taken])[0]
        seat.vacate()
        return seat

    def sit(self, visitor: Visitor, seat: Seat) -> None:
        if not seat.name:
            self.rename(seat, visitor.hello.name)
            if not visitor.is_owner:
                seat.claim = Claim(visitor.hello.key, visitor.hello.name)
        visitor.seat, seat.visitor, seat.ticket = seat, visitor, visitor.hello.ticket
        seat.ready = seat.handed_over = seat.has_left = False
        seat.kept_until = 0

    def rename(self, seat: Seat, name: str) -> None:
        taken = {entrant.name for entrant in self._setup.entrants if not entrant.person}
        taken |= {other.name for other in self.seats if other is not seat}
        seat.name = fresh(check_player_name(name), taken)

    def clear_for_lobby(self) -> None:
        for seat in self.seats:
            seat.ready = seat.handed_over = False
            if not seat.is_taken and (seat.has_left or not seat.claim):
                seat.vacate()

    def lineup(self) -> tuple[Entrant, ...]:
        """Returns the entrants of the game that now begins. A bot gets any open seat for good."""
        entrants, bot = list(self._setup.entrants), self._setup.rules.stand_in
        for seat in self.seats:
            if seat.visitor or seat.claim:
                remote = seat.claim is not None
                entrants[seat.number] = Entrant(seat.name, person=True, remote=remote)
            else:
                taken = {*self._setup.names, *(other.name for other in self.seats)}
                seat.name, seat.handed_over = fresh(bot, taken), True
                entrants[seat.number] = Entrant(seat.name, bot)
            seat.ready = False
        return tuple(entrants)

    def describe(self) -> list[SeatState]:
        people = {s.number: SeatState(name=s.name, status=s.status) for s in self.seats}
        names = enumerate(self._setup.names)
        return [people.get(n) or SeatState(name=name, status="bot") for n, name in names]
