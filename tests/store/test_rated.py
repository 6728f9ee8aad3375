"""The rated game under way cannot be dropped, replaced or copied for nothing."""

import shutil
from pathlib import Path

import pytest

from tests.program import call, call_json, refusal
from tests.store.finishing import LOST, against, counted, finished, resign
from tests.store.saving import Sitting, contents, delete_save, rename_save, replayed, saved, sql
from tests.terminal import Terminal
from vwtui.errors import UserError
from vwtui.store.catalogue import Catalogue
from vwtui.store.rated import RatedUnderWay, rated_under_way
from vwtui.store.saves import check_save, list_saves
from vwtui.store.transfer import export_save, import_file
from vwtui.store.writer import resign_save


@pytest.fixture
def rated(database):
    saved(database, "other", 2)
    return saved(database, "quick", 30, against("level2", seed=123456))


ESCAPES = {
    "another": lambda db: saved(db, None, 0, against(seed=2)),
    "delete": lambda db: delete_save(db, "quick"),
    "take over": lambda db: Sitting.branch(db, "quick", 5).save(),
    "copy": lambda db: Catalogue(db).copy("game", "quick", "spare"),
    "export": lambda db: export_save(db, "quick", db.path.with_name("out.json")),
    "rename over": lambda db: rename_save(db, "other", "quick", replace=True),
    "copy over": lambda db: Catalogue(db).copy("game", "other", "quick", replace=True),
    "save as over": lambda db: Sitting.resume(db, "other").save_as("quick", replace=True),
    "play over": lambda db: saved(db, "quick", 0, replace=True),
}


@pytest.mark.parametrize("escape", ESCAPES.values(), ids=ESCAPES)
def test_it_is_refused_until_the_game_is_resigned(database, rated, escape):
    before = contents(database.path)
    with pytest.raises(UserError, match="'quick' is a rated game under way"):
        escape(database)
    assert contents(database.path) == before
    resign_save(database, "quick")
    escape(database)
    assert counted(database) == LOST


def test_resigning_counts_once_and_leaves_a_finished_save_that_replays(database, rated):
    for name in ("quick", "quick", "other"):
        resign_save(database, name)
    assert counted(database) == LOST
    assert [(s.name, s.result) for s in list_saves(database)] == [
        ("quick", "Lost"),
        ("other", None),
    ]
    check_save(database, "quick")
    assert replayed(database, "quick")[29] == rated.states[29]
    resign(rated.play(1), 1).save()  # the window in which it was still open
    assert counted(database) == [*LOST, ("win", "practice")]


def test_save_as_and_rename_leave_no_copy_and_it_stays_rated(database, rated):
    rated.save_as("second")
    rename_save(database, "second", "third")
    assert {save.name for save in list_saves(database)} == {"other", "third"}
    resign(rated.play(1)).save()
    assert counted(database) == LOST


def test_an_import_of_its_name_and_a_branch_of_an_older_game_leave_it_alone(database, tmp_path):
    finished(database, against(seed=2), "old")
    saved(database, "quick", 3, against())
    export_save(database, "old", tmp_path / "old.json")
    assert import_file(database, tmp_path / "old.json", "quick").name == "quick-2"
    Sitting.branch(database, "old", 1).save()
    assert rated_under_way(database).info.name == "quick"


@pytest.mark.parametrize("takes_back", [False, True])
def test_a_second_terminal_can_neither_rehearse_it_nor_make_it_practice(
    database, rated, takes_back
):
    second = Sitting.resume(database, "quick").save()
    if takes_back:
        rated.journal.cut_to(rated.journal.seq)
    rated.play(1).save()
    for write in (second.play(2).save, lambda: second.save_as("spare")):
        with pytest.raises(RatedUnderWay):
            write()
    resign(rated).save()
    assert counted(database) == LOST


@pytest.mark.parametrize("damage", ["snapshots SET data = x'00'", "games SET setup = x'00'"])
def test_one_that_is_too_damaged_to_open_binds_nobody(database, rated, damage):
    sql(database.path, f"UPDATE {damage}")
    finished(database, against(seed=2))
    delete_save(database, "quick")
    assert counted(database) == [("win", "rated")]


def test_one_that_opens_at_an_earlier_snapshot_can_be_resigned(database, rated):
    sql(database.path, "UPDATE snapshots SET data = x'00' WHERE tick = 30")
    resign_save(database, "quick")
    check_save(database, "quick")
    assert counted(database) == LOST


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_no_game_of_an_earlier_release_is_held_to_it(database, release):
    shutil.copy(Path(__file__).parents[1] / "fixtures" / release / "saves.db", database.path)
    before = counted(database)
    for save in list_saves(database):
        call_json("saves", "delete", save.name, "--yes")
    assert (counted(database), list_saves(database)) == (before, [])


@pytest.mark.parametrize(
    "command",
    [
        "saves delete quick",
        "saves copy quick spare --yes",
        "saves export quick out.json --yes",
        "saves rename other quick --yes",
        "saves copy other quick --yes",
        "match virus idle idle --save quick",
    ],
)
def test_a_command_with_nobody_to_ask_changes_nothing(database, rated, command, tmp_path):
    before = contents(database.path)
    assert "'quick' is a rated game under way" in refusal(*command.split(), cwd=tmp_path)
    assert contents(database.path) == before and not (tmp_path / "out.json").exists()


def test_delete_with_yes_resigns_it_and_says_so(database, rated):
    assert "rated loss" in call("saves", "delete", "quick", "--yes").stderr
    assert (counted(database), [save.name for save in list_saves(database)]) == (LOST, ["other"])


@pytest.mark.parametrize(("answer", "results", "saves"), [("n", [], 2), ("y", LOST, 3)])
def test_a_terminal_is_asked(database, rated, answer, results, saves):
    with Terminal("saves", "copy", "quick", "spare") as terminal:
        terminal.until("Resign it, as a loss, and copy it?")
        terminal.type(f"{answer}\r")
        terminal.exit_code()
    assert (counted(database), len(list_saves(database))) == (results, saves)


def test_its_seed_is_hidden_until_it_ends(database, rated):
    assert call_json("saves", "show", "quick")["seed"] is None
    assert "hidden" in call("saves", "show", "quick").stdout
    resign_save(database, "quick")
    assert call_json("saves", "show", "quick")["seed"] == 123456
