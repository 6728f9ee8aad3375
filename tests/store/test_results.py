import sqlite3
from dataclasses import replace

import pytest

from tests.store.finishing import against, finished, resign, with_friends
from tests.store.saving import (
    Sitting,
    at_old_schema,
    begun_campaign,
    delete_save,
    rename_save,
    saved,
    sql,
)
from vwtui.games.virus.definition import LADDER
from vwtui.match.ladder import quick_match
from vwtui.match.setup import Setup
from vwtui.store.database import Database, StoreError
from vwtui.store.hosting import keep_record, record_for_guests
from vwtui.store.records import Records
from vwtui.store.results import list_results
from vwtui.store.saves import check_save, list_saves
from vwtui.store.transfer import export_save, import_file


def counted(database):
    return [(each.opponent, each.result, each.kind) for each in list_results(database)]


def sent(database, name, to):
    file = database.path.with_name("sent.json")
    export_save(database, name, file, overwrite=True)
    return import_file(to, file).name


@pytest.fixture
def other(tmp_path):
    return Database(tmp_path / "other.db")


def test_a_game_counts_once_it_ends_however_often_it_was_left(database):
    saved(database, "long", 20, against("master"))
    sitting = Sitting.resume(database, "long").play(5).save()
    assert counted(database) == []
    sitting.play(1_000).save()
    (result,) = list_results(database)
    assert counted(database) == [("level10", "loss", "rated")]
    assert (result.ticks, result.strength) == (sitting.match.game.tick, LADDER.ratings["level10"])


def test_nothing_done_to_a_finished_save_counts_it_again_or_erases_it(database):
    sitting = finished(database, name="won")
    first = list_results(database)
    sitting.save().save_as("copy")
    Sitting.resume(database, "won").save().save_as("another")
    rename_save(database, "copy", "renamed")
    Sitting.resume(database, sent(database, "renamed", database)).save()
    for save in list_saves(database):
        delete_save(database, save.name)
    assert sitting.save().displaced
    assert list_results(database) == first
    assert counted(database) == [("level1", "win", "rated")]


def test_an_end_that_is_played_again_after_damage_counts_once(database):
    resign(saved(database, "game", 3, against())).save()
    sql(database.path, "UPDATE snapshots SET data = x'00' WHERE seq = 4")
    resign(Sitting.resume(database, "game"), 1).save()
    assert counted(database) == [("level1", "loss", "rated")]


def test_a_result_and_its_save_are_written_together_or_not_at_all(database):
    sitting = resign(saved(database, "game", 3, against()))
    refuse = "BEFORE INSERT ON results BEGIN SELECT RAISE(ABORT, 'no room'); END"
    sql(database.path, f"CREATE TRIGGER fail {refuse}")
    with pytest.raises(StoreError):
        sitting.save()
    assert list_saves(database)[0].result is None
    sql(database.path, "DROP TRIGGER fail")
    sitting.save()
    assert counted(database) == [("level1", "loss", "rated")]


@pytest.mark.parametrize("change", ["DELETE FROM results", "UPDATE results SET result = 'win'"])
def test_results_can_only_be_added(database, change):
    finished(database, won=False)
    with pytest.raises(sqlite3.IntegrityError, match="can only be added"):
        sql(database.path, change)


def test_a_branch_is_practice_and_so_is_the_game_that_it_tried_out(database):
    original = saved(database, "game", 6, with_friends("Ann"))
    Sitting.branch(database, "game", 6).save()
    resign(Sitting.resume(database, "game-2"), 1).save()
    resign(original, 1).save()
    assert counted(database) == [("Ann", "win", "practice")] * 2
    assert "rewound" in list_results(database)[1].why


def test_a_loss_stands_when_it_is_rewound_and_won(database):
    finished(database, name="game", won=False)
    resign(Sitting.branch(database, "game", 1), 1).save()
    assert counted(database) == [("level1", "loss", "rated"), ("level1", "win", "practice")]


def test_a_new_name_still_counts_but_the_save_left_behind_does_not(database):
    saved(database, "before", 3, with_friends("Ann")).save_as("after")
    resign(Sitting.resume(database, "after")).save()
    resign(Sitting.resume(database, "before"), 1).save()
    assert counted(database) == [("Ann", "loss", "friend"), ("Ann", "win", "practice")]


