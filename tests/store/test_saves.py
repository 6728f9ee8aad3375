import zlib

import pytest

from tests.store.saving import (
    MISSIONS,
    Sitting,
    begun_campaign,
    delete_save,
    find_save,
    rename_save,
    replayed,
    saved,
    sql,
    strongest_beside_a_person,
)
from vwtui.errors import UserError
from vwtui.games import TITLES
from vwtui.games.virus.rules.orders import Supply
from vwtui.match.records import Damaged, pack_json
from vwtui.match.setup import Setup
from vwtui.store.campaigns import create_campaign, list_campaigns
from vwtui.store.catalogue import Catalogue
from vwtui.store.names import NameInUse, NoSuchName
from vwtui.store.saves import (
    check_save,
    is_taken,
    list_saves,
    open_save,
)


def names(database):
    return [info.name for info in list_saves(database)]


@pytest.mark.parametrize("game", TITLES)
def test_a_game_that_is_resumed_again_and_again_equals_the_unbroken_one(database, game):
    setup = strongest_beside_a_person(game)
    unbroken = Sitting.new(database, "unbroken", setup).play(40, orders=True)
    Sitting.new(database, "broken", setup).save()
    for ticks in (1, 0, 11, 13, 15):
        sitting = Sitting.resume(database, "broken").play(ticks, orders=True).save()
    assert sitting.match.game.tick == 40
    assert sitting.match.snapshot() == unbroken.match.snapshot()
    assert replayed(database, "broken") == unbroken.states
    check_save(database, "broken")


def test_standing_orders_and_the_screen_are_saved(database):
    sitting = Sitting.new(database, "game")
    view = sitting.match.game.view(0)
    cell = view.mine[0]
    sitting.match.order(0, Supply(cell.id, view.targets(cell)[0].id))
    sitting.save({"speed": 4})
    assert open_save(database, "game").moment.snapshot["screen"] == {"speed": 4}
    resumed = Sitting.resume(database, "game")
    assert resumed.match.game.supply_lines
    assert resumed.play(20).match.snapshot() == sitting.play(20).match.snapshot()


@pytest.mark.parametrize("seed", [2**63, 2**64 - 1, -5])
def test_any_seed_is_kept(database, seed):
    saved(database, "game", 1, Setup.for_person("virus", seed, {}))
    assert open_save(database, "game").setup.seed == seed


def test_the_latest_save_comes_first(database):
    first = saved(database, "first", 1)
    saved(database, "second", 1)
    assert names(database) == ["second", "first"]
    first.play(1).save()
    assert [info.name for info in list_saves(database)[:1]] == ["first"]
    assert open_save(database, None).info.name == "first"


def test_the_latest_save_is_the_last_written_whatever_the_clock_did(database):
    begun_campaign(database)
    for table in ("games", "campaigns"):
        sql(database.path, f"UPDATE {table} SET updated = '2999-01-01 00:00:00.000000'")
    saved(database, "new", 1)
    create_campaign(database, "Newer", "virus", "", MISSIONS)
    assert open_save(database, None).info.name == "new"
    assert list_campaigns(database)[0].name == "Newer"
    listed = [row["name"] for row in Catalogue(database).rows()]
    assert listed == ["Newer", "new", "Tour", "second", "first"]


@pytest.mark.parametrize(
    "name", ["[/red]x", "'; DROP TABLE games", "100%_", "🦠 游戏", "a\x1b[2Jb"]
)
def test_a_name_is_only_text(database, name):
    assert [saved(database, name, 1).writer.name for _ in range(3)] == [
        name,
        f"{name}-2",
        f"{name}-3",
    ]
    assert find_save(database, name).name == name


def test_a_name_is_found_however_its_accents_were_typed(database):
    saved(database, " cafe\u0301 ", 1)
    assert is_taken(database, "caf\u00e9")


@pytest.mark.parametrize(
    ("name", "cause"), [(" ", "empty"), ("x" * 101, "at most 100"), ("a\udc80", "not text")]
)
def test_bad_names_are_refused(database, name, cause):
    with pytest.raises(UserError, match=cause):
        saved(database, name)


def test_renaming_onto_a_name_in_use_needs_leave(database):
    saved(database, "a", 1)
    saved(database, "b", 2)
    with pytest.raises(NameInUse):
        rename_save(database, "a", "b")
    rename_save(database, "a", "a")
    assert find_save(database, "b").tick == 2
    rename_save(database, "a", "b", replace=True)
    assert [(info.name, info.tick) for info in list_saves(database)] == [("b", 1)]


