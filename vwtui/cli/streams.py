"""Standard streams that may be full, closed or not UTF-8, and never raise because of it."""

import io
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import TextIO

from vwtui.bots.streams import fill_closed_streams


class Output(io.TextIOBase):
    """Records a failed write instead of raising, so that the command can still save its game.

    It has no `buffer` attribute, because click would write UTF-8 there even for an ASCII stream.
    """

    def __init__(self, stream: TextIO) -> None:
        self.failure: OSError | None = None
        self._stream = stream
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self._stream.encoding

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, writing: Callable[[], object]) -> None:
        try:
            writing()
        except OSError as error:
            self.failure = self.failure or error
            # What is left in the buffer would fail again as Python exits.
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self.fileno())


def run_with_safe_streams(command: Callable[[], int | str | None]) -> int | str | None:
    """Returns the command's exit code, which is not 0 if any of its output was lost."""
    fill_closed_streams(os.O_RDONLY)  # so that writing to one fails, and is reported
    reopen = partial(os.fdopen, encoding="utf-8", closefd=False)
    sys.stdin = sys.stdin or reopen(0, "r")
    sys.stdout = output = Output(sys.stdout or reopen(1, "w"))
    sys.stderr = errors = Output(sys.stderr or reopen(2, "w"))
    try:
        code = command()
    except SystemExit as ending:
        code = ending.code
    output.flush()
    if output.failure:
        errors.write(f"vwtui: cannot write to standard output: {output.failure.strerror}\n")
    errors.flush()
    return code or int(bool(output.failure or errors.failure))
