"""What the results add up to: the rating, the tallies and the daily map's times."""

import hashlib
import json
import re
from dataclasses import replace
from datetime import date
from pathlib import Path
from statistics import fmean

import pytest

from tests.store.finishing import finished, resign
from tests.store.history import daily, result
from tests.store.saving import Sitting, saved, sql
from vwtui.games.virus.definition import LADDER
from vwtui.match.ladder import daily_map, quick_match, today
from vwtui.match.runner import Match
from vwtui.rng import Rng
from vwtui.store.records import DAY, DailyTimes, Rating, Records


def test_a_win_gains_more_against_a_stronger_level_and_a_draw_pulls_towards_it():
    start = Rating()
    assert start.after("loss", 1000).mean < 1000 == start.after("draw", 1000).mean
    assert 1000 < start.after("win", 800).mean < start.after("win", 1200).mean
    assert start.after("draw", 800).mean < 1000 < start.after("draw", 1200).mean
    assert start.after("win", 1000).uncertainty < start.uncertainty


def test_between_certain_ratings_a_lead_of_400_wins_ten_games_to_one():
    sure = Rating(1400, 1)
    gain, loss = sure.after("win", 1800).mean - 1400, 1400 - sure.after("loss", 1800).mean
    assert gain / loss == pytest.approx(10, rel=0.05)


@pytest.mark.parametrize("level", ["level1", "level5", "level10"])
def test_quick_match_finds_a_players_level(level):
    rng, results = Rng(1), []
    for _ in range(40):
        rival = Records(results).even_level
        chance = 1 / (1 + 10 ** ((LADDER.ratings[rival] - LADDER.ratings[level]) / 400))
        results.append(result("win" if rng.random() < chance else "loss", rival))
    assert Records(results).rating.mean == pytest.approx(LADDER.ratings[level], abs=200)


def test_beating_the_lowest_level_over_and_over_stops_paying_and_costs_nothing():
    assert Records([result("win", "level1")] * 50).rating.mean == LADDER.ratings["level1"] + 400
    assert Rating(2000).after("win", LADDER.ratings["level1"]).mean == 2000


@pytest.mark.parametrize(
    ("rating", "level"), [(-50, "level1"), (1000, "level2"), (1600, "level5"), (9000, "level10")]
)
def test_a_quick_match_is_against_the_nearest_level_on_terms_that_are_rated(rating, level):
    setup = quick_match("virus", rating)
    assert [entrant.bot for entrant in setup.entrants] == [None, level]
    assert setup.rated
    assert setup.seed != quick_match("virus", rating).seed


def test_only_rated_games_move_the_rating_the_streak_and_the_levels_tallies():
    rated = [result(verdict, "level2") for verdict in ("win", "win", "draw", "loss", "win")]
    others = [
        result("loss", "level2", kind="practice"),
        result("win", "level3", kind="daily"),
        result("loss", "Ann", "level2", kind="friend"),
        result("win", "Ann", kind="friend"),
    ]
    records = Records([rated[0], *others, *rated[1:]])
    assert records.curve == Records(rated).curve and len(records.curve) == 6
    assert (records.streak, records.longest_streak) == (1, 2)
    assert records.levels["level2"] == {"win": 3, "draw": 1, "loss": 1}
    assert records.friends == {"Ann": {"win": 1, "loss": 1}, "level2": {"loss": 1}}


def test_a_rating_settles_where_the_manual_says():
    manual = Path(__file__).parents[2].joinpath("docs", "records.md").read_text(encoding="utf-8")
    shares = re.findall(r"\| (\d+) in (\d+) ", manual)
    gaps = re.search(r"\| you settle, from its rating \|(.*)\|", manual)[1].split("|")
    for (wins, games), gap in zip(shares, gaps, strict=True):
        ratings = [Rating(2000)]
        for game in range(4 * 132):
            verdict = "win" if game % int(games) < int(wins) else "loss"
            ratings.append(ratings[-1].after(verdict, 2000))
        assert fmean(rating.mean for rating in ratings[-132:]) == pytest.approx(
            2000 + int(gap), abs=2
        )
        if not int(gap):
            even = ratings[-1]
            gain = even.after("win", even.shown).mean - even.mean
            assert (
                f"± {even.uncertainty:.0f}, where an even game is worth about {gain:.0f}" in manual
            )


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
