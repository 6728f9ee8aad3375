"""No output destroys another file, or its own old contents."""

import json
import os
import stat
import sys

import pytest

from tests.program import call_json, refusal, run
from tests.tournament.classes import QUICK
from tests.windows import NO_FILE_LIMIT, NO_LINKS, WINDOWS, skip_on_windows
from vwtui.games.pokemon import own_maps

DUEL = ["tournament", "virus", "idle", "normal", "--games", 2, *QUICK]
FIELD = ["tournament", "zombies", "Zoë=stand-still", "move-randomly", "--games", 1, "--seed", 1]
OLD_LOG = "#Run at 03-Aug-2014 14:45:35#\nZoë: 1200\nmove-randomly: 15"


def files_up_to(size):
    skip_on_windows(NO_FILE_LIMIT)
    import resource

    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        # Python would leave its compiled modules cut short, for every later test to trip on.
        "env": {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
    }


@pytest.mark.parametrize("flag", ["--csv", "--games-csv", "--log", "--bot-log"])
def test_no_output_goes_to_a_database(flag, db_path, tmp_path):
    call_json("match", "virus", "idle", "idle", "--ticks", 1, "--save", "kept")
    before = db_path.read_bytes()
    link = tmp_path / "link"
    (link.hardlink_to if WINDOWS else link.symlink_to)(db_path)
    assert "the database of saves" in refusal(*FIELD, flag, link)
    assert "is a database" in refusal("--db", tmp_path / "other.db", *FIELD, flag, db_path)
    assert db_path.read_bytes() == before


def test_no_output_goes_to_an_input_or_to_another_output(tmp_path):
    bot, chart = tmp_path / "bot.py", tmp_path / "map.toml"
    bot.write_text("def turn(view): pass\n")
    chart.write_text('cells = [{x=0, y=0, colour="Red"}, {x=2, y=0, colour="Blue"}]\n')
    command = f"exec:'{sys.executable}' bot.py"
    for words, cause in (
        ([*DUEL, "--csv", "one.csv", "--games-csv", "./one.csv"], "also the file for --csv"),
        ([*DUEL, "--csv", "one.csv", "--bot-log", "one.csv"], "also the file for --bot-log"),
        ([*DUEL, "bot.py", "--csv", "bot.py"], "a bot's own file"),
        (
            ["match", "virus", "idle", command, "--bot-log", bot],
            "a bot's own file",
        ),
        ([*DUEL, "--map", chart, "--games-csv", chart], "read by --map"),
    ):
        assert cause in refusal(*words, cwd=tmp_path)
    assert sorted(tmp_path.iterdir()) == [bot, chart]
    assert bot.read_text() == "def turn(view): pass\n"


def test_an_input_that_is_named_from_the_home_folder_is_kept_too(tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    graph = tmp_path / "maps" / "A0"
    graph.parent.mkdir()
    graph.write_text(text := json.dumps(own_maps.build(own_maps.DESIGNS["A0"]).dump()))
    assert "read by --maps" in refusal("match", "pokemon", "--maps=~/maps", "--trace", graph)
    assert graph.read_text() == text


@pytest.mark.parametrize(
    ("name", "text", "flag", "kind"),
    [
        ("helper.py", "LIMIT = 3\n", "--bot-log", "a program"),
        ("game.json", '{\n "format": "vwtui-export"', "--log", "an exported save"),
        ("A0", '{"Edges":[]}', "--games-csv", "a graph"),
        ("results.log", OLD_LOG, "--csv", "a results log"),
        ("standings.csv", "rank,bot,games\n", "--log", "a table of standings"),
    ],
)
def test_no_output_goes_to_a_file_of_another_kind(tmp_path, name, text, flag, kind):
    (tmp_path / name).write_text(text, encoding="utf-16")
    assert f"that is {kind}" in refusal(*FIELD, flag, tmp_path / name)
    assert (tmp_path / name).read_text(encoding="utf-16") == text


def test_a_starter_that_cannot_be_written_leaves_nothing_in_the_way(tmp_path):
    for words in ("virus", "bot.py"), ("zombies", "--java", "bot"):
        assert "too large" in refusal(
            "bots", "new", *words, by=run, cwd=tmp_path, **files_up_to(400)
        )
        assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_failed_write_keeps_the_old_file_and_the_standings_are_printed(tmp_path):
    games, standings = tmp_path / "games.csv", tmp_path / "standings.csv"
    games.write_text("old")
    done = run(*DUEL, "--games", 9, "--csv", standings, "--games-csv", games, **files_up_to(400))
    assert (done.returncode, games.read_text()) == (1, "old")
    assert "games.csv: cannot write it" in done.stderr
    assert "normal" in done.stdout
    assert "normal" in standings.read_text()
    assert sorted(tmp_path.iterdir()) == [games, standings]


def test_a_file_that_is_written_again_keeps_its_link_and_its_permissions(tmp_path):
    skip_on_windows(NO_LINKS)
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    for _ in range(2):
        call_json(*DUEL, "--csv", link)
    assert real.read_text().startswith("rank,")
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


def test_an_output_may_be_a_stream():
    skip_on_windows("Windows has no /dev/stdout")
    done = run(*DUEL, "--csv", "/dev/stdout", "--games-csv", os.devnull)
    assert (done.returncode, done.stdout[:5]) == (0, "rank,")


@pytest.mark.parametrize(
    ("encoding", "line_end", "tail"),
    [
        ("utf-8", "\n", ""),
        ("utf-8-sig", "\r\n", "\n"),
        ("utf-8", "\r\n", "\x1a"),
        ("utf-8", "\r", "\n\n"),
    ],
)
def test_a_log_is_added_to_in_its_own_style(tmp_path, encoding, line_end, tail):
    log = tmp_path / "results.log"
    old = (OLD_LOG + tail).replace("\n", line_end).encode(encoding)
    log.write_bytes(old)
    scores = call_json(*FIELD, "--log", log)["results"][0]["scores"]
    assert log.read_bytes().startswith(old)
    assert not {"\r", "\n"} & set(log.read_bytes().decode(encoding).replace(line_end, ""))
    medians = {row["bot"]: row["median"] for row in call_json("zombies", "standings", log)}
    assert medians == {
        "Zoë": (1200 + scores["Zoë"]) / 2,
        "move-randomly": (15 + scores["move-randomly"]) / 2,
    }


@pytest.mark.parametrize("flag", ["--log", "--bot-log"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_log_that_is_not_utf_8_is_refused_and_not_written_to(tmp_path, flag, encoding):
    (log := tmp_path / "old.log").write_text("Zoë: 1200\n", encoding=encoding)
    assert "save it as UTF-8" in refusal(*FIELD, flag, log)
    assert log.read_text(encoding=encoding) == "Zoë: 1200\n"


def test_a_game_is_added_to_a_log_whole_or_not_at_all(tmp_path):
    log = tmp_path / "results.log"
    log.write_text(OLD_LOG, encoding="utf-8")
    done = run(*FIELD, "--log", log, **files_up_to(len(OLD_LOG) + 45))
    assert (done.returncode, log.read_text(encoding="utf-8")) == (1, OLD_LOG)
    assert "cannot write it" in done.stderr
    assert "move-randomly" in done.stdout
