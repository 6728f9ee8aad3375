"""The daily map: what each day brings, its medals, and which games set a time."""

import shutil
from dataclasses import replace
from datetime import date
from itertools import pairwise
from pathlib import Path

import pytest

from tests.program import call_json
from tests.store.finishing import against, finished, resign
from tests.store.history import daily, result
from tests.store.saving import Sitting, at_old_schema, saved, sql
from vwtui.games.virus import definition
from vwtui.games.virus.bots.levels.styles import STYLES
from vwtui.games.virus.definition import LADDER
from vwtui.match import ladder
from vwtui.match.ladder import daily_map, shape_of, today
from vwtui.match.runner import Match
from vwtui.store.database import Database
from vwtui.store.records import DAY, DailyTimes, Records
from vwtui.store.saves import check_save

NEW_YEAR = date(2027, 1, 1)
TARGETS = (60, 90, 135)


@pytest.mark.parametrize("count", range(5, 11))
def test_the_kind_and_the_style_change_every_day_and_every_pair_comes_up(monkeypatch, count):
    kinds = dict.fromkeys(map(str, range(count)), definition.KINDS["ring"])
    monkeypatch.setattr(definition, "KINDS", kinds)
    days = [LADDER.daily(NEW_YEAR + n * DAY)[0] for n in range(200)]
    pairs = [(day["terrain"], day["opponent"].partition(":")[2]) for day in days]
    assert all(a[0] != b[0] and a[1] != b[1] for a, b in pairwise(pairs))
    assert set(pairs) == {(kind, style) for kind in kinds for style in STYLES}


def test_a_date_gives_the_same_game_and_targets_every_time():
    setup = daily_map("virus", NEW_YEAR)
    gold, silver, bronze = setup.targets
    assert 0 < gold < silver < bronze
    assert daily_map.__wrapped__("virus", NEW_YEAR) == setup == setup.load(setup.dump())


def test_pace_setters_that_do_not_win_still_leave_three_targets(monkeypatch):
    monkeypatch.setattr(ladder, "ladder_of", lambda _: LADDER._replace(pace_setters=["idle"]))
    assert daily_map.__wrapped__("virus", NEW_YEAR).targets == (250, 400, 600)


@pytest.mark.parametrize(
    ("ticks", "verdict", "medal"),
    [
        (60, "win", "gold"),
        (61, "win", "silver"),
        (135, "win", "bronze"),
        (136, "win", None),
        (2, "loss", None),
    ],
)
def test_a_win_within_a_target_earns_its_medal(ticks, verdict, medal):
    assert daily(NEW_YEAR, ticks, verdict, TARGETS).medal == medal


def test_the_shape_is_the_share_of_cells_from_start_to_end():
    game = Match(setup := against()).game
    game.stats.balance = [(1, 1), *((n, 8 - n) for n in (0, 1, 2, 3, 5, 7, 8))]
    assert shape_of(setup, game) == "▁▁▂▃▅▇█▄"


def test_a_time_on_another_map_of_that_day_neither_earns_a_medal_nor_hides_one():
    old, new = daily(NEW_YEAR, 40), daily(NEW_YEAR, 80, targets=TARGETS, shape="▄▅▇█")
    assert old.medal is None
    for results in ([old, new], [new, old]):
        line = DailyTimes(results).line(NEW_YEAR)
        assert line == "vwtui daily 2027-01-01: won in 80 ticks, 1-day streak, silver ▄▅▇█"


def test_a_streak_lasts_while_today_is_open_and_ends_with_a_day_not_won():
    won = [daily(NEW_YEAR - back * DAY) for back in (6, 5, 4, 1, 0, 0)]
    times = DailyTimes([*won, daily(NEW_YEAR - 2 * DAY, verdict="loss")])
    assert [times.streak(NEW_YEAR + n * DAY) for n in range(3)] == [2, 2, 0]
    assert times.longest_streak == 3


def test_the_line_has_the_quickest_win():
    tries = [daily(NEW_YEAR, 140), daily(NEW_YEAR, 113), daily(NEW_YEAR, 2, "loss")]
    times = DailyTimes([*tries, daily(NEW_YEAR, 200), result("win", "level3", kind="daily")])
    assert times.line(NEW_YEAR) == "vwtui daily 2027-01-01: won in 113 ticks, 1-day streak"
    assert times.line(NEW_YEAR + DAY) is None


def begun_on(day, database, setup):
    """The save is dated by hand, so that no test depends on the hour."""
    sitting = saved(database, None, 3, setup)
    sql(database.path, "UPDATE games SET begun = ? WHERE name = ?", str(day), sitting.writer.name)
    return sitting


def test_every_try_that_began_on_the_day_counts_but_no_rewind_and_none_is_rated(database):
    setup = replace(daily_map("virus", NEW_YEAR), targets=(4, 5, 7))
    for more in (5, 2, 4):
        last = resign(begun_on(NEW_YEAR, database, setup).play(more), 1).save()
    resign(Sitting.branch(database, last.writer.name, 1), 1).save()
    records = Records.read(database)
    assert records.daily.best[NEW_YEAR].ticks == 5
    counted = [*map(records.counts_as, records.results)]
    assert counted == ["daily", "daily, silver", "daily, bronze", "practice"]


def test_another_days_map_or_a_game_on_the_dates_seed_sets_no_time(database):
    setup = daily_map("virus", NEW_YEAR)
    by_hand = against("level3", setup.seed, rated=False)
    for day, tried in [(NEW_YEAR + DAY, setup), (NEW_YEAR, by_hand)]:
        resign(begun_on(day, database, tried), 1).save()
    records = Records.read(database)
    assert len(records.results) == 2 and not records.daily.best


def test_the_command_gives_the_medal_from_the_stored_targets(database):
    day = today()
    setup = replace(against(seed=int(f"{day:%Y%m%d}"), rated=False), targets=(1, 2, 3))
    finished(database, setup)
    shown = call_json("records")
    if today() != day:
        pytest.skip("it ran over midnight")
    assert shown["daily"]["targets"] == {"gold": 1, "silver": 2, "bronze": 3}
    assert (shown["daily"]["best"], shown["daily"]["medal"]) == (2, "silver")
    assert shown["daily"]["line"].endswith("silver ▄▄▄▄▄▄▄▄")
    assert shown["games"][0]["medal"] == "silver"


def test_a_daily_map_that_0_2_0_left_under_way_still_sets_a_time(database, tmp_path):
    shutil.copy(
        Path(__file__).parents[1] / "fixtures/0.2.0/saves.db", released := tmp_path / "0.db"
    )
    day = date(2026, 12, 26)
    for opponent in ("level3", "level1", "level3"):
        begun_on(day, database, against(opponent, 20261226, rated=False))
    ((its_setup,),) = sql(released, "SELECT setup FROM games WHERE name = 'daily'")
    sql(database.path, "UPDATE games SET setup = ? WHERE name = 'virus-1'", its_setup)
    sql(database.path, "UPDATE games SET setup = x'00' WHERE name = 'virus-3'")
    at_old_schema(database.path, tmp_path / "old.db", "0005")
    migrated = Database(tmp_path / "old.db")
    for name in ("virus-1", "virus-2"):
        resign(Sitting.resume(migrated, name), 1).save()
        check_save(migrated, name)
    records = Records.read(migrated)
    assert [*map(records.counts_as, records.results)] == ["daily", "practice"]
    assert records.daily.streak(day) == 1
