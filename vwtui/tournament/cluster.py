"""Spreads a tournament over a Dask cluster. Importing this needs the `cluster` extra.

It uses Dask's own futures: joblib's Dask backend waits for ever on a lost scheduler.
"""

import asyncio
import logging
import pickle
import time
import warnings
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import islice
from typing import Any

import distributed
import distributed.versions

from vwtui import checks
from vwtui.bots import confinement
from vwtui.bots.entrants import is_student
from vwtui.bots.files import BotFiles
from vwtui.bots.own_files import own_files
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import Entrant, Json
from vwtui.text import quoted, shell_command
from vwtui.tournament.plan import Fixture, Plan
from vwtui.tournament.playing import Patience, Record, play_fixture

CONNECT_SECONDS = 5
WORKER_SECONDS = 30
_IN_FLIGHT = 1_000
_POLL_SECONDS = 0.02
_RECHECK_SECONDS = 1.0

_dask: Any = distributed  # few of its functions are annotated


def play_on_cluster(
    plan: Plan, address: str, fixtures: Iterable[Fixture] | None = None, jobs: int | None = None
) -> Generator[Record, None, None]:
    """Yields each game's record as it ends. Closing the generator stops the rest."""
    outside = (plan.setup.entrants[place] for place in plan.setup.outside_seats)
    plan = plan.with_files({who: plan.limits.files.get(who) or _read(plan, who) for who in outside})
    with _connect(address) as client:
        try:
            _wait_for_a_worker(client, address)
            yield from _play(client, plan, plan.fixtures() if fixtures is None else fixtures, jobs)
        except _dask.KilledWorker:
            raise UserError("one game killed worker after worker; see their logs") from None
        except UserError:
            raise
        except Exception as error:  # Dask passes on whatever another machine raised
            raise UserError(f"the cluster at {address} failed: {error}") from None


def _read(plan: Plan, who: Entrant) -> BotFiles:
    with naming(who.name):
        return own_files(plan.setup.rules, who, plan.limits.rights(who))


def _play(
    client: Any, plan: Plan, fixtures: Iterable[Fixture], jobs: int | None
) -> Iterator[Record]:
    """Sends only data and the names of functions, since bytecode would crash another Python."""
    workers = _WorkerCheck(client)
    workers.check()
    sent = client.submit(pickle.loads, pickle.dumps(plan), key=f"plan-{client.id}")
    patience = Patience(plan)
    futures = (client.submit(_work, sent, game, pure=False) for game in patience.fixtures(fixtures))
    running = _dask.as_completed(loop=client.loop)

    def top_up() -> None:
        # Hand out few games at a time, so that later ones know which bots hang.
        wanted = 2 * sum(client.nthreads().values()) if plan.setup.outside_bots else _IN_FLIGHT
        running.update(list(islice(futures, max(0, (jobs or max(1, wanted)) - running.count()))))

    top_up()
    while not running.is_empty():
        if not (ended := running.next_batch(block=False)):
            if time.monotonic() - workers.checked_at > _RECHECK_SECONDS:
                workers.check()
            time.sleep(_POLL_SECONDS)
            continue
        workers.check()  # one may have joined since, and played these
        for future in ended:
            yield patience.note(future.result())
        top_up()


def _connect(address: str) -> Any:
    try:
        checks.integer(_dask.comm.get_address_host_port(address)[1], "its port", 1, 65_535)
    except (ValueError, UserError):
        raise UserError(f"{quoted(address)} is no scheduler's address: write HOST:PORT") from None
    for name in "distributed", "distributed.client":  # we report their failures ourselves
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        _check_scheduler(address)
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


def _work(plan: Plan, fixture: Fixture) -> Record:
    worker = _dask.get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def leave_if_cancelled() -> None:  # Dask cannot stop a task that is running
        if task.state == "cancelled":
            raise _dask.Reschedule

    files = plan.files_in(fixture)
    if files and plan.limits.confine and (why := confinement.obstacle()):
        raise UserError(
            f"the worker at {worker.address} cannot confine bots ({why}). "
            "If you trust every one of them, add --trust"
        )
    # A trusted bot may read files that were not sent, so it plays in place if this machine has it.
    for who in [who for who in files if not (plan.limits.confine or is_student(who))]:
        with suppress(UserError):
            if _read(plan, who) == files[who]:
                del files[who]
    return play_fixture(plan.with_files(files), fixture, leave_if_cancelled)


def _check_scheduler(address: str) -> None:
    """Ask directly, since a Dask `Client` fails obscurely on a scheduler of another version."""

    async def ask() -> Any:
        security = _dask.Security().get_connection_args("client")
        async with _dask.rpc(address, timeout=CONNECT_SECONDS, connection_args=security) as rpc:
            return await asyncio.wait_for(rpc.versions(), 3 * CONNECT_SECONDS)

    _compare(f"the scheduler at {address}", asyncio.run(ask()))


class _WorkerCheck:
    """Refuses a worker whose Python, Dask or vwtui differs from ours, whenever it joins.

    Python and Dask are compared first, without pickles: one from another version can crash it.
    """

    def __init__(self, client: Any) -> None:
        self._client = client
        self._passed: set[str] = set()
        self.checked_at = time.monotonic()

    def check(self) -> None:
        client, self.checked_at = self._client, time.monotonic()
        if client.status != "running":
            raise OSError("the connection to its scheduler was lost")
        for worker in client.nthreads().keys() - self._passed:
            question = {"msg": {"op": "versions"}, "workers": [worker], "on_error": "ignore"}
            if answers := client.sync(client.scheduler.broadcast, **question):  # or it has left
                _compare(f"the worker at {worker}", answers[worker])
                self._check_vwtui(worker)
                self._passed.add(worker)

    def _check_vwtui(self, worker: str) -> None:
        found = self._client.run(version, "vwtui", workers=[worker], on_error="return")[worker]
        if found != version("vwtui") and not isinstance(found, OSError):  # it has just left
            has = found if isinstance(found, str) else "none"
            raise UserError(f"the worker at {worker} needs vwtui {version('vwtui')}, and has {has}")


def _compare(who: str, versions: Json) -> None:
    ours, theirs = _essentials(_dask.versions.get_versions()), _essentials(versions)
    if differing := [name for name in ours if ours[name] != theirs[name]]:
        needs, has = (" and ".join(f"{n} {side[n]}" for n in differing) for side in (ours, theirs))
        raise UserError(f"{who} has {has}; it needs {needs}, as here")


def _essentials(versions: Json) -> dict[str, str]:
    packages = versions.get("packages", {})
    python = ".".join(str(packages.get("python")).split(".")[:2])
    return {"Python": python, "Dask": str(packages.get("distributed"))}
