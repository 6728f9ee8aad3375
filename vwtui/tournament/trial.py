"""Tries bots for a few turns each, against a built-in one."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any, NamedTuple

from vwtui.bots.entrants import as_typed
from vwtui.errors import UserError
from vwtui.game import AnyRules, Entrant, Refusal
from vwtui.match.runner import Fault, Match
from vwtui.match.seats import Health, Limits
from vwtui.match.setup import Setup

TRIAL_TICKS = 30
TRIAL_SEED = 1


class Verdict(NamedTuple):
    bot: str
    problem: str | None
    health: Health = Health(started=False, answered=False, stopped=True)
    warning: str | None = None

    @property
    def ok(self) -> bool:
        return self.problem is None

    @property
    def can_play(self) -> bool:
        """False if it never got ready, or was stopped before it had answered a turn."""
        return self.health.answered or not self.health.stopped


def sample_setup(rules: AnyRules, options: Mapping[str, Any], bot: str | None = None) -> Setup:
    """A game with these options, whoever else has entered. Raises if they cannot be played."""
    setup = Setup.for_bots(rules.name, TRIAL_SEED, options, [bot or rules.stand_in, rules.stand_in])
    rules.new(setup.seed, setup.settings, setup.names)
    return setup


def try_bots(
    rules: AnyRules, options: Mapping[str, Any], limits: Limits, entrants: Sequence[Entrant]
) -> Iterator[Verdict]:
    """Yields the verdicts as they come, in the entrants' order."""
    sample_setup(rules, options)  # a bad option is no bot's fault
    with ThreadPool(os.cpu_count()) as pool:  # unlike an executor, it does not delay Ctrl+C
        yield from pool.imap(partial(_try, rules, options, limits), entrants)


def _try(rules: AnyRules, options: Mapping[str, Any], limits: Limits, entrant: Entrant) -> Verdict:
    faults: list[Fault] = []
    try:
        setup = sample_setup(rules, options, as_typed(entrant))
    except UserError as error:  # such as a name that the game reserves
        return Verdict(entrant.name, str(error))
    given: list[Any] = []
    refused: list[str] = []

    def on_tick(orders: Sequence[Sequence[Any]], refusals: Sequence[Refusal]) -> None:
        given.extend(orders[0])
        refused.extend(refusal.why for refusal in refusals if refusal.seat == 0)

    with Match(setup, limits=limits, on_fault=faults.append, on_tick=on_tick) as match:
        game = match.game
        while game.outcome is None and game.tick < TRIAL_TICKS and not match.health(0).stopped:
            match.play_turn()
    problems = [fault.message for fault in faults if fault.bot == entrant.name]
    all_refused = 0 < len(given) <= len(refused)
    warning = f"the rules refused all its orders: {refused[0]}" if all_refused else None
    return Verdict(entrant.name, "\n".join(problems) or None, match.health(0), warning)
