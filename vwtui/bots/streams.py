"""The standard streams: closed ones, a child's private pipes, and the terminal of `--debug`."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NoReturn, TextIO

TO_STDERR = "-"
"""In place of a log's file name, this means our own standard error."""
TERMINAL_VARIABLE = "VWTUI_DEBUG_TERMINAL"


def fill_closed_streams(mode: int = os.O_RDWR) -> None:
    """Open the null device on any closed standard stream, or the next pipe would take its place."""
    while (descriptor := os.open(os.devnull, mode)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def take_input() -> int:
    """Moves standard input to a private descriptor, and leaves the null device in its place.

    On Windows, loading a library such as numpy hangs while a thread waits on standard input itself.
    """
    private = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return private


def take_pipes() -> tuple[TextIO, TextIO]:
    """Make the pipes from and to the parent private: no `print`, library or child reaches them."""
    incoming = os.fdopen(take_input(), encoding="utf-8")
    outgoing = os.fdopen(os.dup(1), "w", encoding="utf-8", buffering=1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(
        2, "w", encoding="utf-8", errors="backslashreplace", buffering=1, closefd=False
    )
    return incoming, outgoing


@contextmanager
def lent_terminal() -> Iterator[tuple[int, int]]:
    """Yields copies of our standard input and error, for a child to inherit."""
    with ExitStack() as lent:
        keyboard, screen = os.dup(0), os.dup(2)
        lent.callback(os.close, keyboard)
        lent.callback(os.close, screen)
        yield keyboard, screen


@contextmanager
def terminal_restored() -> Iterator[None]:
    """Restores the terminal afterwards, since a debugger killed at its prompt leaves echo off."""
    with ExitStack() as afterwards:
        if sys.platform != "win32" and os.isatty(0):
            import termios

            afterwards.enter_context(suppress(termios.error))  # the window may have been closed
            afterwards.callback(termios.tcsetattr, 0, termios.TCSANOW, termios.tcgetattr(0))
        yield


class _ShownAndLogged(io.TextIOWrapper):
    """Writes to the terminal, and to the bot's log as well."""

    def write(self, text: str) -> int:
        os.write(2, text.encode(errors="backslashreplace"))
        written = super().write(text)
        self.flush()
        return written


def borrow_terminal() -> None:
    """Give `breakpoint()` the terminal, if one was lent. A bot calls it after `take_pipes`."""
    if not (lent := os.environ.pop(TERMINAL_VARIABLE, None)):
        return
    if sys.platform == "win32":  # it inherits no descriptors, but shares the console
        descriptors = [os.open(name, os.O_RDWR) for name in ("CONIN$", "CONOUT$")]
    else:
        descriptors = list(map(int, lent.split()))
    for standard, descriptor in enumerate(descriptors):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    screen = os.fdopen(1, "wb", closefd=False)
    sys.stdin = os.fdopen(0, errors="replace", closefd=False)
    sys.stdout = sys.stderr = _ShownAndLogged(screen, errors="backslashreplace")

    import pdb

    # Otherwise quitting costs only this turn, and the next one stops at the same breakpoint.
    for command in ("do_quit", "do_q", "do_exit", "do_EOF"):
        setattr(pdb.Pdb, command, _leave)


def _leave(*_: object) -> NoReturn:
    """Quit the debugger. The bot plays no more turns."""
    os.write(2, b"\nYou quit the debugger, so the game goes on without this bot.\n")
    os._exit(1)
