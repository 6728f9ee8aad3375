"""Watches how much memory an unconfined bot and all its processes hold.

It measures what is in RAM. A limit on address space would be exact, but it would also stop the
JVM and numpy, which reserve gigabytes that they never touch.
"""

import time
from collections.abc import Callable
from contextlib import suppress

import psutil

_POLL_SECONDS = 0.02
_CENSUS_SECONDS = 0.25


def outgrows(pid: int, limit: int, running: Callable[[], bool], count_root: bool) -> bool:
    """Blocks until the process's family holds over `limit` bytes, or has stopped `running`."""
    with suppress(psutil.Error):
        root, census_due = psutil.Process(pid), 0.0
        while running():
            if time.monotonic() >= census_due:  # finding its processes is the slow part
                family = root.children(recursive=True) + [root] * count_root
                census_due = time.monotonic() + _CENSUS_SECONDS * bool(family)
            if _total(family, _resident) > limit and _total(family, _own_share) > limit:
                return True
            time.sleep(_POLL_SECONDS)
    return False


def _total(family: list[psutil.Process], measure: Callable[[psutil.Process], int]) -> int:
    total = 0
    for member in family:
        with suppress(psutil.Error):
            total += measure(member)
    return total


def _resident(process: psutil.Process) -> int:
    return process.memory_info().rss


def _own_share(process: psutil.Process) -> int:
    """Slower, but a page that a pool's workers share counts once, where the system can tell."""
    with suppress(psutil.AccessDenied, AttributeError):
        return int(process.memory_full_info().pss)
    return _resident(process)
