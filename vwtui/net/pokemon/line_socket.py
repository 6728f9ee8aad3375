"""Lines over a socket, and the clock that both ends run on."""

import socket
import time

from vwtui.errors import UserError
from vwtui.text import printable

HOST = "127.0.0.1"
PORT = 6666
SEND_SECONDS = 5.0


class Closed(Exception):
    """The other end has gone."""


class WallClock:
    """Real time, in milliseconds."""

    def now(self) -> float:
        return time.monotonic() * 1000

    def sleep(self, ms: float) -> None:
        time.sleep(max(0.0, ms) / 1000)


def address(host: str, port: int) -> str:
    return printable(f"[{host}]:{port}" if ":" in host else f"{host}:{port}")


class LineSocket:
    def __init__(self, connection: socket.socket, longest: int) -> None:
        # Every message is small and awaited, so none should be held back to fill a packet.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._connection = connection
        self._longest = longest
        self._buffer = bytearray()
        self._skipping = False

    def send(self, line: str) -> None:
        """Send a line in one write, since the course's client reads a reply with one `recv`."""
        try:
            self._connection.settimeout(SEND_SECONDS)
            self._connection.sendall(f"{line}\n".encode())
        except OSError:
            raise Closed from None

    def receive(self, seconds: float) -> str | None:
        """The next line, or None if it is not whole in time. An over-long one raises, once."""
        deadline = time.monotonic() + seconds
        while (line := self._take_line()) is None:
            if (left := deadline - time.monotonic()) <= 0:
                return None
            try:
                self._connection.settimeout(left)
                data = self._connection.recv(65_536)
            except TimeoutError:
                return None
            except OSError:
                raise Closed from None
            if not data:
                raise Closed
            self._buffer += data
        return line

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
        self._connection.close()
