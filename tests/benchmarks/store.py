"""The speed and memory of saves: python -m tests.benchmarks.store

Each function returns its figures. Times are CPU seconds, so they leave out the wait for the disk.
"""

import gc
import random
import resource
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.program import VWTUI
from tests.store.saving import journaled
from vwtui.games import TITLES
from vwtui.games.virus.rules.orders import Move
from vwtui.live.autosave import Autosave
from vwtui.match.replay import Replay
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.store.database import Database
from vwtui.store.saves import list_saves, open_save, read_recording
from vwtui.store.writer import SaveWriter

TICKS_IN_AN_HOUR = 3_600


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Database(Path(folder) / "saves.db")


def timed(action, *arguments):
    started = time.process_time()
    action(*arguments)
    return time.process_time() - started


def endless(cells=200, bot="random", ticks=1_000_000):
    """Under classic rules a win takes every cell, which these bots do not get on a large field."""
    options = {"cells": cells, "rules": "classic", "ticks": ticks}
    return Setup.for_bots("virus", 1, options, [bot, bot])


def play_saving(match, autosave, ticks):
    while match.game.tick < ticks and match.game.outcome is None:
        match.play_turn()
        autosave.save_if_due()


def seek(setup, ticks=10_000):
    """The game's length, and the median and the longest of 200 seeks to random ticks."""
    with scratch() as database, journaled(setup) as match:
        autosave = Autosave(match.journal, lambda: SaveWriter(database, setup, "game"))
        play_saving(match, autosave, ticks)
        autosave.close()
        replay = Replay(read_recording(database, "game")[1])
    rng = random.Random(1)
    seconds = [timed(replay.seek, rng.randint(0, replay.last_tick)) for _ in range(200)]
    return replay.last_tick, median(seconds), max(seconds)


def list_and_resume(counts=(10, 1_000)):
    """For each count of 200-tick saves: seconds for whole commands, and for the store's part."""
    figures = {}
    with scratch() as database, journaled(endless(20)) as match:
        for _ in range(200):
            match.play_turn()
        progress = match.journal.progress()
        for count in counts:
            for _ in range(count - len(list_saves(database))):
                SaveWriter(database, match.setup).write(progress)
            path = Path(shutil.copy(database.path, database.path.with_name(f"{count}.db")))
            measures = {
                "vwtui saves list": lambda path=path: _command(path, "saves", "list"),
                "vwtui saves show": lambda path=path: _command(path, "saves", "show", "virus-5"),
                "list_saves alone": lambda path=path: timed(list_saves, Database(path)),
                "resuming alone": lambda path=path: timed(_resume, path),
            }
            figures[count] = {
                name: median(run() for _ in range(7)) for name, run in measures.items()
            }
    return figures


def _command(path, *arguments):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    subprocess.run([*VWTUI, "--db", path, *arguments], check=True, stdout=subprocess.DEVNULL)
    return spent() - before


def _resume(path):
    opened = open_save(Database(path), None)
    Match(opened.setup, opened.moment.snapshot).close()


def one_save(cells):
    """Median seconds and peak bytes of an autosave, a tick after the last, with `normal` bots."""
    setup = Setup.for_bots("virus", 1, {"rules": "standard", "cells": cells}, ["normal", "normal"])
    with scratch() as database, journaled(setup) as match:
        autosave = Autosave(match.journal, lambda: SaveWriter(database, setup))
        seconds, peaks = [], []
        for tick in range(80):
            match.play_turn()
            if tick % 2:
                seconds.append(timed(lambda: autosave.save().result()))
            else:
                tracemalloc.start()
                autosave.save().result()
                peaks.append(tracemalloc.get_traced_memory()[1])
                tracemalloc.stop()
        autosave.close()
    return median(seconds), median(peaks)


def memory_by_the_hour(hours=4):
    """Bytes that Python holds after each hour's worth of ticks, saved as they are played."""
    held = []
    with scratch() as database, journaled(endless(20, "idle").taken_over(0)) as match:
        cell = match.game.view(0).mine[0].id
        autosave = Autosave(match.journal, lambda: SaveWriter(database, match.setup))
        autosave.save().result()
        tracemalloc.start()
        for _ in range(hours):
            for tick in range(TICKS_IN_AN_HOUR):
                match.order(0, Move(cell, tick % 7, tick % 5))
                match.play_turn()
                autosave.save_if_due()
            for _ in range(2):  # the journal lets go of a chapter at the save after its own
                autosave.save().result()
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
        autosave.close()
    return held


def main():
    print("A seek (target: under 100 ms in a game of 10,000 ticks)")
    setups = {"virus, 200 cells": endless(), "virus, 2,000 cells": endless(2_000, ticks=500)}
    setups |= {game: Setup.for_bots(game, 1, {}, []) for game in TITLES if game != "virus"}
    for name, setup in setups.items():
        ticks, usual, worst = seek(setup)
        print(f"  {name}, {ticks:,} ticks: median {usual * 1e3:.1f} ms, most {worst * 1e3:.1f} ms")

    print("1,000 saves against 10 (target: within twice)")
    few, many = list_and_resume().values()
    for name in few:
        ratio = many[name] / few[name]
        print(
            f"  {name}: {many[name] * 1e3:.1f} ms against {few[name] * 1e3:.1f}: {ratio:.2f} times"
        )

    print("A save at 2,000 cells against 200 (target: at most 12 times)")
    for unit, scale, small, large in zip(
        ("ms", "kB"), (1e3, 1e-3), one_save(200), one_save(2_000), strict=True
    ):
        print(
            f"  {large * scale:,.1f} {unit} against {small * scale:,.1f}: {large / small:.1f} times"
        )

    print(f"Memory after each {TICKS_IN_AN_HOUR:,} ticks (target: flat)")
    print("  " + ", ".join(f"{size / 1e3:,.0f} kB" for size in memory_by_the_hour()))


if __name__ == "__main__":
    main()
