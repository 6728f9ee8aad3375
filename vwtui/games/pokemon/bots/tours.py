"""One agent's best tour over each set of Pokémon, where a set is a bit mask.

A catch is worth less the later it comes. A tour gains speed as it gains value, so an early
speed-up makes all its later catches worth more.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from vwtui.games.pokemon.api import Agent, Edge, Graph, Pokemon, View
from vwtui.games.pokemon.view import stretch_within_reach
from vwtui.games.pokemon.world import next_speed

HORIZON = 30
"""The number of average edges over which a catch's worth falls to 1/e."""
RENEWAL = 10
"""What a catch is worth beyond its value, for the Pokémon that takes its place."""
TOURS_KEPT = 2
"""For each set of Pokémon, this many of the best tours are extended."""
SHORTEST_WINDOW = 30
"""A catch from a neighbouring edge is planned only if it leaves this long to call `move`."""


class Sweep(NamedTuple):
    """An edge, and what an agent on it can catch: (weight along the edge, bit, value)."""

    edge: Edge
    catches: list[tuple[float, int, float]]
    bits: int


class Tour(NamedTuple):
    worth: float
    time: float
    """Seconds from now until the agent is at `node`."""
    node: int | None
    """None for an agent that is yet to be placed."""
    value: float
    speed: float
    edges: tuple[Edge, ...]

    def route(self, graph: Graph, start: int) -> tuple[int, ...]:
        nodes = [start]
        for edge in self.edges:
            nodes += [*graph.path(nodes[-1], edge.src), edge.dest]
        return tuple(nodes[1:])


def find_sweeps(graph: Graph, pokemons: Sequence[Pokemon], speed: float) -> list[Sweep]:
    """A Pokémon near the end of its edge can be caught from other edges into that node, too."""
    catches: dict[Edge, list[tuple[float, int, float]]] = {}
    for number, pokemon in enumerate(pokemons):
        for edge in graph.entering[pokemon.dest]:
            start, end = stretch_within_reach(graph, edge.src, edge.dest, pokemon.pos) or (0, 0)
            window = 1000 * (end - start) * edge.weight / speed
            if edge.src == pokemon.src or (window >= SHORTEST_WINDOW and not pokemon.missed):
                catch = start * edge.weight, 1 << number, pokemon.value
                catches.setdefault(edge, []).append(catch)
    return [
        Sweep(edge, sorted(found), sum(bit for _, bit, _ in found))
        for edge, found in catches.items()
    ]


class TourSearch:
    def __init__(self, view: View, pokemons: Sequence[Pokemon]) -> None:
        self._view = view
        self._pokemons = pokemons
        self._seconds_left = view.time_left / 1000
        self._horizon = HORIZON * view.graph.mean_weight / max(a.speed for a in view.agents)
        self._renewal = RENEWAL * min(1.0, self._seconds_left / self._horizon)

    def best_tours(self, agent: Agent) -> dict[int, Tour]:
        sweeps = find_sweeps(self._view.graph, self._pokemons, agent.speed)
        best: dict[int, Tour] = {}
        by_set = {0: [self._finish_edge(agent)]}
        for caught in range(1 << len(self._pokemons)):
            useful = [sweep for sweep in sweeps if sweep.bits & ~caught]
            for tour in _unbeaten(by_set.get(caught, [])):
                best.setdefault(caught, tour)
                for sweep in useful:
                    now_caught, longer = self._extend(tour, caught, sweep)
                    if now_caught != caught:
                        by_set.setdefault(now_caught, []).append(longer)
        return best

    def _finish_edge(self, agent: Agent) -> Tour:
        """The agent as it will be when it next has a choice."""
        view = self._view
        value = agent.value + sum(p.value for p in view.pokemons if view.catch_window(agent, p))
        speed = next_speed(agent.speed, value)
        time = (view.free_at(agent._replace(speed=speed)) - view.now) / 1000
        return Tour(0.0, time, agent.node if view.started else None, value, speed, ())

    def _extend(self, tour: Tour, caught: int, sweep: Sweep) -> tuple[int, Tour]:
        worth, time, node, value, speed, edges = tour
        edge, before = sweep.edge, caught
        if node is not None:
            time += self._view.graph.distances(node)[edge.src] / speed
        last_catch = time
        for along, bit, prize in sweep.catches:
            when = time + along / speed
            if not caught & bit and when < self._seconds_left:
                caught |= bit
                worth += (prize + self._renewal) * math.exp(-when / self._horizon)
                value += prize
                last_catch = when
        if caught == before:
            return caught, tour
        speed = next_speed(speed, value)
        time = max(last_catch, time + edge.weight / speed)
        return caught, Tour(worth, time, edge.dest, value, speed, (*edges, edge))


def _unbeaten(tours: list[Tour]) -> list[Tour]:
    """The best few, without those that reach a node both later and poorer than another."""
    kept = []
    earliest: dict[int | None, float] = {}
    for tour in sorted(tours, key=lambda tour: -tour.worth):
        if tour.time < earliest.get(tour.node, math.inf):
            earliest[tour.node] = tour.time
            kept.append(tour)
    return kept[:TOURS_KEPT]
