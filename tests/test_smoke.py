"""A short tour of the real program that uses each library. `.ci/lowest` runs it on old ones."""

import pytest

from tests.program import run, run_json
from tests.terminal import Terminal

PATIENT = "--start-limit", 60, "--turn-limit", 30


@pytest.fixture(autouse=True)
def away_from_the_source(tmp_path, monkeypatch):
    """So that the installed package runs, with only the files that it ships."""
    monkeypatch.chdir(tmp_path)


def test_a_users_bot_plays_a_parallel_tournament_as_a_serial_one():
    assert run("bots", "new", "virus", "mine.py").returncode == 0
    words = "tournament", "virus", "mine.py", "idle", "--games", 2, "--seed", 1, "--ticks", 10
    parallel, serial = (run(*words, *PATIENT, "--json", "--jobs", jobs) for jobs in (2, 1))
    assert (parallel.returncode, parallel.stderr) == (0, serial.stderr)
    assert "failed" not in serial.stderr
    assert parallel.stdout == serial.stdout


@pytest.mark.slow
def test_a_released_database_takes_a_game_that_is_played_on_screen(released_database):
    with Terminal("play", "zombies", "--name", "tour", "--seed", 1) as terminal:
        terminal.until("Standings")
        terminal.type("q")
        assert terminal.exit_code() == 0
    names = [save["name"] for save in run_json("saves", "list")]
    assert "tour" in names and len(names) > 1
    assert run("saves", "check").returncode == 0


def test_a_match_is_saved_in_a_new_database_and_exported():
    played = run_json("match", "pokemon", "nearest", "--save", "chase")
    assert run("saves", "export", "chase", "chase.json").returncode == 0
    assert run("saves", "import", "chase.json").returncode == 0
    assert [save["tick"] for save in run_json("saves", "list")] == [played["ticks"]] * 2
