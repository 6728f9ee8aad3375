"""Plays a tournament's games, spread over this machine's cores."""

import os
import signal
import tempfile
import threading
import time
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from vwtui.bots.files import scratch_folder
from vwtui.errors import UserError
from vwtui.game import Outcome
from vwtui.match.runner import Fault, Match
from vwtui.match.seats import Health
from vwtui.tournament.plan import Fixture, Plan

_SAFE_PATH = "PYTHONSAFEPATH"
_SET_BY_US = "vwtui"
TRIES_TO_START = 2


@dataclass(frozen=True)
class Record:
    fixture: Fixture
    outcome: Outcome
    ticks: int
    errors: tuple[int, ...]
    faults: tuple[Fault, ...]
    health: tuple[Health, ...]


def play_fixture(
    plan: Plan, fixture: Fixture, between_turns: Callable[[], None] = lambda: None
) -> Record:
    faults: list[Fault] = []
    limits = replace(fixture.limits or plan.limits, files=plan.limits.files)
    with Match(plan.setup_of(fixture), limits=limits, on_fault=faults.append) as match:
        outcome = match.play(between_turns)
    health = tuple(map(match.health, range(len(fixture.seats))))
    started = [seat for seat, each in enumerate(health) if each.started]
    if plan.is_duel and len(started) < 2:  # empty turns could otherwise hold out for a draw
        outcome = replace(outcome, winner=min(started, default=None), reason="Forfeited")
    return Record(fixture, outcome, match.game.tick, tuple(match.errors), tuple(faults), health)


class Patience:
    """Notes the bots that hang or never start, so that later games do not wait for them again."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._limits = replace(plan.limits, files={})  # they would come back in every record
        self._started: set[str] = set()
        self._slow_starts: Counter[str] = Counter()

    def fixtures(self, fixtures: Iterable[Fixture]) -> Iterator[Fixture]:
        """Gives each fixture its limits only as it is taken, from what is known by then."""
        return (replace(fixture, limits=self._limits) for fixture in fixtures)

    def note(self, record: Record) -> Record:
        hung = set(self._limits.known_to_hang)
        names = self._plan.setup_of(record.fixture).names
        for name, health in zip(names, record.health, strict=True):
            if health.started:
                self._started.add(name)
                hung |= {name} if health.timed_out else set()
            elif health.timed_out:
                self._slow_starts[name] += 1
        if hung or self._slow_starts:
            slow = {name for name, count in self._slow_starts.items() if count >= TRIES_TO_START}
            self._limits = replace(
                self._limits,
                known_to_hang=frozenset(hung),
                known_not_to_start=frozenset(slow - self._started),
            )
        return record


def play_locally(
    plan: Plan, jobs: int | None = None, fixtures: Sequence[Fixture] | None = None
) -> Generator[Record, None, None]:
    """Yields the record of each of the plan's games, or of `fixtures`, as it ends, until closed.

    With no `jobs`, it uses all cores.
    """
    patience, count = Patience(plan), plan.total if fixtures is None else len(fixtures)
    games = patience.fixtures(plan.fixtures() if fixtures is None else fixtures)
    if jobs == 1 or count <= 1:  # joblib takes longer to import than most games take to play
        yield from (patience.note(play_fixture(plan, fixture)) for fixture in games)
        return
    import joblib

    jobs = min(jobs or joblib.cpu_count(), count)
    # Hand out games one by one, so that later ones know which bots hang.
    one_by_one = {"batch_size": 1, "pre_dispatch": jobs} if plan.setup.outside_bots else {}
    spread = joblib.Parallel(jobs, return_as="generator_unordered", **one_by_one)
    # joblib kills its workers with all that they started, so they cannot tidy up for themselves.
    with scratch_folder() as scratch:
        work = joblib.delayed(partial(_work, os.getpid(), scratch))
        # The plan is sent with each game, so it takes along only that game's files.
        tasks = (work(plan.with_files(plan.files_in(game)), game) for game in games)
        with _starting_workers():
            records = spread(tasks)
        try:
            for record in records:
                yield patience.note(record)
        except BrokenExecutor:
            raise UserError("a worker process was killed, perhaps for want of memory") from None
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of cancelled games
                records.close()


@contextmanager
def _starting_workers() -> Iterator[None]:
    """Workers started inside ignore Ctrl+C, and cannot import a `random.py` of the user's."""
    with ExitStack() as undo:
        if _SAFE_PATH not in os.environ:
            os.environ[_SAFE_PATH] = _SET_BY_US
            undo.callback(os.environ.pop, _SAFE_PATH)
        if threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        yield


def _work(parent: int, scratch: Path, plan: Plan, fixture: Fixture) -> Record:
    if os.getpid() != parent:
        tempfile.tempdir = str(scratch)
        _prepare_worker(parent)
    return play_fixture(plan, fixture)


@cache
def _prepare_worker(parent: int) -> None:
    if os.environ.get(_SAFE_PATH) == _SET_BY_US:
        del os.environ[_SAFE_PATH]  # an exec: bot in Python must still find its siblings
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    """Exit when the tournament does. After a `kill -9`, joblib's workers would linger."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        tournament = psutil.Process(parent)  # `os.getppid` never changes on Windows
        while tournament.is_running() and tournament.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
