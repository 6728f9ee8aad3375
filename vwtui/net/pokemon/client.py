"""Plays a bot on any server that speaks the course's protocol."""

import asyncio
import math
import socket
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import aclosing, asynccontextmanager, closing, suppress
from functools import partial
from typing import TypeVar, cast

from vwtui.errors import Refused, UserError
from vwtui.files import compact_json, naming, parse_json
from vwtui.game import Entrant, Json, Refusal
from vwtui.games.pokemon.chase import FRAME, Caution, Chase, Result, next_turn
from vwtui.games.pokemon.graph import Edge, Point, load_graph
from vwtui.games.pokemon.orders import Place, Route, Stop, Wait, default_team, obey, set_out
from vwtui.games.pokemon.view import Agent, Pokemon
from vwtui.games.pokemon.world import STAGES, Catch
from vwtui.match.runner import Match
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.net.pokemon import protocol
from vwtui.net.pokemon.protocol import Closed, Info, Lines, Sighting, WallClock, address
from vwtui.text import quoted

LONGEST_REPLY = 2_000_000
PATIENCE_SECONDS = 10.0
CLOSED_EARLY = "the server closed the connection before the game began"
CHECK_EVERY = 1_000
"""How many ms to leave between asking whether the game still runs, if there is time to spare."""
LAST_MOMENTS = 2_000
"""A server that disconnects within this many ms of the end is taken to have ended the game."""
WINDOW_TRIM = 0.3
"""The share to avoid at each end of a catch's window, since a server's timing is not exact."""
TRIES_PER_EDGE = 2
"""Where edges overlap, a Pokémon missed this often is sought on the next of them."""

Parsed = TypeVar("Parsed")
Tell = Callable[[object], None]


class BadReply(UserError):
    """The server's reply could not be understood."""


def dial(host: str, port: int) -> socket.socket:
    try:
        return socket.create_connection((host, port), PATIENCE_SECONDS)
    except ConnectionRefusedError:
        raise UserError(
            f"nobody is listening on {address(host, port)}; "
            "start a server first, such as: vwtui pokemon serve 0"
        ) from None
    except (OSError, ValueError) as error:
        raise UserError(f"cannot connect to {address(host, port)}: {error}") from None


