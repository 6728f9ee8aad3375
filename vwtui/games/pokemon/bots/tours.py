"""One agent's best tour over each set of Pokémon.

A set is a bit mask. A catch counts for less the later it comes, since each one brings a new
Pokémon that the tour cannot know of.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from vwtui.games.pokemon.api import Agent, Edge, Graph, Pokemon, View
from vwtui.games.pokemon.view import stretch_within_reach
from vwtui.games.pokemon.world import TOP_SPEED_VALUE, next_speed

HORIZON = 8
"""The number of average edges over which a catch's worth falls to 1/e."""
RENEWAL = 5
"""What a catch is worth beyond its value, for the Pokémon that takes its place."""
TRAINING = 0.5
"""What a point towards top speed is worth beyond itself, with 30 seconds left."""
TOURS_KEPT = 3
SHORTEST_WINDOW = 30
"""A catch from a neighbouring edge is planned only if it leaves this long to call `move`."""


class Sweep(NamedTuple):
    """An edge, and what an agent on it can catch: (weight along the edge, bit, value)."""

    edge: Edge
    catches: list[tuple[float, int, float]]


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
    return [Sweep(edge, sorted(found)) for edge, found in catches.items()]


class TourSearch:
    def __init__(self, view: View, pokemons: Sequence[Pokemon]) -> None:
        self.view = view
        self.pokemons = pokemons
        self.seconds_left = view.time_left / 1000
        fastest = max(agent.speed for agent in view.agents)
        self.horizon = HORIZON * view.graph.mean_weight / fastest
        self.renewal = RENEWAL * min(1.0, self.seconds_left / self.horizon)
        self.training = TRAINING * self.seconds_left / 30

    def best_tours(self, agent: Agent) -> dict[int, Tour]:
        sweeps = find_sweeps(self.view.graph, self.pokemons, agent.speed)
        caught, start = self._finish_edge(agent)
        best: dict[int, Tour] = {}
        by_set = {caught: [start]}
        for caught in range(1 << len(self.pokemons)):
            for tour in _unbeaten(by_set.get(caught, [])):
                best.setdefault(caught, tour)
                for sweep in sweeps:
                    now_caught, longer = self._extend(tour, caught, sweep)
                    if now_caught != caught:
                        by_set.setdefault(now_caught, []).append(longer)
        return best

    def _finish_edge(self, agent: Agent) -> tuple[int, Tour]:
        """What the agent catches before it next has a choice."""
        view = self.view
        caught, worth, value, speed = 0, 0.0, agent.value, agent.speed
        for number, pokemon in enumerate(self.pokemons):
            if window := view.catch_window(agent, pokemon):
                caught |= 1 << number
                worth += self._worth(pokemon.value, value, max(0, window[0] - view.now) / 1000)
                value += pokemon.value
                speed = next_speed(speed, value)
        time = (view.free_at(agent._replace(speed=speed)) - view.now) / 1000
        return caught, Tour(worth, time, agent.node if view.started else None, value, speed, ())

    def _extend(self, tour: Tour, caught: int, sweep: Sweep) -> tuple[int, Tour]:
        worth, time, node, value, speed, edges = tour
        edge, before = sweep.edge, caught
        when = 0.0
        for along, bit, prize in sweep.catches:
            if caught & bit:
                continue
            if not when and node is not None:
                time += self.view.graph.distances(node)[edge.src] / speed
                node = None
            when = time + along / speed
            if when >= self.seconds_left:
                break
            caught |= bit
            worth += self._worth(prize, value, when)
            value += prize
        if caught == before:
            return caught, tour
        speed = next_speed(speed, value)
        time = max(when, time + edge.weight / speed)
        return caught, Tour(worth, time, edge.dest, value, speed, (*edges, edge))

    def _worth(self, prize: float, value: float, when: float) -> float:
        worth = prize + self.renewal + self.training * min(prize, max(0, TOP_SPEED_VALUE - value))
        return worth * math.exp(-when / self.horizon)


def _unbeaten(tours: list[Tour]) -> list[Tour]:
    """Best first, without those that reach a node both later and poorer than another."""
    kept = []
    earliest: dict[int | None, float] = {}
    for tour in sorted(tours, key=lambda tour: -tour.worth):
        if tour.time < earliest.get(tour.node, math.inf):
            earliest[tour.node] = tour.time
            kept.append(tour)
    return kept[:TOURS_KEPT]
