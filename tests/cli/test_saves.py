import json
import os
import sys
from datetime import UTC, datetime, timedelta

import pytest

from tests.program import call, call_json, refusal
from tests.store.saving import (
    MISSIONS,
    Sitting,
    begun_campaign,
    replayed,
    saved,
    sql,
    strongest_beside_a_person,
)
from tests.windows import NO_PTY, skip_on_windows
from vwtui.cli import run_command
from vwtui.games import TITLES
from vwtui.match.setup import Setup
from vwtui.store.campaigns import create_campaign, list_campaigns
from vwtui.store.database import Database
from vwtui.store.saves import list_saves, to_resume


def saves(*arguments, code=0):
    done = call("saves", *arguments)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout) if "--json" in arguments else done.stdout + done.stderr


def names(database):
    return sorted(info.name for info in list_saves(database))


@pytest.fixture
def answering(monkeypatch):
    """Runs a command at a terminal on which the answer has been typed, and returns its code."""
    skip_on_windows(NO_PTY)
    keyboard, terminal = os.openpty()

    def command(answer, *arguments):
        os.write(keyboard, answer.encode())
        try:
            return run_command(["saves", *arguments]) or 0
        except SystemExit as ending:
            return ending.code or 0

    with os.fdopen(terminal) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield command
    os.close(keyboard)


def test_with_no_database_nothing_makes_one(tmp_path):
    assert saves("list", "--json") == []
    assert "no saves yet" in saves("list")
    assert saves("check", "--json") == {"ok": True, "checked": 0, "problems": []}
    saves("path")
    for command in (["show"], ["delete", "--yes"], ["rename", "x"], ["export", "x"]):
        assert "no save named 'x'" in saves(*command, "x", code=1)
    assert "cannot read it" in saves("import", tmp_path / "x", code=1)
    assert list(tmp_path.iterdir()) == []


def test_the_real_program_finds_the_database(db_path, tmp_path, monkeypatch):
    assert call("saves", "path").stdout == f"{db_path}\n"
    assert call_json("--db", "ż b.db", "saves", "path", cwd=tmp_path) == {
        "path": str(tmp_path / "ż b.db")
    }
    monkeypatch.delenv("VWTUI_DB")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "my dáta"))
    saved(Database(tmp_path / "my dáta" / "vwtui" / "saves.db"), "game")
    assert [row["name"] for row in call_json("saves", "list")] == ["game"]


def test_list_has_games_branches_and_campaigns_newest_first(database):
    begun_campaign(database)
    saved(database, "game", 30)
    Sitting.branch(database, "game", 12).save()
    rows = saves("list", "--json")
    assert [(row["name"], row["kind"], row["game"], row["tick"]) for row in rows] == [
        ("game-2", "game", "virus", 12),
        ("game", "game", "virus", 30),
        ("Tour", "campaign", "virus", 7),
        ("second", "game", "virus", 7),
        ("first", "game", "virus", 4),
    ]
    assert datetime.now(UTC) - datetime.fromisoformat(rows[0]["updated"]) < timedelta(minutes=9)
    assert rows[0]["origin"] == {"name": "game", "tick": 12}
    text = saves("list")
    for words in ("branch of game at tick 12", "1 of 3 won, 2 stars", "mission second of Tour"):
        assert words in text


@pytest.mark.parametrize("game", TITLES)
def test_show_gives_the_view_of_any_game(database, game):
    sitting = saved(database, "mine", 9, strongest_beside_a_person(game))
    shown = saves("show", "mine", "--json")
    assert (shown["name"], shown["game"], shown["tick"]) == ("mine", game, 9)
    assert shown["view"] == json.loads(json.dumps(sitting.match.game.describe()))
    assert "a person" in saves("show", "mine")


def test_show_warns_when_it_falls_back(database):
    saved(database, "game", 30)
    sql(database.path, "UPDATE snapshots SET data = '' WHERE tick = 30")
    assert saves("show", "game", "--json")["tick"] == 25
    assert "latest snapshot is damaged" in saves("show", "game")


def test_a_shared_name_means_the_game_unless_told_otherwise(database):
    begun_campaign(database)
    assert "locked" in saves("show", "Tour")
    saved(database, "Tour", 1)
    assert saves("show", "Tour", "--json")["kind"] == "game"
    missions = saves("show", "Tour", "--campaign", "--json")["view"]["missions"]
    assert missions[0] == {"key": "first", "stars": 2, "best_ticks": 4, "unlocked": True}
    saves("rename", "Tour", "Trip", "--campaign")
    assert saves("delete", "Trip", "--yes", "--json") == {"kind": "campaign", "name": "Trip"}
    assert "no campaign named 'Tour'" in saves("delete", "Tour", "--campaign", "--yes", code=1)
    assert names(database) == ["Tour", "first", "second"]


def test_escape_codes_in_a_name_are_not_obeyed(database, tmp_path):
    name = "[b]\x1b]0;x\x07\n🦠"
    saved(database, name)
    Sitting.branch(database, name, 1).save()
    file = tmp_path / "out.json"
    for command in (["list"], ["show", name], ["export", name, file], ["import", file]):
        assert "[b]\\x1b]0;x\\x07\\n🦠" in saves(*command)


