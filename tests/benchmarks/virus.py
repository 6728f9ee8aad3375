"""The Virus Wars engine, and how it scales: python -m tests.benchmarks.virus"""

import timeit
import tracemalloc
from statistics import median
from time import process_time

from tests.benchmarks.yardstick import versus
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
SCALING_TICKS = 100
MAP_AT_200_BY_60 = (164, 57)


def headless():
    ticks, began = 0, process_time()
    for seed in range(GAMES):
        match = Match(Setup.for_bots("virus", seed, {"rules": "standard"}, ["random", "random"]))
        match.play()
        ticks += match.game.tick
    rate = ticks / (process_time() - began)
    print(f"20 cells, two random bots, {GAMES} whole games (target: 10 times planet-wars-rts)")
    print(f"  {rate:,.0f} ticks/s, {versus(rate, 'ticks/s')}")
    sandbox = Sandbox.of(match.game.view(0), Rng(1))
    sandbox.tick()  # the dearest case: every cell has changed, so none is shared
    rate = 20_000 / timeit.timeit(sandbox.copy, timer=process_time, number=20_000)
    print(f"  {rate:,.0f} copies/s of the bots' sandbox, {versus(rate, 'copies/s')}")


def tick_rate(rules, cells, games):
    ticks, seconds = 0, 0.0
    for seed in range(games):
        options = {"rules": rules, "cells": cells}
        match = Match(Setup.for_bots("virus", seed, options, ["random", "random"]))
        began = process_time()
        match.play()
        ticks, seconds = ticks + match.game.tick, seconds + process_time() - began
    return ticks / seconds


def headless_swarm():
    sizes = (20, GAMES), (200, 5), (2_000, 1)
    small, medium, large = (tick_rate("swarm", *size) for size in sizes)
    print("The same under the swarm rules (and ten times the cells: at most 12 times the cost)")
    print(f"  {small:,.0f} ticks/s, {versus(small, 'ticks/s')}")
    print(f"  200 cells against 20: {small / medium:.1f} times")
    print(f"  2,000 against 200: {medium / large:.1f} times")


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


def costs(cells, measure):
    match = Match(
        Setup.for_bots("virus", 1, {"rules": "standard", "cells": cells}, ["normal", "normal"])
    )
    ticks, frames = [], []
    while match.game.tick < SCALING_TICKS and match.game.outcome is None:
        ticks.append(measure(match.play_turn))
        frames.append(measure(lambda: frame(match.game)))
    return median(ticks), median(frames)


def game_peak(cells):
    """All that a game holds, from its first tick on."""

    def play():
        match = Match(
            Setup.for_bots("virus", 2, {"rules": "standard", "cells": cells}, ["normal", "normal"])
        )
        while match.game.tick < SCALING_TICKS and match.game.outcome is None:
            match.play_turn()

    return peak_bytes(play)


def scaling():
    print(f"2,000 cells against 200, medians of {SCALING_TICKS} ticks (target: at most 12 times)")
    for measure, unit, scale in ((seconds, "ms", 1e3), (peak_bytes, "kB", 1e-3)):
        rows = ("a tick with normal bots", "a frame"), costs(2_000, measure), costs(200, measure)
        for name, large, small in zip(*rows, strict=True):
            figures = f"{large * scale:,.2f} {unit} against {small * scale:,.2f}"
            print(f"  {name}: {figures}: {large / small:.1f} times")
    large, small = game_peak(2_000), game_peak(200)
    figures = f"{large / 1e3:,.0f} kB against {small / 1e3:,.0f}"
    print(f"  the whole game: {figures}: {large / small:.1f} times")


def main():
    headless()
    headless_swarm()
    scaling()


if __name__ == "__main__":
    main()
