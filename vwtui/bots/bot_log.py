"""Copies a bot's standard error to where its author can read it: a file, and the replay."""

import sys
from contextlib import suppress
from pathlib import Path
from threading import Lock

from vwtui.errors import UserError
from vwtui.text import printable
from vwtui.writing import TextLog

TO_STDERR = "-"
MAX_LOG_BYTES = 10_000_000
MAX_TURN_BYTES = 2_000
_LONGEST_LINE = 10_000


class TurnPrints:
    """Call it with each piece of the log, from any thread. It keeps the start of each turn's."""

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
    """Call it with each piece of the log. Lines are appended to `file` under the bot's name."""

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
