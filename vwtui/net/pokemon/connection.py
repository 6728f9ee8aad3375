"""A client's connection to a server. It asks one question at a time, and times the answers."""

import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Self, TypeVar

from vwtui.errors import UserError
from vwtui.files import compact_json, naming
from vwtui.game import Json
from vwtui.net.pokemon.line_socket import Closed, LineSocket, WallClock, address
from vwtui.text import quoted

LONGEST_REPLY = 2_000_000
PATIENCE_SECONDS = 10.0

Parsed = TypeVar("Parsed")


class BadReply(UserError):
    """The server's reply could not be understood."""


class Connection:
    def __init__(self, lines: LineSocket, clock: WallClock) -> None:
        self.clock = clock
        self.sent_at = 0.0
        """When the last line was sent. Timing from send to send cancels a steady delay."""
        self._lines = lines
        self._trips: deque[float] = deque([0.0], maxlen=21)

    @classmethod
    def to(cls, host: str, port: int, clock: WallClock) -> Self:
        try:
            connection = socket.create_connection((host, port), PATIENCE_SECONDS)
        except ConnectionRefusedError:
            raise UserError(
                f"nobody is listening on {address(host, port)}; "
                "start a server first, such as: vwtui pokemon serve 0"
            ) from None
        except (OSError, ValueError) as error:
            raise UserError(f"cannot connect to {address(host, port)}: {error}") from None
        return cls(LineSocket(connection, LONGEST_REPLY), clock)

    @property
    def round_trip(self) -> float:
        return sorted(self._trips)[len(self._trips) // 2]

    @property
    def jitter(self) -> float:
        """The spread of the middle half of the recent round trips."""
        trips = sorted(self._trips)
        return trips[len(trips) * 3 // 4] - trips[len(trips) // 4]

    def say(self, line: str) -> str:
        self.sent_at = self.clock.now()
        self._lines.send(line)
        with naming(f"the server's reply to {line}"):
            reply = self._lines.receive(PATIENCE_SECONDS)
        if reply is None:
            raise UserError(f"the server did not answer {line} in {PATIENCE_SECONDS:g} seconds")
        self._trips.append(self.clock.now() - self.sent_at)
        return reply

    def ask(self, command: str, read: Callable[[str], Parsed]) -> Parsed:
        line = self.say(command)
        try:
            return read(line)
        except UserError as error:
            raise BadReply(f"the server answered {command} with {quoted(line)}: {error}") from None

    def request(self, command: str, argument: Json) -> None:
        self.say(command)
        self.say(compact_json(argument))

    def close(self) -> None:
        with suppress(Closed, UserError):
            self._lines.send(".")
            self._lines.receive(0.5)
        self._lines.close()
