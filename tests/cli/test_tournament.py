import csv
import json
import os
import signal
import subprocess

import pytest

from tests.match.children import PATIENT_FLAGS, python_bot, until
from tests.program import VWTUI, call, call_json, refusal, words_in, words_of
from tests.tournament.classes import GOOD, STANDARD
from tests.windows import NO_SIGNALS, skip_on_windows
from vwtui.games import TITLES, rules_of

SMALL = (*STANDARD, "--games", 3, "--seed", 5, "--cells", 8, "--ticks", 150)


def test_the_same_seed_gives_the_same_results_on_any_number_of_cores(tmp_path):
    # Workers must not mistake a bot for the standard module of its name.
    python_bot(tmp_path, GOOD, "queue")
    words = ["tournament", "virus", "idle", "normal", "queue.py", *SMALL, *PATIENT_FLAGS]
    words += ["--games", 2, "--ticks", 80]
    safe = [VWTUI[0], "-P", *VWTUI[1:]]
    two = subprocess.check_output([*safe, *words_of(words), "--json", "--jobs=2"], cwd=tmp_path)
    document = json.loads(two)
    assert document == call_json(*words, "--jobs", 1, cwd=tmp_path)
    assert (document["game"], document["games"], len(document["results"])) == ("virus", 6, 6)
    best, *_, worst = document["standings"]
    assert best["wins"] > worst["wins"] == 0
    for line in document["standings"]:
        assert line["games"] == line["wins"] + line["draws"] + line["losses"] == 4
        assert line["interval"][0] <= line["share"] <= line["interval"][1]


@pytest.mark.parametrize("game", TITLES)
def test_a_games_command_plays_it_again(game):
    bot = rules_of(game).stand_in if game == "virus" else next(iter(rules_of(game).bots))
    options = ["--cells", 8, "--ticks", 30] if game == "virus" else []
    words = [game, "--games", 2, "--jobs", 1, *options, "--json", "--", bot, f"-it's me={bot}"]
    listed = json.loads(call("tournament", *words).stdout)["results"][1]
    command = words_in(listed["command"])
    again = json.loads(call(*command[1:3], "--json", *command[3:]).stdout)
    for key in "seed", "ticks", "winner", "scores":
        assert again[key] == listed[key]
    assert list(again["scores"]) == listed["seats"]


def test_a_broken_bot_spoils_no_other_pairing_and_is_reported_once(tmp_path):
    broken = python_bot(tmp_path, "def turn(view):\n    raise KeyError('lost')", "broken")
    flags = *SMALL, *PATIENT_FLAGS, "--games", 2, "--ticks", 30, "--jobs", 1
    done = call("tournament", "virus", broken, "easy", "random", *flags, "--json")
    clean = call_json("tournament", "virus", "easy", "random", *flags)
    assert done.returncode == 0
    assert done.stderr.count("KeyError: 'lost'") == 1
    assert "To play that game again: vwtui match virus" in done.stderr
    others = [g["scores"] for g in json.loads(done.stdout)["results"] if "broken" not in g["seats"]]
    assert others == [game["scores"] for game in clean["results"]]


def test_tables_and_csv_files(tmp_path):
    files = ["--csv", tmp_path / "standings.csv", "--games-csv", tmp_path / "games.csv"]
    done = call("tournament", "virus", "idle", "normal", *SMALL, "--jobs", 1, "--list", *files)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert sum("vwtui match virus" in line for line in lines) == 3
    assert "3 games (--seed 5)" in lines
    assert "1 normal · 3-0-0" in lines
    assert any(line.startswith("1 normal 100.0% 44% to 100% 3 3 0 0") for line in lines)
    standings, games = (list(csv.DictReader(f.read_text().splitlines())) for f in files[1::2])
    assert [(row["bot"], row["wins"]) for row in standings] == [("normal", "3"), ("idle", "0")]
    assert [row["bot"] for row in games if row["won"] == "1"] == ["normal"] * 3


def test_a_file_that_cannot_be_written_is_refused_before_any_game(tmp_path):
    words = ["virus", "idle", "idle", "--games", 1_000_000, "--csv", tmp_path / "no" / "x.csv"]
    assert "cannot write" in refusal("tournament", *words)


def test_only_a_game_with_a_log_format_has_the_flag():
    assert "No such option" in refusal("tournament", "virus", "idle", "idle", "--log", "x")


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.slow
def test_ctrl_c_prints_the_standings_so_far(tmp_path, jobs):
    skip_on_windows(NO_SIGNALS)
    log = tmp_path / "results.log"
    log.write_text("earlier\n")
    words = ["zombies", "gunner", "stand-still", "--games", "100000", "--jobs", jobs]
    with subprocess.Popen(
        [*VWTUI, "tournament", *words, "--log", log, "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as program:
        try:
            until(lambda: log.read_text().count("gunner: ") >= 2)
            os.killpg(program.pid, signal.SIGINT)
            printed, said = program.communicate(timeout=60)
        finally:
            program.kill()
    document = json.loads(printed)
    assert program.returncode == 130
    assert "Traceback" not in said
    assert 2 <= document["games"] == document["standings"][0]["games"] < document["planned"]
    assert log.read_text().startswith("earlier\n#Run at")
