"""Which commands confine their bots, and what a teacher sees of it."""

import json
import shlex
import socket
import sys
import tempfile

import click
import pytest

from tests.match.children import PATIENT_FLAGS, exec_bot, python_bot
from tests.program import call, call_json, refusal, run, words_in
from tests.tournament.classes import (
    GOOD,
    IDLE,
    QUICK,
    STANDARD,
    add_troublemakers,
    hand_in,
    honest_class,
    honest_games,
)
from tests.windows import NO_CONFINEMENT, WINDOWS, skip_on_windows
from vwtui.bots import confinement, own_files
from vwtui.match.runner import Match
from vwtui.store.saves import open_save

SHORT = (*STANDARD, "--ticks", 3, *PATIENT_FLAGS)


@pytest.fixture
def marker(tmp_path, monkeypatch):
    """`mine.py`, and the only student of `class`, make this file if they can."""
    marker = tmp_path / "marker"
    source = f"def turn(view): open({str(marker)!r}, 'w')"
    monkeypatch.chdir(hand_in(tmp_path, {"mine.py": source, "class/ann.zip": {"bot.py": source}}))
    return marker


@pytest.mark.slow
def test_troublemakers_change_nothing_for_the_rest_of_a_class(tmp_path, monkeypatch):
    skip_on_windows(NO_CONFINEMENT)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    folder, log = honest_class(tmp_path / "class", 2), tmp_path / "log"
    words = "tournament", "virus", folder, "--games", 1, "--seed", 1, "--ticks", 30, *PATIENT_FLAGS
    alone = call_json(*words)
    markers = [hand_in(tmp_path, {"home/marks.csv": "hunter2"}) / "home/marks.csv"]
    markers += folder.iterdir()
    before = [marker.read_bytes() for marker in markers]
    with socket.create_server(("127.0.0.1", 0)) as server:
        add_troublemakers(folder, markers, server.getsockname()[1])
        done = run(*words, "--json", "--bot-log", log, "--html", tmp_path / "page.html")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    document = json.loads(done.stdout)
    assert document["confined"] and honest_games(document) == honest_games(alone) != []
    erring = {line["bot"] for line in document["standings"] if line["errors"]}
    assert erring == {"leaker", "forker", "writer", "snoop"}
    for told in "held more than 1,000 MB", "processes or", "more than 100 MB of", "was confined":
        assert told in done.stderr and told in (tmp_path / "page.html").read_text()
    assert [marker.read_bytes() for marker in markers] == before and not log.exists()
    assert "--trust" not in done.stderr and not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("command", "confined"),
    [
        ("match virus mine.py idle", False),
        ("match virus mine.py idle --confine", True),
        ("match virus class idle", True),
        ("match virus class idle --trust", False),
        ("match virus class mine.py", False),
        ("match virus student:class/ann.zip idle", True),
        ("bots check virus mine.py", True),
        ("bots check virus class --trust", False),
        ("tournament virus mine.py idle --games 1", True),
        ("tournament virus class idle --games 1 --trust", False),
    ],
)
def test_what_is_confined(marker, command, confined):
    skip_on_windows(NO_CONFINEMENT, when=confined or command == "match virus class mine.py")
    done = call(*command.split(), *SHORT)
    assert marker.exists() != confined
    assert "It was confined" in done.stdout + done.stderr or not confined


@pytest.mark.parametrize("flags", [[], ["--keep", "kept"], ["--trust"]])
def test_a_listed_command_plays_the_game_again_as_confined_as_it_was(marker, monkeypatch, flags):
    skip_on_windows(NO_CONFINEMENT, when=flags != ["--trust"])
    monkeypatch.setattr(tempfile, "tempdir", str(marker.parent / "scratch"))
    hand_in(marker.parent, {"scratch": None})
    exec_bot(marker.parent, "for tick in ticks(): open('mine.py'); answer(tick)", "program")
    bots = "class", "mine.py", f"exec:{shlex.quote(sys.executable)} program.py"
    listed = call_json("tournament", "virus", *bots, "--games", 1, *QUICK, *flags)
    assert not list((marker.parent / "scratch").iterdir())
    for game in listed["results"][:2]:  # each of the three bots plays in one of them
        again = call_json(*words_in(game["command"])[1:], cwd="/")
        assert (again["scores"], again["errors"]) == (game["scores"], game["errors"])
        assert all(again["errors"].values()) == listed["confined"] == (flags != ["--trust"])


@pytest.mark.parametrize("command", ["match virus", "tournament virus --games 2 --jobs 1"])
def test_a_students_files_are_read_once_for_all_its_games(marker, monkeypatch, command):
    skip_on_windows(NO_CONFINEMENT)
    unzipped, read = own_files._unzipped, []
    monkeypatch.setattr(own_files, "_unzipped", lambda *zip: read.append(zip) or unzipped(*zip))
    said = call(*command.split(), "class", "idle", *SHORT).stderr
    assert len(read) == 1 and 'File "bot.py", line 1' in said


