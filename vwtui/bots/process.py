"""A child process that talks in lines, and can neither block this one nor fill its memory."""

import math
import os
import signal
import struct
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from queue import SimpleQueue
from subprocess import PIPE, Popen
from threading import Condition, Lock, Thread
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from vwtui.bots import reaper
from vwtui.bots.bot_log import LogReader
from vwtui.bots.entrants import find_program
from vwtui.bots.streams import TERMINAL_VARIABLE, fill_closed_streams, lent_terminal

if TYPE_CHECKING:
    from vwtui.bots.confinement import Confinement

_TAIL_BYTES = 4_000
_BACKLOG_LINES = 1_000
_BACKLOG_BYTES = 1_000_000
_CHUNK_BYTES = 65_536
_EXIT_SECONDS = 3.0
_POLL_SECONDS, _LONGEST_GAP = 0.01, 0.1
_MEMORY_SECONDS, _CENSUS_SECONDS = 0.02, 0.25


class _RunningClock:
    """The clock for time limits. It does not count time while this process is suspended.

    No signal covers every case (Ctrl+Z, SIGSTOP, a sleeping machine). So code that waits for a
    deadline reads the clock every `_POLL_SECONDS`, and a long gap between readings is not counted.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._last_read = time.monotonic()
        self._seconds = 0.0

    def now(self) -> float:
        with self._lock:
            read = time.monotonic()
            gap, self._last_read = read - self._last_read, read
            self._seconds += gap if gap <= _LONGEST_GAP else _POLL_SECONDS
            return self._seconds


now = _RunningClock().now


class Line(NamedTuple):
    data: bytes
    """The line without its end. Of a line that was too long, this is only the start."""
    too_long: bool
    arrived: float
    """When the line was read, on the same clock as the deadlines: `now`."""


class Launch(NamedTuple):
    command: Sequence[str]
    folder: str | None = None
    scratch: Path | None = None
    """The temporary copy of the bot's files, unless it runs in place."""
    confinement: "Confinement | None" = None


def python_module(name: str, *arguments: str) -> Launch:
    """Runs one of our modules. With -P, a user's `random.py` shadows nothing."""
    return Launch([sys.executable, "-P", "-m", name, *arguments])


