"""A player's orders: their JSON form, and how they change a team of agents."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from vwtui import checks
from vwtui.errors import Refused, UserError
from vwtui.game import Json
from vwtui.games.pokemon.graph import Graph
from vwtui.games.pokemon.view import Agent, Pokemon
from vwtui.text import quoted

LONGEST_ROUTE = 5_000


@dataclass(frozen=True, slots=True)
class Place:
    """Before the start, put an agent on a node."""

    agent: int
    node: int


@dataclass(frozen=True, slots=True)
class Route:
    """Replace the nodes that an agent is to visit, each a neighbour of the one before."""

    agent: int
    nodes: Sequence[int]


@dataclass(frozen=True, slots=True)
class Wait:
    """Have the next turn after so many milliseconds, instead of at the next catch or arrival."""

    ms: int
    move: bool = True
    """Whether `move` is called just before that turn."""


@dataclass(frozen=True, slots=True)
class Move:
    """A call of `move` from the server's client, counted but not limited. Not for bots."""


@dataclass(frozen=True, slots=True)
class Stop:
    """End this player's game with the grade that it has."""


Order = Place | Route | Wait | Move | Stop

_VERBS = ("place", "route", "wait", "call")
_CALLS: dict[str, Order] = {"move": Move(), "stop": Stop()}


def encode_order(order: Order) -> Json:
    match order:
        case Place(agent, node):
            return {"agent": agent, "place": node}
        case Route(agent, nodes):
            return {"agent": agent, "route": list(nodes)}
        case Wait(ms, move):
            return {"wait": ms} if move else {"wait": ms, "move": False}
        case Move():
            return {"call": "move"}
        case Stop():
            return {"call": "stop"}
    raise UserError(f"{quoted(order)} is not an order: use Place, Route or Wait")


def decode_order(data: object) -> Order:
    order = checks.table(data, "an order")
    match [verb for verb in _VERBS if verb in order]:
        case ["place"]:
            return Place(_id(order.get("agent"), "agent"), _id(order["place"], "place"))
        case ["route"]:
            nodes = checks.array(order["route"], "route", LONGEST_ROUTE)
            return Route(_id(order.get("agent"), "agent"), tuple(_id(n, "a node") for n in nodes))
        case ["wait"]:
            ms = max(1, round(checks.number(order["wait"], "wait")))
            return Wait(ms, checks.flag(order.get("move", True), "move"))
        case ["call"]:
            return _CALLS[checks.choice(order["call"], "call", _CALLS)]
    raise UserError(f"an order needs exactly one of {', '.join(_VERBS)}: {quoted(order)}")


def _id(value: object, what: str) -> int:
    # An unknown id is well formed: the rules refuse it, which is no error of the bot's.
    return checks.integer(value, what, low=-checks.LARGEST)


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
