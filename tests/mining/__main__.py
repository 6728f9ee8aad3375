"""Mines the puzzles from games between the levels: python -m tests.mining

The same options give the same puzzles, for as long as the rules and the levels play the same.

Players' databases store a puzzle by its number. So once a release has shipped the data, its lines
must keep their order and their positions: give --out, and only add to the end.
"""

import time
from pathlib import Path

import click

from tests.mining.collection import Collection, in_order
from vwtui.files import compact_json
from vwtui.games.virus.analysis.puzzles import DATA
from vwtui.rng import Rng


@click.command(help=__doc__)
@click.option("--out", default=DATA, type=click.Path(dir_okay=False, writable=True, path_type=Path))
@click.option("--seed", default=1, show_default=True)
@click.option("--games", default=1500, type=click.IntRange(min=1), help="The most to play.")
def main(out, seed, games):
    collection, rng, began = Collection(), Rng(seed), time.monotonic()
    for played in range(1, games + 1):
        collection.mine_a_game(rng)
        if played % 25 == 0 or played == games or collection.is_full:
            themes = ", ".join(f"{n} {theme}" for theme, n in collection.themes.most_common())
            print(f"{played} games, {time.monotonic() - began:.0f} s: {themes}", flush=True)
        if collection.is_full:
            break
    lines = (compact_json(puzzle) + "\n" for puzzle in in_order(collection.finds))
    out.write_bytes("".join(lines).encode())


if __name__ == "__main__":
    main()
