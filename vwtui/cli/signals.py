"""Lets a command that has no screen tidy up when it is told to end."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def endings_interrupt() -> Iterator[None]:
    """SIGTERM and SIGHUP act as Ctrl+C does, unless they are being ignored, as under nohup."""
    heeded = [number for number in _ENDINGS if signal.getsignal(number) == signal.SIG_DFL]
    for number in heeded:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)
