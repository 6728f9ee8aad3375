"""A child process that talks in lines, and can neither block this one nor fill its memory."""

import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Condition, Lock, Thread
from typing import IO, NamedTuple

from vwtui.match import keeper

_TAIL_BYTES = 4_000
_BACKLOG_LINES = 1_000
_BACKLOG_BYTES = 1_000_000
_CHUNK_BYTES = 65_536
_EXIT_SECONDS = 3.0


class Line(NamedTuple):
    data: bytes
    """Without its line end; only the start, if the line was too long."""
    too_long: bool
    arrived: float
    """On the `time.monotonic` clock."""


def python_module(name: str, *arguments: str) -> list[str]:
    """The command that runs a module of ours. -P keeps a user's `random.py` from shadowing."""
    return [sys.executable, "-P", "-m", name, *arguments]


class ChildProcess:
    """A thread serves each pipe. Any thread may call any method. Raises `OSError` if it can't run.

    `on_log` is given the child's standard error as it comes, in one of those threads.
    """

    def __init__(
        self,
        command: Sequence[str],
        line_bytes: int,
        on_log: Callable[[bytes], None] | None = None,
    ) -> None:
        self._popen, self._lifeline = _start(command)
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._inbox: deque[Line] = deque()
        self._inbox_bytes = 0
        self._changed = Condition()
        self._silent = False
        self._closing = Lock()
        self._tail = b""
        self._logger = Thread(target=self._read_log, args=(self._popen.stderr, on_log), daemon=True)
        self._logger.start()
        Thread(target=self._write, args=(self._popen.stdin,), daemon=True).start()
        Thread(target=self._read, args=(self._popen.stdout, line_bytes), daemon=True).start()

    def send(self, line: str) -> None:
        self._outbox.put(line.encode() + b"\n")

    def end_input(self) -> None:
        self._outbox.put(None)

    def receive(self, deadline: float) -> Line | None:
        """The next line, if it arrived by `deadline`. Raises `EOFError` when none can come."""
        with self._changed:
            while not self._inbox:
                if self._silent:
                    raise EOFError
                left = deadline - time.monotonic()
                if left <= 0:
                    return None
                self._changed.wait(min(left, 3_600))
            if self._inbox[0].arrived > deadline:
                return None
            line = self._inbox.popleft()
            self._inbox_bytes -= len(line.data)
            self._changed.notify_all()
            return line

    @property
    def log_tail(self) -> str:
        return self._tail.decode(errors="replace").strip("\r\n")

    def fate(self) -> str:
        """How the child ended, once `receive` has raised `EOFError`."""
        try:
            status = self._popen.wait(1.0)
        except subprocess.TimeoutExpired:
            return "closed its standard output"
        if status == keeper.CANNOT_START:
            return "could not be started"
        with suppress(ValueError):
            return f"was killed by {signal.Signals(status - keeper.KILLED_BY_SIGNAL).name}"
        return f"exited with status {status}"

    def hang_up(self) -> None:
        """Say no more and hear no more. Never blocks."""
        self.end_input()
        with self._changed:
            self._silent = True
            self._inbox.clear()
            self._changed.notify_all()

    def close(self, grace: float = 0.0) -> None:
        """End the child and all that it started, after `grace` seconds to leave by itself."""
        self.hang_up()
        with self._closing:
            try:
                self._logger.join(grace)  # the log ends when the child does
            finally:
                self._kill()
            self._logger.join(_EXIT_SECONDS)
            with suppress(subprocess.TimeoutExpired):
                self._popen.wait(_EXIT_SECONDS)

    def _kill(self) -> None:
        if self._lifeline is not None:
            self._lifeline.close()
        elif self._popen.poll() is None:
            keeper.kill_descendants(self._popen.pid)
            self._popen.kill()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._outbox.get()) is not None:
                pipe.write(data)
                pipe.flush()

    def _read(self, pipe: IO[bytes], line_bytes: int) -> None:
        with pipe:
            for line in _lines(pipe, line_bytes):
                with self._changed:
                    self._changed.wait_for(self._has_room)
                    if not self._silent:
                        self._inbox.append(line)
                        self._inbox_bytes += len(line.data)
                        self._changed.notify_all()
        with self._changed:
            self._silent = True
            self._changed.notify_all()

    def _has_room(self) -> bool:
        crowded = len(self._inbox) >= _BACKLOG_LINES or self._inbox_bytes >= _BACKLOG_BYTES
        return self._silent or not crowded

    def _read_log(self, pipe: IO[bytes], on_log: Callable[[bytes], None] | None) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), _CHUNK_BYTES):
                self._tail = (self._tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]
                if on_log:
                    on_log(chunk)


def _lines(pipe: IO[bytes], limit: int) -> Iterator[Line]:
    while data := pipe.readline(limit + len(b"\r\n")):
        text = data.removesuffix(b"\n").removesuffix(b"\r")
        yield Line(text[:limit], len(text) > limit, time.monotonic())
        while data and not data.endswith(b"\n"):
            data = pipe.readline(_CHUNK_BYTES)


def _start(command: Sequence[str]) -> tuple[subprocess.Popen[bytes], IO[bytes] | None]:
    """The process, and the pipe whose closing makes its keeper end it, where there is a keeper."""
    pipe = subprocess.PIPE
    # With a fixed hash seed, a Python bot that walks a set plays the same game again.
    environment = {"PYTHONHASHSEED": "0", **os.environ}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, creationflags=flags
        ), None
    reader, writer = os.pipe()
    lifeline = os.fdopen(writer, "wb")
    try:
        return subprocess.Popen(
            [sys.executable, "-P", keeper.__file__, str(reader), *command],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=environment,
            pass_fds=[reader],
            start_new_session=True,
        ), lifeline
    finally:
        os.close(reader)
