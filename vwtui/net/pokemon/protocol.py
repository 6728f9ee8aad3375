"""The course's protocol: one line for each line, over a socket, and the JSON in those lines.

Clients unpack the JSON by keyword and by position, so keys keep their order.
"""

import asyncio
import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import compact_json, parse_json
from vwtui.game import Json
from vwtui.games.pokemon.graph import MAX_ID, Graph, Point, format_point, parse_point
from vwtui.games.pokemon.view import IDLE, Agent, Pokemon
from vwtui.games.pokemon.world import Stage, World
from vwtui.net.pokemon.lenient_json import parse_lenient, whole_number
from vwtui.text import printable

HOST = "127.0.0.1"
PORT = 6666
SEND_SECONDS = 5.0
MAX_AGENTS = 32
MAX_POKEMONS = 200


class Closed(Exception):
    """The other end has gone."""


class WallClock:
    """Real time, in milliseconds."""

    def now(self) -> float:
        return time.monotonic() * 1000

    async def sleep(self, ms: float) -> None:
        await asyncio.sleep(ms / 1000)


def address(host: str, port: int) -> str:
    return printable(f"[{host}]:{port}" if ":" in host else f"{host}:{port}")


class Lines:
    """One end of a connection. Its methods raise `Closed` once the other end has gone."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, longest: int
    ) -> None:
        # Every message is small and awaited, so none should be held back to fill a packet.
        # asyncio does not set this for a socket from `socket.create_server`.
        with suppress(OSError):
            writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._reader, self._writer = reader, writer
        self._longest = longest
        self._buffer = bytearray()
        self._skipping = False

    async def send(self, line: str) -> None:
        """Send a line in one write, since the course's client reads a reply with one `recv`."""
        self._writer.write(f"{line}\n".encode())
        try:
            async with asyncio.timeout(SEND_SECONDS):
                await self._writer.drain()
        except OSError:
            raise Closed from None

    async def receive(self, seconds: float) -> str | None:
        """Returns the next line, or None if it is late. An over-long line raises `UserError`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while (line := self._take_line()) is None:
                    await self.wait_for_bytes()
                return line
        return None

    async def wait_for_bytes(self) -> None:
        try:
            data = await self._reader.read(65_536)
        except OSError:
            raise Closed from None
        if not data:
            raise Closed
        self._buffer += data

    def _take_line(self) -> str | None:
        if self._skipping:
            _, ended, self._buffer = self._buffer.partition(b"\n")
            self._skipping = not ended
        line, ended, rest = self._buffer.partition(b"\n")
        if len(line) > self._longest:
            self._skipping = True
            raise UserError(f"a line is longer than {self._longest:,} bytes")
        if not ended:
            return None
        self._buffer = rest
        return line.decode(errors="replace").lstrip("\ufeff").strip()

    def close(self) -> None:
        self._writer.close()


def write_pokemons(pokemons: Iterable[Pokemon]) -> str:
    entries = (
        {"value": float(pokemon.value), "type": pokemon.type, "pos": format_point(pokemon.pos)}
        for pokemon in pokemons
    )
    return compact_json({"Pokemons": [{"Pokemon": entry} for entry in entries]})


def write_agents(agents: Iterable[Agent]) -> str:
    entries = (
        {
            "id": agent.id,
            "value": float(agent.value),
            "src": agent.src,
            "dest": agent.dest,
            "speed": float(agent.speed),
            "pos": format_point(agent.pos),
        }
        for agent in agents
    )
    return compact_json({"Agents": [{"Agent": entry} for entry in entries]})


def write_info(stage: Stage, world: World, login: int | None) -> str:
    info = {
        "pokemons": stage.pokemons,
        "is_logged_in": login is not None,
        "moves": world.moves,
        "grade": world.grade,
        "game_level": stage.number,
        "max_user_level": -1,
        "id": login or 0,
        "graph": f"data/{stage.map}",
        "agents": stage.agents,
    }
    return compact_json({"GameServer": info})


def read_request(line: str, *keys: str) -> list[int]:
    request = checks.table(parse_lenient(line), "the request")
    for key in keys:
        if key not in request:
            raise UserError(f'the request needs the key "{key}"')
    return [checks.integer(whole_number(request[key], key), key, -MAX_ID, MAX_ID) for key in keys]


class Info(NamedTuple):
    stage: int
    agents: int
    grade: int
    moves: int


class Sighting(NamedTuple):
    """A Pokémon as the protocol tells it: without its edge."""

    value: float
    type: int
    pos: Point


def read_info(line: str) -> Info:
    info = _inside(parse_json(line), "GameServer")
    return Info(
        checks.integer(info.get("game_level"), "game_level", -MAX_ID),
        checks.integer(info.get("agents"), "agents", 1, MAX_AGENTS),
        int(checks.number(info.get("grade"), "grade")),
        checks.integer(info.get("moves"), "moves"),
    )


def read_pokemons(line: str) -> list[Sighting]:
    return [
        Sighting(
            checks.number(entry.get("value"), "value", 0),
            1 if checks.number(entry.get("type"), "type") > 0 else -1,
            parse_point(entry.get("pos")),
        )
        for entry in _entries(line, "Pokemon", MAX_POKEMONS)
    ]


def read_agents(line: str, graph: Graph) -> list[Agent]:
    agents = [
        Agent(
            checks.integer(entry.get("id"), "id"),
            parse_point(entry.get("pos")),
            checks.integer(entry.get("src"), "src"),
            checks.integer(entry.get("dest"), "dest", IDLE),
            checks.number(entry.get("value"), "value", 0),
            checks.number(entry.get("speed"), "speed", 0.001, 1000),
        )
        for entry in _entries(line, "Agent", MAX_AGENTS)
    ]
    for agent in agents:
        if not (agent.src in graph.nodes if agent.idle else (agent.src, agent.dest) in graph.edges):
            raise UserError(f"agent {agent.id} is not on the graph")
    if not agents:
        raise UserError("it lists no agents")
    return agents


def read_running(line: str) -> bool:
    return checks.flag(parse_json(line.lower()), "the reply")


def read_time_left(line: str) -> float:
    return checks.number(parse_json(line), "the time")


def _entries(line: str, kind: str, longest: int) -> list[Json]:
    listed = checks.table(parse_json(line), "the reply").get(f"{kind}s")
    return [_inside(entry, kind) for entry in checks.array(listed, f"{kind}s", longest)]


def _inside(value: Any, key: str) -> Json:
    return checks.table(checks.table(value, "the reply").get(key), key)
