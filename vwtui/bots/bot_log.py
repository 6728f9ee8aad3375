"""A bot's standard error: read as it comes, and copied to a file and to the replay."""

import os
import select
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from typing import IO

from vwtui.bots.streams import TO_STDERR
from vwtui.errors import UserError
from vwtui.text import printable
from vwtui.writing import TextLog

MAX_LOG_BYTES = 10_000_000
MAX_TURN_BYTES = 2_000
_LONGEST_LINE = 10_000
_CHUNK_BYTES = 65_536
_PEEK_SECONDS = 0.005


class TurnPrints:
    """Keeps the start of each turn's log. Any thread may call it with the next piece."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._kept, self._written = b"", 0

    def __call__(self, chunk: bytes) -> None:
        with self._lock:
            self._kept += chunk[: MAX_TURN_BYTES - len(self._kept)]
            self._written += len(chunk)

    def take(self) -> str:
        with self._lock:
            kept, left_out = self._kept, self._written - len(self._kept)
            self._kept, self._written = b"", 0
        text = kept.decode(errors="replace").rstrip()
        return f"{text}… ({left_out:,} more bytes)" if left_out else text


class BotLog:
    """Appends each line of a bot's log to `file`, under its name. Call it with each piece."""

    def __init__(self, name: str, file: str) -> None:
        self._name = name
        self._file = file
        self._log: TextLog | None = None
        self._room = MAX_LOG_BYTES
        self._unfinished = b""

    def __call__(self, chunk: bytes) -> None:
        if self._room > 0:
            *lines, self._unfinished = (self._unfinished + chunk).split(b"\n")
            self._write(lines)
            if len(self._unfinished) > _LONGEST_LINE:
                self.flush()

    def flush(self) -> None:
        unfinished, self._unfinished = self._unfinished, b""
        if unfinished and self._room > 0:
            self._write([unfinished])

    def _write(self, lines: list[bytes]) -> None:
        text = "".join(self._with_name(line.decode(errors="replace")) for line in lines)
        self._room -= len(text.encode())
        if self._room <= 0:
            text += self._with_name(f"(the log is cut off after {MAX_LOG_BYTES:,} bytes)")
        # A full disk must not stop the pipe from being drained, or the bot would block.
        with suppress(OSError, ValueError, UserError):
            if self._file != TO_STDERR:
                self._log = self._log or TextLog(Path(self._file))
                self._log.append(text)
            elif sys.stderr:  # None if it was closed when this process began
                sys.stderr.write(text)

    def _with_name(self, line: str) -> str:
        return printable(f"{self._name} | {line.rstrip().expandtabs(4)}") + "\n"


class LogReader(Thread):
    """Hands `on_log` each piece of the log as it comes, so that the child never blocks on it."""

    def __init__(self, pipe: IO[bytes], on_log: Callable[[bytes], None]) -> None:
        super().__init__(daemon=True)
        self._pipe = pipe
        self._on_log = on_log
        self._reading = Lock()

    def run(self) -> None:
        try:
            while self.catch_up():
                _is_readable(self._pipe, wait=True)
        finally:
            with self._reading:
                self._pipe.close()

    def catch_up(self) -> bool:
        """Hand over what the child has written by now. Returns whether more may come."""
        with self._reading:
            if self._pipe.closed:
                return False
            if _is_readable(self._pipe, wait=False):
                if not (chunk := os.read(self._pipe.fileno(), _CHUNK_BYTES)):
                    return False
                self._on_log(chunk)
        return True


def _is_readable(pipe: IO[bytes], *, wait: bool) -> bool:
    """Whether a read would return at once, with data or because the pipe has ended."""
    if sys.platform != "win32":
        waiting = select.poll()
        waiting.register(pipe, select.POLLIN)
        return bool(waiting.poll(None if wait else 0))
    import _winapi
    import msvcrt

    with suppress(BrokenPipeError):  # Windows can only look at a pipe, and not wait for it
        while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0]:
            if not wait:
                return False
            time.sleep(_PEEK_SECONDS)
    return True
