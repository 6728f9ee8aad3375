"""The course's rules for one player: the sixteen stages, spawning, motion and catching."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

from vwtui import checks
from vwtui.arithmetic import dist
from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.pokemon.graph import Edge, Graph, Point, check_point
from vwtui.games.pokemon.orders import routed
from vwtui.games.pokemon.view import (
    CATCH_RADIUS,
    IDLE,
    Agent,
    Pokemon,
    encode_agent,
    encode_pokemon,
)

STAGES = 16
MOVES_PER_SECOND = 10
DEFAULT_SEED = 3331

_TEAM_SIZES = {11: 3, 13: 2, 14: 3}

STATES = 1 << 48
_MULTIPLIER = 0x5DEECE66D

MAX_CATCHES = 1_000_000
SPEED_UPS: dict[float, tuple[int, int]] = {1: (50, 2), 2: (100, 5)}
"""For each speed, the value at which an agent gets faster, and its new speed."""


class Stage(NamedTuple):
    number: int
    map: str
    pokemons: int
    agents: int
    seconds: float

    @classmethod
    def numbered(cls, number: object) -> Self:
        k = checks.integer(number, "the stage", high=STAGES - 1)
        return cls(k, f"A{k // 4}", 1 + k % 6, _TEAM_SIZES.get(k, 1), 60 if k % 2 else 30)

    @property
    def duration(self) -> int:
        """The stage's length in milliseconds, the unit of all times in this game."""
        return round(self.seconds * 1000)

    @property
    def move_limit(self) -> int:
        return self.duration * MOVES_PER_SECOND // 1000


class JavaRandom:
    """The linear congruential generator that `java.util.Random` documents."""

    def __init__(self, state: int) -> None:
        self.state = state

    @classmethod
    def seeded(cls, seed: int) -> Self:
        return cls((seed ^ _MULTIPLIER) % STATES)

    def next_double(self) -> float:
        return ((self._bits(26) << 27) + self._bits(27)) / (1 << 53)

    def _bits(self, count: int) -> int:
        self.state = (self.state * _MULTIPLIER + 11) % STATES
        return self.state >> (48 - count)


def spawn_edges(graph: Graph) -> list[Edge]:
    """The edges on which a Pokémon may appear, all equally likely. Bots may know these."""
    return [graph.leaving[node][0] for node in sorted(graph.nodes)]


def spawn(graph: Graph, random: JavaRandom) -> Pokemon:
    edges = spawn_edges(graph)
    edge = edges[int(random.next_double() * len(edges))]
    position = graph.point(edge.src, edge.dest, 0.2 + 0.6 * random.next_double())
    return Pokemon(int(5 + 11 * random.next_double()), position, edge.src, edge.dest)


def next_speed(speed: float, value: float) -> float:
    needed, faster = SPEED_UPS.get(speed, (0, speed))
    return faster if value >= needed else speed


class Catch(NamedTuple):
    time: int
    value: float
    pos: Point


@dataclass
class World:
    graph: Graph
    random: JavaRandom
    pokemons: list[Pokemon]
    agents: list[Agent] = field(default_factory=list)
    moves: int = 0
    catches: list[Catch] = field(default_factory=list)

    @classmethod
    def new(cls, graph: Graph, stage: Stage, seed: int) -> Self:
        random = JavaRandom.seeded(seed)
        return cls(graph, random, [spawn(graph, random) for _ in range(stage.pokemons)])

    @property
    def grade(self) -> int:
        return int(sum(agent.value for agent in self.agents))

    def move(self, now: int) -> None:
        """The only moment at which agents advance, catch and gain speed."""
        self.moves += 1
        count = len(self.pokemons)
        for number, agent in enumerate(self.agents):
            if not agent.idle:
                agent = self._catch(self._advance(agent, now), now)
            self.agents[number] = agent._replace(speed=next_speed(agent.speed, agent.value))
        while len(self.pokemons) < count:
            self.pokemons.append(spawn(self.graph, self.random))

    def _advance(self, agent: Agent, now: int) -> Agent:
        share = agent.progress(self.graph, now)
        if share >= 1:
            return agent._replace(pos=self.graph.nodes[agent.dest], src=agent.dest, dest=IDLE)
        return agent._replace(pos=self.graph.point(agent.src, agent.dest, share))

    def _catch(self, agent: Agent, now: int) -> Agent:
        for pokemon in list(self.pokemons):
            if pokemon.dest == agent.dest and dist(pokemon.pos, agent.pos) < CATCH_RADIUS:
                self.pokemons.remove(pokemon)
                self.catches.append(Catch(now, pokemon.value, pokemon.pos))
                agent = agent._replace(value=agent.value + pokemon.value)
        return agent

    def dump(self) -> Json:
        return {
            "random": self.random.state,
            "pokemons": [encode_pokemon(pokemon) for pokemon in self.pokemons],
            "agents": [encode_agent(agent) for agent in self.agents],
            "moves": self.moves,
            "catches": [[time, value, list(pos)] for time, value, pos in self.catches],
        }

    @classmethod
    def load(cls, state: Json, graph: Graph, stage: Stage, now: int) -> Self:
        pokemons = checks.array(state["pokemons"], "pokemons", stage.pokemons)
        agents = checks.array(state["agents"], "agents", stage.agents)
        return cls(
            graph,
            JavaRandom(checks.integer(state["random"], "random", high=STATES - 1)),
            [_load_pokemon(pokemon, graph) for pokemon in pokemons],
            [_load_agent(agent, number, graph, now) for number, agent in enumerate(agents)],
            checks.integer(state["moves"], "moves"),
            [
                Catch(checks.integer(time, "a time", high=now), _value(value), check_point(pos))
                for time, value, pos in checks.array(state["catches"], "catches", MAX_CATCHES)
            ],
        )


def _value(value: object) -> int:
    return checks.integer(value, "a value", high=15 * MAX_CATCHES)


def _load_pokemon(state: Json, graph: Graph) -> Pokemon:
    src, dest = checks.integer(state["src"], "src"), checks.integer(state["dest"], "dest")
    if (src, dest) not in graph.edges:
        raise UserError("a Pokémon is on no edge")
    return Pokemon(_value(state["value"]), check_point(state["pos"]), src, dest)


def _load_agent(state: Json, number: int, graph: Graph, now: int) -> Agent:
    src, dest = checks.integer(state["src"], "src"), checks.integer(state["dest"], "dest", IDLE)
    if src not in graph.nodes or (dest != IDLE and (src, dest) not in graph.edges):
        raise UserError(f"agent {number} is off the graph")
    agent = Agent(
        number,
        check_point(state["pos"]),
        src,
        dest,
        _value(state["value"]),
        checks.integer(state["speed"], "speed", 1, 5),
        checks.integer(state["sent"], "sent", high=now),
    )
    route = tuple(checks.integer(node, "a node") for node in checks.array(state["route"], "route"))
    return routed(graph, agent, route)
