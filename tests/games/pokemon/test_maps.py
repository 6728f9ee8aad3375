import json
import re
from itertools import permutations

import pytest
from hypothesis import given

from tests.games.pokemon.graphs import graph_data, road_data
from tests.junk import spoilt
from tests.reach import must_reach, reached
from vwtui.errors import UserError
from vwtui.games.pokemon import own_maps
from vwtui.games.pokemon.definition import make_settings, notice, read_graph
from vwtui.games.pokemon.graph import load_graph
from vwtui.games.pokemon.world import JavaRandom, spawn

PAIR = {0: (0, 0), 1: (1, 0)}
BOTH_WAYS = [(0, 1, 1), (1, 0, 1)]


def assert_edges_are_found(graph):
    random = JavaRandom.seeded(5)
    for _ in range(100):
        pokemon = spawn(graph, random)
        assert graph.edges_under(pokemon.pos, pokemon.type)[0][:2] == (pokemon.src, pokemon.dest)


@pytest.mark.parametrize(("name", "nodes"), [("A0", 11), ("A1", 17), ("A2", 31), ("A3", 40)])
def test_our_maps_are_sound(name, nodes):
    graph = load_graph(own_maps.build(own_maps.DESIGNS[name]).dump())
    assert len(graph.nodes) == nodes
    assert len(json.dumps(graph.dump())) < 10_000  # a student's client reads no more
    assert_edges_are_found(graph)


@pytest.mark.parametrize("name", own_maps.DESIGNS)
def test_the_courses_maps_read_whole(shared, name):
    path = shared / "pokemon/data" / name
    assert read_graph(path).dump() == json.loads(path.read_text())
    assert_edges_are_found(read_graph(path))


def test_a_path_follows_weights_and_directions():
    places = {5: (0, 0), 7: (1, 0), 9: (0, 1)}
    graph = load_graph(graph_data(places, [(5, 9, 3), (5, 7, 1), (7, 9, 1), (9, 5, 1)]))
    assert (graph.path(5, 9), graph.path(9, 7), graph.path(7, 7)) == ((7, 9), (5, 7), ())
    assert graph.distances(5) == {5: 0, 7: 1, 9: 2}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([], "must be a table"),
        ({"Nodes": []}, 'needs the key "Edges"'),
        (graph_data({}, []), "at least 2 nodes"),
        (graph_data(PAIR, []), "not strongly connected"),
        (graph_data(PAIR, [(0, 1, 1)]), "no path leads from node 1 to node 0"),
        (graph_data(PAIR, [(1, 0, 1)]), "no path leads from node 0 to node 1"),
        (graph_data(PAIR, [(0, 1, 0)]), "from 0 to 1 has weight 0, and a weight must be positive"),
        (graph_data(PAIR, [(0, 1, -2)]), "has weight -2"),
        (
            graph_data(PAIR, [(0, 1, float("nan"))]),
            "entry 1 of Edges: the weight w must be a finite",
        ),
        (graph_data(PAIR, [(0, 1, "heavy")]), "must be a number"),
        (graph_data(PAIR, [(0, 4, 1)]), "names node 4, which is not in Nodes"),
        (graph_data(PAIR, [(0, 0, 1)]), "is a loop"),
        (graph_data(PAIR, BOTH_WAYS * 2), "is listed twice"),
        (graph_data({0: (0, 0), 1: ("x", 0)}, BOTH_WAYS), 'entry 2 of Nodes: pos must be "x,y,z"'),
        (graph_data({0: (0, 0), 1: ("inf", 0)}, BOTH_WAYS), "finite"),
        ({"Nodes": [{"id": 0}], "Edges": []}, 'needs the key "pos"'),
        ({"Nodes": [{"id": 0, "pos": "0,0"}] * 2, "Edges": []}, "node 0 is listed twice"),
        (road_data(501), "the limit is 500"),
    ],
)
def test_a_bad_graph_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "A0").write_text(json.dumps(data))
    with pytest.raises(UserError, match=f"A0: .*{re.escape(cause)}"):
        make_settings({"maps": str(tmp_path)}, None)


TRIANGLE = graph_data(
    {0: (0.0, 0.0), 1: (0.01, 0.0), 2: (0.0, 0.01)},
    [(src, dest, 1.5) for src, dest in permutations(range(3), 2)],
)


@must_reach(loaded=0.08)
@given(spoilt(TRIANGLE))
def test_junk_in_a_graph_is_a_message_or_harmless(data):
    try:
        graph = load_graph(data)
    except UserError:
        return
    reached("loaded")
    assert all(graph.distances(node).keys() == graph.nodes.keys() for node in graph.nodes)
    assert load_graph(graph.dump()).dump() == graph.dump()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_graph_reads_however_it_was_saved(tmp_path, encoding):
    text = json.dumps(road_data(), indent=2).lower().replace("\n", "\r\n")
    (tmp_path / "a1.JSON").write_bytes(text.encode(encoding))
    assert make_settings({"stage": 5, "maps": str(tmp_path)}, None)["graph"] == road_data()


def test_maps_come_from_the_option_then_the_data_folder_then_the_game(tmp_path, monkeypatch):
    def choice(**options):
        settings = make_settings(options, None)
        return len(settings["graph"]["Nodes"]), notice(settings)

    monkeypatch.chdir(tmp_path)
    assert choice()[0] == 11
    assert "built-in" in choice()[1]
    for folder, nodes in (("data", 3), ("mine", 4)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "A0").write_text(json.dumps(road_data(nodes)))
    assert choice() == (3, "Using the maps in data.")
    assert choice(maps="mine") == (4, "Using the maps in mine.")
    with pytest.raises(UserError, match="mine: it is not a folder with the graph A1"):
        choice(maps="mine", stage=4)