def test_a_students_bot_is_confined_when_its_save_goes_on(marker, database):
    skip_on_windows(NO_CONFINEMENT)
    call_json("match", "virus", "class", "idle", *SHORT, "--save", "kept")
    with Match(open_save(database, "kept").setup) as match:
        match.play()
    assert match.errors[0] and not marker.exists()


@pytest.mark.parametrize(
    "command",
    ["tournament virus mine.py idle --games 1", "bots check virus class", "match virus class idle"],
)
def test_where_it_cannot_confine_it_asks_or_refuses(marker, monkeypatch, command):
    monkeypatch.setattr(confinement, "obstacle", lambda: "that needs Linux")
    monkeypatch.setattr("tests.program.TRUSTING", False)
    words = *command.split(), *SHORT
    assert "cannot confine bots (that needs Linux)" in (said := refusal(*words))
    assert "--trust" in said and not marker.exists()
    assert call(*words, "--trust").returncode == 0
    marker.unlink()
    monkeypatch.setattr(click.testing._NamedTextIOWrapper, "isatty", lambda self: "in" in self.name)
    assert "Run them? [y/N]" in refusal(*words, input="\n") and not marker.exists()
    assert call(*words, input="y\n").returncode == 0 and marker.exists()
    assert call_json("tournament", "virus", "easy", "idle", "--games", 1, *QUICK)["games"] == 1


def test_allow_read_shares_a_file_under_its_own_name_and_its_whole_path(tmp_path):
    skip_on_windows(NO_CONFINEMENT)
    data = hand_in(tmp_path / "data", {"weights": "7"})
    source = f"import util\nopen('data/weights'), open({str(data / 'weights')!r})\n{IDLE}"
    folder = hand_in(tmp_path / "class", {"ann.py": source, "util.py": ""})
    words = "bots", "check", "virus", folder, *PATIENT_FLAGS
    assert "--allow-read PATH" in call(*words).stdout
    done = call(*words, "--allow-read", data, "--allow-read", folder / "util.py")
    assert done.returncode == 0 and "every bot may read it (--allow-read): util.py" in done.stderr
    assert "does not exist" in refusal(*words, "--allow-read", tmp_path / "typo")


def test_a_skipped_entry_is_named_on_the_terminal_in_json_and_on_the_page(tmp_path):
    folder = hand_in(tmp_path / "class", {"ann.py": GOOD, "<b>marks.csv": ""})
    words = "tournament", "virus", folder, "idle", "--games", 1, *QUICK
    [skipped] = call_json(*words)["skipped"]
    assert skipped == {"entry": "<b>marks.csv", "reason": "it is no bot file, folder or zip"}
    printed = call(*words, "--html", tmp_path / "page.html").stdout
    assert "<b>marks.csv  it is no bot file" in printed
    assert "&lt;b&gt;marks.csv</b>: it is no bot file" in (tmp_path / "page.html").read_text()


def test_a_second_bot_among_a_students_files_is_named(tmp_path):
    files = {"ann/bot.py": "from lib import turn", "ann/lib.py": IDLE, "ann/fixed.py": IDLE}
    folder = hand_in(tmp_path / "class", files | {"ann/v2.zip": {"bot.py": IDLE}, "bo.py": IDLE})
    for command in ["bots", "check"], ["match"], ["tournament"]:
        flags = ["--games=1"] * ("tournament" in command) + ["--trust"] * WINDOWS
        said = call(*command, "virus", folder, *SHORT, *flags)
        assert said.stderr.count("ann plays bot.py, and not fixed.py, v2.zip.") == 1
    archive = folder / "ann/v2.zip"
    assert f"write student:{archive}" in refusal("match", "virus", archive)


def test_a_kept_bot_that_has_lost_what_it_read_is_tried_again(tmp_path):
    skip_on_windows(NO_CONFINEMENT)
    hand_in(tmp_path, {"class/ann.py": f"import util\n{IDLE}", "util.py": ""})
    words = "tournament", "virus", "class", "idle", "easy", "--games", 1, *QUICK, "--keep", "kept"
    assert not call_json(*words, "--allow-read", "util.py", cwd=tmp_path)["set_aside"]
    assert [each["bot"] for each in call_json(*words, cwd=tmp_path)["set_aside"]] == ["ann"]


def test_a_flag_that_would_do_nothing_is_refused(tmp_path):
    assert "needs --confine" in refusal("match", "virus", "easy", "idle", "--allow-read", tmp_path)
    words = "match", "virus", python_bot(tmp_path, IDLE), "idle", "--confine", "--trust"
    assert "either --confine or --trust" in refusal(*words)


def test_too_many_paths_to_read_are_refused(tmp_path):
    hand_in(tmp_path, {str(number): "" for number in range(101)})
    flags = [f"--allow-read={number}" for number in range(101)]
    match = "match", "virus", "idle", "idle", *SHORT, "--confine"
    assert "the limit is 100" in refusal(*match, *flags, cwd=tmp_path)
    assert call(*match, *flags[1:], cwd=tmp_path).returncode == 0
