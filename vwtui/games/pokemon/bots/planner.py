"""Shares the Pokémon out among the agents' best tours, and parks the agents that are left over."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from vwtui.arithmetic import float_sum
from vwtui.game import Json
from vwtui.games.pokemon.api import (
    Graph,
    Order,
    Place,
    Pokemon,
    PokemonBot,
    Route,
    View,
    spawn_edges,
)
from vwtui.games.pokemon.bots.tours import Tour, TourSearch

MOST_POKEMONS = 6
"""The most that are planned for, as each doubles the search. Only another server has more."""
RELUCTANCE = 0.15
"""The seconds that a parking spot must save for each second on the way to it."""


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
