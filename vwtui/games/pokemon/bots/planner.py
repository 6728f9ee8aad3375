"""Shares the Pokémon out among the agents' best tours, and parks the agents that are left over."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from vwtui.games.pokemon.api import Graph, Order, Place, PokemonBot, Route, View, spawn_edges
from vwtui.games.pokemon.bots.tours import Tour, TourSearch

MOST_POKEMONS = 6
"""The search doubles with each Pokémon. No stage has more, but another server's might."""
BUSY = 0.0
RELUCTANCE = 0.03


class Planner(PokemonBot):
    """Plans tours over several Pokémon for all agents at once, and parks the idle ones well."""

    def turn(self, view: View) -> Iterator[Order]:
        if not any(agent.idle for agent in view.agents):
            return
        nearest_first = sorted(
            view.pokemons, key=lambda pokemon: min(view.time_to(a, pokemon) for a in view.agents)
        )
        search = TourSearch(view, nearest_first[:MOST_POKEMONS])
        tours = _share_out([search.best_tours(agent) for agent in view.agents])
        for number, agent in enumerate(view.agents):
            tour, node = tours[number], agent.node
            if not tour.edges:
                tours[number] = tour._replace(node=(spot := _parking_spot(view, tours, number)))
            if not view.started:
                node = tour.edges[0].src if tour.edges else spot
                yield Place(agent.id, node)
            route = tour.route(view.graph, node) if tour.edges else view.graph.path(node, spot)
            yield Route(agent.id, route)


def _share_out(choices: Sequence[dict[int, Tour]]) -> list[Tour]:
    """A tour for each agent, worth the most together, with no Pokémon in two of them."""
    plans: dict[int, tuple[float, list[Tour]]] = {0: (0.0, [])}
    for tours in choices:
        bound = min(tours)  # what it catches on its present edge, whoever else wants them
        extended: dict[int, tuple[float, list[Tour]]] = {}
        for taken, (worth, plan) in plans.items():
            for caught, tour in tours.items():
                if taken & caught & ~bound:
                    continue
                total = worth + tour.worth - (1000 if taken & bound else 0)
                if taken | caught not in extended or total > extended[taken | caught][0]:
                    extended[taken | caught] = total, [*plan, tour]
        plans = extended
    return max(plans.values(), key=lambda plan: plan[0])[1]


def _parking_spot(view: View, tours: Sequence[Tour], parked: int) -> int:
    """The node from which this agent most shortens the team's way to the next Pokémon."""
    nodes = list(view.graph.nodes)
    to_spawns = _distances_to_spawns(view.graph)
    own = tours[parked]
    waits = to_spawns / own.speed
    for number, tour in enumerate(tours):
        if number != parked and tour.node is not None:
            waits = np.minimum(
                waits, BUSY * tour.time + to_spawns[nodes.index(tour.node)] / tour.speed
            )
    costs = waits.mean(axis=1)
    if own.node is not None:
        from_here = view.graph.distances(own.node)
        costs += RELUCTANCE * np.array([from_here[node] for node in nodes]) / own.speed
    return nodes[int(costs.argmin())]


@lru_cache(maxsize=4)
def _distances_to_spawns(graph: Graph) -> NDArray[np.float64]:
    """A row for each node, and a column for each edge on which a Pokémon may appear."""
    edges = spawn_edges(graph)
    return np.array(
        [[graph.distances(node)[e.src] + e.weight / 2 for e in edges] for node in graph.nodes]
    )
