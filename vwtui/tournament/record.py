"""Plays one game of a tournament. The same code runs here, in a local worker and on a cluster."""

from collections.abc import Callable
from dataclasses import dataclass

from vwtui.game import Outcome
from vwtui.match.runner import Fault, Match
from vwtui.tournament.plan import Fixture, Plan


@dataclass(frozen=True)
class Record:
    fixture: Fixture
    outcome: Outcome
    ticks: int
    errors: tuple[int, ...]
    faults: tuple[Fault, ...]


def play_fixture(
    plan: Plan, fixture: Fixture, between_turns: Callable[[], None] = lambda: None
) -> Record:
    faults: list[Fault] = []
    with Match(plan.setup_of(fixture), limits=plan.limits, on_fault=faults.append) as match:
        while (outcome := match.game.outcome) is None:
            between_turns()
            match.play_turn()
    return Record(fixture, outcome, match.game.tick, tuple(match.errors), tuple(faults))
