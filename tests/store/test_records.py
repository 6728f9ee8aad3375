"""What the results add up to: the rating and the tallies."""

import re
from pathlib import Path
from statistics import fmean

import pytest

from tests.store.history import result
from vwtui.games.virus.bots.levels.styles import STYLES
from vwtui.games.virus.definition import LADDER
from vwtui.match.ladder import quick_match
from vwtui.rng import Rng
from vwtui.store.records import Rating, Records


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
    assert [LADDER.levels.get(entrant.bot) for entrant in setup.entrants] == [None, level]
    assert setup.rated
    assert setup.seed != quick_match("virus", rating).seed


def test_quick_match_varies_the_style_and_the_size_and_keeps_a_newcomers_map_small():
    first, best = ([quick_match("virus", rating) for _ in range(300)] for rating in (1000, 9000))
    assert {setup.entrants[1].bot for setup in first} == {f"level2:{name}" for name in STYLES}
    assert {setup.settings["cells"] for setup in first} == {14, 16, 18, 20}
    assert {setup.settings["cells"] for setup in best} == set(range(14, 31, 2))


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