def test_deleting_leaves_no_rows_behind(database):
    saved(database, "game")
    delete_save(database, "game")
    for table in ("games", "snapshots", "orders"):
        assert sql(database.path, f"SELECT * FROM {table}") == []
    with pytest.raises(NoSuchName, match="no save named 'game'"):
        delete_save(database, "game")


@pytest.mark.parametrize(
    "data",
    [b"", b"junk", "text", 7, pack_json({"game": {}})[:-3], pack_json({}), zlib.compress(b"\xff")],
)
def test_a_damaged_latest_snapshot_falls_back_and_the_next_save_heals_it(database, data):
    sitting = saved(database, "game", 30).play(4).save()
    sql(database.path, "UPDATE snapshots SET data = ? WHERE tick = 34", data)
    opened = open_save(database, "game")
    assert opened.moment.tick == 30
    assert "tick 30" in opened.warning
    with pytest.raises(Damaged, match="save 'game': the snapshot of tick 34 is damaged"):
        check_save(database, "game")

    resumed = Sitting.resume(database, "game").play(2, orders=True).save()
    assert not resumed.displaced
    check_save(database, "game")
    assert replayed(database, "game") == {t: sitting.states[t] for t in range(30)} | resumed.states


def test_a_save_with_no_whole_snapshot_says_so(database):
    saved(database, "game")
    sql(database.path, "UPDATE snapshots SET data = x'00'")
    with pytest.raises(Damaged, match="the snapshot of tick 30 is damaged"):
        open_save(database, "game")


@pytest.mark.parametrize(
    ("damage", "cause", "resumes_at"),
    [
        ("UPDATE orders SET data = x'00' WHERE game_id = 1", "the log after tick 0", 60),
        ("DELETE FROM orders WHERE game_id = 1 AND seq = 0", "log after tick 0 is missing", 60),
        ("DELETE FROM orders WHERE game_id = 1 AND seq = 25", "does not lead to tick 50", 60),
        ("DELETE FROM snapshots WHERE game_id = 1 AND seq = 25", "does not lead to tick 50", 60),
        ("UPDATE snapshots SET data = '' WHERE game_id = 1 AND seq = 25", "of tick 25", 60),
        ("DELETE FROM snapshots WHERE game_id = 1 AND seq = 60", "latest snapshot", 50),
        ("UPDATE snapshots SET tick = 'x' WHERE game_id = 1 AND seq = 60", "latest snapshot", 50),
        ("UPDATE snapshots SET seq = 'x' WHERE game_id = 1 AND seq = 60", "latest snapshot", 50),
        ("UPDATE games SET tick = 'x', seq = x'ff', updated = 3 WHERE id = 1", "latest", 60),
        ("UPDATE games SET game = x'ff', result = 1.5, origin_name = 2 WHERE id = 1", "latest", 60),
        ("UPDATE games SET setup = 'x' WHERE id = 1", "its set-up is damaged", None),
        ("DELETE FROM snapshots WHERE game_id = 1", "it has no snapshot", None),
        ("UPDATE snapshots SET rules_version = 99 WHERE game_id = 1", "newer version", None),
    ],
)
def test_one_damaged_save_is_named_and_hides_no_other(database, damage, cause, resumes_at):
    saved(database, "hit", 60)
    saved(database, "whole", 3)
    sql(database.path, damage)
    assert sorted(names(database)) == ["hit", "whole"]
    check_save(database, "whole")
    with pytest.raises(UserError, match=f"save 'hit': .*{cause}"):
        check_save(database, "hit")
    if resumes_at is None:
        with pytest.raises(UserError, match=cause):
            open_save(database, "hit")
    else:
        Sitting.resume(database, "hit").play(1).save()
        assert open_save(database, "hit").moment.tick == resumes_at + 1
    delete_save(database, "hit")
    assert names(database) == ["whole"]


def test_a_save_whose_numbers_have_no_room_to_grow_opens_with_a_warning(database):
    sitting = Sitting.new(database, "game")
    sitting.match.game.core.cells[0].viruses = 2**52
    sitting.play(1).save()
    assert "may not open again" in open_save(database, "game").warning
