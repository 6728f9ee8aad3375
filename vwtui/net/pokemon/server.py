"""Listens for one client, and serves it one game."""

import errno
import select
import socket
from collections.abc import Generator, Iterator
from contextlib import closing, suppress

from vwtui.errors import UserError
from vwtui.games.pokemon.chase import FRAME
from vwtui.net.pokemon.line_socket import Closed, LineSocket, address
from vwtui.net.pokemon.served_game import GOODBYE, ServedGame
from vwtui.shell_quoting import shell_command

LONGEST_REQUEST = 10_000
SILENT_CALLERS = 16
LINGER = 3_000
"""How many ms to keep answering after the end, when many clients ask for their grade."""
CLOCKS_DIFFER = 200
"""By how many ms a client that times the game itself may think it over too soon."""
LEFT_EARLY = "The client left before the game was over."

FRAME_SECONDS = FRAME / 1000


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


def serve(listener: socket.socket, game: ServedGame) -> Generator[None, None, None]:
    """Serve the game to its end, yielding at least once a frame. Close it to end the game early."""
    try:
        with listener:
            connection = yield from _first_to_speak(listener)
        with closing(LineSocket(connection, LONGEST_REQUEST)) as lines:
            yield from _answer_lines(lines, game)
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


def _first_to_speak(listener: socket.socket) -> Generator[None, None, socket.socket]:
    """Returns the first caller to send anything, so a port check does not use up the game."""
    callers: list[socket.socket] = []
    try:
        while True:
            ready, _, _ = select.select([listener, *callers], [], [], FRAME_SECONDS)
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


def _answer_lines(lines: LineSocket, game: ServedGame) -> Iterator[None]:
    ended_at = None
    while ended_at is None or game.clock.now() < ended_at + LINGER:
        try:
            line = lines.receive(FRAME_SECONDS)
            reply = None if line is None else game.answer(line)
        except UserError as error:
            reply = game.refuse_line(error)
        if reply is not None:
            lines.send(reply)
        if reply == GOODBYE:
            raise Closed
        yield
        game.catch_up()
        if game.live.autosave:
            game.live.autosave.save_meanwhile()
        if ended_at is None and game.is_over:
            ended_at = game.clock.now()
