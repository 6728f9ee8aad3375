"""Drains a child's standard error as it comes, so that the child never blocks on it."""

import os
import select
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread
from typing import IO

_CHUNK_BYTES = 65_536


class LogReader(Thread):
    """Hands `on_log` each piece of the log, in order. The thread ends when the log does."""

    def __init__(self, pipe: IO[bytes], on_log: Callable[[bytes], None]) -> None:
        super().__init__(daemon=True)
        self._pipe = pipe
        self._on_log = on_log
        self._reading = Lock()
        if sys.platform != "win32":
            os.set_blocking(pipe.fileno(), False)

    def run(self) -> None:
        try:
            while self._read():
                if sys.platform != "win32":
                    waiting = select.poll()
                    waiting.register(self._pipe, select.POLLIN)
                    waiting.poll()
        finally:
            with self._reading:
                self._pipe.close()

    def catch_up(self) -> None:
        """Hand over what the child has written by now. Windows cannot look without waiting."""
        if sys.platform != "win32":
            self._read()

    def _read(self) -> bool:
        """Returns whether more may come."""
        with self._reading, suppress(BlockingIOError):
            if self._pipe.closed or not (chunk := os.read(self._pipe.fileno(), _CHUNK_BYTES)):
                return False
            self._on_log(chunk)
        return True
