import tomllib
from collections import Counter
from datetime import date, timedelta
from itertools import groupby
from statistics import fmean

import pytest

from tests.mining.positions import battle_of, is_readable
from tests.mining.shortcuts import solves, step
from vwtui.errors import UserError
from vwtui.games.virus.analysis.puzzles import (
    HINTS,
    Puzzle,
    puzzle,
    puzzle_of,
    puzzles,
    why_failed,
)
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.rules.orders import Attack, Send, SetMood
from vwtui.games.virus.setup import new_battle
from vwtui.match.setup import Setup


def solved_by_a_person(battle, solution):
    while not battle.outcome:
        for order in (o for tick, orders in solution if tick == battle.tick for o in orders):
            battle.apply(0, order)
        step(battle, [])
    return battle.outcome.winner == 0


def test_every_solution_wins_and_doing_nothing_loses():
    for each in puzzles():
        setup = Setup.for_mission("virus", each.document)
        assert {entrant.bot for entrant in setup.entrants[1:]} == {"idle"}
        person, bot, idler = (
            new_battle(each.number + n, setup.settings, setup.names) for n in range(3)
        )
        assert solved_by_a_person(person, each.solution), each.number
        assert solves(bot, each.solution), each.number
        assert not solves(idler, []), each.number
        assert why_failed(idler).endswith(".")


def test_they_are_many_readable_and_all_different():
    assert [each.number for each in puzzles()] == [*range(1, len(puzzles()) + 1)]
    assert len({str(each.cells) for each in puzzles()}) == len(puzzles()) >= 200
    assert all(map(is_readable, puzzles()))
    assert {len(each.solution) for each in puzzles()} <= {1, 2, 3}


def test_each_theme_is_covered_and_is_in_its_solutions():
    themes = Counter(each.theme for each in puzzles())
    assert themes.keys() == HINTS.keys()
    assert min(count for theme, count in themes.items() if theme != "detour") >= 12
    for each in puzzles():
        orders = [order for _, given in each.solution for order in given]
        shown = {order.mood.lower() for order in orders if isinstance(order, SetMood)}
        signs = {
            "half": any(isinstance(order, Send) for order in orders),
            "timing": each.solution[-1][0] > 0,
            "detour": any(isinstance(o, Attack) and o.target != each.marked for o in orders),
            "third side": any(cell[2] == "Green" for cell in each.cells),
        }
        assert each.theme in shown or signs.get(each.theme), each.number


def test_they_rise_in_difficulty_with_the_themes_mixed():
    levels = {level: [*part] for level, part in groupby(puzzles(), lambda each: each.difficulty)}
    assert [each for part in levels.values() for each in part] == [*puzzles()]
    assert [*levels] == [1, 2, 3, 4, 5]
    lengths = [fmean(len(each.solution) for each in part) for part in levels.values()]
    assert lengths == sorted(lengths) and lengths[0] < lengths[-1]
    assert max(len([*run]) for _, run in groupby(each.theme for each in puzzles())) <= 4


def test_its_file_is_the_same_mission():
    for each in puzzles()[::40]:
        assert parse_map(tomllib.loads(each.toml())) == parse_map(each.document)


@pytest.mark.parametrize("number", [0, -1, len(puzzles()) + 1])
def test_a_number_out_of_range_is_refused(number):
    with pytest.raises(UserError, match=f"from 1 to {len(puzzles())}"):
        puzzle(number)


def test_the_days_go_through_all_puzzles_and_a_week_has_easy_and_hard():
    days = [puzzle_of(date(2027, 1, 1) + timedelta(n)) for n in range(len(puzzles()))]
    assert sorted(days) == [*puzzles()]
    weeks = ({each.difficulty for each in days[n : n + 7]} for n in range(len(days) - 6))
    assert min(map(len, weeks)) >= 3


def duel(marked, *orders):
    """Red's 40 is 3 ticks from Blue's 30, and Green's 70 is as far from both."""
    places = (0, 0, "Red", 40), (3, 0, "Blue", 30), (1.5, 2.5, "Green", 70)
    cells = [[*place, "Happy", 10, 1] for place in places]
    return battle_of(Puzzle(1, "timing", 1, 5, marked, cells, [], orders, []))


STRIKE = [Attack(0, 1)]


@pytest.mark.parametrize(
    ("marked", "orders", "tried", "why"),
    [
        (1, [], [], "When time ran out the cell needed 56 more."),
        (1, [], [(4, STRIKE)], "Your swarm was still 2 ticks away when time ran out."),
        (
            1,
            [],
            [(2, STRIKE)],
            "Your last strike fell short at tick 5, and when time ran out the cell needed 10 more.",
        ),
        (
            1,
            [[1, [2], 1]],
            [],
            "Green took it at tick 4, and when time ran out the cell needed 26 more.",
        ),
        (1, [[0, [2], 0]], [], "Red has no cell left."),
        (0, [[0, [2], 0]], [], "Green took the cell at tick 3, with 11 to spare."),
        (
            0,
            [[0, [2], 0, 0.85]],
            [],
            "An exact tie at tick 3 left the cell neutral: it needed 1 more.",
        ),
    ],
)
def test_why_a_try_failed(marked, orders, tried, why):
    battle = duel(marked, *orders)
    assert not solves(battle, tried)
    assert why_failed(battle) == why


@pytest.mark.parametrize("more", [9, 10])
def test_as_many_more_as_were_needed_do_take_the_cell(more):
    battle = duel(1)
    battle.core.cells[0].viruses += more
    assert solves(battle, [(2, STRIKE)]) == (more == 10)
