import random

import pytest

from tests.benchmarks.puzzles import examine
from tests.mining.positions import battle_of, play_game, positions_in
from tests.mining.search import DO_NOTHING, Search
from tests.mining.shortcuts import plain_win, scripted_win, solves, step
from tests.mining.solving import glance
from vwtui.games.virus.analysis.forecast import after
from vwtui.games.virus.analysis.puzzles import HINTS, Puzzle, puzzles
from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.rng import Rng

SAMPLE = [next(each for each in puzzles() if each.theme == theme) for theme in HINTS]


def by_theme(each):
    return each.theme


@pytest.mark.parametrize("each", SAMPLE, ids=by_theme)
def test_the_search_plays_as_the_engine_does(each):
    start, rng = battle_of(each), random.Random(1)
    search, plans = Search(start), DO_NOTHING
    for _ in range(3):
        plans = search.longer(plans)
        plans = plans.only(rng.sample(range(len(plans)), min(60, len(plans))))
    for number, held in enumerate(search.held(plans).T):
        battle, plan = after(start), each._replace(commands=search.rows(plans, number)).solution
        for tick, cells in enumerate(held):
            assert not step(battle, [o for when, orders in plan if when == tick for o in orders])
            assert cells == sum(1 << cell.id for cell in battle.cells if cell.colour == "Red")


def test_the_search_knows_every_command_that_lands_in_time():
    places = (0, 0, "Red", 20), (2.5, 0, "Red", 1), (5, 0, "Blue", 9), (9, 0, "None", 9)
    cells = [[*place, "Happy", 10, 1] for place in places]
    search = Search(battle_of(Puzzle(1, "", 1, 5, 2, cells, [], [], [])))
    plans = search.longer(DO_NOTHING)
    rows = [row for number in range(len(plans)) for row in search.rows(plans, number)]
    at_once = [[[0], 1], [[0], 1, 0.5], [[0], 2], [[0], 2, 0.5], [[1], 0], [[1], 2], [[0, 1], 2]]
    at_once += [[[0], mood] for mood in CHOOSABLE_MOODS]
    assert sorted(str(row[1:]) for row in rows if row[0] == 0) == sorted(map(str, at_once))
    assert max(tick for tick, cells, aim, *_ in rows if 0 in cells and aim == 2) == 0


def test_the_shortcuts_win_a_position_that_needs_no_thought():
    cells = [[0, 0, "Red", 90, "Happy", 10, 1], [3, 0, "Blue", 9, "Happy", 10, 1]]
    easy = Puzzle(1, "", 1, 5, 1, cells, [], [], [])
    assert plain_win(easy) == "sending everything every tick"
    assert scripted_win(easy)


@pytest.mark.parametrize("each", puzzles()[:120:40], ids=by_theme)
def test_a_sample_meets_the_standard(each):
    assert examine(each)[1] is None


def test_what_is_found_in_a_played_game_is_won_by_its_answer():
    rng = Rng(1)
    positions = (position for _ in range(20) for position in positions_in(play_game(rng), rng))
    found = next(find.puzzle for each in positions for find in glance(each, with_detours=False))
    assert solves(battle_of(found), found.solution)
    assert not solves(battle_of(found), [])
