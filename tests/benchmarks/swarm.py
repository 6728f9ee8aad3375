"""Whether the swarm rules make a good game: python -m tests.benchmarks.swarm [PART...]

It prints figures for docs/measurements.md, from matches on generated maps of 20 cells.
"""

import statistics
from collections import Counter
from typing import NamedTuple
from unittest.mock import patch

from tests.benchmarks.ladder import FIRST_SEED, head, row, run_parts
from tests.benchmarks.people import SwarmNewcomer
from tests.benchmarks.swarm_sparring import Greedy, Searcher
from vwtui.games.virus.api import NEUTRAL, SetMood
from vwtui.games.virus.bots import BOTS, LEVELS, level_with
from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

TOP = LEVELS["level10"]


class HalfPace(TOP):
    def turn(self, view):
        return [] if view.tick % 2 else super().turn(view)


def without(mood):
    return level_with(TOP.skill._replace(moods=tuple(m for m in CHOOSABLE_MOODS if m != mood)))


GUESTS = {
    "half-pace": HalfPace,
    "greedy": Greedy,
    "searcher": Searcher,
    "newcomer": SwarmNewcomer,
    **{f"no-{mood}": without(mood) for mood in CHOOSABLE_MOODS},
}


class Game(NamedTuple):
    winner: int | None
    ticks: int
    at_limit: bool
    first_takers: set[int]
    """The seats that took a rival's cell in the first tick in which any did."""
    came_back: bool
    """The winner was two cells behind, then or later."""
    moods: Counter


def play(seed, *names):
    setup = {"rules": "swarm"}
    moods, first_takers, trailed = Counter(), set(), set()

    def count_moods(orders, _refusals):
        moods.update(o.mood for given in orders for o in given if isinstance(o, SetMood))

    with (
        patch.dict(BOTS, GUESTS),
        Match(Setup.for_bots("virus", seed, setup, names), on_tick=count_moods) as match,
    ):
        battle = match.game
        while battle.outcome is None:
            before = battle.cells
            match.play_turn()
            first_takers = first_takers or {
                battle.seats.index(new.colour)
                for old, new in zip(before, battle.cells, strict=True)
                if NEUTRAL != old.colour != new.colour != NEUTRAL
            }
            red, blue = (holding.cells for holding in battle.holdings)
            if first_takers and abs(red - blue) >= 2:
                trailed.add(int(blue < red))
    assert not any(match.errors), f"a bot failed in {names} on seed {seed}"
    winner, at_limit = battle.outcome.winner, battle.tick == battle.tick_limit
    return Game(winner, battle.tick, at_limit, first_takers, winner in trailed, moods)


def share(flags):
    flags = list(flags)
    return f"{sum(flags) / max(1, len(flags)):.1%} of {len(flags)}"


def duels(pairs, games):
    """Each map is played twice, once from either seat."""
    head("bot", "against", "target", "wins", "drawn", "at the tick limit", "median ticks")
    for bot, rival, target in pairs:
        results = [
            play(FIRST_SEED + n // 2, *((rival, bot) if n % 2 else (bot, rival)))
            for n in range(games)
        ]
        wins = share(game.winner == n % 2 for n, game in enumerate(results))
        drawn = sum(game.winner is None for game in results)
        at_limit = sum(game.at_limit for game in results)
        row(bot, rival, target, wins, drawn, at_limit, median_ticks(results))


def median_ticks(results):
    return round(statistics.median(game.ticks for game in results))


def mirror(games):
    results = [play(FIRST_SEED + n, "level10", "level10") for n in range(games)]
    head("level10 against itself", "target", "measured")
    row("median ticks", "90 to 300", median_ticks(results))
    row("games at the tick limit", "under 3%", share(game.at_limit for game in results))
    for seat, team in enumerate(("Red", "Blue")):
        row(f"{team} wins", "43 to 57%", share(game.winner == seat for game in results))
    # Where both sides took one in the same tick, neither was first.
    firsts = [game.winner in game.first_takers for game in results if len(game.first_takers) == 1]
    row("the side that first takes a rival's cell wins", "at most 70%", share(firsts))
    comebacks = share(game.came_back for game in results)
    row("the winner was two cells behind after that", "at least 20%", comebacks)
    changes = list(sum((game.moods for game in results), Counter()).elements())
    for mood in CHOOSABLE_MOODS:
        row(f"changes of mood to {mood}", "at least 15%", share(m == mood for m in changes))


def moods(games):
    duels([(f"no-{mood}", "level10", "at most 45%") for mood in CHOOSABLE_MOODS], games)


def hands(games):
    duels([("half-pace", "greedy", "at least 75%")], games)


def search(games):
    """The searcher takes seconds over a game, so it plays a tenth as many."""
    duels([("level10", "searcher", "at least 50%"), ("searcher", "greedy", "")], games // 10)


if __name__ == "__main__":
    run_parts(__doc__, mirror, moods, hands, search)
