"""Runs one command, and sees to it that nothing which the command started is left behind.

Usage: reaper.py LIFELINE COMMAND...

LIFELINE is a pipe whose other end the match holds. It closes however the match ends, `kill -9`
included, which no handler in the match's own process could promise. The reaper starts once for
each bot in each game, so it is run as a plain script and imports little.
"""

import os
import signal
import sys
import time
from contextlib import suppress
from threading import Thread

CANNOT_START = 127
KILLED_BY_SIGNAL = 128
_PR_SET_CHILD_SUBREAPER = 36
_SWEEP_SECONDS = 2.0


def _kill_descendants() -> None:
    import psutil

    with suppress(psutil.Error):
        for descendant in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()


def run_and_reap(lifeline: int, command: list[str]) -> int:
    os.set_inheritable(lifeline, False)
    _adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: _kill_descendants())
    try:
        child = os.posix_spawnp(
            command[0],
            command,
            os.environ,
            setpgroup=0,
            setsigmask=(),
            setsigdef=(signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ),
        )
    except OSError as error:
        print(f"cannot start {command[0]}: {error.strerror}", file=sys.stderr)
        return CANNOT_START
    # The match must see the pipes close when the command closes them.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    Thread(target=_watch, args=(lifeline,), daemon=True).start()
    while (ended := os.wait())[0] != child:
        pass
    _sweep(child)
    status = os.waitstatus_to_exitcode(ended[1])
    return status if status >= 0 else KILLED_BY_SIGNAL - status


def _adopt_orphans() -> None:
    """Have Linux make any detached descendant our child, so that `_sweep` finds it."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _watch(lifeline: int) -> None:
    os.read(lifeline, 1)
    _kill_descendants()


def _sweep(group: int) -> None:
    with suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    deadline = time.monotonic() + _SWEEP_SECONDS
    with suppress(ChildProcessError):  # raised when no child is left
        while time.monotonic() < deadline:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                _kill_descendants()
                time.sleep(0.002)


if __name__ == "__main__":
    os._exit(run_and_reap(int(sys.argv[1]), sys.argv[2:]))
