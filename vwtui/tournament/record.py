"""Plays one game of a tournament. The same code runs here, in a local worker and on a cluster."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from vwtui.game import Outcome
from vwtui.match.runner import Fault, Match
from vwtui.match.seats import Health
from vwtui.tournament.plan import Fixture, Plan


@dataclass(frozen=True)
class Record:
    fixture: Fixture
    outcome: Outcome
    ticks: int
    errors: tuple[int, ...]
    faults: tuple[Fault, ...]
    health: tuple[Health, ...]


def play_fixture(
    plan: Plan, fixture: Fixture, between_turns: Callable[[], None] = lambda: None
) -> Record:
    faults: list[Fault] = []
    limits = replace(fixture.limits or plan.limits, files=plan.limits.files)
    with Match(plan.setup_of(fixture), limits=limits, on_fault=faults.append) as match:
        outcome = match.play(between_turns)
    health = tuple(map(match.health, range(len(fixture.seats))))
    started = [seat for seat, each in enumerate(health) if each.started]
    if plan.is_duel and len(started) < 2:  # empty turns could otherwise hold out for a draw
        outcome = replace(outcome, winner=min(started, default=None), reason="Forfeited")
    return Record(fixture, outcome, match.game.tick, tuple(match.errors), tuple(faults), health)
