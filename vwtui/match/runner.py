"""Plays any game: asks the seats, steps the game, and keeps count of the bots' errors."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, Self

from vwtui import checks
from vwtui.game import Briefing, Json, Outcome
from vwtui.match.child import ChildSeat
from vwtui.match.seats import BuiltInSeat, Limits, Seat, Troubles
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


class Journal(Protocol):
    """Hears of everything that changes a game, just after it has."""

    def ordered(self, seat: int, order: Any) -> None: ...

    def stepped(self, orders: Sequence[Sequence[Any]]) -> None: ...


class Match:
    """A game with its seats filled. Close it, or use it in a `with`, to end the bots' processes.

    A turn is `ask`, `wait`, `advance`. A screen runs `wait` in a thread, and takes a person's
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
    ) -> None:
        self.setup = setup
        self.rules = setup.rules
        self.limits = limits or Limits()
        self.on_fault = on_fault
        self.journal: Journal | None = None
        count = len(setup.entrants)
        if snapshot is None:
            self.game = self.rules.new(setup.seed, setup.settings, setup.names)
            self.errors = [0] * count
        else:
            self.game = self.rules.load(snapshot["game"])
            self.errors = [checks.integer(snapshot["errors"][n], "errors") for n in range(count)]
        self._on_screen = on_screen
        self._told: set[tuple[int, str]] = set()
        self._asked: list[int] = []
        self._seats: dict[int, Seat] = {}
        try:
            for seat, entrant in enumerate(setup.entrants):
                if entrant.bot is not None:
                    memory = snapshot["memories"][seat] if snapshot else None
                    self._seats[seat] = self._fill(seat, entrant.bot, memory)
        except BaseException:
            self.close()
            raise

    def _fill(self, seat: int, bot: str, memory: Json | None) -> Seat:
        seed = derive_seed(self.setup.seed, "bot", seat)
        briefing = Briefing(self.game.seats[seat], seed, self.game.briefing())
        report = partial(self._report, seat)
        built_in = self.rules.bots.get(bot)
        if built_in and not (self._on_screen and built_in.thinks_long):
            return BuiltInSeat(built_in(), briefing, memory, report)
        name = self.setup.names[seat]
        return ChildSeat(self.rules, name, bot, briefing, memory, self.limits, report)

    def _report(self, seat: int, troubles: Troubles) -> None:
        self.errors[seat] += 1
        news = [message for kind, message in troubles.items() if (seat, kind) not in self._told]
        if self.on_fault and news:
            self._told.update((seat, kind) for kind in troubles)
            message = "\n".join(news)
            self.on_fault(Fault(self.setup.names[seat], self.game.tick, self.setup.seed, message))

    def order(self, seat: int, order: Any) -> None:
        """A person's order, applied at once. Raises `Refused`."""
        self.game.apply(seat, order)
        if self.journal:
            self.journal.ordered(seat, order)

    def ask(self) -> None:
        game = self.game
        self._asked = [seat for seat in game.to_move() if seat in self._seats]
        for seat in self._asked:
            self._seats[seat].ask(game.tick, game.view(seat))

    def wait(self) -> None:
        for seat in self._asked:
            self._seats[seat].wait()

    def answers(self) -> list[Sequence[Any]]:
        orders: list[Sequence[Any]] = [()] * len(self.errors)
        for seat in self._asked:
            orders[seat] = self._seats[seat].answer()
        self._asked = []
        return orders

    def advance(self) -> None:
        if self.game.outcome is not None:  # a person's order ended it while the bots thought
            return
        orders = self.answers()
        self.game.step(orders)
        if self.journal:
            self.journal.stepped(orders)

    def play_turn(self) -> None:
        self.ask()
        self.wait()
        self.advance()

    def play(self) -> Outcome:
        while (outcome := self.game.outcome) is None:
            self.play_turn()
        return outcome

    def snapshot(self) -> Json:
        """All that `Match(setup, snapshot)` needs to go on exactly as this match would."""
        seats = self._seats
        return {
            "game": self.game.dump(),
            "memories": [
                seats[n].memory() if n in seats else None for n in range(len(self.errors))
            ],
            "errors": list(self.errors),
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
        }

    def log_tails(self) -> dict[str, str]:
        """The end of each bot's log, by its name, for those that wrote any."""
        tails = {self.setup.names[n]: seat.log_tail() for n, seat in self._seats.items()}
        return {name: tail for name, tail in tails.items() if tail}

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
