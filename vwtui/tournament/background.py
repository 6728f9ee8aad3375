"""Plays games in a child process, so that a screen stays responsive and can cancel them.

Parent and child both run this module, so they can exchange pickles, one on each line.
"""

import base64
import math
import os
import pickle
import signal
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from functools import partial
from threading import Thread
from typing import Any, Generic, TypeVar

from vwtui import grants
from vwtui.bots.process import ChildProcess, python_module
from vwtui.bots.streams import take_pipes
from vwtui.errors import UserError
from vwtui.grants import Grant
from vwtui.tournament.intake import Intake
from vwtui.tournament.plan import Plan
from vwtui.tournament.playing import Record, play_locally

Result = TypeVar("Result")

_LINE_BYTES = 10**8
_TIDY_SECONDS = 3.0
_NICENESS = 5


class Background(Generic[Result]):
    """Starts `job` at once. It must pickle, as a `partial` of a module's own function does.

    `name` is what errors call it. A `polite` job gives way to a game that is played meanwhile.
    """

    def __init__(
        self, name: str, job: Callable[[], Generator[Result, None, None]], *, polite: bool = False
    ) -> None:
        grants.require(Grant.PROGRAMS)
        self._name = name
        self._cancelled = False
        try:
            self._process = ChildProcess(python_module(__name__), _LINE_BYTES)
        except OSError as error:
            raise UserError(f"cannot start {name}: {error.strerror}") from None
        self._process.send(_pack((job, polite)))

    def records(self) -> Iterator[Result]:
        """What the job yields, as it comes. This blocks, so run it in a thread."""
        try:
            while (line := self._process.receive(math.inf)) and line.data:  # the last is empty
                if isinstance(news := _unpack(line.data), UserError):
                    raise news
                yield news
        except EOFError:
            if not self._cancelled:
                ending = self._process.how_it_ended()
                raise UserError(f"{self._name} {ending}\n{self._process.log_tail}") from None
        finally:
            self._process.close(_TIDY_SECONDS)

    def cancel(self) -> None:
        """Stop the job without blocking. `records` ends soon after."""
        self._cancelled = True
        self._process.hang_up()


class BackgroundTournament(Background[Record]):
    def __init__(self, plan: Plan) -> None:
        super().__init__("the tournament", partial(_play, plan))


def _play(plan: Plan) -> Generator[Record, None, None]:
    """A student's files are read, and Java is compiled, once and not for each game."""
    intake = Intake(plan.setup.rules, list(plan.setup.entrants))
    yield from play_locally(plan.with_files(intake.unpack(plan.limits).files))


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
    job, polite = _unpack(incoming.readline())
    if polite and sys.platform != "win32":
        os.nice(_NICENESS)
    with suppress(KeyboardInterrupt), out, closing(job()) as results:
        watched = os.dup(incoming.fileno())  # Windows could not close `incoming` during a read
        Thread(target=_interrupt_at_end_of_input, args=[watched], daemon=True).start()
        try:
            for result in results:
                print(_pack(result), file=out)
        except UserError as error:
            print(_pack(error), file=out)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # let joblib put its workers away
        print(file=out)


if __name__ == "__main__":
    main()
