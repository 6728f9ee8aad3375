"""Fits the levels' weights by self-play: python -m tests.fitting OUT.json

It prints figures for docs/measurements.md. The same options give the same weights, on any number
of cores. To ship them, name vwtui/games/virus/bots/levels/weights.json as OUT.json.
"""

import json
import time
from pathlib import Path

import click
from joblib import Parallel, delayed

from tests.benchmarks.ladder import FIRST_SEED, head, row
from tests.fitting.games import self_play, wins
from tests.fitting.learning import Judge, improved
from vwtui.games.virus.bots import BOTS
from vwtui.rng import Rng

COUNT = click.IntRange(min=1)


@click.command(help=__doc__)
@click.argument("out", type=click.Path(dir_okay=False, writable=True, path_type=Path))
@click.option("--start", type=click.File("rb"), help="Weights to go on from, in place of zero.")
@click.option("--seed", default=1, show_default=True)
@click.option("--rounds", default=15, type=COUNT, show_default=True)
@click.option("--games", default=40, type=COUNT, show_default=True, help="In each round.")
@click.option("--step", default=0.15, show_default=True, help="How far a round changes the play.")
@click.option("--rival", default="level6", type=click.Choice(list(BOTS)), metavar="BOT")
@click.option("--trials", default=40, show_default=True, help="Games against it, at each point.")
@click.option("--every", default=5, type=COUNT, show_default=True, help="Rounds between points.")
@click.option("--workers", default=-1, help="By default, one for each core.")
def main(out, start, seed, rounds, games, step, rival, trials, every, workers):
    weights, judge, rng = json.load(start) if start else {}, Judge(), Rng(seed)
    pool, began = Parallel(workers), time.monotonic()
    head("games played", "minutes", f"wins against {rival}")
    for done in range(rounds + 1):
        if done:
            plays = pool(
                delayed(self_play)(weights, rng.randrange(FIRST_SEED)) for _ in range(games)
            )
            plays = [play for both in plays for play in both]
            judge.learn(plays)
            weights = improved(weights, plays, judge, step)
        if done % every == 0 or done == rounds:
            won = pool(
                delayed(wins)(weights, rival, FIRST_SEED + n // 2, n % 2) for n in range(trials)
            )
            row(done * games, f"{(time.monotonic() - began) / 60:.1f}", f"{sum(won)} of {trials}")
    # Not before: if this is the file that ships, the workers read the rival's weights from it.
    out.write_text(as_json(weights), encoding="utf-8")


def as_json(weights):
    rounded = {
        kind: {name: round(n, 2) for name, n in each.items()} for kind, each in weights.items()
    }
    return json.dumps(rounded, indent=2, sort_keys=True) + "\n"


if __name__ == "__main__":
    main()
