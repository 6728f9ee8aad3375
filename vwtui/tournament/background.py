"""Runs a tournament in a child process, so that the screen stays responsive and can cancel it.

Parent and child both run this module, so they can exchange pickles, one on each line.
"""

import base64
import math
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from threading import Thread
from typing import Any

from vwtui import grants
from vwtui.bots.process import ChildProcess, python_module
from vwtui.bots.streams import take_pipes
from vwtui.errors import UserError
from vwtui.grants import Grant
from vwtui.tournament.local import play_locally
from vwtui.tournament.plan import Plan
from vwtui.tournament.record import Record

_LINE_BYTES = 10**8
_TIDY_SECONDS = 3.0


class BackgroundTournament:
    def __init__(self, plan: Plan) -> None:
        grants.require(Grant.PROGRAMS)
        self._total = plan.total
        self._cancelled = False
        try:
            self._process = ChildProcess(python_module(__name__), _LINE_BYTES)
        except OSError as error:
            raise UserError(f"cannot start the tournament: {error.strerror}") from None
        self._process.send(_pack(plan))

    def records(self) -> Iterator[Record]:
        """Each game's record as it ends. This blocks, so run it in a thread."""
        try:
            for _ in range(self._total):
                line = self._process.receive(math.inf)
                news = _unpack(line.data) if line else None
                if not isinstance(news, Record):
                    raise UserError(str(news))
                yield news
        except EOFError:
            if not self._cancelled:
                ending = self._process.how_it_ended()
                raise UserError(f"the tournament {ending}\n{self._process.log_tail}") from None
        finally:
            self._process.close(_TIDY_SECONDS)

    def cancel(self) -> None:
        """Never blocks; `records` soon ends."""
        self._cancelled = True
        self._process.hang_up()


def _pack(value: object) -> str:
    return base64.b64encode(pickle.dumps(value)).decode()


def _unpack(line: str | bytes) -> Any:
    return pickle.loads(base64.b64decode(line))


def _interrupt_at_end_of_input(descriptor: int) -> None:
    os.read(descriptor, 1)
    if sys.platform == "win32":  # there `os.kill` would leave no chance to end the workers
        signal.raise_signal(signal.SIGINT)
    else:
        os.kill(os.getpid(), signal.SIGINT)


def main() -> None:
    # On Windows, loading a library such as numpy hangs while a thread waits on standard input.
    # So the thread below waits on a private copy, and only once numpy has loaded.
    import numpy  # noqa: F401

    incoming, out = take_pipes()
    plan = _unpack(incoming.readline())
    with suppress(KeyboardInterrupt), out, closing(play_locally(plan)) as records:
        Thread(target=_interrupt_at_end_of_input, args=[incoming.fileno()], daemon=True).start()
        try:
            for record in records:
                print(_pack(record), file=out)
        except UserError as error:
            print(_pack(error), file=out)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # let joblib put its workers away


if __name__ == "__main__":
    main()
