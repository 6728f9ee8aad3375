"""Closing the console's window on Windows."""

import subprocess
import sys

import pytest

from tests.program import call_json
from tests.windows import WINDOWS

pytestmark = pytest.mark.skipif(not WINDOWS, reason="only Windows has such a console")

# Windows calls CtrlRoutine in a new thread, and ends the process when that returns.
CLOSED_AT_TICK_3 = """
import ctypes, os, threading
from vwtui.cli import main, terminal
from vwtui.games.virus.rules.battle import Battle
from vwtui.live import autosave

def close_the_window():
    ctypes.windll.kernel32.CtrlRoutine(2)
    os._exit(99)

def step(battle, *orders, step=Battle.step):
    if battle.tick == 3:
        threading.Thread(target=close_the_window, daemon=True).start()
    return step(battle, *orders)

Battle.step = step
autosave.INTERVAL_SECONDS = 600
terminal.require_terminal = lambda _: None
main()
"""


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("match virus idle idle --ticks 100000 --save last", 130),
        ("match virus idle idle --ticks 100000 --save last --watch", 143),
    ],
)
def test_closing_the_window_makes_a_last_save(monkeypatch, words, code):
    monkeypatch.setenv("TEXTUAL_DRIVER", "textual.drivers.headless_driver:HeadlessDriver")
    command = [sys.executable, "-c", CLOSED_AT_TICK_3, *words.split()]
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=120)
    assert done.returncode == code, done.stderr
    assert call_json("saves", "show", "last")["tick"] >= 3
