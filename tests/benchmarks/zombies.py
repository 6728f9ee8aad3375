"""Zombies' speed, and the cost of a long save: python -m tests.benchmarks.zombies"""

import random
import statistics
import tempfile
from functools import partial
from operator import truediv
from pathlib import Path
from time import process_time

from tests.benchmarks.yardstick import spread, versus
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


def played(bots, seeds, limit=None):
    """The turns and the seconds of whole games or of their first `limit` turns, with the set-up."""
    turns, began = 0, process_time()
    for seed in seeds:
        match = Match(Setup.for_bots("zombies", seed, {}, bots))
        if limit is None:
            match.play()
        while match.game.outcome is None and match.game.tick < limit:
            match.play_turn()
        turns += match.game.tick
    return turns, process_time() - began


def ten_times_the_teams(large_games, limit):
    few = truediv(*played(SIMPLE_TEAMS, range(GAMES), limit))
    return few / truediv(*played(SIMPLE_TEAMS * 10, range(large_games), limit))


def speed():
    parts = [partial(played, SIMPLE_TEAMS, [seed]) for seed in range(GAMES)]
    print(f"turns of 23 simple teams, {GAMES} whole games: {versus(parts, 'zombie')}")
    # A larger game also lasts longer, with cheap late turns; its opening is the harder test.
    for name, *case in ("a whole game", 1, None), (f"the first {FIRST_TURNS}", 2, FIRST_TURNS):
        ratios = [ten_times_the_teams(*case) for _ in range(3)]
        print(f"a turn with 230 teams, over {name}: {spread(ratios)} times the cost")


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
