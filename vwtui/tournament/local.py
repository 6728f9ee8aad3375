"""Spreads a tournament over this machine's cores."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

from vwtui.errors import UserError
from vwtui.tournament.plan import Fixture, Plan
from vwtui.tournament.record import Record, play_fixture

_SAFE_PATH = "PYTHONSAFEPATH"
_SET_BY_US = "vwtui"


def play_locally(plan: Plan, jobs: int | None = None) -> Generator[Record, None, None]:
    """Each game's record as it ends. Closing the generator stops the rest. None: all cores."""
    if 1 in (jobs, plan.total):  # joblib takes longer to import than most games take to play
        yield from (play_fixture(plan, fixture) for fixture in plan.fixtures())
        return
    import joblib

    jobs = min(jobs or joblib.cpu_count(), plan.total)
    spread = joblib.Parallel(jobs, return_as="generator_unordered")
    tasks = (joblib.delayed(_work)(plan, fixture, os.getpid()) for fixture in plan.fixtures())
    with _starting_workers():
        records = spread(tasks)
    try:
        for record in records:  # noqa: UP028 - `yield from` would close it before `finally` can
            yield record
    except BrokenExecutor:
        raise UserError("a worker process was killed, perhaps for want of memory") from None
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib's, that games were cancelled
            records.close()


@contextmanager
def _starting_workers() -> Iterator[None]:
    """What workers inherit: they leave Ctrl+C to us, and import no `random.py` of the user's."""
    with ExitStack() as undo:
        if _SAFE_PATH not in os.environ:
            os.environ[_SAFE_PATH] = _SET_BY_US
            undo.callback(os.environ.pop, _SAFE_PATH)
        if threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        yield


def _work(plan: Plan, fixture: Fixture, parent: int) -> Record:
    if os.getpid() != parent:
        _settle_in(os.getppid())
    return play_fixture(plan, fixture)


@cache
def _settle_in(parent: int) -> None:
    if os.environ.get(_SAFE_PATH) == _SET_BY_US:
        del os.environ[_SAFE_PATH]  # an exec: bot in Python must still find its siblings
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    """After a `kill -9` of the tournament, joblib's workers would play on and then linger."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
