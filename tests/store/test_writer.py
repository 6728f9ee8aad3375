import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.store.saving import (
    Sitting,
    delete_save,
    duel,
    find_save,
    rename_save,
    replayed,
    saved,
    sql,
)
from vwtui.match.setup import Setup
from vwtui.store.database import Database
from vwtui.store.names import NameInUse
from vwtui.store.saves import check_save, list_saves, open_save


def ticks(database):
    return {info.name: info.tick for info in list_saves(database)}


def origin(database, name):
    info = find_save(database, name)
    return info.origin_name, info.origin_tick


def test_unnamed_saves_are_numbered(database):
    assert [saved(database, None, 1).writer.name for _ in range(3)] == [
        "virus-1",
        "virus-2",
        "virus-3",
    ]


def test_a_name_in_use_is_replaced_only_with_leave(database):
    saved(database, "mine", 1)
    saved(database, "mine", 2)
    assert ticks(database) == {"mine": 1, "mine-2": 2}
    saved(database, "mine", 3, replace=True).play(1).save()
    assert ticks(database) == {"mine": 4, "mine-2": 2}


def test_only_the_chapters_and_two_latest_snapshots_are_kept(database):
    sitting = Sitting.new(database, "game")
    for _ in range(20):
        sitting.play(3).save()
    kept = sql(database.path, "SELECT tick FROM snapshots ORDER BY seq")
    assert kept == [(0,), (25,), (50,), (57,), (60,)]


def test_save_as_renames_a_numbered_save_and_copies_a_named_one(database):
    sitting = saved(database, None, 30).save_as("mine")
    assert ticks(database) == {"mine": 30}
    sitting.play(30).save_as("later").play(1).save()
    assert ticks(database) == {"mine": 30, "later": 61}
    assert replayed(database, "later") == sitting.states


def test_save_as_onto_a_name_in_use_needs_leave(database):
    saved(database, "other", 1)
    sitting = saved(database, "mine", 2).play(1)
    with pytest.raises(NameInUse):
        sitting.save_as("other")
    assert ticks(database) == {"other": 1, "mine": 2}
    sitting.save_as("other", replace=True)
    assert ticks(database) == {"other": 3, "mine": 2}


def test_a_branch_that_replaces_its_original_keeps_the_history(database):
    original = saved(database, "game", 60)
    Sitting.branch(database, "game", 55).save_as("game", replace=True)
    assert replayed(database, "game") == {tick: original.states[tick] for tick in range(56)}
    assert origin(database, "game") == (None, None)


def test_a_branch_names_its_original_and_outlives_it(database):
    saved(database, "game", 60)
    branch = Sitting.branch(database, "game", 30).play(2).save()
    assert origin(database, branch.writer.name) == ("game", 30)
    rename_save(database, "game", "first try")
    assert origin(database, "game-2") == ("first try", 30)
    delete_save(database, "first try")
    assert len(replayed(database, "game-2")) == 33

    saved(database, "first try", 1)
    rename_save(database, "first try", "unrelated")
    assert origin(database, "game-2") == ("first try", 30)


def test_two_writers_on_one_save_lose_nothing(database):
    before = saved(database, "game", 30).states
    one, two = (Sitting.resume(Database(database.path), "game") for _ in range(2))
    one.play(30, orders=True).save()
    two.play(40).save()
    assert (one.displaced, two.displaced) == (False, True)
    assert origin(database, "game-2") == ("game", 30)
    assert not one.play(1).save().displaced
    assert not two.play(1).save().displaced
    assert replayed(database, "game") == before | one.states
    assert replayed(database, "game-2") == before | two.states


def test_a_copy_that_only_looked_makes_no_save_and_undoes_nothing(database):
    playing = saved(database, "game", 5)
    looking = Sitting.resume(database, "game")
    playing.play(5).save()
    assert looking.save().written == "not at all"
    assert ticks(database) == {"game": 10}


def test_a_game_follows_its_save_through_a_rename(database):
    sitting = saved(database, "game", 5)
    rename_save(database, "game", "renamed")
    assert sitting.play(1).save().writer.name == "renamed"
    assert ticks(database) == {"renamed": 6}


def test_a_game_whose_save_was_replaced_spares_the_newcomer(database):
    sitting = saved(database, "game", 30)
    saved(database, "game", 30, duel(seed=2), replace=True)
    sitting.play(3).save()
    assert ticks(database) == {"game": 30, "game-2": 33}
    assert origin(database, "game-2") == (None, None)
    check_save(database, "game-2")


@pytest.mark.parametrize("opened_at", [0, 3, 25])
def test_opening_a_save_changes_nothing_for_the_program_that_plays_it(database, opened_at):
    playing = saved(database, "game", opened_at)
    Sitting.resume(database, "game").save({"speed": 2})
    assert open_save(database, "game").moment.snapshot["screen"] == {"speed": 2}
    assert playing.play(30).save().written == "in place"
    check_save(database, "game")
    assert replayed(database, "game") == playing.states


@pytest.mark.parametrize("ticks_since", [0, 2])
def test_a_game_whose_save_was_deleted_is_saved_again(database, ticks_since):
    saved(database, "game", 5)
    sitting = Sitting.resume(database, "game")
    delete_save(database, "game")
    assert sitting.play(ticks_since).save().displaced
    assert ticks(database) == {"game": 5 + ticks_since}
    check_save(database, "game")


def test_a_game_spares_its_namesake_in_a_database_that_took_the_place_of_its_own(database):
    sitting = saved(database, "game", 30)
    database.path.unlink()
    other = saved(database, "game", 30, duel(seed=2))
    sitting.play(1).save()
    assert replayed(database, "game") == other.states
    assert replayed(database, "game-2") == {t: sitting.states[t] for t in range(25, 32)}


def test_a_game_goes_on_whole_after_a_backup_is_put_back(database):
    sitting = saved(database, "game", 5)
    backup = database.path.read_bytes()
    sitting.play(50).save().save()
    database.path.write_bytes(backup)
    sitting.save()
    assert ticks(database) == {"game": 5, "game-2": 55}
    check_save(database, "game-2")


RIVAL = """
import sys
from tests.store.saving import Sitting
from vwtui.store.database import Database

sitting = Sitting.resume(Database(), "game")
print(flush=True)
input()
for _ in range(15):
    sitting.play(int(sys.argv[1])).save()
"""


def test_two_processes_on_one_save_lose_nothing(database):
    saved(database, "game", 5)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    rivals = [subprocess.Popen([sys.executable, "-c", RIVAL, n], **pipes) for n in "23"]
    for rival in rivals:
        rival.stdout.readline()
    for rival in rivals:
        rival.stdin.write(b"\n")
        rival.stdin.flush()
    for rival in rivals:
        rival.communicate(timeout=120)
    assert sorted(ticks(database).values()) == [35, 50]
    for name in ("game", "game-2"):
        check_save(database, name)


def test_the_list_says_how_a_game_ended(database):
    bots = Setup.for_bots("virus", 1, {"rules": "standard"}, ["normal", "idle"])
    odd = replace(bots, entrants=(replace(bots.entrants[0], name="b\udcff"), bots.entrants[1]))
    for setup, words in (
        (bots, "normal won"),
        (odd, "b\\udcff won"),
        (bots.taken_over(1), "Lost"),
        (Setup.for_bots("virus", 1, {"rules": "classic", "ticks": 2}, ["idle"] * 2), "Draw"),
        (duel(), None),
    ):
        saved(database, "game", 300 if words else 1, setup, replace=True)
        assert find_save(database, "game").result == words
