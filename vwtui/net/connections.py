"""What the servers share: listening, a heartbeat, a rate limit, and ways to wait."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from time import monotonic
from typing import Any

from vwtui.errors import UserError
from vwtui.text import quoted

HEARTBEAT_SECONDS = 4
"""After this much silence either end sends a ping, and waits half as long again for the pong."""
BYTES_TO_A_MESSAGE = 500
"""In an `Allowance`, a message counts once more for each time that it has this many bytes."""
BURST_SECONDS = 4


@asynccontextmanager
async def in_background(job: Coroutine[Any, Any, object]) -> AsyncIterator[None]:
    """Run `job` for as long as the block lasts. A failure in either ends both, and is raised."""
    try:
        async with asyncio.TaskGroup() as tasks:
            task = tasks.create_task(job)
            yield
            task.cancel()
    except ExceptionGroup as failures:
        failure = failures.exceptions[0]
        raise failure from failure.__cause__


def bind(address: str, *ports: int) -> socket.socket:
    """Listen on the first of `ports` that is free. Port 0 is any that the system picks."""
    if not address.strip():  # the system would take that to mean every address
        raise UserError("the address to listen on is empty")
    if address.count(":") == 1:
        raise UserError(f"cannot listen on {quoted(address)}: give the port apart, with --port")
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    both = address == "::" and socket.has_dualstack_ipv6()

    def on(port: int) -> socket.socket:
        return socket.create_server((address, port), family=family, dualstack_ipv6=both)

    try:
        on(0).close()  # tells a bad address from a bad port, as error numbers differ by system
    except (OSError, ValueError, TypeError):
        why = "it is not an address of this machine"
        raise UserError(f"cannot listen on {quoted(address)}: {why}") from None
    for port in ports:
        try:
            return on(port)
        except OSError as error:
            in_use = error.errno == errno.EADDRINUSE
    why = "already in use: end the other server, or" if in_use else "reserved by the system:"
    raise UserError(f"port {port} is {why} give another --port")


async def accept_all(listener: socket.socket, new_protocol: Callable[[], asyncio.Protocol]) -> None:
    """Unlike asyncio's server on Windows, this outlasts a caller's reset (CPython issue 93821)."""
    loop = asyncio.get_running_loop()
    listener.setblocking(False)
    while True:
        try:
            connection, _ = await loop.sock_accept(listener)
            await loop.connect_accepted_socket(new_protocol, connection)
        except OSError:
            await asyncio.sleep(0.01)  # if the process is out of files, it would spin


class Changes:
    """Lets tasks wait for a condition, without polling. Call `note` when it may have come true."""

    def __init__(self) -> None:
        self._next = asyncio.Event()

    def note(self) -> None:
        self._next.set()
        self._next = asyncio.Event()

    async def next(self) -> None:
        await self._next.wait()

    async def until(self, holds: Callable[[], object], seconds: float | None = None) -> None:
        """Wait until the condition holds, or until `seconds` have passed."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not holds():
                    await self.next()


class Allowance:
    """A limit on how fast one client may send."""

    def __init__(self, messages_a_second: int) -> None:
        self._rate = messages_a_second
        self._left = self._most = float(BURST_SECONDS * messages_a_second)
        self._counted = monotonic()

    def covers(self, length: int) -> bool:
        """Whether a message of this length may be taken now. If so, it is counted."""
        now, cost = monotonic(), 1 + length / BYTES_TO_A_MESSAGE
        self._left = min(self._most, self._left + (now - self._counted) * self._rate)
        self._counted = now
        if cost > self._left:
            return False
        self._left -= cost
        return True