def test_a_look_from_a_second_terminal_is_harmless_but_playing_in_both_is_practice(database):
    first = saved(database, "one", 3, against())
    Sitting.resume(database, "one").save()
    resign(first, 1).save()
    first = saved(database, "two", 3, with_friends("Ann"))
    second = Sitting.resume(database, "two")
    first.play(1).save()
    resign(second, 1).save()
    resign(first, 1).save()
    assert [each.kind for each in list_results(database)] == ["rated", "practice", "practice"]


def test_someone_elses_game_never_moves_the_rating(database, other):
    finished(other, name="won")
    saved(other, "nearly", 5, against(seed=2))
    sql(other.path, "UPDATE games SET begun = NULL WHERE name = 'nearly'")  # so that it exports
    for name in ("won", "nearly"):
        Sitting.resume(database, sent(other, name, database)).save()
    keep_record(database, "round", record_for_guests(other, "won"), 0)
    assert counted(database) == []
    resign(Sitting.resume(database, "nearly"), 1).save()
    assert counted(database) == [("level1", "win", "practice")]


def test_only_a_game_that_was_begun_as_rated_is(database):
    quick = quick_match("virus", 1000)
    terms = {"opponent": quick.entrants[1].bot, "cells": quick.settings["cells"]}
    same_terms = Setup.for_person("virus", quick.seed, terms)
    assert replace(same_terms, rated=True) == quick == Setup.load(quick.dump())
    for setup in (same_terms, quick):
        finished(database, setup, won=False)
    practice, rated = list_results(database)
    assert (practice.kind, practice.strength) == ("practice", None)
    assert (rated.kind, practice.why) == ("rated", "only Quick match is rated")


def test_a_draw_is_a_draw(database):
    saved(database, "level", 1, against("idle", ticks=1))
    assert counted(database) == [("idle", "draw", "practice")]


def test_missions_and_games_between_bots_leave_no_result(database):
    begun_campaign(database)
    saved(database, "bots", 2, Setup.for_bots("virus", 1, {"ticks": 2}, ["idle", "idle"]))
    assert counted(database) == []


def test_being_out_is_a_loss_at_once_and_only_once(database):
    finished(database, with_friends("Ann", "Bo"), "three", won=False)
    assert counted(database) == [("Ann, Bo", "loss", "friend")]
    resign(Sitting.resume(database, "three").save_as("on"), 1).save()
    assert len(list_results(database)) == 1


def test_a_guest_counts_the_imported_game_from_their_own_seat(database, other):
    host, guest = (setup := with_friends("Zoë [b]")).entrants
    finished(other, replace(setup, entrants=(replace(host, name="Ann"), guest)), name="party")
    sent(other, "party", database)
    assert counted(database) == []
    for _ in range(2):
        keep_record(database, "round", record_for_guests(other, "party"), 1)
    assert counted(other) == [("Zoë [b]", "win", "friend")]
    assert counted(database) == [("Ann", "loss", "friend")]


@pytest.mark.parametrize(
    ("kind", "seed", "strength"),
    [
        ("rated", 1, 10**18),
        ("rated", 1, -(10**6)),
        ("daily", "99991231", 1),
        ("daily", "00010101", 1),
    ],
)
def test_a_result_far_out_of_range_counts_for_nothing(database, kind, seed, strength):
    finished(database)
    rating = Records.read(database).rating
    values = "NULL, 'odd', 0, 'virus', ?, '[]', 'win', 5, ?, NULL, ?, NULL, NULL"
    sql(database.path, f"INSERT INTO results VALUES ({values})", seed, kind, strength)
    records = Records.read(database)
    assert (records.rating, records.daily.longest_streak) == (rating, 0)


def test_a_damaged_result_hides_no_other(database):
    finished(database)
    for number, (opponents, result) in enumerate([("[", "win"), ("[1]", "win"), ("[]", "Win")]):
        values = f"NULL, {number}, 0, 'virus', 1, ?, ?, 'x', 'rated', NULL, 'y', NULL, NULL"
        sql(database.path, f"INSERT INTO results VALUES ({values})", opponents, result)
    assert counted(database) == [("level1", "win", "rated")]


def test_saves_from_before_the_table_open_and_are_not_counted_in_hindsight(database, tmp_path):
    finished(database, name="over")
    saved(database, "going", 3, against(seed=2))
    at_old_schema(database.path, tmp_path / "old.db", "0003")
    migrated = Database(tmp_path / "old.db")
    check_save(migrated, "over")
    Sitting.resume(migrated, "over").save()
    resign(Sitting.resume(migrated, "going")).save()
    finished(migrated, against(seed=3))
    assert counted(migrated) == [("level1", "loss", "practice"), ("level1", "win", "rated")]
