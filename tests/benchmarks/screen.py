"""The real program on a pseudo-terminal: python -m tests.benchmarks.screen

The start and the clicks are wall-clock times, so run it on an idle machine.
"""

import json
import os
import random
import select
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import psutil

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
FRAME_END = b"\x1b[?2026l"
STARTS = 15
CLICKS = 200
MAP_WIDTH = 164
IDLE_SECONDS = 10
PLAY_SECONDS = 30
STORM_SECONDS = 10


def await_bytes(terminal, marker):
    """Reads raw, since drawing the screen here would be counted as the program's time."""
    seen, deadline = b"", time.monotonic() + 60
    while marker not in seen:
        assert time.monotonic() < deadline, f"no {marker} came"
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


def click_to_repaint(folder):
    print(f"Click to repaint at 200x60 and 2×, {CLICKS} clicks (target: 95th percentile 50 ms)")
    large, siege = ["--cells", 200, "--seed", 1], ["--map", siege_map(folder), "--opponent", "idle"]
    select, gather = ("R", b"Click a target"), ("88", b"lands in")
    standard, swarm = (("--rules", rules, "--opponent") for rules in ("standard", "swarm"))
    cases = {
        "standard, 200 cells, master": ([*large, *standard, "master"], *select),
        "swarm, 200 cells, level10": ([*large, *swarm, "level10"], *select),
        "swarm, a siege, selecting": (siege, *select),
        "swarm, a siege, gathering": (siege, *gather),
    }
    for name, case in cases.items():
        times = time_clicks(*case)
        slow = quantiles(times, n=20)[-1]
        print(f"  {name}: median {median(times) * 1e3:.0f} ms, 95th percentile {slow * 1e3:.0f} ms")


def time_clicks(flags, label, hint):
    """Clicks a cell and then deselects, at random moments. The hint line is drawn last."""
    rng, times = random.Random(1), []
    with Terminal("play", "virus", *flags, "--paused", size=(200, 60)) as terminal:
        terminal.until("virus-")
        lines = list(enumerate(line[:MAP_WIDTH] for line in terminal.screen.display))[2:]
        cell = next((line.index(label), row) for row, line in lines if label in line)
        terminal.type(".")
        terminal.until("Tick 1")
        terminal.type("+ ")
        for click in range(CLICKS):
            place, marker = [((*cell, 0), hint), ((1, 3, 2), b"Select a Red")][click % 2]
            rest = time.perf_counter() + rng.uniform(0.1, 0.25)
            while time.perf_counter() < rest:
                terminal.read(0.002, draw=False)
            started = time.perf_counter()
            terminal.click(*place)
            await_bytes(terminal, marker)
            times.append(time.perf_counter() - started)
    return times