class Connection:
    """Asks a server one question at a time, and times the answers."""

    def __init__(self, lines: Lines, clock: WallClock) -> None:
        self.clock = clock
        self.sent_at = 0.0
        """When the last line was sent. Timing from send to send cancels a steady delay."""
        self._lines = lines
        self._trips: deque[float] = deque([0.0], maxlen=21)

    @property
    def round_trip(self) -> float:
        return sorted(self._trips)[len(self._trips) // 2]

    @property
    def jitter(self) -> float:
        """The spread of the middle half of the recent round trips."""
        trips = sorted(self._trips)
        return trips[len(trips) * 3 // 4] - trips[len(trips) // 4]

    async def say(self, line: str) -> str:
        self.sent_at = self.clock.now()
        await self._lines.send(line)
        with naming(f"the server's reply to {line}"):
            reply = await self._lines.receive(PATIENCE_SECONDS)
        if reply is None:
            raise UserError(f"the server did not answer {line} in {PATIENCE_SECONDS:g} seconds")
        self._trips.append(self.clock.now() - self.sent_at)
        return reply

    async def ask(self, command: str, read: Callable[[str], Parsed]) -> Parsed:
        line = await self.say(command)
        try:
            return read(line)
        except UserError as error:
            raise BadReply(f"the server answered {command} with {quoted(line)}: {error}") from None

    async def request(self, command: str, argument: Json) -> None:
        await self.say(command)
        await self.say(compact_json(argument))

    async def aclose(self) -> None:
        with closing(self._lines), suppress(Closed, UserError):
            await self._lines.send(".")
            await self._lines.receive(0.5)


class RemoteWorld:
    """Fills a `Chase` from the server's replies, so bots and screens see it as a local game."""

    def __init__(self, chase: Chase) -> None:
        self._chase = chase
        self._graph = chase.graph
        self._world = chase.players[0].world
        self._world.pokemons = []
        self._edges: dict[Sighting, list[Edge]] = {}
        self._misses: Counter[Point] = Counter()
        self._aimed: set[tuple[int, Point]] = set()

    def see_pokemons(self, sightings: Sequence[Sighting]) -> None:
        self._edges = {
            seen: self._edges.get(seen) or self._graph.edges_under(seen.pos, seen.type)
            for seen in sightings
        }
        self._misses = Counter({seen.pos: self._misses[seen.pos] for seen in sightings})
        self._aimed = {(agent, pos) for agent, pos in self._aimed if pos in self._misses}
        self._world.catches += [
            Catch(self._chase.now, pokemon.value, pokemon.pos)
            for pokemon in self._world.pokemons
            if pokemon.pos not in self._misses
        ]
        self._world.pokemons = [self._located(seen) for seen in sightings]

    def _located(self, seen: Sighting) -> Pokemon:
        edges, missed = self._edges[seen], self._misses[seen.pos]
        edge = edges[missed // TRIES_PER_EDGE % len(edges)]
        return Pokemon(seen.value, seen.pos, edge.src, edge.dest, missed)

    def note_aims(self) -> None:
        """Remember the catches that are expected, to tell later which were missed."""
        view = self._chase.view(0)
        self._aimed.update(
            (agent.id, pokemon.pos)
            for agent in view.agents
            for pokemon in view.pokemons
            if view.catch_window(agent, pokemon)
        )

    def see_agents(self, agents: Sequence[Agent], moved_at: int) -> bool:
        """Update the agents from a `move`'s reply. True if the Pokémon must be fetched again."""
        known = {agent.id: agent for agent in self._world.agents}
        grade = self._chase.view(0).grade
        self._world.agents = [self._timed(a, known.get(a.id, a), moved_at) for a in agents]
        arrived = {agent.id for agent in agents if agent.idle}
        missed = {(agent, pos) for agent, pos in self._aimed if agent in arrived}
        self._aimed -= missed
        self._misses.update(pos for _, pos in missed)
        return bool(missed) or grade != self._chase.view(0).grade

    def _timed(self, agent: Agent, known: Agent, moved_at: int) -> Agent:
        """Returns the agent with our route for it, and a departure time that fits its position."""
        if agent.node == known.node:
            agent = agent._replace(route=known.route)
        if agent.idle:
            return agent
        if agent.speed != known.speed or not self._graph.length(agent.src, agent.dest):
            return agent._replace(sent=known.sent)  # its position does not tell
        share = max(0.0, self._graph.share_nearest(agent.src, agent.dest, agent.pos))
        return agent._replace(sent=round(moved_at - share * agent.crossing_time(self._graph)))


@asynccontextmanager
async def joined(
    connection: socket.socket, clock: WallClock, bot: Entrant, limits: Limits, tell: Tell
) -> AsyncIterator["BotClient"]:
    """Ask the server for its game and start the bot. Both are closed after the block."""
    lines = Lines(*await asyncio.open_connection(sock=connection), LONGEST_REPLY)
    async with aclosing(Connection(lines, clock)) as server:
        try:
            info = await server.ask("getInfo", protocol.read_info)
            graph = await server.ask("getGraph", lambda line: load_graph(parse_json(line)))
            sightings = await server.ask("getPokemons", protocol.read_pokemons)
        except Closed:
            raise UserError(CLOSED_EARLY) from None
        # The stage gives a first guess at the game's length; `timeToEnd` corrects it later.
        settings = {"stage": info.stage % STAGES, "graph": graph.dump()}
        setup = Setup("pokemon", 0, settings, (bot,))
        with Match(setup, limits=limits, on_fault=tell) as match:
            yield BotClient(server, match, info, sightings, tell)


class BotClient:
    """Plays a match's one bot over a connection."""

    def __init__(
        self, server: Connection, match: Match, info: Info, sightings: list[Sighting], tell: Tell
    ) -> None:
        self._server, self._tell = server, tell
        self.match = match
        self.chase = chase = cast(Chase, match.game)
        chase.stage = chase.stage._replace(number=info.stage, agents=info.agents)
        self._player = chase.players[0]
        self._world = self._player.world
        self._remote = RemoteWorld(chase)
        self._remote.see_pokemons(sightings)
        self._world.agents = default_team(chase.graph, self._world.pokemons, info.agents)
        self._reported: Result | None = None
        self._started_at: float | None = None
        self._checked_at = 0

    @property
    def result(self) -> Result:
        """The result that the server reported, or our own count if it disconnected first."""
        return self._reported or self.chase.result

    async def play(self) -> None:
        """Play to the end. Cancel this to leave early."""
        try:
            await self._play()
            with suppress(UserError):
                info = await self._server.ask("getInfo", protocol.read_info)
                self._reported = Result(info.stage, info.grade, info.moves)
        except Closed:
            if self._started_at is None:
                raise UserError(CLOSED_EARLY) from None
            if (left := self.chase.stage.duration - self._read_clock()) > LAST_MOMENTS:
                self._tell(f"The server closed the connection with {left / 1000:.0f} s to go.")
        finally:
            self._player.stopped = True

    async def _play(self) -> None:
        asked = await self._ask_bot()
        await self._start()
        while not self.chase.outcome:
            await self._send_agents()
            caution = Caution(lateness=2 + self._server.jitter / 2, trim=WINDOW_TRIM)
            wait = next_turn(self.chase.view(0), asked, caution)
            await self._sleep_until(min(self.chase.now + wait.ms, self.chase.stage.duration))
            if wait.move and not self.chase.outcome:
                await self._move()
            if not self.chase.outcome:
                asked = await self._ask_bot()

    async def _ask_bot(self) -> Wait | None:
        chase, asked = self.chase, None
        self._read_clock()
        self.match.ask()
        if self.match.setup.outside_bots:
            await asyncio.to_thread(self.match.wait)
        else:  # a built-in bot answers at once, and a thread would keep its agents waiting
            self.match.wait()
        for order in self.match.answers()[0]:
            if isinstance(order, Wait):
                asked = order
            elif isinstance(order, Stop):
                await self._server.say("stopGame")
                self._player.stopped = True
            elif isinstance(order, Place | Route):
                try:
                    obey(chase.graph, self._world.agents, order, started=chase.tick > 0)
                except Refused as why:
                    self.match.note_refusals(chase.tick, [Refusal(0, order, str(why))])
        chase.tick += 1
        return asked

    async def _start(self) -> None:
        server = self._server
        for agent in self._world.agents:
            await server.request("addAgent", {"id": agent.src})
        await server.say("startGame")
        self._started_at = server.sent_at
        left = max(0.0, await server.ask("timeToEnd", protocol.read_time_left))
        # Rounding up the server's figure gives the stage's length, which jitter must not exceed.
        seconds = min((self._sent_time() + left) / 1000, math.ceil(left / 1000))
        self.chase.stage = self.chase.stage._replace(seconds=seconds)
        if left:
            await self._look("getAgents")

    async def _send_agents(self) -> None:
        agents = self._world.agents
        for number in sorted(range(len(agents)), key=lambda number: -agents[number].speed):
            agent = agents[number]
            if agent.idle and agent.route:
                choice = {"agent_id": agent.id, "next_node_id": agent.route[0]}
                await self._server.request("chooseNextEdge", choice)
                agents[number] = set_out(agent, self._sent_time())
        self._read_clock()
        self._remote.note_aims()

    async def _move(self) -> None:
        try:
            await self._look("move")
        except BadReply:
            await self._check_running()  # a server may answer anything once time is up
            if not self.chase.outcome:
                raise

    async def _look(self, command: str) -> None:
        agents = await self._server.ask(
            command, partial(protocol.read_agents, graph=self.chase.graph)
        )
        self._world.moves += command == "move"
        if self._remote.see_agents(agents, self._sent_time()):
            self._remote.see_pokemons(await self._server.ask("getPokemons", protocol.read_pokemons))

    async def _sleep_until(self, due: int) -> None:
        while (left := due - self._read_clock()) > 0 and not self.chase.outcome:
            unchecked = self.chase.now - self._checked_at
            if unchecked > CHECK_EVERY and left > 2 * self._server.round_trip + 10:
                await self._check_running()
            else:
                await self._server.clock.sleep(min(left, FRAME))

    async def _check_running(self) -> None:
        self._checked_at = self.chase.now
        if not await self._server.ask("isRunning", protocol.read_running):
            self._player.stopped = True

    def _sent_time(self) -> int:
        return round(self._server.sent_at - (self._started_at or 0))

    def _read_clock(self) -> int:
        if self._started_at is not None:
            elapsed = int(self._server.clock.now() - self._started_at)
            self.chase.now = min(elapsed, self.chase.stage.duration)
        return self.chase.now
