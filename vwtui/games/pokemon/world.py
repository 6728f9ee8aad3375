"""The course's rules of motion and catching, for one player."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

from vwtui import checks
from vwtui.arithmetic import dist
from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.pokemon.graph import Graph, Point, check_point
from vwtui.games.pokemon.spawn import STATES, JavaRandom, spawn
from vwtui.games.pokemon.stages import Stage
from vwtui.games.pokemon.team import routed
from vwtui.games.pokemon.view import (
    CATCH_RADIUS,
    IDLE,
    Agent,
    Pokemon,
    encode_agent,
    encode_pokemon,
)

MAX_CATCHES = 1_000_000
SPEED_UPS: dict[float, tuple[int, int]] = {1: (50, 2), 2: (100, 5)}
"""For a speed: the value at which it rises, and to what."""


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

    def copy(self) -> Self:
        random, catches = JavaRandom(self.random.state), self.catches[:]
        return type(self)(self.graph, random, self.pokemons[:], self.agents[:], self.moves, catches)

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
