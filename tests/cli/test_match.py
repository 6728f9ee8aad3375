import json
import re
import sys
from pathlib import Path

import pytest

from tests.match.children import PATIENT_FLAGS, exec_bot, python_bot
from tests.program import VWTUI, call, call_json, refusal
from tests.terminal import Terminal
from tests.tournament.classes import GOOD, STANDARD

GAME = ("match", "virus", "normal", "me=idle", "--seed", 2, "--cells", 8, *STANDARD)
MANUAL = Path(__file__).parents[2] / "docs" / "bots.md"


def test_the_result_as_json_and_as_text():
    result = call_json(*GAME)
    assert (result["game"], result["seed"], result["winner"]) == ("virus", 2, "normal")
    assert result["scores"]["normal"] > result["scores"]["me"] == 0
    assert result["errors"] == {"normal": 0, "me": 0}
    assert f"normal wins after {result['ticks']} ticks" in call(*GAME).stdout


def test_a_bot_that_dies_plays_empty_turns_and_the_command_succeeds(tmp_path):
    done = call("match", "virus", exec_bot(tmp_path, "1 / 0"), "idle", "--ticks", 7, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["errors"]["bot"]) == (0, 7)
    assert done.stderr.count("ZeroDivisionError") == 1
    assert f"--seed {result['seed']}" in done.stderr


def test_prints_are_shown_on_request_and_never_among_the_result(tmp_path):
    bot = python_bot(tmp_path, "def turn(view): print('at', view.tick)")
    words = ["match", "virus", bot, "idle", "--ticks", 2, "--json", *PATIENT_FLAGS]
    quiet, loud = call(*words), call(*words, "--bot-log", "-")
    assert "--bot-log -" in quiet.stderr
    assert loud.stderr.splitlines() == ["bot | at 0", "bot | at 1"]
    assert json.loads(loud.stdout)["errors"]["bot"] == 0


def test_a_saved_match_is_a_save_like_any_other_and_is_not_replaced_unasked():
    result = call_json(*GAME, "--save", "final")
    assert call_json("saves", "show", "final")["tick"] == result["ticks"]
    assert "already a save named 'final'" in refusal(*GAME, "--ticks", 1, "--save", "final")
    assert [save["tick"] for save in call_json("saves", "list")] == [result["ticks"]]


def test_a_database_that_cannot_be_written_is_named_and_left_alone(db_path):
    db_path.write_text("my notes, and no database")
    done = call(*GAME, "--save", "final", "--json")
    assert (done.returncode, json.loads(done.stdout)) == (1, call_json(*GAME))
    assert f"not saved: {db_path}" in done.stderr
    assert "Saved as" not in done.stderr
    assert db_path.read_text() == "my notes, and no database"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--watch"], "needs a terminal"),
        (["--save", " "], "cannot be empty"),
        (["--turn-limit", "nan"], "NaN"),
        (["--bot-log", "."], "cannot write it: it is a folder"),
    ],
)
def test_a_mistake_is_named(words, cause):
    assert cause in refusal(*GAME, *words)


@pytest.mark.slow
def test_watching_plays_the_same_game_and_saves_it(tmp_path):
    bot = python_bot(tmp_path, GOOD)
    words = ["match", "virus", bot, "random", *STANDARD, "--seed", 1, "--ticks", 3, *PATIENT_FLAGS]
    with Terminal(*words, "--watch", "--save", "seen") as terminal:
        terminal.until("Rematch")
        terminal.type("q")
        assert terminal.exit_code() == 0
        assert "A draw after 3 ticks" in terminal.text
    call(*words, "--save", "unseen")
    assert (
        call_json("saves", "show", "seen")["view"] == call_json("saves", "show", "unseen")["view"]
    )


@pytest.mark.slow
def test_a_progress_bar_shows_on_a_terminal():
    with Terminal(
        "tournament", "virus", "idle", "idle", "--games", 99_999, "--jobs", 1
    ) as terminal:
        terminal.until(lambda: re.search(r"Playing .* [1-9]\d*/99999", terminal.text))
        terminal.type("\x03")
        assert terminal.exit_code() == 130
        assert "Stopped after" in terminal.text


@pytest.mark.parametrize(("example", "runner"), [(0, ""), (1, f"exec:'{sys.executable}' ")])
def test_the_manuals_bots_play(tmp_path, example, runner):
    source = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[example]
    bot = runner + python_bot(tmp_path, source)
    result = call_json("match", "virus", bot, "idle", *STANDARD, "--seed", 1, *PATIENT_FLAGS)
    assert result["errors"]["bot"] == 0
    assert (result["winner"], result["scores"]["idle"]) == ("bot", 0)


@pytest.mark.slow
def test_watching_fills_the_window_while_json_goes_to_a_file(tmp_path):
    into_file = ["sh", "-c", 'exec "$@" >"$0"', tmp_path / "result.json", *VWTUI]
    words = "match", "virus", "idle", "idle", *STANDARD, "--ticks", 1, "--watch", "--json"
    with Terminal(*words, command=into_file, size=(100, 40)) as terminal:
        terminal.until(lambda: "Rematch" in terminal.text and terminal.screen.display[-1].strip())
        terminal.type("q")
        assert terminal.exit_code() == 0
    assert json.loads((tmp_path / "result.json").read_text())["ticks"] == 1
