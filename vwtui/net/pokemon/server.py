"""Stands in for the course's server: it listens for one client, and serves it one game."""

import asyncio
import socket
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import cast

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import compact_json
from vwtui.game import Entrant
from vwtui.games.pokemon.chase import FRAME, Chase
from vwtui.games.pokemon.orders import Move, Place, Route, Stop, Wait, placed
from vwtui.games.pokemon.world import World
from vwtui.live.autosave import MakeWriter
from vwtui.live.game import LiveGame
from vwtui.match.records import Moment
from vwtui.match.setup import Setup
from vwtui.net.connections import accept_all, in_background
from vwtui.net.pokemon import protocol
from vwtui.net.pokemon.lenient_json import parse_lenient, whole_number
from vwtui.net.pokemon.protocol import Closed, Lines, WallClock
from vwtui.text import counted, quoted, shell_command

LONGEST_REQUEST = 10_000
SILENT_CALLERS = 16
LINGER = 3_000
"""How many ms to keep answering after the end, when many clients ask for their grade."""
CLOCKS_DIFFER = 200
"""How many ms before the end a client may leave, by its own clock, without being early."""
LEFT_EARLY = "The client left before the game was over."
GOODBYE = "good bye"
EXAMPLES = 3
FRAME_SECONDS = FRAME / 1000

Tell = Callable[[str], None]


class RefusalLog:
    """Tells the console what was refused or ignored, since the course's client shows no reply.

    Clients repeat a mistake on every frame, so each kind gets a few lines and then a count.
    """

    def __init__(self, tell: Tell) -> None:
        self._tell = tell
        self._shown: defaultdict[str, set[str]] = defaultdict(set)
        self._not_shown: Counter[str] = Counter()

    def add(self, kind: str, message: str) -> None:
        """`kind` is one of a few fixed phrases; `message` may quote the client."""
        shown = self._shown[kind]
        if message in shown or len(shown) == EXAMPLES:
            self._not_shown[kind] += 1
        else:
            shown.add(message)
            self._tell(message)

    def tell_counts(self) -> None:
        for kind, count in self._not_shown.items():
            self._tell(f"{counted(count, 'more time')}: {kind}.")


def served_setup(stage: int, maps: str | None, seed: int | None) -> Setup:
    setup = Setup.for_bots("pokemon", seed, {"stage": stage, "maps": maps}, [])
    return replace(setup, entrants=(Entrant("client"),))


class ServedGame:
    """Answers each of the client's commands. From `startGame` on, the game is recorded."""

    def __init__(
        self, setup: Setup, clock: WallClock, tell: Tell, make_writer: MakeWriter | None = None
    ) -> None:
        self.live = LiveGame(setup)
        self.refusals = RefusalLog(tell)
        self.clock, self.tell = clock, tell
        self._make_writer = make_writer
        self._world.agents.clear()  # the client adds its own
        self._started_at: float | None = None
        self._login: int | None = None
        self._awaiting: str | None = None
        """The command whose argument is due on the next line."""
        self._commands: dict[str, Callable[[], str]] = {
            "getGraph": lambda: compact_json(self.chase.graph.dump()),
            "getPokemons": lambda: protocol.write_pokemons(self._world.pokemons),
            "getAgents": lambda: protocol.write_agents(self._world.agents),
            "getInfo": lambda: protocol.write_info(self.chase.stage, self._world, self._login),
            "isRunning": lambda: compact_json(self.is_running),
            "timeToEnd": lambda: str(0 if self.is_over else self.chase.view(0).time_left),
            "addAgent": lambda: "getNode",
            "chooseNextEdge": lambda: "getAgentAndNode",
            "login": lambda: "getId",
            "startGame": self._start,
            "stopGame": self.stop,
            "move": self._move,
            ".": lambda: GOODBYE,
        }
        self._with_argument: dict[str, Callable[[str], str]] = {
            "addAgent": self._add_agent,
            "chooseNextEdge": self._choose_edge,
            "login": self._log_in,
        }

    @property
    def chase(self) -> Chase:
        return cast(Chase, self.live.game)

    @property
    def _world(self) -> World:
        return self.chase.players[0].world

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
        """Advance the game's clock to now. Agents move only when the client calls `move`."""
        if self._started_at is None:
            return
        now = int(self.clock.now() - self._started_at)
        while self.chase.now < now and not self.is_over:
            wait = Wait(now - self.chase.now, move=False)
            self.live.step([[wait] if self.chase.to_move() else []])

    def answer(self, line: str) -> str:
        self.catch_up()
        command, self._awaiting = self._awaiting, line if line in self._with_argument else None
        if line in self._commands:  # even where an argument was due, so a client can recover
            if command:
                self._ignore(command, "its argument never came")
            return self._commands[line]()
        if command is None:
            return self.refuse_line(UserError(f"unknown command {quoted(line)}"))
        try:
            return self._with_argument[command](line)
        except UserError as error:
            self.refusals.add(
                f"refused {command}, whose argument could not be read",
                f"Refused {command} {quoted(line)}: {error}.",
            )
            return f"error: {error}"

    def refuse_line(self, error: UserError) -> str:
        """The reply to a line that could not be understood."""
        self._awaiting = None
        self.refusals.add("refused a line that is no command", f"Refused a line: {error}.")
        return f"error: {error}"

    def stop(self) -> str:
        self.catch_up()
        if not self.is_over:
            self.live.order(0, [Stop()])
        return "stopped"

    def _ignore(self, command: str, reason: str, details: str = "") -> str:
        self.refusals.add(
            f"ignored {command}, as {reason}", f"Ignored {command}: {details or reason}."
        )
        return f"ignored: {details or reason}"

    def _start(self) -> str:
        if self._started_at is None:
            # Adding an agent is no order, so the record begins with the agents in place.
            placed_agents = Moment(0, 0, self.live.match.snapshot())
            self.live = LiveGame(self.live.setup, self._make_writer, placed_agents)
            self._started_at = self.clock.now()
        else:
            self._ignore("startGame", "the game has started")
        return "started"

    def _move(self) -> str:
        if self.is_running:
            self.live.order(0, [Move()])
        else:
            self._ignore("move", "the game is over" if self.is_over else "the game has not started")
        return protocol.write_agents(self._world.agents)

    def _add_agent(self, line: str) -> str:
        (node,) = protocol.read_request(line, "id")
        agents, graph = self._world.agents, self.chase.graph
        if self.has_started:
            self._ignore("addAgent", "the game has started")
        elif len(agents) == self.chase.stage.agents:
            self._ignore("addAgent", f"this stage has only {counted(len(agents), 'agent')}")
        elif node not in graph.nodes:
            self._ignore("addAgent", "there is no such node", f"there is no node {node}")
        else:
            agents.append(placed(graph, Place(len(agents), node)))
            return "true"
        return "false"

    def _choose_edge(self, line: str) -> str:
        number, node = protocol.read_request(line, "agent_id", "next_node_id")
        ignore = partial(self._ignore, "chooseNextEdge")
        if self.is_over:
            return ignore("the game is over")
        if not 0 <= number < len(self._world.agents):
            return ignore("there is no such agent", f"there is no agent {number}")
        agent = self._world.agents[number]
        if not agent.idle:
            return ignore(
                "the agent is moving", f"agent {number} is on its way to node {agent.dest}"
            )
        if (agent.src, node) not in self.chase.graph.edges:
            return ignore(
                "the node is no neighbour", f"node {node} is not a neighbour of node {agent.src}"
            )
        self.live.order(0, [Route(number, (node,))])
        return "ok"

    def _log_in(self, line: str) -> str:
        self._login = checks.integer(whole_number(parse_lenient(line or "0"), "the id"), "the id")
        return "logged in; nothing is uploaded"


