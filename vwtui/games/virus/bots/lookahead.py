"""Chooses among plans by playing each out against several guesses at the rival."""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vwtui.games.virus.api import MOODS, NEUTRAL, Order
from vwtui.games.virus.bots.planner import Style, plan
from vwtui.games.virus.bots.sandbox import Sandbox
from vwtui.games.virus.rules.standing import holdings_of

# Work is counted in cells planned for, so that a game is the same on any machine.
BUDGET = 24_000
HORIZON = 6
GROWTH_WORTH = 10
"""Beyond the horizon, a cell is worth this many ticks of its growth."""
CLEAR_LEAD = 1 / 8
"""A lead of this share of all worth counts as half a win, so it is not risked for a quick win."""
WORST_CASE_WEIGHT = 0.35
FAVOURITE_BONUS = 0.1
"""How much better than the favourite a strategy must look: the guesses may all be wrong."""
DELAY_COST = 0.003
"""For each tick of delay, a win scores this much lower and a loss this much higher."""


class Strategy(NamedTuple):
    """A side's orders for this tick, and its style from then on."""

    colour: str
    orders: tuple[Order, ...]
    then: Style


def best_strategy(
    sandbox: Sandbox, options: Iterator[Strategy], guesses: Sequence[Style], ticks_left: int | None
) -> Strategy:
    """Of as many options as the budget allows, the one with the best outlook."""
    favourite = next(options)
    colours = dict.fromkeys(sandbox.cells[number].colour for number in sandbox.ids)
    rivals = [colour for colour in colours if colour not in (favourite.colour, NEUTRAL)]
    # A cell on a standard map has about four in range; one in a heap costs several times as much.
    size = max(len(sandbox.cells), sum(map(len, sandbox.links.reach)) // 4)
    games = BUDGET // (HORIZON * (1 + len(rivals)) * size)

    # Each is tried against every guess in both turn orders, since fewer trials mislead.
    tried = {favourite.orders: favourite}
    while len(tried) < games // (2 * len(guesses)) and (strategy := next(options, None)):
        tried.setdefault(strategy.orders, strategy)
    if len(tried) == 1:
        return favourite

    horizon = min(HORIZON, ticks_left or HORIZON)
    replies = [
        [Strategy(rival, tuple(plan(sandbox, rival, guess)), guess) for rival in rivals]
        for guess in guesses
    ]
    futures = [(reply, first) for first in (False, True) for reply in replies]

    def outlook(strategy: Strategy) -> float:
        ends = [
            _play_out(sandbox, [strategy, *reply], first, horizon, final=horizon == ticks_left)
            for reply, first in futures
        ]
        score = WORST_CASE_WEIGHT * min(ends) + (1 - WORST_CASE_WEIGHT) * statistics.fmean(ends)
        return score + FAVOURITE_BONUS * (strategy is favourite)

    return max(tried.values(), key=outlook)


def _play_out(
    sandbox: Sandbox, sides: list[Strategy], first: bool, ticks: int, *, final: bool
) -> float:
    """From -1 to 1: how it ends for `sides[0]`, whose orders go first every other tick."""
    sandbox, you = sandbox.copy(), sides[0].colour
    turns: list[tuple[str, Sequence[Order]]] = [(side.colour, side.orders) for side in sides]
    for tick in range(ticks):
        if tick:
            turns = [(side.colour, plan(sandbox, side.colour, side.then)) for side in sides]
        for colour, orders in turns if first else reversed(turns):
            sandbox.obey(colour, orders)
        first = not first
        sandbox.tick()
        if not any(cell.colour == you for cell in sandbox.cells):
            return DELAY_COST * tick - 1
        if sandbox.rule_set.has_won(you, sandbox.cells):
            return 1 - DELAY_COST * tick
    if final:
        held, *held_by_others = holdings_of([side.colour for side in sides], sandbox.cells)
        return 1 if all(held > other for other in held_by_others) else -1
    own, *others = (_worth(sandbox, side.colour) for side in sides)
    rival = max(others, default=GROWTH_WORTH * len(sandbox.cells))
    lead = (own - rival) / (own + rival)
    return lead / (abs(lead) + CLEAR_LEAD)


def _worth(sandbox: Sandbox, colour: str) -> float:
    cells = [cell for cell in sandbox.cells if cell.colour == colour]
    # A Happy cell is 20 viruses away from being a Busy one.
    growth = sum([5 if cell.mood == "Happy" else MOODS[cell.mood].growth for cell in cells])
    return sum([cell.viruses for cell in cells]) + GROWTH_WORTH * growth
