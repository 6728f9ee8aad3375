"""How strong and how fast the Virus Wars opponents are: python -m tests.benchmarks.ladder [PART...]

It prints figures for docs/measurements.md. Every time is CPU time.
"""

import statistics
import time
import tracemalloc
from itertools import combinations, islice, pairwise

import click

from tests.benchmarks.people import PEOPLE
from tests.benchmarks.sparring import SPARRING
from tests.games.virus.bots.duels import dealt, played, seated, turns
from vwtui.games.virus.bots import BOTS
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

FIRST_SEED = 1_000_000  # no seed from here on was used in tuning
NAMED = ("idle", "random", "easy", "normal", "hard", "master")
EVERYONE = {**BOTS, **SPARRING, **PEOPLE}


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*titles):
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def run_parts(about, *parts, fewest_games=10):
    """Runs the parts that the command line names, or else all. Each takes the number of games."""
    by_name = {part.__name__: part for part in parts}

    @click.command(help=about)
    @click.argument("parts", nargs=-1, type=click.Choice(list(by_name)))
    @click.option(
        "--games", default=200, type=click.IntRange(min=fewest_games), help="For each pair of bots."
    )
    def main(parts, games):
        for name in parts or by_name:
            by_name[name](games)

    main()


def duels(pairs, games, *, swapped=True, **options):
    """With `swapped`, each map is played twice, once from either seat."""
    head("bot", "against", "won", "drawn", "lost", "wins", "at the tick limit", "median ticks")
    for bot, rival in pairs:
        winners, lengths = [], []
        for game in range(games):
            number, seat = divmod(game, 2) if swapped else (game, 0)
            seed = FIRST_SEED + number
            names = (rival, bot) if seat else (bot, rival)
            battle = played(dealt(seed, **options), [EVERYONE[name] for name in names], seed)
            winners.append({seat: "won", None: "drawn"}.get(battle.outcome.winner, "lost"))
            lengths.append(battle.tick)
        won, drawn, lost = map(winners.count, ("won", "drawn", "lost"))
        share = won / (games if swapped else max(1, won + lost))
        limit, median = lengths.count(battle.tick_limit), round(statistics.median(lengths))
        row(bot, rival, won, drawn, lost, f"{share:.1%}", limit, median)


def rungs(games):
    duels([(upper, lower) for lower, upper in pairwise(NAMED)], games)


def classic(games):
    duels([(upper, lower) for lower, upper in pairwise(NAMED)], games // 2, rules="classic")


def others(games):
    """The pairs of levels that are not neighbours."""
    apart = [pair[::-1] for pair in combinations(NAMED, 2) if pair not in pairwise(NAMED)]
    duels(apart, games // 5)


def sparring(games):
    duels([("master", name) for name in SPARRING], games // 2)


def soundness(games):
    duels([(name, level) for level in ("normal", "hard") for name in SPARRING], games // 2)


def people(games):
    duels([(name, level) for name in PEOPLE for level in ("easy", "normal", "hard")], games)


def seats(games):
    """Red's share of the decided games. Five points either way take many games to tell apart."""
    duels([(name, name) for name in ("random", "easy", "normal", "hard")], games * 3, swapped=False)
    # Two masters often sit out a stand-off, so their games are cut short.
    duels([("master", "master")], games, swapped=False, ticks=80)


def speed(games):
    started, ticks = time.process_time(), 0
    for seed in range(games // 4):
        with Match(
            Setup.for_bots("virus", seed, {"rules": "standard"}, ["random", "random"])
        ) as match:
            match.play()
            ticks += match.game.tick
    print(f"\nrandom against random: {ticks / (time.process_time() - started):,.0f} ticks/s")

    head("bot", "rules", "cells", "mean ms a turn", "slowest")
    for name in ("easy", "normal", "hard", "master"):
        for rules in ("standard", "classic"):
            for cells in (20, 200, 2_000):
                times = turn_times(BOTS[name], dealt(1, cells=cells, rules=rules, ticks=60))
                row(name, rules, cells, f"{statistics.fmean(times):.1f}", f"{max(times):.1f}")

    head("normal against normal", "ms a tick", "peak MB")
    for cells in (200, 2_000):
        started = time.process_time()
        battle = played(dealt(2, cells=cells, ticks=150), [BOTS["normal"]] * 2)
        milliseconds = 1000 * (time.process_time() - started) / battle.tick
        tracemalloc.start()
        list(islice(turns(dealt(3, cells=cells), [BOTS["normal"]] * 2), 30))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        row(f"{cells:,} cells", f"{milliseconds:.2f}", f"{peak / 1e6:.2f}")


def turn_times(bot_class, battle):
    bot, rival, times = seated(bot_class, battle), seated(BOTS["hard"], battle, 1), []
    while battle.outcome is None and len(battle.to_move()) == 2:
        started = time.process_time()
        orders = bot.play(battle.tick, battle.view(0))
        times.append(1000 * (time.process_time() - started))
        battle.step([orders, rival.play(battle.tick, battle.view(1))])
    return times


if __name__ == "__main__":
    run_parts(__doc__, rungs, others, sparring, soundness, people, seats, classic, speed)
