"""How even Quick match is: python -m tests.benchmarks.rating

It prints figures for docs/measurements.md. `tests.benchmarks.opponents rungs` rates the levels.
"""

import statistics
from itertools import count

from tests.benchmarks.ladder import FIRST_SEED, head, row
from tests.benchmarks.swarm import play
from vwtui.games.virus.definition import LADDER
from vwtui.match.ladder import even_level
from vwtui.store.records import Rating

SETTLING_GAMES, GAMES = 15, 50


def main():
    """Bots play Quick match from a newcomer's rating, on maps that did not rate the levels."""
    head(
        "player", f"rating after {SETTLING_GAMES} games", "mean rating from then", "wins from then"
    )
    seeds = count(2 * FIRST_SEED)
    for player in ("newcomer", "level1", "level6", "level10"):
        rating, played = Rating(), []
        for _ in range(SETTLING_GAMES + GAMES):
            level = even_level("virus", rating.mean)
            won = {0: 1, None: 0.5, 1: 0}[play(next(seeds), player, level).winner]
            rating = rating.after({1: "win", 0.5: "draw", 0: "loss"}[won], LADDER.ratings[level])
            played.append((rating.shown, won))
        ratings, wins = zip(*played[SETTLING_GAMES:], strict=True)
        share = f"{statistics.mean(wins):.0%} of {len(wins)}"
        row(player, played[SETTLING_GAMES - 1][0], round(statistics.mean(ratings)), share)


if __name__ == "__main__":
    main()
