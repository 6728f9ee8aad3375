"""Gives a position its tick limit, solves it, and finds out what the puzzle is about."""

from typing import NamedTuple

import numpy as np

from tests.mining.positions import battle_of, cut_at
from tests.mining.search import DO_NOTHING, MOOD_NAMES, Search, keeps, wins
from tests.mining.shortcuts import is_won, plain_tries, plain_win, scripted_win, step
from vwtui.games.virus.analysis.forecast import after
from vwtui.games.virus.analysis.puzzles import Puzzle
from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.games.virus.rules.orders import Attack
from vwtui.games.virus.rules.swarm import flight_ticks

SHORTEST, MOST_COMMANDS = 4, 3
PLANS_IN_A_GLANCE, PLANS_IN_A_PROOF = 20_000, 1_000_000
MOST_GOOD_STARTS = 0.1
"""The share of first commands that may begin one of the shortest solutions."""


class Find(NamedTuple):
    puzzle: Puzzle
    ideas: tuple[str, ...]
    """What every shortest solution needs. The first is the theme."""
    good_starts: float
    odds: float
    """How many plans of its length there are for each that wins."""
    soonest: int
    """The first tick at which one of those holds the cell."""


def with_deadline(position):
    """The position with the longest time in which no plain try wins it. None if there is none."""
    if position.ticks < SHORTEST:
        return None
    battle, ticks = battle_of(position), position.ticks
    if keeps(position):
        # It ends with the last blow, so that nobody wins by a loss that comes a tick too late.
        ticks = battle.tick_limit = max(_blows(battle, position.marked), default=0)
        if not SHORTEST <= ticks <= position.ticks:
            return None
    for _, orders in plain_tries(position._replace(ticks=ticks)):
        if is_won(trial := after(battle), orders):
            ticks = battle.tick_limit = trial.tick - 1
            if keeps(position) or ticks < SHORTEST:
                return None
    return cut_at(position._replace(orders=[*_given(position, battle)]), ticks)


def _given(position, battle):
    """The orders that still make sense without the cells that were cropped away."""
    trial = after(battle)
    for row, (tick, colour, order) in zip(position.orders, battle.timed_orders, strict=True):
        while trial.tick < tick:
            step(trial, [])
        if not trial.refusal(colour, order):
            yield row


def _blows(battle, marked):
    """The ticks at which the rivals strike the cell, if nobody hinders them."""
    cells = after(battle).core.cells
    yield from (swarm.arrives for swarm in battle.incoming(marked) if swarm.colour != "Red")
    for tick, _, order in battle.timed_orders:
        sender = cells[order.cell]
        if not isinstance(order, Attack):
            sender.set_mood(order.mood)
        elif order.target == marked:
            yield tick + flight_ticks(sender.distance(cells[marked]), sender.mood)


def glance(position, with_detours):
    """Yields what a quick search finds, with no tick to spare; and again with a tick less."""
    puzzle = with_deadline(position)
    while puzzle and puzzle.ticks >= SHORTEST:
        find = solve(puzzle, PLANS_IN_A_GLANCE, puzzle.marked)
        if not (find := find or (with_detours and solve(puzzle, PLANS_IN_A_GLANCE // 2))):
            return
        if keeps(puzzle) or find.soonest == puzzle.ticks:
            yield find
        puzzle = not keeps(puzzle) and cut_at(puzzle, min(find.soonest, puzzle.ticks - 1))


def proved(puzzle):
    """What the whole search finds, if the puzzle meets the standard."""
    if plain_win(puzzle) or scripted_win(puzzle):
        return None
    find = solve(puzzle)
    return find if find and find.good_starts <= MOST_GOOD_STARTS else None


def solve(puzzle, most_plans=PLANS_IN_A_PROOF, only_to=None):
    """Tries every plan of one command, then two, then three. None if none wins, or too many."""
    search, plans = Search(battle_of(puzzle), only_to), DO_NOTHING
    for length in range(MOST_COMMANDS):
        if not (plans := search.longer(plans, most_plans)):
            break
        if not length:
            starts = len(plans)
        held = search.held(plans)
        if (won := wins(held, puzzle)).any():
            solutions = plans.only(won)
            good = {*zip(solutions.ticks[0], solutions.commands[0], strict=True)}
            soonest = 1 + (held[:, won] >> puzzle.marked & 1).argmax(axis=0).min()
            solved, ideas = _explained(puzzle, search, solutions)
            return Find(solved, ideas, len(good) / starts, len(plans) / won.sum(), int(soonest))
    return None


def _explained(puzzle, search, solutions):
    _, target, halves, mood = (column[solutions.commands] for column in search.commands)
    elsewhere = (mood == 0) & (target != puzzle.marked)
    uses = {
        "half": halves,
        **{name.lower(): mood == MOOD_NAMES.index(name) for name in CHOOSABLE_MOODS},
        "detour": elsewhere,
        "timing": solutions.ticks > 0,
    }
    ideas = [idea for idea, used in uses.items() if used.any(axis=0).all()]
    if _needs_third_side(puzzle, search, solutions):
        ideas.insert(len({"half", "busy"} & {*ideas}), "third side")
    # The answer that is shown is the plainest: the fewest halves, moods and detours, the soonest.
    keys = solutions.ticks, elsewhere, mood > 0, halves
    commands = search.rows(solutions, np.lexsort([key.sum(axis=0) for key in keys])[0])
    if ideas == ["timing"] and any(row[2:] != [puzzle.marked] for row in commands):
        ideas = []  # it needs something more, but no one thing
    return puzzle._replace(theme=ideas[0] if ideas else "", commands=commands), tuple(ideas)


def _needs_third_side(puzzle, search, solutions):
    """Whether two rivals are at odds, and no solution is left once one of them stands still."""
    battle = search.battle
    aims = [(swarm.colour, swarm.target) for swarm in battle.swarms]
    aims += [(timed.colour, timed.cells[-1]) for timed in battle.timed_orders]
    for rival in battle.seats[1:]:
        targets = {cell for colour, cell in aims if colour == rival}
        met = {battle.cells[cell].colour for cell in targets}
        met |= {colour for colour, cell in aims if cell in targets}
        if met & {*battle.seats[1:]} - {rival} and rival != battle.cells[puzzle.marked].colour:
            calm = after(battle)
            calm.swarms = [swarm for swarm in calm.swarms if swarm.colour != rival]
            calm.timed_orders = [timed for timed in calm.timed_orders if timed.colour != rival]
            if not wins(Search(calm, search.only_to).held(solutions), puzzle).any():
                return True
    return False
