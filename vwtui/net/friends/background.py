"""Two small tools for code that waits on a socket."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any


@asynccontextmanager
async def in_background(job: Coroutine[Any, Any, object]) -> AsyncIterator[None]:
    """Run `job` for as long as the block lasts. A failure in either ends both, and is raised."""
    try:
        async with asyncio.TaskGroup() as tasks:
            task = tasks.create_task(job)
            yield
            task.cancel()
    except ExceptionGroup as failures:
        failure = failures.exceptions[0]
        raise failure from failure.__cause__


class Changes:
    """Lets tasks wait for a condition, without polling. Call `note` when it may have come true."""

    def __init__(self) -> None:
        self._next = asyncio.Event()

    def note(self) -> None:
        self._next.set()
        self._next = asyncio.Event()

    async def next(self) -> None:
        await self._next.wait()

    async def until(self, holds: Callable[[], object]) -> None:
        while not holds():
            await self.next()
