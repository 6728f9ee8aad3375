"""Spreads a tournament over a Dask cluster. Importing this needs the `cluster` extra.

It uses Dask's own futures: joblib's Dask backend waits for ever on a lost scheduler.
"""

import logging
from collections.abc import Generator
from concurrent.futures import CancelledError
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import distributed

from vwtui import checks
from vwtui.errors import UserError
from vwtui.match.entrants import EXEC
from vwtui.text import quoted
from vwtui.tournament.parcel import Parcel
from vwtui.tournament.plan import Fixture, Plan
from vwtui.tournament.record import Record, play_fixture

CONNECT_SECONDS = 5
WORKER_SECONDS = 30
_IN_FLIGHT = 1_000

_dask: Any = distributed  # few of its functions are annotated

Cargo = tuple[Plan, dict[str, Parcel]]


def play_on_cluster(plan: Plan, address: str) -> Generator[Record, None, None]:
    """Each game's record as it ends. Closing the generator stops the rest."""
    files = [bot for bot in plan.setup.outside_bots if not bot.startswith(EXEC)]
    cargo = plan, {file: Parcel.pack(Path(file)) for file in files}
    with _connect(address) as client:
        try:
            _check_workers(client, address)
            sent = client.submit(lambda: cargo, key=f"plan-{client.id}")
            futures = (client.submit(_work, sent, game, pure=False) for game in plan.fixtures())
            running = _dask.as_completed(list(islice(futures, _IN_FLIGHT)), loop=client.loop)
            for future in running:
                yield future.result()
                running.update(list(islice(futures, 1)))
        except _dask.KilledWorker:
            raise UserError("one game killed worker after worker; see their logs") from None
        except (CancelledError, OSError) as error:
            raise UserError(f"the cluster at {address} failed: {error}") from None


def _connect(address: str) -> Any:
    try:
        checks.integer(_dask.comm.get_address_host_port(address)[1], "its port", 1, 65_535)
    except (ValueError, UserError):
        raise UserError(f"{quoted(address)} is no scheduler's address: write HOST:PORT") from None
    for name in "distributed", "distributed.client":  # they log the failures that we word
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return _dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError):
        raise UserError(
            f"no Dask scheduler answers at {quoted(address)}; start one with `dask scheduler`"
        ) from None


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise UserError(
            f"the scheduler has no workers; start some with `dask worker {address}`"
        ) from None

    def installed() -> str:  # nested, so that it travels by value to a worker without vwtui
        try:
            return version("vwtui")
        except ImportError:
            return "none"

    for worker, found in client.run(installed).items():
        if found != installed():
            raise UserError(f"the worker at {worker} needs vwtui {installed()}, and has {found}")


def _work(cargo: Cargo, fixture: Fixture) -> Record:
    plan, parcels = cargo
    worker = _dask.get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def leave_if_cancelled() -> None:  # Dask cannot stop a task that is running
        if task.state == "cancelled":
            raise _dask.Reschedule

    with TemporaryDirectory(prefix="vwtui-") as scratch:
        entrants = list(plan.setup.entrants)
        homes: dict[str, str] = {}
        for place in fixture.seats:
            if (bot := entrants[place].bot) and bot in parcels:
                copy = parcels[bot].unpack(Path(scratch, f"bot-{place}-files"))
                entrants[place] = replace(entrants[place], bot=str(copy))
                homes[str(copy.parent)] = str(Path(bot).parent)
        plan = replace(plan, setup=replace(plan.setup, entrants=tuple(entrants)))
        return _with_own_paths(play_fixture(plan, fixture, leave_if_cancelled), homes)


def _with_own_paths(record: Record, homes: dict[str, str]) -> Record:
    """Tracebacks name the author's files, not their copies on the worker."""
    faults = record.faults
    for copy, home in homes.items():
        faults = tuple(replace(f, message=f.message.replace(copy, home)) for f in faults)
    return replace(record, faults=faults)
