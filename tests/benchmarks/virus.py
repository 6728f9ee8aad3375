"""The Virus Wars engine, and how it scales: python -m tests.benchmarks.virus

What is compared takes turns. A figure is the median of several rounds, with their range.
"""

import timeit
import tracemalloc
from collections import deque
from functools import partial
from itertools import islice, pairwise
from math import ceil
from statistics import median
from time import process_time

from tests.benchmarks.yardstick import ROUNDS, spread, versus
from vwtui.games.virus.bots.instant.sandbox import Sandbox
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.rng import Rng
from vwtui.ui.themes import DARK
from vwtui.ui.virus.battle_painter import BattlePainter
from vwtui.ui.virus.controls import Controls
from vwtui.ui.virus.field import MAX_SCALE, bounds_of
from vwtui.ui.virus.motion_painter import MotionPainter
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.canvas import Canvas

GAMES = 60
GAMES_BY_SIZE = {20: GAMES, 200: 5, 2_000: 1}
SLICES = 50
SCALING_TICKS = 100
MAP_AT_200_BY_60 = (164, 57)


def duel(bot, rules, cells, seed):
    return Match(Setup.for_bots("virus", seed, {"rules": rules, "cells": cells}, [bot, bot]))


def whole_games(rules, seeds, with_dealing):
    """The ticks that they take, and the seconds."""
    began = process_time()
    matches = [duel("random", rules, 20, seed) for seed in seeds]
    if not with_dealing:
        began = process_time()
    for match in matches:
        match.play()
    return sum(match.game.tick for match in matches), process_time() - began


def against_the_peer():
    print(f"20 cells, two random bots, {GAMES} whole games (target: 10 times planet-wars-rts)")
    for rules, dealing in ("swarm", False), ("swarm", True), ("standard", True):
        parts = [partial(whole_games, rules, range(n, GAMES, 10), dealing) for n in range(10)]
        name = f"{rules} ticks{', with the dealing of the maps' if dealing else ''}"
        print(f"  {name}: {versus(parts, 'ticks/s')}")
    (match := duel("random", "standard", 20, GAMES - 1)).play()
    sandbox = Sandbox.of(match.game.view(0), Rng(1))
    sandbox.tick()  # the dearest case: every cell has changed, so none is shared

    def copies():
        return 20_000, timeit.timeit(sandbox.copy, timer=process_time, number=20_000)

    print(f"  copies of the bots' sandbox: {versus([copies], 'copies/s')}")


def swarm_turns(cells):
    """Deals the games of that size now, and plays one of their turns at each step."""
    matches = [duel("random", "swarm", cells, seed) for seed in range(GAMES_BY_SIZE[cells])]

    def turns():
        for match in matches:
            while match.game.outcome is None:
                match.play_turn()
                yield

    return turns()


def tick_costs(lengths):
    """The seconds a tick at each size. The sizes take turns, each with a share of its ticks."""
    playing = {cells: swarm_turns(cells) for cells in lengths}
    spent = dict.fromkeys(playing, 0.0)
    for _ in range(SLICES):
        for cells, ticks in playing.items():
            began = process_time()
            deque(islice(ticks, ceil(lengths[cells] / SLICES)), maxlen=0)
            spent[cells] += process_time() - began
    return {cells: spent[cells] / lengths[cells] for cells in spent}


def swarm_scaling():
    lengths = {cells: sum(1 for _ in swarm_turns(cells)) for cells in GAMES_BY_SIZE}
    rounds = [tick_costs(lengths) for _ in range(ROUNDS)]
    print("A swarm tick over whole games, with ten times the cells (target: at most 12 times)")
    for small, large in pairwise(GAMES_BY_SIZE):
        ratios = [costs[large] / costs[small] for costs in rounds]
        micros = spread([costs[large] * 1e6 for costs in rounds], ",.0f")
        print(f"  {large:,} cells against {small}: {spread(ratios)} times, {micros} µs")


def frame(battle):
    """Everything from the game's state to the rows that Textual is handed."""
    canvas = Canvas(*MAP_AT_200_BY_60, DARK)
    camera = Camera(bounds_of(battle.cells), MAX_SCALE, *MAP_AT_200_BY_60)
    sends = [(event, None) for event in battle.stats.sends if event.tick >= battle.tick - 1]
    still = BattlePainter(canvas, camera, Controls(battle, "Red", selected=[0]))
    still.paint()
    MotionPainter(canvas, still).paint_sends(sends)
    return [canvas.strip(row) for row in range(canvas.height)]


def seconds(action):
    return timeit.timeit(action, timer=process_time, number=1)


def peak_bytes(action):
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def costs(measure):
    """For a tick and for a frame, the medians with 2,000 cells and with 200, which take turns."""
    matches = duel("normal", "standard", 2_000, 1), duel("normal", "standard", 200, 1)
    ticks, frames = ([], []), ([], [])
    for _ in range(SCALING_TICKS):
        for size, match in enumerate(matches):
            if match.game.outcome is None:
                ticks[size].append(measure(match.play_turn))
                frames[size].append(measure(partial(frame, match.game)))
    return {"a tick with normal bots": map(median, ticks), "a frame": map(median, frames)}


def game_peak(cells):
    """All that a game holds, from its first tick on."""

    def play():
        match = duel("normal", "standard", cells, 2)
        while match.game.tick < SCALING_TICKS and match.game.outcome is None:
            match.play_turn()

    return peak_bytes(play)


def scaling():
    print(f"2,000 cells against 200, medians of {SCALING_TICKS} ticks (target: at most 12 times)")
    for measure, unit, scale in ((seconds, "ms", 1e3), (peak_bytes, "kB", 1e-3)):
        for name, (large, small) in costs(measure).items():
            figures = f"{large * scale:,.2f} {unit} against {small * scale:,.2f}"
            print(f"  {name}: {figures}: {large / small:.1f} times")
    large, small = game_peak(2_000), game_peak(200)
    figures = f"{large / 1e3:,.0f} kB against {small / 1e3:,.0f}"
    print(f"  the whole game: {figures}: {large / small:.1f} times")


def main():
    against_the_peer()
    swarm_scaling()
    scaling()


if __name__ == "__main__":
    main()
