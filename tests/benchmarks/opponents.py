"""How the levels and their styles play: python -m tests.benchmarks.opponents [PART...]

It prints figures for docs/measurements.md, from games on generated maps of 20
cells. It uses every core. The part `release` needs the project's git history.
"""

import math
from collections import Counter
from itertools import combinations, islice, pairwise
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from tests.benchmarks.ladder import FIRST_SEED, head, row, run_parts
from tests.benchmarks.one_move import SCRIPTS, Script
from tests.benchmarks.people import SwarmNewcomer
from tests.benchmarks.released import Released
from tests.games.virus.bots.duels import dealt, turns
from vwtui.games.virus.api import NEUTRAL, Attack, Send, SetMood
from vwtui.games.virus.bots import BOTS, LEVELS
from vwtui.games.virus.bots.levels.styles import STYLES
from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.games.virus.definition import LADDER
from vwtui.games.virus.rules.view import has_destination, is_full
from vwtui.store.records import Rating

ANCHOR = "level2"
"""It has a new player's rating."""
OPENING = 20
HABITS = [
    *(f"cells {mood}" for mood in CHOOSABLE_MOODS),
    "cells full",
    *(f"turns {mood}" for mood in CHOOSABLE_MOODS),
    *(f"sends to {owner}" for owner in ("own", "neutral", "rival")),
    "sends half",
]


class Game(NamedTuple):
    """A game, as it went for the bot that is being measured."""

    won: bool
    cells: int
    full: int
    held: int
    """These two add up its cells over all ticks."""
    habits: list[float]
    """The shares of its cells and of its commands that `HABITS` names, after the opening."""
    nearest: float
    """The least distance between any two cells."""


def play(bot, rival, number, last_tick=None):
    """Games 0 and 1 have one map, from either seat, and so on."""
    seed, seat = FIRST_SEED + number // 2, number % 2
    guests = {"newcomer": SwarmNewcomer, "level10 of 0.2.0": Released}
    pair = [
        each.bot() if isinstance(each, Script) else (BOTS | guests)[each] for each in (bot, rival)
    ]
    battle, ever, seen, nearest = dealt(seed, rules="swarm"), Counter(), Counter(), math.inf
    for orders in islice(turns(battle, pair[::-1] if seat else pair, seed), last_tick):
        view = battle.view(seat)
        ever.update(held=len(view.mine), full=sum(map(is_full, view.mine)))
        if view.tick > OPENING:
            seen.update(habits_in(view, orders[seat]))
        if any(map(has_destination, view.cells)):
            nearest = min(nearest, *(a.distance(b) for a, b in combinations(view.cells, 2)))
    habits = [
        seen[name] / max(1, seen["cells" if "cells" in name else "commands"]) for name in HABITS
    ]
    won = battle.outcome is not None and battle.outcome.winner == seat
    return Game(won, battle.holdings[seat].cells, ever["full"], ever["held"], habits, nearest)


def habits_in(view, orders):
    for cell in view.mine:
        yield from ["cells", f"cells {cell.mood}", *["cells full"] * is_full(cell)]
    for order in orders[:1]:
        yield "commands"
        if isinstance(order, SetMood):
            yield f"turns {order.mood}"
        elif isinstance(order, Attack):
            owners = {view.you: "own", NEUTRAL: "neutral"}
            yield f"sends to {owners.get(view.cells[order.target].colour, 'rival')}"
            yield from ["sends half"] * isinstance(order, Send)


def series(bot, rival, games, first=0, last_tick=None):
    numbers = range(first, first + games)
    return Parallel(-1)(delayed(play)(bot, rival, number, last_tick) for number in numbers)


def won(games):
    return fmean(game.won for game in games)


def busy(games):
    head("level, against idle", "cells at tick 60, median", "full cells until then")
    for level in LEVELS:
        played = series(level, "idle", games // 2, last_tick=61)
        full = sum(game.full for game in played) / sum(game.held for game in played)
        row(level, median(game.cells for game in played), f"{full:.1%}")


def rungs(games):
    """Each level is rated above the one below by the lead that predicts its share of the wins."""
    heights, shares, nearest = {"level1": 0}, {}, math.inf
    for lower, upper in pairwise(LEVELS):
        played = series(upper, lower, games)
        share = shares[upper] = won(played)
        heights[upper] = heights[lower] + 400 * math.log10(share / (1 - share))
        nearest = min(nearest, *(game.nearest for game in played))
    head("level", "wins against the level below", "rating", "in the game")
    for level, height in heights.items():
        rating = round(Rating().mean + height - heights[ANCHOR])
        row(level, f"{shares[level]:.1%}" if level in shares else "", rating, LADDER.ratings[level])
    print(f"\nNo two cells came nearer than {nearest:.2f}.")


def people(games):
    head("the newcomer against", "wins")
    for level in list(LEVELS)[:5]:
        row(level, f"{won(series('newcomer', level, games)):.1%}")


def scripts(games):
    """Heats against level5, on other maps than the final's, find the best of the scripts."""
    field, first = SCRIPTS, 0
    for heat, last_tick, kept in ((2, 70, 70), (8, 120, 16), (24, None, 5)):
        played = {script: series(script, "level5", heat, first, last_tick) for script in field}
        scores = {script: sum(g.cells + 20 * g.won for g in played[script]) for script in field}
        field, first = sorted(field, key=scores.get, reverse=True)[:kept], first + heat
    head(f"script, of {len(SCRIPTS)}", "against level5", "against level7")
    for script in dict.fromkeys([*field, Script("Angry", 3, "cheap and near", False, False)]):
        shares = (won(series(script, level, games // 2, first)) for level in ("level5", "level7"))
        row(script, *(f"{share:.0%}" for share in shares))


def styles(games):
    """The classifier learns from half the games, and picks the style with the nearest habits."""
    levels, habits = ("level3", "level6", "level9"), {style: [] for style in STYLES}
    head("style", *(f"wins against {level}" for level in levels))
    for style, seen in habits.items():
        played = [series(f"{level}:{style}", level, games // 2) for level in levels]
        seen += [[game.habits for game in each] for each in played]
        row(style, *(f"{won(each):.0%}" for each in played))
    known, unknown = np.array_split(np.array(list(habits.values())), 2, axis=2)
    means, spread = known.mean(axis=(1, 2)), known.std(axis=(0, 1, 2))
    head("style", *(f"told rightly at {level}" for level in levels), *HABITS)
    for number, style in enumerate(STYLES):
        distances = (((unknown[number, :, :, None] - means) / spread) ** 2).sum(axis=-1)
        right = (distances.argmin(axis=-1) == number).mean(axis=1)
        row(style, *(f"{share:.0%}" for share in (*right, *means[number])))


def release(games):
    head("level10 against", "wins")
    row("level10 of 0.2.0", f"{won(series('level10', 'level10 of 0.2.0', 2 * games)):.1%}")


if __name__ == "__main__":
    run_parts(__doc__, busy, rungs, people, scripts, styles, release, fewest_games=20)