def test_delete_asks_first(database, answering, capsys):
    saved(database, "game", 1)
    assert "add --yes" in refusal("saves", "delete", "game", input="y\n")
    assert answering("\n", "delete", "game") == 1
    assert names(database) == ["game"]
    assert answering("y\n", "delete", "game") == 0
    assert capsys.readouterr().err.count("Delete the game 'game'?") == 2
    assert names(database) == []


def test_rename_asks_before_it_replaces(database, answering):
    for name in "abc":
        saved(database, name, 1)
    assert "already a save named 'b'" in saves("rename", "a", "b", code=1)
    assert saves("rename", "a", " d ", "--json") == {"kind": "game", "name": "d"}
    assert answering("y\n", "rename", "d", "b") == 0
    saves("rename", "b", "c", "--yes")
    assert names(database) == ["c"]


def test_only_a_copy_takes_a_campaigns_name_and_only_on_a_yes(database):
    begun_campaign(database)
    create_campaign(database, "Ann", "virus", "", MISSIONS)
    assert "already a campaign named 'Ann'" in saves("rename", "Tour", "Ann", "-y", code=1)
    assert "already a campaign named 'Ann'. Replace it?" in saves("copy", "Tour", "Ann", code=1)
    assert saves("show", "Ann", "--json")["stars"] == 0
    assert saves("copy", "Tour", "Ann", "-y", "--json") == {"kind": "campaign", "name": "Ann"}
    assert saves("show", "Ann", "--json")["stars"] == 2
    assert "under way at tick 7" in saves("show", "Ann")
    assert len(list_campaigns(database)) == 2


def test_a_game_is_copied_with_its_history_and_its_result(database):
    begun_campaign(database)
    assert "a name of its own" in saves("copy", "first", "first ", "--yes", code=1)
    assert "already a save named 'second'" in saves("copy", "first", "second", code=1)
    saves("copy", "first", "kept")
    kept = saves("show", "kept", "--json")
    assert (kept["result"], kept["origin"]) == ("Won", {"name": "first", "tick": 4})
    assert replayed(database, "kept") == replayed(database, "first")
    assert names(database) == ["first", "kept", "second"]


@pytest.mark.parametrize("name", ["first", "second", "Tour"])
def test_continue_does_not_move_into_a_copy(database, name):
    begun_campaign(database)
    before = [row["name"] for row in saves("list", "--json")]
    saves("copy", name, "backup")
    after = [row["name"] for row in saves("list", "--json")]
    assert [each for each in after if each in before] == before
    assert after.index("backup") > after.index(name) and to_resume(database, None).name == "second"


def test_check_names_each_damaged_save_and_changes_nothing(database):
    begun_campaign(database)
    assert "Checked 3 saves: no damage" in saves("check")
    sql(database.path, "UPDATE orders SET data = '' WHERE game_id = 1")
    sql(database.path, "UPDATE missions SET document = ''")
    before = database.path.read_bytes()
    report = saves("check", "--json", code=1)
    assert [(p["kind"], p["name"]) for p in report["problems"]] == [
        ("campaign", "Tour"),
        ("game", "first"),
    ]
    assert "save 'first': the log after tick 0 is damaged" in saves("check", code=1)
    assert database.path.read_bytes() == before


def test_a_file_that_is_no_database_is_named_by_every_command(db_path):
    db_path.write_text("my diary\n" * 50)
    for command in (["list"], ["check"], ["show", "x"], ["delete", "x", "--yes"]):
        assert f"{db_path}: the file is not a database" in saves(*command, code=1)
    assert saves("check", "--json", code=1)["problems"][0]["kind"] == "database"
    assert db_path.read_text() == "my diary\n" * 50


@pytest.mark.parametrize("name", ["second", "Tour"])
def test_export_asks_before_it_overwrites_and_import_says_what_it_did(database, tmp_path, name):
    begun_campaign(database)
    file = tmp_path / "my sáve.json"
    saves("export", name, file)
    assert "already exists" in saves("export", "first", file, code=1)
    assert f"'{name}-2', since the name '{name}' is in use" in saves("import", file)
    imported = saves("import", file, "--as", "mine", "--json")
    assert (imported["name"], imported["renamed"]) == ("mine", False)
    views = [saves("show", each, "--json")["view"] for each in ("mine", name)]
    for game in (game for view in views for game in view.get("under_way", [])):
        del game["save"]  # each campaign has its own
    assert views[0] == views[1]
    saves("export", "first", file, "--yes")
    assert saves("import", file, "--json")["name"] == "first-2"


@pytest.mark.parametrize("form", ["{}", "exec:" + sys.executable + " {}"])
def test_no_command_runs_a_bot_that_a_save_names(database, tmp_path, form):
    mark, bot, file = tmp_path / "ran", tmp_path / "bot.py", tmp_path / "out.json"
    bot.write_text(f"open({str(mark)!r}, 'w')")
    sitting = Sitting.new(
        database, "game", Setup.for_bots("virus", 1, {}, ["easy", form.format(bot)])
    )
    sitting.play(2).save().match.close()
    mark.unlink()
    saves("export", "game", file)
    assert "will not be run unless you say yes" in saves("import", file)
    for command in (["show", "game-2"], ["check"], ["list"]):
        saves(*command)
    assert not mark.exists()