def siege_map(folder):
    """The forecast's hard case: ten supply lines strike ten Stoic cells, which hold, from afar.

    Fifty cells of Red's stand by, with two neutral ones in reach.
    """
    cells = ["x = 0\ny = 18\nviruses = 77", "x = 4\ny = 18"]
    for lane in range(10):
        x, y = (-13, 2)[lane // 5], 3 * (lane % 5)
        gun, wall = [("Red", "Blue"), ("Blue", "Red")][lane % 2]
        aimed = f'attackRange = 11\nsupply = "{lane}"'
        cells.append(f'x = {x}\ny = {y}\ncolour = "{gun}"\n{aimed}')
        held = f'mood = "Stoic"\nviruses = 200\nname = "{lane}"'
        cells.append(f'x = {x + 10.9}\ny = {y}\ncolour = "{wall}"\n{held}')
    for number in range(100):
        x, y = 3 * (number % 10) - 13, 3 * (number // 10 % 5)
        colour, y = ("Red", 20.5 + y) if number < 50 else ("Blue", -3 - y)
        cells.append(f'x = {x}\ny = {y}\ncolour = "{colour}"')
    path = Path(folder, "siege.toml")
    path.write_text("\n[[cells]]\n".join(['rules = "swarm"', *cells]))
    return path


def cpu_seconds(terminal):
    program = psutil.Process(terminal.process.pid)
    family = [program, *program.children(recursive=True)]
    return sum(sum(process.cpu_times()[:2]) for process in family)


def watch(terminal, seconds):
    """Frames a second, and the share of a core, over the next `seconds`."""
    start, before, seen = time.perf_counter(), cpu_seconds(terminal), bytearray()
    while time.perf_counter() < start + seconds:
        if select.select([terminal.master], [], [], 0.05)[0]:
            seen += os.read(terminal.master, 1 << 20)
    return seen.count(FRAME_END) / seconds, (cpu_seconds(terminal) - before) / seconds


def storm_map(folder):
    """Ten supply lines keep ten swarms each in the air."""
    lines = ['rules = "swarm"']
    for lane in range(10):
        colour, x, y = ("Red", "Blue")[lane % 2], (-13, 2)[lane // 5], 3 * (lane % 5)
        ends = {f"from{lane}": (x, y, f'supply = "to{lane}"'), f"to{lane}": (x + 10.9, y + 1, "")}
        for name, (across, up, more) in ends.items():
            cell = f'name = "{name}"\nx = {across}\ny = {up}\ncolour = "{colour}"\nsize = 3'
            lines.append(f'[[cells]]\n{cell}\nmood = "Busy"\n{more}')
    path = Path(folder, "storm.toml")
    path.write_text("\n".join(lines))
    return path


def swarm_frames(folder):
    game = ["play", "virus", "--map", storm_map(folder), "--opponent", "idle", "--name", "storm"]
    with Terminal(*game, size=(160, 48)) as terminal:
        ask_for_frame_ends(terminal)
        await_bytes(terminal, b"Tick 12")
        frames, load = watch(terminal, STORM_SECONDS)
        terminal.type("q")
        terminal.exit_code()
    shown = subprocess.check_output([*VWTUI, "saves", "show", "storm", "--json"])
    swarms = len(json.loads(shown)["view"]["swarms"])
    print(f"{swarms} swarms at 160x48 (target: at least 20 frames a second with 100)")
    print(f"  {frames:.1f} frames a second, {load / frames * 1e3:.1f} ms of CPU each")


def ask_for_frame_ends(terminal):
    """A terminal that offers synchronized output is told where each frame ends."""
    await_bytes(terminal, b"Tick")
    terminal.type("\x1b[?2026;2$y")


def ordinary_cpu():
    """Bots play both sides, so that there is as much in the air as in a well-fought game."""
    print(f"Swarm rules at 80x24, {PLAY_SECONDS} s from tick 20, bots included (target: 15%)")
    for bot in ("level4", "level10"):
        game = ["match", "virus", bot, bot, "--rules", "swarm", "--seed", 1, "--watch"]
        with Terminal(*game) as terminal:
            ask_for_frame_ends(terminal)
            await_bytes(terminal, b"Tick 20")
            frames, load = watch(terminal, PLAY_SECONDS)
            terminal.type(" ")
            watch(terminal, 2)
            paused_frames, paused = watch(terminal, IDLE_SECONDS)
        print(f"  two {bot}: {load:.1%} of a core at {frames:.0f} frames a second", end="; ")
        print(f"then paused, {paused:.1%} at {paused_frames:.0f}")


def idle_cpu():
    print(f"CPU over {IDLE_SECONDS} s, child processes included (target: under 1%)")
    paused = ["play", "virus", "--paused", "--rules", "standard", "--opponent", "master"]
    for name, arguments in (("the menu", []), ("a paused game", paused)):
        with Terminal(*arguments) as terminal:
            terminal.until("Quit")
            terminal.until(lambda: not terminal.read(3))
            _, load = watch(terminal, IDLE_SECONDS)
        print(f"  {name}: {load:.1%}")


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VWTUI_DB"] = f"{folder}/saves.db"
        click_to_repaint(folder)
        start_up()
        idle_cpu()
        swarm_frames(folder)
        ordinary_cpu()


if __name__ == "__main__":
    main()
