"""The levels' ratings, and how even Quick match is: python -m tests.benchmarks.rating [PART...]

It prints the tables of docs/records.md.
"""

import math
import statistics
from itertools import count, pairwise

import click

from tests.benchmarks.ladder import FIRST_SEED, head, row
from tests.benchmarks.swarm import play
from vwtui.games.virus.definition import LADDER
from vwtui.match.ladder import even_level
from vwtui.store.records import Rating

ANCHOR = "level2"
"""It has a newcomer's rating."""
SETTLING_GAMES = 15


def score(winner, seat):
    return 0.5 if winner is None else float(winner == seat)


def share_won(bot, rival, games):
    """Each map is played twice, once from either seat."""
    return statistics.mean(
        score(play(FIRST_SEED + n // 2, *((rival, bot) if n % 2 else (bot, rival))).winner, n % 2)
        for n in range(games)
    )


def levels(games):
    """Each level stands above the one below by the lead that predicts its share of their games."""
    heights, shares = {"level1": 0}, {}
    for lower, upper in pairwise(LADDER.ratings):
        share = shares[upper] = share_won(upper, lower, games)
        heights[upper] = heights[lower] + 400 * math.log10(share / (1 - share))
    head("level", "wins against the level below", "rating", "in the game")
    for level, height in heights.items():
        rating = round(Rating().mean + height - heights[ANCHOR])
        row(level, f"{shares[level]:.1%}" if level in shares else "", rating, LADDER.ratings[level])


def matches(games):
    """Bots play Quick match from a newcomer's rating, on maps that `levels` does not use."""
    head(
        "player", f"rating after {SETTLING_GAMES} games", "mean rating from then", "wins from then"
    )
    seeds = count(2 * FIRST_SEED)
    for player in ("newcomer", "level1", "level6", "level10"):
        rating, played = Rating(), []
        for _ in range(SETTLING_GAMES + games // 4):
            level = even_level("virus", rating.mean)
            won = score(play(next(seeds), player, level).winner, 0)
            rating = rating.after({1: "win", 0.5: "draw", 0: "loss"}[won], LADDER.ratings[level])
            played.append((rating.shown, won))
        ratings, wins = zip(*played[SETTLING_GAMES:], strict=True)
        share = f"{statistics.mean(wins):.0%} of {len(wins)}"
        row(player, played[SETTLING_GAMES - 1][0], round(statistics.mean(ratings)), share)


PARTS = {part.__name__: part for part in (levels, matches)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--games", default=200, type=click.IntRange(min=40), help="For each pair of levels.")
def main(parts, games):
    for part in parts or PARTS:
        PARTS[part](games)


if __name__ == "__main__":
    main()
