"""Lets a command that has no screen tidy up when it is told to end."""

import asyncio
import signal
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def signals_as_ctrl_c() -> Iterator[None]:
    """SIGTERM and SIGHUP act as Ctrl+C does, unless they are being ignored, as under nohup."""
    heeded = _heeded()
    for number in heeded:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)


def run_until_told_to_end(job: Coroutine[Any, Any, Result]) -> Result:
    """`asyncio.run`, where SIGTERM and SIGHUP cancel the job, as Ctrl+C does."""

    async def run() -> Result:
        task = asyncio.ensure_future(job)
        for number in _heeded():
            with suppress(NotImplementedError):  # Windows
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await task

    try:
        return asyncio.run(run())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def _heeded() -> list[int]:
    return [number for number in _ENDINGS if signal.getsignal(number) == signal.SIG_DFL]
