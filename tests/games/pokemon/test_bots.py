import json

import pytest

from tests.games.pokemon.graphs import ROAD, agent_at, chase_of, graph_data, pokemon_on, road_data
from vwtui.cli.pokemon import play_stage
from vwtui.game import Briefing
from vwtui.games.pokemon.bots import BOTS
from vwtui.games.pokemon.graph import load_graph
from vwtui.games.pokemon.orders import Place, Route
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup


def orders_of(bot, chase):
    player = BOTS[bot]()
    player.join(Briefing("You", 1, chase.briefing()))
    return player.play(chase.tick, chase.view(0))


def routes_of(bot, agents, pokemons, graph=ROAD):
    orders = orders_of(bot, chase_of(agents, pokemons, graph))
    return {order.agent: order.nodes for order in orders}


def result_of(bot, stage, maps=None, seed=None):
    setup = Setup.for_bots("pokemon", seed, {"stage": stage, "maps": maps}, [bot])
    return play_stage(setup, Limits(), pytest.fail)


def test_nearest_chases_no_pokemon_twice():
    routes = routes_of("nearest", [agent_at(1), agent_at(2, 1)], [pokemon_on(2, 3)])
    assert routes == {0: (), 1: (3,)}


def test_nearest_weighs_speed():
    routes = routes_of("nearest", [agent_at(0, speed=5), agent_at(2, 1)], [pokemon_on(3, 4)])
    assert routes == {0: (1, 2, 3, 4), 1: ()}


def test_planner_passes_up_the_nearest_pokemon_for_a_better_tour():
    pokemons = [pokemon_on(2, 1, 0.3), pokemon_on(2, 3, 0.6), pokemon_on(3, 4), pokemon_on(4, 3)]
    assert routes_of("nearest", [agent_at(2)], pokemons) == {0: (1,)}
    assert routes_of("planner", [agent_at(2)], pokemons) == {0: (3, 4, 3, 2, 1)}


def test_planner_takes_the_speed_up_first():
    pokemons = [pokemon_on(2, 1, 0.3, value=9), pokemon_on(2, 3, 0.4, value=10)]
    assert routes_of("planner", [agent_at(2, value=40)], pokemons)[0][0] == 3


def test_planner_takes_what_it_can_reach_before_the_end():
    chase = chase_of([agent_at(2)], [pokemon_on(2, 1, value=5), *[pokemon_on(3, 4, value=15)] * 3])
    assert orders_of("planner", chase)[0].nodes[0] == 3
    chase.now = 59_000
    assert orders_of("planner", chase) == [Route(0, (1,))]


def test_planner_parks_a_spare_agent_away_from_its_team():
    graph = load_graph(road_data(12))
    agents = [agent_at(1, 0, graph), agent_at(2, 1, graph)]
    routes = routes_of("planner", agents, [pokemon_on(1, 0, graph=graph)], graph)
    assert routes[0] == (0,)
    assert routes[1][-1] >= 6


def test_planner_starts_where_its_tour_does():
    chase = chase_of([agent_at(0)], [pokemon_on(4, 3, value=5), pokemon_on(3, 2, value=15)])
    chase.tick = 0
    assert orders_of("planner", chase) == [Place(0, 4), Route(0, (3, 2))]


def test_planner_copes_with_more_pokemon_than_any_stage_has():
    pokemons = [pokemon_on(n % 4, n % 4 + 1, 0.2 + n / 100) for n in range(40)]
    assert routes_of("planner", [agent_at(0)], pokemons)[0][0] == 1


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(("length", "weight"), [(0, 1), (1e6, 1), (0.01, 1e-9), (0.01, 1e6)])
def test_an_odd_map_is_played_within_the_limit(tmp_path, bot, length, weight):
    data = graph_data({3: (0, 0), 8: (length, 0)}, [(3, 8, weight), (8, 3, weight)])
    (tmp_path / "A3").write_text(json.dumps(data))
    assert 0 <= result_of(bot, 14, str(tmp_path)).moves <= 300


def test_each_bot_beats_the_one_before_on_our_maps():
    totals = [sum(result_of(bot, k, seed=k * 7_000_003).grade for k in (3, 9, 13)) for bot in BOTS]
    assert 0 < totals[0] < totals[1] < totals[2]


def test_planner_beats_the_published_totals_on_seeds_that_tuning_never_saw(shared):
    rows, maps = json.loads((shared / "pokemon/stages.json").read_text()), shared / "pokemon/data"
    results = [result_of("planner", k, str(maps), (k + 1) * 7_000_003) for k in range(len(rows))]
    for result, row in zip(results, rows, strict=True):
        assert result.moves <= 10 * row["seconds"], row["stage"]
    assert sum(result.grade for result in results) > sum(row["best_published"] for row in rows)
