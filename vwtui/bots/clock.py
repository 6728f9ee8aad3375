"""The clock for the bots' time limits. It does not count time while this process is suspended.

No signal covers every case (Ctrl+Z, SIGSTOP, a sleeping machine). So code that waits for a
deadline reads the clock every `POLL_SECONDS`, and a long gap between readings is not counted.
"""

import time
from threading import Lock

POLL_SECONDS = 0.01
_LONGEST_GAP = 0.1


class RunningClock:
    def __init__(self) -> None:
        self._lock = Lock()
        self._last_read = time.monotonic()
        self._seconds = 0.0

    def now(self) -> float:
        with self._lock:
            read = time.monotonic()
            gap, self._last_read = read - self._last_read, read
            self._seconds += gap if gap <= _LONGEST_GAP else POLL_SECONDS
            return self._seconds


now = RunningClock().now