class ChildProcess:
    """Runs `launch`, or raises `OSError`. Each pipe has a thread, and all methods are thread-safe.

    `on_log` is given the child's standard error as it comes, in one of those threads.
    """

    def __init__(
        self,
        launch: Launch,
        line_bytes: int,
        on_log: Callable[[bytes], None] | None = None,
        *,
        lend_terminal: bool = False,
    ) -> None:
        fill_closed_streams()
        with lent_terminal() if lend_terminal else nullcontext(()) as terminal:
            self._popen, self._kill = _start(launch, terminal)
        self._confinement = launch.confinement
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._inbox: deque[Line] = deque()
        self._inbox_bytes = 0
        self._changed = Condition()
        self._silent = False
        self._closing = Lock()
        self._tail = b""
        self._killed_because: str | None = None
        self._on_log = on_log
        assert self._popen.stderr
        self._logger = LogReader(self._popen.stderr, self._take_log)
        self._logger.start()
        Thread(target=self._write, args=(self._popen.stdin,), daemon=True).start()
        Thread(target=self._read, args=(self._popen.stdout, line_bytes), daemon=True).start()

    def limit_memory(self, megabytes: int) -> None:
        """Stop an unconfined child that holds too much. A confined one has its warden for this."""
        Thread(target=self._watch_memory, args=[megabytes], daemon=True).start()

    def _watch_memory(self, megabytes: int) -> None:
        """Measures RAM: a limit on address space would stop the JVM, which reserves gigabytes."""
        import psutil

        def held(exactly: bool) -> int:
            """Adds up their memory. `exactly` is slower, but counts a shared page only once."""
            total = 0
            for member in family:
                with suppress(psutil.Error):
                    size = member.memory_info().rss
                    if exactly and sys.platform == "linux":  # no other system has `pss`
                        with suppress(psutil.AccessDenied):
                            size = member.memory_full_info().pss
                    total += size
            return total

        with suppress(psutil.Error):
            root, census_due = psutil.Process(self._popen.pid), 0.0
            is_reaper = sys.platform != "win32"
            while not (self._silent or self._killed_because):
                if time.monotonic() >= census_due:  # finding its processes is the slow part
                    family = root.children(recursive=True) + ([] if is_reaper else [root])
                    census_due = time.monotonic() + _CENSUS_SECONDS * bool(family)
                if all(held(exactly) > megabytes * 10**6 for exactly in (False, True)):
                    self._killed_because = f"held more than {megabytes:,} MB (--memory-limit)"
                    self._kill()
                time.sleep(_MEMORY_SECONDS)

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
                left = deadline - now()
                if left <= 0:
                    return None
                self._changed.wait(None if left == math.inf else min(left, _POLL_SECONDS))
            if self._inbox[0].arrived > deadline:
                return None
            line = self._inbox.popleft()
            self._inbox_bytes -= len(line.data)
            self._changed.notify_all()
            return line

    def catch_up_with_log(self) -> None:
        """Give `on_log` all that the child wrote before the line that was last received."""
        self._logger.catch_up()

    @property
    def log_tail(self) -> str:
        return self._tail.decode(errors="replace").strip("\r\n")

    def exit_status(self) -> int | None:
        """Call it once `receive` has raised `EOFError`. Returns None if the child still runs."""
        with suppress(subprocess.TimeoutExpired):
            return self._popen.wait(_EXIT_SECONDS if self._confinement else 1.0)
        return None

    def how_it_ended(self) -> str:
        """How the child ended, once `receive` has raised `EOFError`."""
        if self._killed_because:
            return f"{self._killed_because}, and was stopped"
        if (status := self.exit_status()) is None:
            return "closed its standard output"
        if self._confinement and (excess := self._confinement.limit_passed(status)):
            return f"{excess}, and was stopped"
        if status == reaper.CANNOT_START:
            return "could not be started"
        with suppress(ValueError):
            return f"was killed by {signal.Signals(status - reaper.KILLED_BY_SIGNAL).name}"
        return f"exited with status {status}"

    def hang_up(self) -> None:
        """Close the child's input, and discard its output from now on. Never blocks."""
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

    def _take_log(self, chunk: bytes) -> None:
        self._tail = (self._tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        if self._on_log:
            self._on_log(chunk)


def _lines(pipe: IO[bytes], limit: int) -> Iterator[Line]:
    while data := pipe.readline(limit + len(b"\r\n")):
        text = data.removesuffix(b"\n").removesuffix(b"\r")
        yield Line(text[:limit], len(text) > limit, now())
        while data and not data.endswith(b"\n"):
            data = pipe.readline(_CHUNK_BYTES)


def _start(launch: Launch, terminal: Sequence[int]) -> tuple[Popen[bytes], Callable[[], None]]:
    """Returns the process, and a function that kills it with all that it has started."""
    command, folder, _, confinement = launch
    variables = confinement.environment() if confinement else os.environ
    # With a fixed hash seed, a Python bot that walks a set plays the same game again.
    env = {"PYTHONHASHSEED": "0", **variables}
    if folder:
        env["PWD"] = folder
    if terminal:
        env[TERMINAL_VARIABLE] = " ".join(map(str, terminal))
    options: Any = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "cwd": folder, "env": env}
    if sys.platform == "win32":
        # By itself, Windows finds only an .exe, and looks before it changes folder.
        program = find_program(command[0], folder or "") or command[0]
        return _start_in_job([program, *command[1:]], options)
    reader, writer = os.pipe()
    lifeline, inherited = os.fdopen(writer, "wb"), [reader, *terminal]
    with ExitStack() as stack:
        stack.callback(os.close, reader)
        if confinement:
            words, rules = stack.enter_context(
                confinement.under_warden(reader, command, Path(folder or ""))
            )
            inherited.append(rules)
            options["cwd"] = "/"  # the warden is not confined, so it must load nothing of the bot's
        else:
            words = [sys.executable, "-P", reaper.__file__, str(reader), *command]
        return Popen(words, pass_fds=inherited, start_new_session=True, **options), lifeline.close


if sys.platform == "win32":
    _SUSPENDED, _EXTENDED_LIMITS, _KILL_ON_CLOSE = 0x4, 9, 0x2000

    def _start_in_job(words: list[str], options: Any) -> tuple[Popen[bytes], Callable[[], None]]:
        """Windows kills a job's processes once its handle closes, as it does if we are killed."""
        import ctypes

        import psutil

        kernel = ctypes.windll.kernel32
        job = subprocess.Handle(kernel.CreateJobObjectW(None, None))  # type: ignore[attr-defined]
        limits = struct.pack("2qI2NI N2I 6Q 4N", 0, 0, _KILL_ON_CLOSE, *[0] * 16)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | _SUSPENDED  # or its child could slip out
        try:
            popen = Popen(words, creationflags=flags, **options)
        except OSError as error:  # Windows' own message does not name the program
            raise OSError(error.errno, f"{words[0]}: {error.strerror}") from None
        kernel.AssignProcessToJobObject(job, popen._handle)  # type: ignore[attr-defined]
        psutil.Process(popen.pid).resume()
        return popen, job.Close
