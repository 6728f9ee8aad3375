"""The Virus Wars engine, and how it scales: python -m tests.benchmarks.virus"""

import timeit
import tracemalloc
from statistics import median
from time import process_time

from tests.benchmarks.yardstick import versus
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.ui.themes import DARK
from vwtui.ui.virus.controls import Controls
from vwtui.ui.virus.field import MAX_SCALE, bounds_of
from vwtui.ui.virus.painter import Painter
from vwtui.ui.widgets.camera import Camera
from vwtui.ui.widgets.canvas import Canvas

GAMES = 60
SCALING_TICKS = 100
MAP_AT_200_BY_60 = (164, 57)


def headless():
    ticks, began = 0, process_time()
    for seed in range(GAMES):
        match = Match(Setup.for_bots("virus", seed, {}, ["random", "random"]))
        match.play()
        ticks += match.game.tick
    rate = ticks / (process_time() - began)
    print(f"20 cells, two random bots, {GAMES} whole games (target: 10 times planet-wars-rts)")
    print(f"  {rate:,.0f} ticks/s, {versus(rate, 'ticks/s')}")
    rate = 20_000 / timeit.timeit(match.game.copy, timer=process_time, number=20_000)
    print(f"  {rate:,.0f} copies/s, {versus(rate, 'copies/s')}")


def frame(battle):
    """Everything from the game's state to the rows that Textual is handed."""
    canvas = Canvas(*MAP_AT_200_BY_60, DARK)
    camera = Camera(bounds_of(battle.cells), MAX_SCALE, *MAP_AT_200_BY_60)
    sends = [(event, None) for event in battle.chronicle.sends if event.tick >= battle.tick - 1]
    Painter(canvas, camera, Controls(battle, "Red", selected=[0])).paint(sends)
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
    match = Match(Setup.for_bots("virus", 1, {"cells": cells}, ["normal", "normal"]))
    ticks, frames = [], []
    while match.game.tick < SCALING_TICKS and match.game.outcome is None:
        ticks.append(measure(match.play_turn))
        frames.append(measure(lambda: frame(match.game)))
    return median(ticks), median(frames)


def game_peak(cells):
    """All that a game holds, from its first tick on."""

    def play():
        match = Match(Setup.for_bots("virus", 2, {"cells": cells}, ["normal", "normal"]))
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
    scaling()


if __name__ == "__main__":
    main()
