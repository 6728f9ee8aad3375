"""Spreads a tournament over a Dask cluster. Importing this needs the `cluster` extra.

It uses Dask's own futures: joblib's Dask backend waits for ever on a lost scheduler.
"""

import logging
import pickle
import time
import warnings
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import distributed

from vwtui import checks
from vwtui.bots import confinement
from vwtui.bots.files import BotFiles
from vwtui.bots.own_files import own_files, playing_from
from vwtui.bots.scratch import scratch_folder
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.shell_quoting import shell_command
from vwtui.text import quoted
from vwtui.tournament.cluster_versions import WorkerCheck, check_scheduler
from vwtui.tournament.patience import Patience
from vwtui.tournament.plan import Fixture, Plan
from vwtui.tournament.record import Record, play_fixture

CONNECT_SECONDS = 5
WORKER_SECONDS = 30
_IN_FLIGHT = 1_000
_POLL_SECONDS = 0.02

_dask: Any = distributed  # few of its functions are annotated

PlanAndBots = tuple[Plan, dict[int, BotFiles]]
"""The bots are by their places in the plan."""


def play_on_cluster(
    plan: Plan, address: str, fixtures: Iterable[Fixture] | None = None, jobs: int | None = None
) -> Generator[Record, None, None]:
    """Each game's record as it ends. Closing the generator stops the rest."""
    work = plan, {place: _files_of(plan, place) for place in plan.setup.outside_seats}
    with _connect(address) as client:
        try:
            _wait_for_a_worker(client, address)
            yield from _play(client, work, plan.fixtures() if fixtures is None else fixtures, jobs)
        except _dask.KilledWorker:
            raise UserError("one game killed worker after worker; see their logs") from None
        except UserError:
            raise
        except Exception as error:  # Dask passes on whatever another machine raised
            raise UserError(f"the cluster at {address} failed: {error}") from None


def _files_of(plan: Plan, place: int) -> BotFiles:
    entrant = plan.setup.entrants[place]
    with naming(entrant.name):
        return own_files(plan.setup.rules, entrant, plan.limits.rights(entrant))


def _play(
    client: Any, work: PlanAndBots, fixtures: Iterable[Fixture], jobs: int | None
) -> Iterator[Record]:
    """Only data and the names of functions are sent: bytecode would crash another Python."""
    workers = WorkerCheck(client)
    workers.check()
    sent = client.submit(pickle.loads, pickle.dumps(work), key=f"plan-{client.id}")
    patience = Patience(work[0])
    futures = (client.submit(_work, sent, game, pure=False) for game in patience.fixtures(fixtures))
    running = _dask.as_completed(loop=client.loop)

    def top_up() -> None:
        # A game that is handed out early is handed out before its bots are known to hang.
        wanted = 2 * sum(client.nthreads().values()) if work[0].setup.outside_bots else _IN_FLIGHT
        running.update(list(islice(futures, max(0, (jobs or max(1, wanted)) - running.count()))))

    top_up()
    while not running.is_empty():
        ended = running.next_batch(block=False)
        if ended:
            workers.check()  # one may have joined since, and played these
        else:
            workers.check_if_due()
            time.sleep(_POLL_SECONDS)
        for future in ended:
            yield patience.note(future.result())
        if ended:
            top_up()


def _connect(address: str) -> Any:
    try:
        checks.integer(_dask.comm.get_address_host_port(address)[1], "its port", 1, 65_535)
    except (ValueError, UserError):
        raise UserError(f"{quoted(address)} is no scheduler's address: write HOST:PORT") from None
    for name in "distributed", "distributed.client":  # we report their failures ourselves
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        check_scheduler(address, CONNECT_SECONDS)
        with warnings.catch_warnings(action="ignore"):  # its table of versions that differ
            return _dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except UserError:
        raise
    except Exception:  # whatever listens there may answer anything
        raise UserError(
            f"no Dask scheduler answers at {quoted(address)}; start one with `dask scheduler`"
        ) from None


def _wait_for_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        command = shell_command("dask", "worker", address)
        raise UserError(
            f"the scheduler has no workers; start some with `{command}`, "
            f"from Dask {_dask.__version__}"
        ) from None


def _work(work: PlanAndBots, fixture: Fixture) -> Record:
    plan, bots = work
    worker = _dask.get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def leave_if_cancelled() -> None:  # Dask cannot stop a task that is running
        if task.state == "cancelled":
            raise _dask.Reschedule

    outside = [place for place in fixture.seats if place in bots]
    if outside and plan.limits.confine and (why := confinement.obstacle()):
        raise UserError(
            f"the worker at {worker.address} cannot confine bots ({why}). "
            "If you trust every one of them, add --trust"
        )
    with ExitStack() as copies:
        entrants = list(plan.setup.entrants)
        for place in outside:
            with suppress(UserError):
                if _files_of(plan, place) == bots[place]:  # this machine has them where we do
                    continue
            copy = bots[place].store(copies.enter_context(scratch_folder()), "bot")
            entrants[place] = playing_from(copy, bots[place], entrants[place])
        plan = replace(plan, setup=replace(plan.setup, entrants=tuple(entrants)))
        return play_fixture(plan, fixture, leave_if_cancelled)
