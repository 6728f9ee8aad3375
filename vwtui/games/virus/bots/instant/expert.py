"""The opponents that fight with all their cells as one, and how `master` looks ahead."""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vwtui.games.virus.api import MOODS, NEUTRAL, CellView, Order, View
from vwtui.games.virus.bots.instant.planner import ALWAYS, NEVER, WALKERS_WATCHED, Stance, plan
from vwtui.games.virus.bots.instant.sandbox import Sandbox
from vwtui.games.virus.bots.levels import SKILLS, Opponent
from vwtui.games.virus.rules.rulesets import RULE_SETS
from vwtui.games.virus.rules.standing import holdings_of
from vwtui.games.virus.rules.view import has_destination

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

# This stance spends only if it would stay ahead should the rival break through in the same tick.
WARY = Stance(spends=15, fights=35, breaks_through=10, halts=True)
GREEDY = Stance(spends=ALWAYS, halts=True)
SAVING = Stance(spends=NEVER, halts=True)

LONG_GAME = 100
RISK_PER_TICK = 0.5  # in a long game, so that a stand-off ends
ALARM_DISTANCE = 3.5
"""From this far out of range, an Angry rival arrives before a capture has paid for itself."""
CLOSE_QUARTERS = 1.2
"""When our walker is this near to being in range, the rival can also close the gap first."""


class Hard(Opponent):
    """Attacks from several cells at once, and holds its front. In swarm, level7."""

    skill = SKILLS[7]

    def instant_turn(self, view: View) -> list[Order]:
        # The risk that it takes grows faster than the price of a neutral cell, so stand-offs end.
        risk = view.tick**2 / 16
        stance = Stance(spends=-risk, stalks=40, front_mood="Stoic", hops=4, sweeps=False)
        return plan(Sandbox.of(view, self.rng), view.you, stance)


class Master(Opponent):
    """Looks far ahead, and punishes any slip at once. In swarm, level10."""

    skill = SKILLS[10]
    thinks_long = True

    OPTIONS = (
        WARY,
        WARY._replace(spends=ALWAYS),
        GREEDY._replace(forward=True),
        GREEDY._replace(breaks_through=ALWAYS),
        SAVING,
        SAVING._replace(fights=NEVER),
        SAVING._replace(raids=True),
    )
    """The stances that are each tried for one tick, with wary play after it."""
    LONG_PLANS = (WARY._replace(stalks=-40),)
    """The stances that take several ticks to pay off, and so are tried for the whole look ahead."""
    GUESSES = (
        Stance(spends=-30, breaks_through=0),
        Stance(spends=ALWAYS, forward=True),
        Stance(spends=0, fights=30, breaks_through=10),
        Stance(spends=NEVER, raids=True),
    )

    def instant_turn(self, view: View) -> tuple[Order, ...]:
        sandbox, you = Sandbox.of(view, self.rng), view.you
        limit = sandbox.rule_set.leader_wins_at_limit and self.briefing.settings.get("ticks")
        ticks_left = limit - view.tick if limit else None
        stances = [(now, WARY) for now in self.OPTIONS]
        stances += [(stance, stance) for stance in self.LONG_PLANS]
        if view.tick > LONG_GAME:
            risk = RISK_PER_TICK * (view.tick - LONG_GAME)
            stances[0] = WARY._replace(spends=WARY.spends - risk), WARY
        if ticks_left != 1 and _is_stalked(view):
            stances = [(_on_guard(now), _on_guard(then)) for now, then in stances]
        if ticks_left != 1 and _is_lull(view, sandbox):
            del stances[1:]
        choices = (Strategy(you, tuple(plan(sandbox, you, now)), then) for now, then in stances)
        return best_strategy(sandbox, choices, self.GUESSES, ticks_left).orders


def _is_stalked(view: View) -> bool:
    """Whether a rival may walk past the neutral cells, later than the look ahead can see."""
    if RULE_SETS[view.rules].drift:  # every cell is on the move
        return False
    walkers = [c for c in view.rivals if c.mood == "Angry" or has_destination(c)]
    scouts = [cell for cell in view.mine if cell.mood == "Angry"]
    watches = (walkers, view.mine, ALARM_DISTANCE), (scouts, view.rivals, CLOSE_QUARTERS)
    return any(_is_near(*watch) for watch in watches)


def _is_near(walkers: list[CellView], cells: Sequence[CellView], gap: float) -> bool:
    watched = heapq.nlargest(WALKERS_WATCHED, walkers, key=lambda walker: walker.viruses)
    return any(w.distance(cell) < w.attackRange + gap for w in watched for cell in cells)


def _on_guard(stance: Stance) -> Stance:
    return stance._replace(spends=max(stance.spends, -30), trusts_toll=False)


def _is_lull(view: View, sandbox: Sandbox) -> bool:
    """Whether it is a long game with no rival in range, which seldom needs a look ahead."""
    if view.tick < LONG_GAME or view.tick % 10 == 0:
        return False
    targets = (target for number in sandbox.owned(view.you) for target in sandbox.targets(number))
    return all(view.cells[target].colour == NEUTRAL for target in targets)


class Strategy(NamedTuple):
    """A side's orders for this tick, and its stance from then on."""

    colour: str
    orders: tuple[Order, ...]
    then: Stance


def best_strategy(
    sandbox: Sandbox, options: Iterator[Strategy], guesses: Sequence[Stance], ticks_left: int | None
) -> Strategy:
    """Returns the option with the best outlook, of as many as the budget allows."""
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
        mean = math.fsum(ends) / len(ends)
        score = WORST_CASE_WEIGHT * min(ends) + (1 - WORST_CASE_WEIGHT) * mean
        return score + FAVOURITE_BONUS * (strategy is favourite)

    return max(tried.values(), key=outlook)


def _play_out(
    sandbox: Sandbox, sides: list[Strategy], first: bool, ticks: int, *, final: bool
) -> float:
    """Plays ahead and scores the end for `sides[0]`, from -1 to 1. Who goes first alternates."""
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
