"""What every built-in mission must meet. `tests.benchmarks.missions` searches for much longer."""

from itertools import combinations

import pytest

from tests.games.virus.missions import (
    DOCUMENTS,
    HALF,
    PAUSE_PUZZLE,
    TUTORIALS,
    Player,
    keeps_pace,
    read_solutions,
)
from tests.games.virus.search import PAUSED, Search, best_bots_win, three_star_time
from vwtui.games.virus.rules.orders import Attack, Send, SetMood, Supply
from vwtui.store.campaigns import open_campaign
from vwtui.store.database import Database

every_mission = pytest.mark.parametrize("key", DOCUMENTS)
past_the_tutorials = pytest.mark.parametrize(
    "key", [key for key in DOCUMENTS if key not in (*TUTORIALS, PAUSE_PUZZLE)]
)


@every_mission
def test_the_recorded_solution_earns_three_stars_at_a_persons_pace(key):
    recorded = read_solutions()[key]
    you = Player(key, PAUSED).follow(recorded)
    assert you.stars == 3, "run python -m tests.games.virus.record_solutions"
    assert you.given == recorded
    assert keeps_pace(recorded) == (key != PAUSE_PUZZLE)


@pytest.mark.parametrize(
    "given",
    [
        {0: [Attack(0, 1)], 1: [Attack(0, 1)]},
        {0: [Attack(0, 1), Attack(1, 2)]},
        {0: [Attack(0, 2), Supply(1, 2)]},
        {0: [Attack(0, 2), Send(1, 2, HALF)]},
        {0: [Send(0, 2, HALF), Send(0, 2, HALF)]},
        {0: [Send(0, 1, 0.3)]},
        {0: [SetMood(0, "Busy"), SetMood(1, "Busy")]},
    ],
)
def test_what_is_beyond_a_persons_pace(given):
    assert not keeps_pace(given)


@every_mission
def test_doing_nothing_earns_no_star(key):
    you = Player(key)
    you.match.play()
    assert you.stars == 0


@past_the_tutorials
def test_the_strongest_bot_needs_half_the_three_star_time(key):
    too_soon = (three_star_time(Player(key).mission) - 1) // 2
    assert best_bots_win(key, too_soon) is None


@past_the_tutorials
def test_orders_given_while_paused_need_half_the_three_star_time(key):
    too_soon = (three_star_time(Player(key).mission) - 1) // 2
    assert not Search(key, PAUSED, advised=0).best(1, too_soon).stars


def test_the_search_finds_the_shortcuts_of_the_released_missions(released_database):
    released = open_campaign(Database(), "campaign").missions
    for number, tick in ((4, 0), (9, 6), (11, 9), (13, 9)):
        search = Search("", PAUSED, document=released[number - 1].document, advised=0)
        assert search.best(12, tick).stars, number


@every_mission
def test_no_cell_starts_on_top_of_another(key):
    assert min(a.distance(b) for a, b in combinations(Player(key).battle.cells, 2)) > 2.3


@every_mission
def test_it_has_a_briefing_and_a_par(key):
    assert DOCUMENTS[key]["briefing"] and DOCUMENTS[key]["par"]
