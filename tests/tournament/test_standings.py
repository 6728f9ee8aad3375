import csv
import io
from collections import Counter
from math import comb

import pytest

from vwtui.errors import UserError
from vwtui.game import Outcome
from vwtui.match.seats import Health
from vwtui.tournament import report
from vwtui.tournament.plan import Plan
from vwtui.tournament.playing import Record
from vwtui.tournament.standings import Results, median_interval, share_interval

ABC = ["a=idle", "b=idle", "c=idle"]


def results_of(plan, outcomes, order=list):
    results = Results(plan)
    for fixture, (winner, scores) in order(list(zip(plan.fixtures(), outcomes, strict=False))):
        errors, health = (0,) * len(scores), (Health(),) * len(scores)
        results.add(Record(fixture, Outcome(winner, scores, ""), 9, errors, (), health))
    return results


def test_each_pair_plays_its_games_with_seats_alternating():
    plan = Plan.make("virus", ABC, games=4, seed=1)
    fixtures = list(plan.fixtures())
    assert [fixture.number for fixture in fixtures] == list(range(1, plan.total + 1))
    seatings = Counter(fixture.seats for fixture in fixtures)
    assert seatings == {(one, other): 2 for one in range(3) for other in range(3) if one != other}
    assert len({fixture.seed for fixture in fixtures}) == 4


def test_another_entrant_does_not_change_a_pairs_games():
    def games_of_a_and_b(bots):
        plan = Plan.make("virus", bots, games=4, seed=1)
        return [s for s in map(plan.setup_of, plan.fixtures()) if "c" not in s.names]

    assert games_of_a_and_b(ABC[:2]) == games_of_a_and_b([ABC[2], *ABC[:2]])


@pytest.mark.parametrize(
    ("bots", "more", "cause"),
    [
        (["idle"], {}, "at least 2 bots"),
        (ABC, {"games": 400_000}, "1,200,000 games in all"),
        (ABC, {"options": {"teams": 3}}, "3 teams"),
        (ABC, {"seed": 2**70}, "the seed"),
    ],
)
def test_a_plan_that_cannot_be_played_is_refused(bots, more, cause):
    with pytest.raises(UserError, match=cause):
        Plan.make("virus", bots, **more)


def test_duels_rank_by_share_with_a_draw_as_half():
    plan = Plan.make("virus", ABC, games=2, seed=1)
    # a-b, a-c, b-c, then b-a, c-a, c-b
    outcomes = [
        (1, (0, 5)),
        (None, (90, 1)),
        (0, (7, 0)),
        (None, (3, 80)),
        (0, (2, 0)),
        (0, (4, 0)),
    ]
    results = results_of(plan, outcomes)
    table = [(s.bot, s.wins, s.draws, s.losses, s.share, s.median) for s in results.standings()]
    assert table == [("b", 2, 1, 1, 0.625, 4), ("c", 2, 1, 1, 0.625, 1.5), ("a", 0, 2, 2, 0.25, 40)]
    assert results.head_to_head("a", "b") == (0, 1, 1)
    assert results.head_to_head("c", "a") == (1, 1, 0)
    assert report.document(results) == report.document(results_of(plan, outcomes, reversed))


def test_a_field_ranks_by_median_not_mean():
    plan = Plan.make("zombies", ["a=gunner", "b=gunner", "c=gunner"], games=3, seed=1)
    results = results_of(plan, [(0, (900, 20, 1)), (1, (5, 30, 1)), (None, (6, 6, 1))])
    table = [(s.bot, s.median, s.interval, s.wins, s.draws, s.losses) for s in results.standings()]
    assert table == [
        ("b", 20, (6, 30), 1, 1, 1),
        ("a", 6, (5, 900), 1, 1, 1),
        ("c", 1, (1, 1), 0, 0, 3),
    ]
    assert results.head_to_head("a", "c") == (3, 0, 0)


def test_a_bot_that_has_not_played_yet_comes_last():
    plan = Plan.make("virus", ["c=idle", "a=idle", "b=idle"], seed=1)
    last = results_of(plan, [(1, (0, 5))]).standings()[-1]
    assert (last.bot, last.games, last.interval) == ("b", 0, (0, 1))


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("+SUM(A1)", "'+SUM(A1)"),
        ("@cmd", "'@cmd"),
        ("-1", "'-1"),
        ("007", "'007"),
        ("TRUE", "'TRUE"),
        ('zoë, "z"\x1b', 'zoë, "z"\\x1b'),
    ],
)
def test_names_stay_text_in_a_spreadsheet(name, cell):
    results = results_of(Plan.make("virus", [f"{name}=idle", "idle"], seed=1), [(0, (5, 0))])
    for text in report.standings_csv(results), report.games_csv(results):
        assert text.startswith("\ufeff") != name.isascii()
        assert next(csv.DictReader(io.StringIO(text)))["bot"] == cell


@pytest.mark.parametrize(
    ("points", "games", "expected"),
    [(50, 100, (0.4038, 0.5962)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1)), (0, 0, (0, 1))],
)
def test_wilsons_interval(points, games, expected):
    assert share_interval(points, games) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("count", [6, 9, 19, 20, 100, 1500])
def test_the_medians_interval_is_the_narrowest_that_reaches_95_percent(count):
    def coverage(low):
        return sum(comb(count, below) for below in range(low + 1, count - low)) / 2**count

    low, high = median_interval(range(count)[::-1])
    assert high == count - 1 - low
    assert coverage(low) >= 0.95 > coverage(low + 1)


def test_a_few_scores_give_their_range():
    assert median_interval([7]) == (7, 7)
    assert median_interval([3, 9, 1, 4, 5]) == (1, 9)
