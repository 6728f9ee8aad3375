"""Plays a bot on any server that speaks the course's protocol."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from typing import cast

from vwtui.errors import Refused, UserError
from vwtui.files import parse_json
from vwtui.game import Entrant, Refusal
from vwtui.games.pokemon import team
from vwtui.games.pokemon.chase import FRAME, Chase
from vwtui.games.pokemon.graph import load_graph
from vwtui.games.pokemon.orders import Place, Route, Stop, Wait
from vwtui.games.pokemon.stages import STAGES
from vwtui.games.pokemon.timing import Caution, next_turn
from vwtui.match.runner import Match
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.net.pokemon import messages
from vwtui.net.pokemon.connection import BadReply, Connection
from vwtui.net.pokemon.grading import Result
from vwtui.net.pokemon.line_socket import Closed
from vwtui.net.pokemon.remote_world import RemoteWorld

CHECK_EVERY = 1_000
"""How often to ask whether the game still runs, when there is time to spare."""
LAST_MOMENTS = 2_000
"""A server that disconnects within this many ms of the end is taken to have ended the game."""
WINDOW_TRIM = 0.3


class BotClient:
    """Plays one bot over a connection. Afterwards, close both its `match` and the connection."""

    def __init__(
        self, server: Connection, bot: Entrant, limits: Limits, tell: Callable[[object], None]
    ) -> None:
        self._server = server
        self._tell = tell
        try:
            info = server.ask("getInfo", messages.read_info)
            graph = server.ask("getGraph", lambda line: load_graph(parse_json(line)))
            sightings = server.ask("getPokemons", messages.read_pokemons)
        except Closed:
            raise UserError("the server closed the connection before the game began") from None
        # The stage gives a first guess at the game's length; `timeToEnd` corrects it later.
        settings = {"stage": info.stage % STAGES, "graph": graph.dump()}
        self.match = Match(Setup("pokemon", 0, settings, (bot,)), limits=limits, on_fault=tell)
        self.chase = chase = cast(Chase, self.match.game)
        chase.stage = chase.stage._replace(number=info.stage, agents=info.agents)
        self._player = chase.players[0]
        self._world = self._player.world
        self._remote = RemoteWorld(chase)
        self._remote.see_pokemons(sightings)
        self._world.agents = team.default_team(graph, self._world.pokemons, info.agents)
        self._reported: Result | None = None
        self._started_at: float | None = None
        self._checked_at = 0

    @property
    def result(self) -> Result:
        """The result that the server reported, or our own count if it disconnected first."""
        return self._reported or Result.of(self.chase)

    def play(self) -> Generator[None, None, None]:
        """Play to the end, yielding at least once a frame. Close it to leave early."""
        try:
            yield from self._play()
            with suppress(UserError):
                info = self._server.ask("getInfo", messages.read_info)
                self._reported = Result(info.stage, info.grade, info.moves)
        except Closed:
            if self._started_at is None:
                raise UserError("the server closed the connection before the game began") from None
            if (left := self.chase.stage.duration - self._read_clock()) > LAST_MOMENTS:
                self._tell(f"The server closed the connection with {left / 1000:.0f} s to go.")
        finally:
            self._player.stopped = True

    def _play(self) -> Iterator[None]:
        asked = self._ask_bot()
        self._start()
        while not self.chase.outcome:
            self._send_agents()
            caution = Caution(lateness=2 + self._server.jitter / 2, trim=WINDOW_TRIM)
            wait = next_turn(self.chase.view(0), asked, caution)
            yield from self._sleep_until(min(self.chase.now + wait.ms, self.chase.stage.duration))
            if wait.move and not self.chase.outcome:
                self._move()
            if not self.chase.outcome:
                asked = self._ask_bot()

    def _ask_bot(self) -> Wait | None:
        chase, asked = self.chase, None
        self._read_clock()
        self.match.ask()
        self.match.wait()
        for order in self.match.answers()[0]:
            if isinstance(order, Wait):
                asked = order
            elif isinstance(order, Stop):
                self._server.say("stopGame")
                self._player.stopped = True
            elif isinstance(order, Place | Route):
                try:
                    team.obey(chase.graph, self._world.agents, order, started=chase.tick > 0)
                except Refused as why:
                    self.match.note_refusals(chase.tick, [Refusal(0, order, str(why))])
        chase.tick += 1
        return asked

    def _start(self) -> None:
        server = self._server
        for agent in self._world.agents:
            server.request("addAgent", {"id": agent.src})
        server.say("startGame")
        self._started_at = server.sent_at
        left = max(0.0, server.ask("timeToEnd", messages.read_time_left))
        # Rounding up the server's figure gives the stage's length, which jitter must not exceed.
        seconds = min((self._sent_time() + left) / 1000, math.ceil(left / 1000))
        self.chase.stage = self.chase.stage._replace(seconds=seconds)
        if left:
            self._look("getAgents")

    def _send_agents(self) -> None:
        agents = self._world.agents
        for number in sorted(range(len(agents)), key=lambda number: -agents[number].speed):
            agent = agents[number]
            if agent.idle and agent.route:
                choice = {"agent_id": agent.id, "next_node_id": agent.route[0]}
                self._server.request("chooseNextEdge", choice)
                agents[number] = team.set_out(agent, self._sent_time())
        self._read_clock()
        self._remote.note_aims()

    def _move(self) -> None:
        try:
            self._look("move")
        except BadReply:
            self._check_running()  # a server may answer anything once time is up
            if not self.chase.outcome:
                raise

    def _look(self, command: str) -> None:
        agents = self._server.ask(command, partial(messages.read_agents, graph=self.chase.graph))
        self._world.moves += command == "move"
        if self._remote.see_agents(agents, self._sent_time()):
            self._remote.see_pokemons(self._server.ask("getPokemons", messages.read_pokemons))

    def _sleep_until(self, due: int) -> Iterator[None]:
        yield
        while (left := due - self._read_clock()) > 0 and not self.chase.outcome:
            unchecked = self.chase.now - self._checked_at
            if unchecked > CHECK_EVERY and left > 2 * self._server.round_trip + 10:
                self._check_running()
            else:
                self._server.clock.sleep(min(left, FRAME))
                yield

    def _check_running(self) -> None:
        self._checked_at = self.chase.now
        if not self._server.ask("isRunning", messages.read_running):
            self._player.stopped = True

    def _sent_time(self) -> int:
        return round(self._server.sent_at - (self._started_at or 0))

    def _read_clock(self) -> int:
        if self._started_at is not None:
            elapsed = int(self._server.clock.now() - self._started_at)
            self.chase.now = min(elapsed, self.chase.stage.duration)
        return self.chase.now
