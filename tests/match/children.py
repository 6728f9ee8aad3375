"""Real bots, well and badly behaved, and the means to watch their processes."""

import re
import shlex
import sys
import textwrap
import time
from contextlib import suppress
from dataclasses import dataclass, replace

import psutil

from tests.windows import WINDOWS
from vwtui.match.runner import Match
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup

PATIENT = Limits(start_seconds=60, turn_seconds=60, confine=False if WINDOWS else None)
PATIENT_FLAGS = ("--start-limit", 60, "--turn-limit", 60)

PRELUDE = """\
import json, os, signal, subprocess, sys, time

def say(**reply):
    print(json.dumps(reply), flush=True)

def answer(tick, /, **more):
    # The order names the tick that it was meant for.
    say(orders=[{"cell": tick, "mood": "Busy"}], **more)

def ticks():
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            say(ready=True)
        elif message["type"] == "turn":
            yield message["tick"]

def wait_for(path):
    while not os.path.exists(path):
        time.sleep(0.01)

"""

# Leaves behind a child, a child in a session of its own, and a daemon whose parent has gone.
BREEDER = """\
import os, subprocess, sys, time
PYTHON = [sys.executable, "-S", "-c"]
NAP = [*PYTHON, "import time; time.sleep(600)"]
DAEMON = f"from subprocess import *; print(Popen({NAP}, stdout=DEVNULL, stderr=DEVNULL).pid)"
family = [os.getpid(), subprocess.Popen(NAP).pid, subprocess.Popen(NAP, start_new_session=True).pid]
family.append(int(subprocess.check_output([*PYTHON, DAEMON], start_new_session=True)))
print(*family, file=open(os.path.join(os.path.dirname(__file__), "pids"), "a"), flush=True)
print(*family)  # a confined bot's file is in its scratch folder, so a test reads its log
"""


def python_bot(folder, source, name="bot"):
    path = folder / f"{name}.py"
    path.write_text(textwrap.dedent(source), encoding="utf-8")
    return str(path)


def exec_bot(folder, source, name="bot"):
    path = python_bot(folder, PRELUDE + textwrap.dedent(source), name)
    return "exec:" + shlex.join([sys.executable, "-S", path])


def breeder(folder, turn="pass"):
    return python_bot(folder, f"{BREEDER}def turn(view):\n    {turn}\n", "breeder")


def family(folder, bots=1):
    """The ids of the processes of `breeder` bots, once that many have started."""
    path = folder / "pids"

    def have_started():
        # The program makes and removes its log once, to see that it can be written.
        with suppress(FileNotFoundError):
            return path.read_text().count("\n") >= bots

    until(have_started)
    return [int(pid) for pid in re.findall(r"\d+", path.read_text())]


def alive(pids):
    def runs(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [pid for pid in pids if runs(pid)]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def virus_match(*bots, ticks=5, seed=3, on_fault=None, cells=None, **limits):
    options = {"rules": "standard", "ticks": ticks, "cells": cells}
    setup = Setup.for_bots("virus", seed, options, bots)
    return Match(setup, limits=replace(PATIENT, **limits), on_fault=on_fault)


def take_turn(match):
    """Play a turn, and return the cells that the first seat's orders named."""
    match.ask()
    match.wait()
    orders = match.answers()
    match.game.step(orders)
    return [order.cell for order in orders[0]]


@dataclass
class Played:
    orders: list
    errors: int
    told: str


def play(bot, **options):
    """A short game against `idle`."""
    faults, orders = [], []
    with virus_match(bot, "idle", on_fault=faults.append, **options) as match:
        while match.game.outcome is None:
            orders.append(take_turn(match))
    return Played(orders, match.errors[0], "\n".join(map(str, faults)))
