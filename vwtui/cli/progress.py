"""Shows on standard error how far a long job has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from vwtui.cli.common import tell
from vwtui.text import counted

_PLAIN_PROGRESS_SECONDS = 10


@contextmanager
def progress_of(total: int, noun: str, doing: str, did: str) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the count. It draws a bar, or logs a line now and then."""
    if not sys.stderr.isatty():
        told = time.monotonic()

        def tell_now_and_then(done: int) -> None:
            nonlocal told
            if done == total or time.monotonic() - told >= _PLAIN_PROGRESS_SECONDS:
                told = time.monotonic()
                tell(f"{did} {done:,} of {counted(total, noun)}")

        yield tell_now_and_then
        return

    from rich import progress
    from rich.console import Console

    with progress.Progress(
        doing,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda done: bar.update(task, completed=done)
