"""Lets a command that has no screen tidy up when it is told to end."""

import asyncio
import signal
from collections.abc import Coroutine
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from vwtui.endings import ENDINGS, handling

Result = TypeVar("Result")


def signals_as_ctrl_c() -> AbstractContextManager[None]:
    """SIGTERM and SIGHUP act as Ctrl+C does, unless they are being ignored, as under nohup."""
    return handling(_heeded(), lambda number: signal.default_int_handler(number, None))


def run_until_told_to_end(job: Coroutine[Any, Any, Result]) -> Result:
    """`asyncio.run`, where SIGTERM and SIGHUP cancel the job, as Ctrl+C does."""

    async def run() -> Result:
        task = asyncio.ensure_future(job)
        with handling(_heeded(), lambda _: task.get_loop().call_soon_threadsafe(task.cancel)):
            return await task

    try:
        return asyncio.run(run())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def _heeded() -> list[int]:
    return [number for number in ENDINGS if signal.getsignal(number) == signal.SIG_DFL]
