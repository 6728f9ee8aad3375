import hashlib
import json
from dataclasses import replace
from datetime import date

from tests.store.finishing import finished, resign
from tests.store.history import daily, result
from tests.store.saving import Sitting, saved, sql
from vwtui.match.ladder import daily_map
from vwtui.match.runner import Match
from vwtui.store.records import DAY, DailyTimes, Records, today

NEW_YEAR = date(2027, 1, 1)


def test_a_date_gives_the_same_map_on_every_machine_and_in_every_release():
    days = [NEW_YEAR + n * DAY for n in range(14)]
    maps = [json.dumps(Match(daily_map("virus", day)).game.dump()["cells"]) for day in days]
    assert len(set(maps)) == len(days)
    assert hashlib.sha256("".join(maps).encode()).hexdigest()[:8] == "a71d4fe8"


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
    for more in (5, 2, 4):
        last = resign(begun_on(NEW_YEAR, database, daily_map("virus", NEW_YEAR)).play(more), 1)
        last.save()
    resign(Sitting.branch(database, last.writer.name, 1), 1).save()
    records = Records.read(database)
    assert records.daily.best == {NEW_YEAR: 5}
    assert [each.kind for each in records.results] == ["daily", "daily", "daily", "practice"]


def test_another_days_map_or_easier_terms_set_no_time(database):
    setup = daily_map("virus", NEW_YEAR)
    weaker = replace(setup, entrants=(setup.entrants[0], replace(setup.entrants[1], bot="level1")))
    smaller = replace(setup, settings=setup.settings | {"cells": 16})
    for day, tried in [(NEW_YEAR + DAY, setup), (NEW_YEAR, weaker), (NEW_YEAR, smaller)]:
        resign(begun_on(day, database, tried), 1).save()
    finished(database, daily_map("virus", today() + 2 * DAY))
    records = Records.read(database)
    assert len(records.results) == 4 and not records.daily.best
