"""The strongest bot. It shares the Pokémon out among its agents' best tours, and parks the rest.

It finds each agent's best tour over every set of Pokémon, where a set is a bit mask. A catch is
worth less the later it comes. A tour gains speed as it gains value, so an early speed-up makes all
its later catches worth more.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from vwtui.arithmetic import float_sum
from vwtui.game import Json
from vwtui.games.pokemon.api import (
    Agent,
    Edge,
    Graph,
    Order,
    Place,
    Pokemon,
    PokemonBot,
    Route,
    View,
    spawn_edges,
)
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

MOST_POKEMONS = 6
"""The most Pokémon to plan for, since each doubles the search. Only other servers have more."""
RELUCTANCE = 0.15
"""The seconds that a parking spot must save for each second on the way to it."""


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


class Planner(PokemonBot):
    """Plans tours over several Pokémon for all agents at once, and parks the idle ones well."""

    def start(self) -> None:
        self.planned_for: list[list[float]] = []

    def turn(self, view: View) -> Iterator[Order]:
        # Planning only at catches, not at every arrival, keeps no agent waiting in real time.
        situation = [[*pokemon.pos, pokemon.missed] for pokemon in view.pokemons]
        if situation != self.planned_for or any(a.idle and not a.route for a in view.agents):
            self.planned_for = situation
            yield from self._plan(view)

    def memory(self) -> Json:
        return {"planned_for": [list(pokemon) for pokemon in self.planned_for]}

    def recall(self, memory: Json) -> None:
        self.planned_for = [list(pokemon) for pokemon in memory["planned_for"]]

    def _plan(self, view: View) -> Iterator[Order]:
        search = TourSearch(view, _in_question(view))
        tours = _share_out([search.best_tours(agent) for agent in view.agents])
        for number, agent in enumerate(view.agents):
            tour = tours[number]
            if tour.edges:
                start = agent.node if view.started else tour.edges[0].src
                route = tour.route(view.graph, start)
            else:
                spot = _parking_spot(view.graph, tour, [*tours[:number], *tours[number + 1 :]])
                tours[number] = tour._replace(node=spot)
                start = agent.node if view.started else spot
                route = view.graph.path(start, spot)
            if not view.started:
                yield Place(agent.id, start)
            yield Route(agent.id, route)


def _in_question(view: View) -> list[Pokemon]:
    """The nearest Pokémon that no agent is about to catch on its present edge."""
    agents = view.agents
    free = [p for p in view.pokemons if not any(view.catch_window(a, p) for a in agents)]
    return sorted(free, key=lambda p: min(view.time_to(a, p) for a in agents))[:MOST_POKEMONS]


def _share_out(choices: Sequence[dict[int, Tour]]) -> list[Tour]:
    """A tour for each agent, worth the most together, with no Pokémon in two of them."""
    plans: dict[int, tuple[float, list[Tour]]] = {0: (0.0, [])}
    for tours in choices:
        extended: dict[int, tuple[float, list[Tour]]] = {}
        for taken, (worth, plan) in plans.items():
            for caught, tour in tours.items():
                if not taken & caught:
                    rival = extended.get(taken | caught)
                    if rival is None or worth + tour.worth > rival[0]:
                        extended[taken | caught] = worth + tour.worth, [*plan, tour]
        plans = extended
    return max(plans.values(), key=lambda plan: plan[0])[1]


def _parking_spot(graph: Graph, own: Tour, others: Sequence[Tour]) -> int:
    """The node from which this agent most shortens the team's way to the next Pokémon."""
    to_spawns = _distances_to_spawns(graph)
    without_it = [float("inf")] * len(graph.nodes)
    for tour in others:
        if tour.node is not None:
            times = (tour.time + distance / tour.speed for distance in to_spawns[tour.node])
            without_it = list(map(min, without_it, times))
    as_distances = [time * own.speed for time in without_it]

    def cost(node: int) -> float:
        journey = 0.0 if own.node is None else graph.distances(own.node)[node]
        total = float_sum(map(min, as_distances, to_spawns[node]))
        return total / len(without_it) + RELUCTANCE * journey

    return min(graph.nodes, key=cost)


@lru_cache(maxsize=4)
def _distances_to_spawns(graph: Graph) -> dict[int, list[float]]:
    """From each node to the middle of each edge on which a Pokémon may appear."""
    edges = spawn_edges(graph)
    return {
        node: [graph.distances(node)[edge.src] + edge.weight / 2 for edge in edges]
        for node in graph.nodes
    }
