import json

import pytest

from tests.games.pokemon.graphs import ROAD, agent_at, graph_data, pokemon_on, world_of
from vwtui.games.pokemon.definition import read_graph
from vwtui.games.pokemon.graph import format_point, load_graph
from vwtui.games.pokemon.world import DEFAULT_SEED, JavaRandom, Stage, spawn


def test_the_generator_is_javas():
    assert JavaRandom.seeded(3331).next_double() == 0.8457214713271008
    assert JavaRandom.seeded(-1).next_double() == JavaRandom.seeded(2**64 - 1).next_double()


def test_stages_and_their_first_pokemon_are_the_courses(shared):
    rows = json.loads((shared / "pokemon/stages.json").read_text())
    assert len(rows) == 16
    for row in rows:
        stage = Stage.numbered(row["stage"])
        assert stage[1:] == (row["graph"], row["pokemons"], row["agents"], row["seconds"])
        graph = read_graph(shared / "pokemon/data" / stage.map)
        random = JavaRandom.seeded(DEFAULT_SEED)
        for expected in row["first_spawns"]:
            found = spawn(graph, random)
            assert (found.src, found.dest) == (expected["src"], expected["dest"])
            assert (found.value, format_point(found.pos)) == (expected["value"], expected["pos"])


def test_an_agent_is_its_share_of_the_way_along():
    world = world_of([agent_at(0, dest=1, speed=2, sent=100)], [])
    world.move(225)
    assert world.agents[0].pos == pytest.approx((0.0025, 0, 0))
    assert (world.agents[0].src, world.agents[0].dest, world.moves) == (0, 1, 1)


@pytest.mark.parametrize(("now", "arrived"), [(999, False), (1000, True), (9000, True)])
def test_an_agent_stops_on_the_far_node(now, arrived):
    world = world_of([agent_at(0, dest=1)], [])
    world.move(now)
    assert (world.agents[0] == agent_at(1)) is arrived


@pytest.mark.parametrize(("now", "grade"), [(399, 0), (401, 10), (599, 10), (601, 0), (1000, 0)])
def test_a_catch_needs_a_move_within_reach(now, grade):
    pokemon = pokemon_on(0, 1)
    world = world_of([agent_at(0, dest=1)], [pokemon])
    world.move(now)
    assert world.grade == grade
    assert len(world.pokemons) == 1
    assert (pokemon in world.pokemons) == (grade == 0)


def test_a_pokemon_facing_the_other_way_is_not_caught():
    world = world_of([agent_at(0, dest=1)], [pokemon_on(1, 0)])
    world.move(500)
    assert world.grade == 0


def test_a_pokemon_is_caught_from_another_edge_into_the_same_node():
    places = {0: (0, 0), 1: (0.002, 0), 2: (0, 0.001)}
    graph = load_graph(graph_data(places, [(0, 1, 1), (2, 1, 1), (1, 0, 1), (0, 2, 1)]))
    world = world_of([agent_at(2, 0, graph, dest=1)], [pokemon_on(0, 1, 0.8, 7, graph)], graph)
    world.move(900)
    assert world.grade == 7


def test_one_move_catches_several_but_each_only_once():
    agents = [agent_at(0, number, dest=1) for number in range(2)]
    world = world_of(agents, [pokemon_on(0, 1, 0.45), pokemon_on(0, 1, 0.55, value=5)])
    world.move(500)
    assert [agent.value for agent in world.agents] == [15, 0]


@pytest.mark.parametrize(
    ("speed", "value", "after"), [(1, 39, 1), (1, 40, 2), (2, 89, 2), (2, 90, 5), (1, 95, 2)]
)
def test_speed_rises_one_step_after_a_move(speed, value, after):
    world = world_of([agent_at(0, dest=1, speed=speed, value=value)], [pokemon_on(0, 1)])
    world.move(500 // speed)
    assert world.agents[0].speed == after


def test_a_new_speed_counts_for_the_whole_edge():
    world = world_of([agent_at(0, dest=1, value=45)], [pokemon_on(0, 1, 0.3)])
    world.move(300)
    world.pokemons.clear()
    world.move(301)
    assert world.agents[0].pos == pytest.approx(ROAD.point(0, 1, 0.602))
