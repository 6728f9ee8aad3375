"""What a player sees: no more than a client of the course's server can work out."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from vwtui.arithmetic import dist
from vwtui.game import Briefing, Json
from vwtui.games.pokemon.graph import Graph, Point, load_graph

IDLE = -1
CATCH_RADIUS = 0.001


class Pokemon(NamedTuple):
    value: float
    pos: Point
    src: int
    dest: int
    missed: int = 0
    """How often a server has let an agent pass this Pokémon without a catch."""

    @property
    def type(self) -> int:
        return 1 if self.dest > self.src else -1


class Agent(NamedTuple):
    id: int
    pos: Point
    """Where the last `move` left the agent."""
    src: int
    dest: int = IDLE
    value: float = 0
    speed: float = 1
    sent: int = 0
    """When the agent set out along its edge."""
    route: tuple[int, ...] = ()
    """The nodes that it will visit after `node`."""

    @property
    def idle(self) -> bool:
        return self.dest == IDLE

    @property
    def node(self) -> int:
        """The node at which the agent can next choose an edge."""
        return self.src if self.idle else self.dest

    def crossing_time(self, graph: Graph) -> float:
        """How long the whole of its edge takes at its present speed."""
        return 1000 * graph.edges[self.src, self.dest].weight / self.speed

    def progress(self, graph: Graph, now: float) -> float:
        """The share of its edge that a `move` at `now` would find behind it."""
        return (now - self.sent) / self.crossing_time(graph)


@dataclass(frozen=True)
class View:
    """What one player sees. Times are in milliseconds since the start."""

    tick: int
    graph: Graph
    started: bool
    now: int
    time_left: int
    moves_left: int
    agents: tuple[Agent, ...]
    pokemons: tuple[Pokemon, ...]

    @property
    def grade(self) -> float:
        return sum(agent.value for agent in self.agents)

    def free_at(self, agent: Agent) -> float:
        """When the agent reaches its `node`."""
        if agent.idle:
            return self.now
        return max(self.now, agent.sent + agent.crossing_time(self.graph))

    def progress(self, agent: Agent) -> float:
        """How far along its edge a `move` would find the agent now, from 0 to 1."""
        return 0.0 if agent.idle else min(1.0, max(0.0, agent.progress(self.graph, self.now)))

    def catch_window(self, agent: Agent, pokemon: Pokemon) -> tuple[float, float] | None:
        """Returns the times between which a `move` catches `pokemon`, unless they are past."""
        if agent.dest != pokemon.dest:
            return None
        stretch = stretch_within_reach(self.graph, agent.src, agent.dest, pokemon.pos)
        if stretch is None:
            return None
        opens, closes = (agent.sent + share * agent.crossing_time(self.graph) for share in stretch)
        return (opens, closes) if closes > self.now + 1 else None

    def route_to(self, agent: Agent, target: Pokemon | int) -> tuple[int, ...]:
        """The shortest route to a node or over a Pokémon; empty if the agent is all but there."""
        if not isinstance(target, Pokemon):
            return self.graph.path(agent.node, target)
        if self.catch_window(agent, target):
            return ()
        return (*self.graph.path(agent.node, target.src), target.dest)

    def route_on_to(self, agent: Agent, target: Pokemon | int) -> tuple[int, ...]:
        """The agent's present route, and then the shortest way on to the target."""
        if not agent.route:
            return self.route_to(agent, target)
        there = agent._replace(src=agent.route[-1], dest=IDLE)
        return agent.route + self.route_to(there, target)

    def time_to(self, agent: Agent, pokemon: Pokemon) -> float:
        """How long the agent needs to reach `pokemon`, at its present speed."""
        if window := self.catch_window(agent, pokemon):
            return max(0.0, window[0] - self.now)
        graph, src, dest = self.graph, pokemon.src, pokemon.dest
        along = graph.share_nearest(src, dest, pokemon.pos) * graph.edges[src, dest].weight
        weight = graph.distances(agent.node)[src] + along
        return self.free_at(agent) - self.now + 1000 * weight / agent.speed


@lru_cache(maxsize=1024)
def stretch_within_reach(
    graph: Graph, src: int, dest: int, point: Point
) -> tuple[float, float] | None:
    """The part of an edge that is within catching distance of `point`, as shares of its length."""
    middle = graph.share_nearest(src, dest, point)
    gap = dist(point, graph.point(src, dest, middle))
    if gap >= CATCH_RADIUS:
        return None
    length = graph.length(src, dest)
    half = math.sqrt(CATCH_RADIUS**2 - gap**2) / length if length else 1.0
    start, end = max(0.0, middle - half), min(1.0, middle + half)
    return (start, end) if start < end else None


def encode_agent(agent: Agent) -> Json:
    return {**agent._asdict(), "pos": list(agent.pos), "route": list(agent.route)}


def encode_pokemon(pokemon: Pokemon) -> Json:
    return {**pokemon._asdict(), "pos": list(pokemon.pos), "type": pokemon.type}


def encode_view(view: View) -> Json:
    return {
        "started": view.started,
        "now": view.now,
        "time_left": view.time_left,
        "moves_left": view.moves_left,
        "agents": [encode_agent(agent) for agent in view.agents],
        "pokemons": [encode_pokemon(pokemon) for pokemon in view.pokemons],
    }


def decode_view(message: Json, briefing: Briefing) -> View:
    return View(
        message["tick"],
        load_graph(briefing.settings["graph"]),
        message["started"],
        message["now"],
        message["time_left"],
        message["moves_left"],
        tuple(
            Agent(**{**agent, "pos": tuple(agent["pos"]), "route": tuple(agent["route"])})
            for agent in message["agents"]
        ),
        tuple(
            Pokemon(p["value"], tuple(p["pos"]), p["src"], p["dest"], p["missed"])
            for p in message["pokemons"]
        ),
    )
