"""Copies a bot's standard error to where its author can read it."""

import sys
from contextlib import suppress
from pathlib import Path

from vwtui.text import printable

TO_STDERR = "-"
MAX_LOG_BYTES = 10_000_000
_LONGEST_LINE = 10_000


class BotLog:
    """Call it with each piece of the log. Lines are appended to `file` under the bot's name."""

    def __init__(self, name: str, file: str) -> None:
        self._name = name
        self._file = file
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
        text = "".join(self._signed(line.decode(errors="replace")) for line in lines)
        self._room -= len(text.encode())
        if self._room <= 0:
            text += self._signed(f"(the log is cut off after {MAX_LOG_BYTES:,} bytes)")
        # A full disk must not stop the pipe from being drained, or the bot would block.
        with suppress(OSError, ValueError):
            if self._file == TO_STDERR:
                sys.stderr.write(text)
            else:
                with Path(self._file).open("a", encoding="utf-8") as file:
                    file.write(text)

    def _signed(self, line: str) -> str:
        return printable(f"{self._name} | {line.rstrip().expandtabs(4)}") + "\n"
