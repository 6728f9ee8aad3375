"""Answers a client's lines. The game is a `Match`, so it can be saved and replayed."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from vwtui import checks
from vwtui.course import messages
from vwtui.course.wire import Clock
from vwtui.errors import UserError
from vwtui.files import compact_json, parse_json
from vwtui.game import Entrant
from vwtui.games.pokemon.chase import Chase
from vwtui.games.pokemon.orders import Move, Place, Route, Stop, Wait
from vwtui.games.pokemon.team import placed
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.text import quoted

GOODBYE = "good bye"


def served_setup(stage: int, maps: str | None, seed: int | None) -> Setup:
    setup = Setup.for_bots("pokemon", seed, {"stage": stage, "maps": maps}, [])
    return replace(setup, entrants=(Entrant("client"),))


class Host:
    def __init__(self, setup: Setup, clock: Clock) -> None:
        self.match = Match(setup)
        self.chase = cast(Chase, self.match.game)
        self._world = self.chase.players[0].world
        self._world.agents.clear()  # the client adds its own
        self._clock = clock
        self._started_at: float | None = None
        self._login: int | None = None
        self._awaited: Callable[[str], str] | None = None
        self._commands: dict[str, Callable[[], str]] = {
            "getGraph": lambda: compact_json(self.chase.graph.dump()),
            "getPokemons": lambda: messages.write_pokemons(self._world.pokemons),
            "getAgents": lambda: messages.write_agents(self._world.agents),
            "getInfo": lambda: messages.write_info(self.chase.stage, self._world, self._login),
            "isRunning": lambda: compact_json(self.is_running),
            "timeToEnd": lambda: str(0 if self.is_over else self.chase.view(0).time_left),
            "addAgent": lambda: self._prompt("getNode", self._add_agent),
            "chooseNextEdge": lambda: self._prompt("getAgentAndNode", self._choose_edge),
            "login": lambda: self._prompt("getId", self._log_in),
            "startGame": self._start,
            "stopGame": self.stop,
            "move": self._move,
            ".": lambda: GOODBYE,
        }

    @property
    def has_started(self) -> bool:
        return self._started_at is not None

    @property
    def is_over(self) -> bool:
        return self.chase.outcome is not None

    @property
    def is_running(self) -> bool:
        return self.has_started and not self.is_over

    def catch_up(self) -> None:
        """Bring the game's clock to the present. Nothing moves until the client says so."""
        if self._started_at is None:
            return
        now = int(self._clock.now() - self._started_at)
        while self.chase.now < now and not self.is_over:
            orders = [[Wait(now - self.chase.now, move=False)] if self.chase.to_move() else []]
            self.chase.step(orders)
            if self.match.journal:
                self.match.journal.stepped(orders)

    def answer(self, line: str) -> str:
        self.catch_up()
        awaited, self._awaited = self._awaited, None
        if line in self._commands:  # even where an argument was due, so a client can recover
            return self._commands[line]()
        if awaited is None:
            raise UserError(f"unknown command {quoted(line)}")
        return awaited(line)

    def complaint(self, error: UserError) -> str:
        """The reply to a line that could not be understood."""
        self._awaited = None
        return f"error: {error}"

    def stop(self) -> str:
        self.catch_up()
        if not self.is_over:
            self.match.order(0, Stop())
        return "stopped"

    def _prompt(self, prompt: str, awaited: Callable[[str], str]) -> str:
        self._awaited = awaited
        return prompt

    def _start(self) -> str:
        if self._started_at is None:
            self._started_at = self._clock.now()
        return "started"

    def _move(self) -> str:
        if self.is_running:
            self.match.order(0, Move())
        return messages.write_agents(self._world.agents)

    def _add_agent(self, line: str) -> str:
        (node,) = messages.read_request(line, "id")
        agents, graph = self._world.agents, self.chase.graph
        if self.has_started or len(agents) == self.chase.stage.agents or node not in graph.nodes:
            return "false"
        agents.append(placed(graph, Place(len(agents), node)))
        return "true"

    def _choose_edge(self, line: str) -> str:
        number, node = messages.read_request(line, "agent_id", "next_node_id")
        if self.is_over:
            return "ignored: the game is over"
        if not 0 <= number < len(self._world.agents):
            return f"ignored: there is no agent {number}"
        agent = self._world.agents[number]
        if not agent.idle:
            return f"ignored: agent {number} is on its way to node {agent.dest}"
        if (agent.src, node) not in self.chase.graph.edges:
            return f"ignored: node {node} is not a neighbour of node {agent.src}"
        self.match.order(0, Route(number, (node,)))
        return "ok"

    def _log_in(self, line: str) -> str:
        # An ID number may begin with zeros, which JSON does not allow.
        self._login = checks.integer(parse_json(line.lstrip("0") or "0"), "the id")
        return "logged in; nothing is uploaded"
