"""Listens for one client, and serves it one game."""

import errno
import select
import socket
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress

from vwtui.course.host import GOODBYE, Host
from vwtui.course.wire import Clock, Closed, Wire, address
from vwtui.errors import UserError
from vwtui.games.pokemon.chase import FRAME

LONGEST_REQUEST = 10_000
SILENT_CALLERS = 16
LINGER = 3_000
"""Many clients ask for their grade after time is up."""

_FRAME_SECONDS = FRAME / 1000


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, ValueError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise UserError(
                f"port {port} is already in use: end the other server, or give another --port"
            ) from None
        raise UserError(f"cannot listen on {address(host, port)}: {error}") from None


def serve(
    listener: socket.socket, host: Host, clock: Clock, tell: Callable[[str], None]
) -> Generator[None, None, None]:
    """Serve the game to its end, yielding at least once a frame. Close it to end the game early."""
    try:
        with listener:
            connection = yield from _first_to_speak(listener)
        with closing(Wire(connection, LONGEST_REQUEST)) as wire:
            yield from _converse(wire, host, clock)
    except Closed:
        if not host.is_over:
            tell("The client left before the game was over.")
    finally:
        host.stop()


def _first_to_speak(listener: socket.socket) -> Generator[None, None, socket.socket]:
    """A caller that only checks whether the port is open does not use up the game."""
    callers: list[socket.socket] = []
    try:
        while True:
            ready, _, _ = select.select([listener, *callers], [], [], _FRAME_SECONDS)
            for caller in ready:
                if caller is not listener:
                    callers.remove(caller)
                    with suppress(OSError):
                        if caller.recv(1, socket.MSG_PEEK):
                            return caller
                    caller.close()
            if listener in ready:
                with suppress(OSError):
                    callers.append(listener.accept()[0])
            if len(callers) > SILENT_CALLERS:
                callers.pop(0).close()
            yield
    finally:
        for caller in callers:
            caller.close()


def _converse(wire: Wire, host: Host, clock: Clock) -> Iterator[None]:
    ended_at = None
    while ended_at is None or clock.now() < ended_at + LINGER:
        try:
            line = wire.receive(_FRAME_SECONDS)
            reply = None if line is None else host.answer(line)
        except UserError as error:
            reply = host.complaint(error)
        if reply is not None:
            wire.send(reply)
        if reply == GOODBYE:
            return
        yield
        host.catch_up()
        if ended_at is None and host.is_over:
            ended_at = clock.now()
