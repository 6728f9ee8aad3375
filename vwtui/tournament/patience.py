"""Stops a tournament from waiting out the same endless loop in game after game."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from vwtui.tournament.plan import Fixture, Plan
from vwtui.tournament.record import Record

TRIES_TO_START = 2


class Patience:
    """A bot that really loops for ever gets the result that it would have got, only sooner."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._limits = plan.limits
        self._started: set[str] = set()
        self._slow_starts: Counter[str] = Counter()

    def fixtures(self, fixtures: Iterable[Fixture]) -> Iterator[Fixture]:
        """Each gets its limits as it is taken, from what is known by then."""
        return (replace(fixture, limits=self._limits) for fixture in fixtures)

    def note(self, record: Record) -> Record:
        hung = set(self._limits.known_to_hang)
        names = self._plan.setup_of(record.fixture).names
        for name, health in zip(names, record.health, strict=True):
            if health.started:
                self._started.add(name)
                hung |= {name} if health.timed_out else set()
            elif health.timed_out:
                self._slow_starts[name] += 1
        if hung or self._slow_starts:
            slow = {name for name, count in self._slow_starts.items() if count >= TRIES_TO_START}
            self._limits = replace(
                self._limits,
                known_to_hang=frozenset(hung),
                known_not_to_start=frozenset(slow - self._started),
            )
        return record
