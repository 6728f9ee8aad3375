"""Refuses a scheduler or a worker whose Python, Dask or vwtui differs from ours.

Python and Dask are compared first, without pickles: one from another version can crash a worker.
"""

import asyncio
import time
from importlib.metadata import version
from typing import Any

import distributed
import distributed.versions

from vwtui.errors import UserError
from vwtui.game import Json

_RECHECK_SECONDS = 1.0

_dask: Any = distributed  # few of its functions are annotated


def check_scheduler(address: str, seconds: float) -> None:
    """Ask directly, since a Dask `Client` fails obscurely on a scheduler of another version."""

    async def ask() -> Any:
        security = _dask.Security().get_connection_args("client")
        async with _dask.rpc(address, timeout=seconds, connection_args=security) as scheduler:
            return await asyncio.wait_for(scheduler.versions(), 3 * seconds)

    _compare(f"the scheduler at {address}", asyncio.run(ask()))


class WorkerCheck:
    """Checks each worker once. Workers may join at any time."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._passed: set[str] = set()
        self._checked_at = time.monotonic()

    def check_if_due(self) -> None:
        if time.monotonic() - self._checked_at > _RECHECK_SECONDS:
            self.check()

    def check(self) -> None:
        client, self._checked_at = self._client, time.monotonic()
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
