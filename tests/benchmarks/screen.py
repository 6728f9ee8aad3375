"""The real program on a pseudo-terminal: python -m tests.benchmarks.screen

These are wall-clock times, so run it on an idle machine.
"""

import compileall
import os
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import psutil

import vwtui
from tests.program import VWTUI
from tests.terminal import Terminal

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("ready")

Empty().run()
"""
STARTS = 15
CLICKS = 200
MAP_WIDTH = 164
IDLE_SECONDS = 10


def await_bytes(terminal, marker):
    """Reads raw, since drawing the screen here would be counted as the program's time."""
    seen = b""
    while marker not in seen:
        seen += os.read(terminal.master, 1 << 20)


def first_frame(marker, *arguments, command=VWTUI):
    started = time.perf_counter()
    with Terminal(*arguments, command=command) as terminal:
        await_bytes(terminal, marker)
        return time.perf_counter() - started


def start_up():
    runs = {
        "an empty Textual app": lambda: first_frame(
            b"ready", command=[sys.executable, "-c", EMPTY_APP]
        ),
        "vwtui": lambda: first_frame(b"Saved games"),
        "vwtui play virus": lambda: first_frame(b"Inspector", "play", "virus"),
    }
    rounds = [[run() for run in runs.values()] for _ in range(STARTS)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    print(f"Start to first frame, median of {STARTS} (target: at most 1.5 times)")
    for name, seconds in zip(runs, times, strict=True):
        print(f"  {name}: {seconds * 1e3:.0f} ms, {seconds / times[0]:.2f} times")


def click_to_repaint():
    """Selects and deselects Red's cell at random moments. The hint line is drawn last."""
    game = ["play", "virus", "--cells", 200, "--opponent", "master", "--seed", 1, "--paused"]
    rng, times = random.Random(1), []
    with Terminal(*game, size=(200, 60)) as terminal:
        terminal.until("virus-")
        column, row = next(
            (line.index("R"), row)
            for row, line in enumerate(terminal.screen.display)
            if row and "R" in line[:MAP_WIDTH]
        )
        terminal.type(".")
        terminal.until("Tick 1")
        terminal.type("+ ")
        for click in range(CLICKS):
            button, marker = [(0, b"Click a target"), (2, b"Select a Red")][click % 2]
            rest = time.perf_counter() + rng.uniform(0.1, 0.25)
            while time.perf_counter() < rest:
                terminal.read(0.002, draw=False)
            started = time.perf_counter()
            terminal.click(column, row, button)
            await_bytes(terminal, marker)
            times.append(time.perf_counter() - started)
    print(f"Click to repaint, 200 cells at 200x60 against master at 2×, {CLICKS} clicks")
    slow = quantiles(times, n=20)[-1]
    print(f"  median {median(times) * 1e3:.0f} ms, 95th percentile {slow * 1e3:.0f} ms (target 50)")


def idle_cpu():
    print(f"CPU over {IDLE_SECONDS} s, child processes included (target: under 1%)")
    paused = ["play", "virus", "--paused", "--opponent", "master"]
    for name, arguments in (("the menu", []), ("a paused game", paused)):
        with Terminal(*arguments) as terminal:
            terminal.until("Quit")
            terminal.until(lambda: not terminal.read(3))
            program = psutil.Process(terminal.process.pid)
            family = [program, *program.children(recursive=True)]
            before = sum(sum(process.cpu_times()[:2]) for process in family)
            time.sleep(IDLE_SECONDS)
            spent = sum(sum(process.cpu_times()[:2]) for process in family) - before
        print(f"  {name}: {spent / IDLE_SECONDS:.1%}")


def main():
    compileall.compile_dir(Path(vwtui.__file__).parent, quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VWTUI_DB"] = f"{folder}/saves.db"
        click_to_repaint()
        start_up()
        idle_cpu()


if __name__ == "__main__":
    main()
