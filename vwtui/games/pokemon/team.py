"""How orders change a team of agents: the same in the simulator and over a socket."""

from collections.abc import Sequence
from itertools import pairwise

from vwtui.errors import Refused
from vwtui.games.pokemon.graph import Graph
from vwtui.games.pokemon.orders import LONGEST_ROUTE, Place, Route
from vwtui.games.pokemon.view import Agent, Pokemon


def default_team(graph: Graph, pokemons: Sequence[Pokemon], size: int) -> list[Agent]:
    """Agents at the start of the edges of the most valuable Pokémon."""
    best_first = sorted(pokemons, key=lambda pokemon: -pokemon.value)
    nodes = [*(pokemon.src for pokemon in best_first), *graph.nodes]
    return [placed(graph, Place(number, nodes[number % len(nodes)])) for number in range(size)]


def placed(graph: Graph, order: Place) -> Agent:
    if order.node not in graph.nodes:
        raise Refused(f"there is no node {order.node}")
    return Agent(order.agent, graph.nodes[order.node], order.node)


def obey(graph: Graph, agents: list[Agent], order: Place | Route, *, started: bool) -> None:
    """Change one of `agents`, or raise `Refused` and change nothing."""
    index = next((n for n, agent in enumerate(agents) if agent.id == order.agent), None)
    if index is None:
        raise Refused(f"there is no agent {order.agent}")
    if isinstance(order, Route):
        agents[index] = routed(graph, agents[index], tuple(order.nodes))
    elif started:
        raise Refused("agents are placed before the start")
    else:
        agents[index] = placed(graph, order)


def routed(graph: Graph, agent: Agent, nodes: tuple[int, ...]) -> Agent:
    if nodes[:1] == (agent.node,):  # many path finders list the start
        nodes = nodes[1:]
    if len(nodes) > LONGEST_ROUTE:
        raise Refused(f"a route has at most {LONGEST_ROUTE:,} nodes")
    for src, dest in pairwise((agent.node, *nodes)):
        if (src, dest) not in graph.edges:
            raise Refused(f"no edge leads from node {src} to node {dest}")
    return agent._replace(route=nodes)


def set_out(agent: Agent, now: int) -> Agent:
    """The agent on the next edge of its route, if it is idle and has one."""
    if not agent.idle or not agent.route:
        return agent
    return agent._replace(dest=agent.route[0], route=agent.route[1:], sent=now)
