"""Watches how much memory a bot and all its processes hold.

It measures what is in RAM. A limit on address space would be exact, but it would also stop the
JVM and numpy, which reserve gigabytes that they never touch.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

import psutil

_POLL_SECONDS = 0.02
_CENSUS_SECONDS = 0.25


def outgrows(pid: int, limit: int, running: Callable[[], bool], count_root: bool) -> bool:
    """Blocks until the process's family holds over `limit` bytes, or has stopped `running`."""
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        while running():
            # Until its bot is in the shared census, a new reaper is asked directly.
            family = _descendants(pid) or root.children(recursive=True)
            if count_root:
                family.append(root)
            if _total(family, _resident) > limit and _total(family, _own_share) > limit:
                return True
            time.sleep(_POLL_SECONDS)
    return False


def _descendants(pid: int) -> list[psutil.Process]:
    children = _census(int(time.monotonic() / _CENSUS_SECONDS))
    family = list(children.get(pid, ()))
    for member in family:
        family += (child for child in children.get(member.pid, ()) if child not in family)
    return family


@lru_cache(maxsize=1)
def _census(period: int) -> dict[int, list[psutil.Process]]:
    """Every process on the machine, by its parent. It is slow to take, so all bots share one."""
    children = defaultdict(list)
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            children[process.ppid()].append(process)
    return children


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
