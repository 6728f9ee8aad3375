"""Python files and slow built-in bots, in the child process that speaks the protocol for them."""

import json
from pathlib import Path

import psutil
import pytest

from tests.match.children import PATIENT, play, python_bot, virus_match
from vwtui.games import TITLES, rules_of
from vwtui.match.runner import Match
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup

API = "from vwtui.games.virus.api import *\n"
ECHO = API + "def turn(view):\n    return [SetMood(view.tick, 'Busy')]\n"
EVERY_TURN = [[0], [1], [2], [3], [4]]
SLOW_BOTS = [
    (game, name) for game in TITLES for name, bot in rules_of(game).bots.items() if bot.thinks_long
]


def test_printing_and_reading_cannot_reach_the_protocol(tmp_path):
    source = f"""{API}
import os, subprocess, sys
print("loading")
def turn(view):
    print('{{"orders": []}}')
    os.write(1, b"raw\\n")
    print("original", file=sys.__stdout__, flush=True)
    subprocess.run("echo grandchild", shell=True)
    assert sys.stdin.read() == ""
    yield SetMood(view.tick, "Busy")
"""
    log = tmp_path / "log"
    played = play(python_bot(tmp_path, source), log_file=str(log))
    assert (played.orders, played.errors) == (EVERY_TURN, 0)
    said = ["loading", '{"orders": []}', "raw", "original", "grandchild"]
    assert log.read_text().splitlines()[:5] == [f"bot | {line}" for line in said]


def test_an_exception_costs_a_turn_and_shows_only_the_authors_frames(tmp_path):
    python_bot(tmp_path, "def divide(n):\n    return 1 // n\n", "helper")
    source = ECHO.replace("    return", "    helper.divide(view.tick % 2)\n    return")
    played = play(python_bot(tmp_path, source + "import helper\n"))
    assert (played.orders, played.errors) == ([[], [1], [], [3], []], 3)
    assert played.told.count("ZeroDivisionError") == 1
    assert "(--seed 3)" in played.told
    files = [line.split('"')[1] for line in played.told.splitlines() if line.startswith("  File")]
    assert [Path(file).name for file in files] == ["bot.py", "helper.py"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def turn(view)\n    pass", "line 1\n    def turn(view)"),
        ("def play(view): pass", "defines no turn(view) function"),
        ("import no_such_module", "No module named 'no_such_module'"),
        ("\x00\x01\x00", "bot.py: it is not UTF-8 text"),
        ("raise SystemExit(2)", "SystemExit: 2"),
        ("def turn(): pass", "takes 0 positional arguments"),
        ("def turn(view): return ['attack']", "'attack' is not an order"),
        ("def turn(view): return 7", "'int' object is not iterable"),
        ("def turn(view): return turn(view)", "RecursionError"),
        (API + "def turn(view): yield Attack(view.mine[0], 1)", "such as cell.id"),
        (API + "def turn(view): yield Move(0, float('nan'), 1)", "not NaN"),
        (API + "class A(VirusBot): pass", "lacks the method"),
        (API + "class A(VirusBot): pass\nclass B(VirusBot): pass", "several bot classes (A, B)"),
    ],
)
def test_a_mistake_is_named(tmp_path, source, cause):
    played = play(python_bot(tmp_path, source))
    assert (played.orders, played.errors) == ([[]] * 5, 5)
    assert cause in played.told
    assert "host.py" not in played.told
    assert "UserError" not in played.told


def test_a_class_keeps_state_and_its_slips_count_while_its_orders_play(tmp_path):
    source = f"""{API}
import dataclasses, numpy
@dataclasses.dataclass
class Base(VirusBot):
    count: "int" = -1
class Counter(Base):
    def turn(self, view):
        assert self.briefing.settings["ticks"] == 5
        self.count += 1
        if self.count == 2:
            self.slips.append(ValueError("slipped"))
        yield SetMood(numpy.int64(self.count), "Busy")
"""
    played = play(python_bot(tmp_path, source))
    assert (played.orders, played.errors) == (EVERY_TURN, 1)
    assert "ValueError: slipped" in played.told


@pytest.mark.parametrize(
    ("encoding", "top"), [("utf-8-sig", "# café"), ("cp1251", "# coding: cp1251\n# бот")]
)
def test_a_file_plays_as_python_would_read_it(tmp_path, encoding, top):
    path = tmp_path / "my bót.PY"
    path.write_text(f"{top}\n{ECHO}", encoding=encoding, newline="\r\n")
    assert play(str(path)).orders == EVERY_TURN


def test_a_file_may_have_the_name_of_a_standard_module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert play(python_bot(tmp_path, ECHO, "random")).orders == EVERY_TURN


def test_a_bots_randomness_follows_the_seed(tmp_path):
    source = f"""{API}
import random, numpy
def turn(view):
    for number in random.randrange(10**9), numpy.random.randint(10**9), hash("a") % 10**9:
        yield SetMood(number, "Busy")
"""
    first, again, other = (play(python_bot(tmp_path, source), seed=s).orders for s in (1, 1, 2))
    assert first == again
    assert first[0][0] != other[0][0]
    assert first[0][1] != other[0][1]


def test_drawing_numbers_and_spoiling_the_view_do_not_change_the_game(tmp_path):
    source = """
        import random
        def turn(view):
            random.seed(random.random())
            view.mine.clear()
            type(view.cells[0]).strength = 0
    """
    with virus_match(python_bot(tmp_path, source), "random", ticks=20) as meddled:
        meddled.play()
    with virus_match("idle", "random", ticks=20) as plain:
        plain.play()
    assert meddled.snapshot() == plain.snapshot()


@pytest.mark.parametrize("game", TITLES)
def test_each_games_starter_plays_without_error(game):
    rules, faults = rules_of(game), []
    setup = Setup.for_bots(game, 1, {}, [str(rules.starter), rules.stand_in])
    with Match(setup, limits=PATIENT, on_fault=faults.append) as match:
        orders = 0
        while (match.game.tick < 20 or not orders) and match.game.outcome is None:
            match.ask()
            match.wait()
            answers = match.answers()
            match.game.step(answers)
            orders += len(answers[0])
    assert faults == []
    assert orders > 0


@pytest.mark.parametrize(("game", "bot"), SLOW_BOTS)
def test_a_slow_built_in_bot_plays_the_same_game_beside_a_screen(game, bot):
    def played(match, turns):
        with match:
            snapshots = [match.snapshot()]
            for _ in range(turns):
                match.play_turn()
                snapshots.append(match.snapshot())
            return json.loads(json.dumps(snapshots))

    setup = Setup.for_bots(game, 5, {}, [bot, rules_of(game).stand_in])
    here = played(Match(setup), 4)
    impossible = Limits(start_seconds=0.001, turn_seconds=0.001, line_bytes=16)
    before = set(psutil.Process().children())
    hosted = Match(setup, limits=impossible, on_screen=True)
    assert set(psutil.Process().children()) - before
    assert played(hosted, 2) == here[:3]
    assert played(Match(setup, here[2], limits=impossible, on_screen=True), 2) == here[2:]
