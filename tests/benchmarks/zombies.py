"""Zombies' speed, and the cost of a long save: python -m tests.benchmarks.zombies"""

import random
import statistics
import tempfile
from pathlib import Path
from time import process_time

from tests.benchmarks.yardstick import versus
from tests.store.saving import journaled
from vwtui.live.autosave import Autosave
from vwtui.match.replay import Replay
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.store.database import Database
from vwtui.store.saves import read_recording
from vwtui.store.writer import SaveWriter

SIMPLE_TEAMS = ["stand-still"] * 8 + ["move-randomly"] * 8 + ["gunner"] * 7
GAMES = 10
FIRST_TURNS = 200
SAVED_TURNS = 5_000


def turns_a_second(bots, games, limit=None):
    """Over whole games, setting up included, or over the first `limit` turns of each."""
    turns, began = 0, process_time()
    for seed in range(games):
        match = Match(Setup.for_bots("zombies", seed, {}, bots))
        if limit is None:
            match.play()
        while match.game.outcome is None and match.game.tick < limit:
            match.play_turn()
        turns += match.game.tick
    return turns / (process_time() - began)


def speed():
    whole = turns_a_second(SIMPLE_TEAMS, GAMES)
    print(f"23 simple teams, {GAMES} whole games: {whole:,.0f} turns/s, {versus(whole, 'zombie')}")
    print(
        f"230 teams, a whole game: {whole / turns_a_second(SIMPLE_TEAMS * 10, 1):.1f} times a turn"
    )
    # A larger game also lasts longer, with cheap late turns; its opening is the harder test.
    few = turns_a_second(SIMPLE_TEAMS, GAMES, FIRST_TURNS)
    many = turns_a_second(SIMPLE_TEAMS * 10, 2, FIRST_TURNS)
    print(
        f"first {FIRST_TURNS} turns: {few:,.0f} turns/s; 230 teams: {few / many:.1f} times a turn"
    )


def long_save(path):
    """The first game of the default field that lasts long enough."""
    for seed in range(100):
        setup = Setup.for_bots("zombies", seed, {}, [])
        match, database = journaled(setup), Database(path.with_stem(f"seed-{seed}"))
        autosave = Autosave(match.journal, lambda d=database, s=setup: SaveWriter(d, s, "long"))
        while match.game.outcome is None and match.game.tick < SAVED_TURNS:
            match.play_turn()
            autosave.save_if_due()
        autosave.close()
        if match.game.tick == SAVED_TURNS:
            return database
    raise SystemExit("no game lasted long enough")


def storage():
    with tempfile.TemporaryDirectory() as folder:
        database = long_save(Path(folder) / "saves.db")
        replay = Replay(read_recording(database, "long")[1])
        size = sum(file.stat().st_size for file in Path(folder).glob(f"{database.path.name}*"))
    print(f"a {SAVED_TURNS:,}-turn save of the default field: {size / 1e6:.2f} MB")
    # The tick before each snapshot is the farthest from the one that a seek starts at.
    stride = replay.setup.rules.snapshot_every
    ticks, seconds = list(range(stride - 1, SAVED_TURNS, stride)), []
    random.Random(0).shuffle(ticks)
    for tick in ticks:
        began = process_time()
        replay.seek(tick)
        seconds.append(process_time() - began)
    median, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print(f"the longest seeks in it: median {median:.0f} ms, worst {worst:.0f} ms")


def sample_entries():
    """Over 200 games, exact rules come within these margins of the means of 2014."""
    means = {"stand-still": (21.7, 3.2), "move-randomly": (17.4, 2.5), "gunner": (155.4, 8)}
    setups = (Setup.for_bots("zombies", seed, {}, list(means)) for seed in range(200))
    games = [Match(setup).play().scores for setup in setups]
    for seat, (bot, (original, margin)) in enumerate(means.items()):
        mean = statistics.mean(scores[seat] for scores in games)
        print(f"{bot}: a mean score of {mean:.1f}, where 2014 gives {original} ± {margin}")


if __name__ == "__main__":
    sample_entries()
    speed()
    storage()