async def serve(listener: socket.socket, game: ServedGame) -> None:
    """Serve the game to its end, and save it. Cancel this to end the game early."""
    try:
        with closing(await _first_to_speak(listener)) as client:
            await _answer_lines(client, game)
    except Closed:
        nearly_over = game.chase.stage.duration - game.chase.now <= CLOCKS_DIFFER
        game.tell("The client has left." if game.is_over or nearly_over else LEFT_EARLY)
    finally:
        game.stop()
        game.refusals.tell_counts()
        _save(game)


def _save(game: ServedGame) -> None:
    try:
        game.live.close()
    except UserError as error:
        game.tell(f"The game was not saved: {error}")
    else:
        if autosave := game.live.autosave:
            game.tell(f"Saved. To watch it: {shell_command('vwtui', 'replay', autosave.name)}")


async def _first_to_speak(listener: socket.socket) -> Lines:
    """Returns the first caller to send anything, so a port check does not use up the game."""
    callers: dict[Lines, asyncio.Task[None]] = {}
    speakers: asyncio.Queue[Lines] = asyncio.Queue()

    def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        caller = Lines(reader, writer, LONGEST_REQUEST)
        callers[caller] = asyncio.create_task(hear(caller))
        if len(callers) > SILENT_CALLERS:
            hang_up(next(iter(callers)))

    async def hear(caller: Lines) -> None:
        try:
            await caller.wait_for_bytes()
        except Closed:
            hang_up(caller)
        else:
            del callers[caller]
            speakers.put_nowait(caller)

    def hang_up(caller: Lines) -> None:
        callers.pop(caller).cancel()
        caller.close()

    def new_protocol() -> asyncio.Protocol:
        return asyncio.StreamReaderProtocol(asyncio.StreamReader(), admit)

    try:
        async with in_background(accept_all(listener, new_protocol)):
            return await speakers.get()
    finally:
        listener.close()
        for caller in list(callers):
            hang_up(caller)
        while not speakers.empty():
            speakers.get_nowait().close()


async def _answer_lines(client: Lines, game: ServedGame) -> None:
    ended_at = None
    while ended_at is None or game.clock.now() < ended_at + LINGER:
        try:
            line = await client.receive(FRAME_SECONDS)
            reply = None if line is None else game.answer(line)
        except UserError as error:
            reply = game.refuse_line(error)
        if reply is not None:
            await client.send(reply)
        if reply == GOODBYE:
            raise Closed
        game.catch_up()
        if game.live.autosave:
            game.live.autosave.save_if_due(wait_seconds=0)  # the client's replies must not wait
        if ended_at is None and game.is_over:
            ended_at = game.clock.now()
        await asyncio.sleep(0)  # a flood of lines must not hold up the screen, or Ctrl+C
