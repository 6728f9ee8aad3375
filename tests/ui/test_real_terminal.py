"""The real process on a real terminal: quitting, signals, crashes and hostile surroundings."""

import re
import sys

import pytest

from tests.program import call_json, refusal, run_json
from tests.terminal import GAME, Terminal


def tick_on(terminal):
    found = re.search(r"Tick (\d+)", terminal.text)
    return int(found[1]) if found else -1


def three_ticks_in(terminal):
    terminal.until("Tick 0")
    terminal.type("...")
    terminal.until("Tick 3")


def saved(name="mine"):
    return call_json("saves", "show", name)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "code"), [("q", 0), ("\x03", 0), ("SIGTERM", 143), ("SIGHUP", 129)]
)
def test_every_way_out_saves_and_puts_the_terminal_back(ending, code):
    with Terminal(*GAME, "--paused") as terminal:
        three_ticks_in(terminal)
        (terminal.signal if ending.startswith("SIG") else terminal.type)(ending)
        assert terminal.exit_code() == code
        assert terminal.is_as_it_was()
    assert saved()["tick"] == 3


@pytest.mark.slow
def test_closing_the_window_saves_and_resume_goes_on_from_there():
    with Terminal(*GAME, "--paused") as terminal:
        three_ticks_in(terminal)
        terminal.type("..")
        terminal.until("Tick 5")
        terminal.click(*terminal.find("^_^"))
        terminal.type("\t1")
        terminal.until("turned Busy")
        terminal.hang_up()
        terminal.exit_code()
    with Terminal("resume") as terminal:
        terminal.until(lambda: "o_o" in "".join(line[:54] for line in terminal.screen.display))
        assert "PAUSED" in terminal.text and tick_on(terminal) == 5
        terminal.type(".")
        terminal.until("Tick 6")
        terminal.type("q")
        assert terminal.exit_code() == 0
    assert saved()["view"]["cells"][0]["viruses"] == 8


@pytest.mark.slow
def test_a_running_game_saves_itself_and_survives_kill_9():
    with Terminal(*GAME) as terminal:
        terminal.until("Tick")
        terminal.type("+++")
        terminal.until(lambda: tick_on(terminal) >= 10)
        terminal.until(lambda: any(s["tick"] >= 10 for s in call_json("saves", "list")))
        terminal.signal("SIGKILL")
        terminal.exit_code()
    tick = saved()["tick"]
    assert tick >= 10
    with Terminal("resume", "mine") as terminal:
        terminal.until(f"Tick {tick} ")


@pytest.mark.slow
def test_a_crash_saves_and_puts_the_terminal_back():
    faulty = """
from vwtui.ui.virus.controls import Controls
Controls.begin_move = lambda self: 1 / 0
from vwtui.cli import main
main()
"""
    with Terminal(*GAME, "--paused", command=[sys.executable, "-c", faulty]) as terminal:
        three_ticks_in(terminal)
        terminal.type("g")
        assert terminal.exit_code() == 1
        assert terminal.is_as_it_was()
    assert saved()["tick"] == 3


@pytest.mark.slow
def test_a_paused_game_and_the_menu_fall_silent():
    with Terminal(*GAME, "--paused") as terminal:
        for key, sign in (("", "unrated"), ("m", "tick 0: mine")):
            terminal.type(key)
            terminal.until(sign)
            terminal.until(lambda: not terminal.read(1.0))


@pytest.mark.parametrize("command", [[], ["play", "virus"]])
def test_without_a_terminal_it_says_so(command, db_path):
    assert "needs a terminal" in refusal(*command)
    assert not db_path.exists()


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (["resume"], "no saved game"),
        (["replay", "gone"], "no save named 'gone'"),
        (["play", "chess"], "unknown game 'chess'"),
        (["play", "virus", "--map", "gone.toml"], "gone.toml: cannot read it"),
        (["play", "virus", "--cells", "1"], "--cells"),
        (["play", "virus", "--seed", str(2**70)], "seed must be at most"),
    ],
)
def test_a_mistake_is_a_short_message(command, why):
    assert why in refusal(*command)


@pytest.mark.slow
def test_a_name_in_use_asks_first():
    run_json("match", "virus", "idle", "idle", "--ticks", "7", "--save", "mine")
    with Terminal(*GAME, "--paused") as terminal:
        terminal.until("Replace it?")
        terminal.type("\n")
        assert terminal.exit_code() == 1
    assert saved()["tick"] == 7
    with Terminal(*GAME, "--paused") as terminal:
        terminal.until("Replace it?")
        terminal.type("y\n")
        terminal.until("Tick 0")
        terminal.type("q")
        assert terminal.exit_code() == 0
    assert saved()["tick"] == 0


@pytest.mark.slow
def test_two_copies_on_one_save_lose_nothing():
    with Terminal(*GAME, "--paused") as first:
        three_ticks_in(first)
        first.until(lambda: [s["tick"] for s in call_json("saves", "list")] == [3])
        with Terminal("resume", "mine") as second:
            second.until("Tick 3")
            for terminal, keys, tick in ((first, "..", 5), (second, ".", 4)):
                terminal.type(keys)
                terminal.until(f"Tick {tick}")
            for terminal in (first, second):
                terminal.type("q")
                assert terminal.exit_code() == 0
    assert sorted(save["tick"] for save in call_json("saves", "list")) == [4, 5]


@pytest.mark.slow
@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "xterm", "COLORTERM": ""}])
def test_teams_and_moods_show_without_full_colour(env, tmp_path):
    home = tmp_path / "my dätä"
    with Terminal(*GAME, "--paused", env={**env, "VWTUI_DB": "", "XDG_DATA_HOME": str(home)}) as t:
        t.until("Tick 0")
        t.until(lambda: t.text.count("^_^") == 20)
        t.until(lambda: not t.read(1.0))  # a frame can arrive in several pieces
        field = [line[:54] for line in t.screen.display[1:21]]  # down to the buttons
        assert sorted(re.findall("[A-Z]", "".join(field))) == ["B", "R"]
        t.type("q")
        assert t.exit_code() == 0
    assert (home / "vwtui" / "saves.db").exists()
