"""Small graphs and worlds whose times can be worked out by hand."""

from vwtui.games.pokemon.chase import Chase, Racer
from vwtui.games.pokemon.graph import load_graph
from vwtui.games.pokemon.view import Agent, Pokemon
from vwtui.games.pokemon.world import JavaRandom, Stage, World


def graph_data(places, edges):
    return {
        "Edges": [{"src": src, "w": weight, "dest": dest} for src, dest, weight in edges],
        "Nodes": [{"pos": f"{x},{y},0.0", "id": node} for node, (x, y) in places.items()],
    }


def road_data(nodes=5):
    """A straight two-way road: an edge takes 1 s at speed 1, and is 10 catching distances."""
    places = {node: (node / 100, 0.0) for node in range(nodes)}
    pairs = [(node, node + 1) for node in range(nodes - 1)]
    return graph_data(places, [(*ends, 1.0) for pair in pairs for ends in (pair, pair[::-1])])


ROAD = load_graph(road_data())


def agent_at(node, number=0, graph=ROAD, **fields):
    return Agent(number, graph.nodes[node], node, **fields)


def pokemon_on(src, dest, share=0.5, value=10, graph=ROAD):
    return Pokemon(value, graph.point(src, dest, share), src, dest)


def world_of(agents, pokemons, graph=ROAD):
    return World(graph, JavaRandom.seeded(1), list(pokemons), list(agents))


def chase_of(agents, pokemons, graph=ROAD):
    """A game of 60 seconds that has begun."""
    chase = Chase(Stage.numbered(11), graph, [Racer("You", world_of(agents, pokemons, graph))])
    chase.tick = 1
    return chase


def run_until(chase, time):
    while chase.now < time:
        chase.step([()] * len(chase.seats))
