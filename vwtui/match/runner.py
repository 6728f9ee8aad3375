"""Plays any game: asks the seats, steps the game, and keeps count of errors and refusals."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

from vwtui import checks
from vwtui.game import Briefing, Json, Outcome, Refusal
from vwtui.match.results import MOST_TOLD, RefusalTally
from vwtui.match.seats import BuiltInSeat, Health, Limits, Note, Seat, Troubles
from vwtui.match.setup import Setup
from vwtui.rng import derive_seed


@dataclass(frozen=True)
class Fault:
    """Something that a bot did wrong, for its author."""

    bot: str
    tick: int
    seed: int
    message: str

    def __str__(self) -> str:
        return f"{self.bot} failed at tick {self.tick} (--seed {self.seed}):\n{self.message}"


OnTick = Callable[[Sequence[Sequence[Any]], Sequence[Refusal]], None]
"""Called after each tick with every seat's orders, and with those that the rules refused."""


class Journal(Protocol):
    """The match calls this just after each change to the game, so that it can be recorded."""

    def began(self, match: "Match") -> None: ...

    def ordered(self, seat: int, order: Any) -> None: ...

    def stepped(self, orders: Sequence[Sequence[Any]]) -> None: ...


class Match:
    """A game with its seats filled. Close it, or use it in a `with`, to end the bots' processes.

    A turn is `ask`, `wait`, `advance`. A live game runs `wait` in a thread, and takes people's
    orders meanwhile; everything else belongs to one thread.
    """

    def __init__(
        self,
        setup: Setup,
        snapshot: Json | None = None,
        *,
        limits: Limits | None = None,
        on_screen: bool = False,
        on_fault: Callable[[Fault], None] | None = None,
        on_tick: OnTick | None = None,
        journal: Journal | None = None,
    ) -> None:
        self.setup = setup
        self.rules = setup.rules
        self.limits = limits or Limits()
        self.on_fault = on_fault
        self.on_tick = on_tick
        self.journal = journal
        count = len(setup.entrants)
        self.notes: dict[int, Note] = {}
        """What each seat's bot printed or did wrong in the tick that is being played."""
        self._refused = RefusalTally(count, self.rules.encode_order)
        self._refused_last_turn: dict[int, list[Refusal]] = {}
        if snapshot is None:
            self.game = self.rules.new(setup.seed, setup.settings, setup.names)
            self.errors = [0] * count
        else:
            self.game = self.rules.load(snapshot["game"])
            self.errors = [checks.integer(snapshot["errors"][n], "errors") for n in range(count)]
            self._refused.restore(snapshot.get("refused", []))
        self._on_screen = on_screen
        self._told: set[tuple[int, str]] = set()
        self._asked: list[int] = []
        self._seats: dict[int, Seat] = {}
        try:
            for seat, entrant in enumerate(setup.entrants):
                if entrant.bot is not None:
                    memory = snapshot["memories"][seat] if snapshot else None
                    self._seats[seat] = self._make_seat(seat, entrant.bot, memory)
            if journal:
                journal.began(self)
        except BaseException:
            self.close()
            raise

    def _make_seat(self, seat: int, bot: str, memory: Json | None) -> Seat:
        seed = derive_seed(self.setup.seed, "bot", seat)
        briefing = Briefing(self.game.seats[seat], seed, self.game.briefing())
        built_in = self.rules.bots.get(bot)
        if built_in and not (self._on_screen and built_in.thinks_long):
            return BuiltInSeat(built_in(), briefing, memory)
        from vwtui.match.child_seat import ChildSeat  # many games start without it

        entrant = replace(self.setup.entrants[seat], bot=bot)
        return ChildSeat(self.rules, entrant, briefing, memory, self.limits)

    def _note(self, seat: int, printed: str, troubles: Troubles) -> None:
        # A bot that has been stopped counts an error in every turn, but it stops only once.
        error = "" if (seat, "stopped") in self._told else "\n".join(troubles.values())
        if printed or error:
            self.notes[seat] = Note(printed, error)

    def _report(self, seat: int, troubles: Troubles) -> None:
        self.errors[seat] += 1
        news = [message for kind, message in troubles.items() if (seat, kind) not in self._told]
        self._told.update((seat, kind) for kind in troubles)
        if self.on_fault and news:
            message = "\n".join(news)
            self.on_fault(Fault(self.setup.names[seat], self.game.tick, self.setup.seed, message))

    def cover_for(self, absent: Collection[int]) -> None:
        """Let the stand-in bot play for these people, and no others. Call it between turns."""
        for seat in self.setup.people:
            if self.setup.entrants[seat].bot or (seat in absent) == (seat in self._seats):
                continue
            if seat in absent:
                self._seats[seat] = self._make_seat(seat, self.rules.stand_in, None)
            else:
                self._seats.pop(seat).close()

    def order(self, seat: int, order: Any) -> None:
        """A person's order, applied at once. Raises `Refused`."""
        self.game.apply(seat, order)
        if self.journal:
            self.journal.ordered(seat, order)

    def ask(self) -> None:
        game, self._asked = self.game, []
        for seat in game.to_move():
            if seat in self._seats:
                self._asked.append(seat)
                refused = self._refused_last_turn.pop(seat, ())
                self._seats[seat].ask(game.tick, game.view(seat), refused)

    def wait(self) -> None:
        for seat in self._asked:
            self._seats[seat].wait()

    def answers(self) -> list[Sequence[Any]]:
        orders: list[Sequence[Any]] = [()] * len(self.errors)
        for seat in self._asked:
            orders[seat], troubles = self._seats[seat].answer()
            if (printed := self._seats[seat].take_prints()) or troubles:
                self._note(seat, printed, troubles)
            if troubles:
                self._report(seat, troubles)
        self._asked = []
        return orders

    def advance(self) -> None:
        if self.game.outcome is None:  # a person's order may have ended it while the bots thought
            self.step(self.answers())

    def step(self, orders: Sequence[Sequence[Any]]) -> None:
        """Play a tick with these orders for each seat. Every tick of a match comes through here."""
        tick = self.game.tick
        if refusals := self.game.step(orders) or ():
            self.note_refusals(tick, refusals)
        if self.on_tick:
            self.on_tick(orders, refusals)
        if self.journal:
            self.journal.stepped(orders)
        self.notes.clear()

    def note_refusals(self, tick: int, refusals: Sequence[Refusal]) -> None:
        """Count the refusals, and keep them to tell each bot at its next turn."""
        self._refused.add(tick, refusals)
        for refusal in refusals:
            if len(untold := self._refused_last_turn.setdefault(refusal.seat, [])) < MOST_TOLD:
                untold.append(refusal)

    def play_turn(self) -> None:
        self.ask()
        self.wait()
        self.advance()

    def play(self, after_turn: Callable[[], None] = lambda: None) -> Outcome:
        while (outcome := self.game.outcome) is None:
            self.play_turn()
            after_turn()
        return outcome

    def snapshot(self) -> Json:
        """All that `Match(setup, snapshot)` needs to go on exactly as this match would."""
        seats, refused = self._seats, self._refused.dump()
        return {
            "game": self.game.dump(),
            "memories": [
                seats[n].memory() if n in seats else None for n in range(len(self.errors))
            ],
            "errors": list(self.errors),
            **({"refused": refused} if any(refused) else {}),
        }

    def result(self) -> Json | None:
        """How the game ended, as `match --json` prints it; None until then."""
        outcome, names = self.game.outcome, self.setup.names
        if outcome is None:
            return None
        return {
            "game": self.setup.game,
            "seed": self.setup.seed,
            "ticks": self.game.tick,
            "winner": None if outcome.winner is None else names[outcome.winner],
            "reason": outcome.reason,
            "scores": dict(zip(names, outcome.scores, strict=True)),
            "errors": dict(zip(names, self.errors, strict=True)),
            "refused": dict(zip(names, self._refused.dump(), strict=True)),
        }

    def log_tails(self) -> dict[str, str]:
        """The end of each bot's log, by its name, for those that wrote any."""
        tails = {self.setup.names[n]: seat.log_tail() for n, seat in self._seats.items()}
        return {name: tail for name, tail in tails.items() if tail}

    def health(self, seat: int) -> Health:
        return self._seats[seat].health() if seat in self._seats else Health()

    def close(self) -> None:
        result = self.result()
        with ExitStack() as closing:  # every seat is closed, even if Ctrl+C cuts one short
            for seat in self._seats.values():
                closing.callback(seat.close)
                if result is not None:
                    seat.finish(result)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
