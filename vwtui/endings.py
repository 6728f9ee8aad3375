"""The ways in which a process is told to end, as signals on every system."""

import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_CTRL_CLOSE_EVENT = 2
_CLOSING_SECONDS = 5


@contextmanager
def handling(signals: Iterable[int], handler: Callable[[int], object]) -> Iterator[None]:
    """Calls `handler` in the main thread. Closing the console of Windows counts as SIGTERM."""
    _watch_console()
    with ExitStack() as undo:
        for number in signals:
            before = signal.signal(number, lambda caught, _: handler(caught))
            undo.callback(signal.signal, number, before)
        yield


@cache  # once is enough, and Windows needs the callback to stay in memory
def _watch_console() -> object:
    if sys.platform != "win32":
        return None
    import ctypes

    def on_event(event: int) -> bool:
        if event == _CTRL_CLOSE_EVENT:
            signal.raise_signal(signal.SIGTERM)
            time.sleep(_CLOSING_SECONDS)  # Windows ends the process as soon as this returns
        return False

    callback = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(on_event)
    ctypes.windll.kernel32.SetConsoleCtrlHandler(callback, True)
    return callback
