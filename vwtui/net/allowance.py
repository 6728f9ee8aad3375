"""A limit on how fast one client may send."""

from time import monotonic

BYTES_TO_A_MESSAGE = 500
"""A long message counts as several."""
BURST_SECONDS = 4


class Allowance:
    def __init__(self, messages_a_second: int) -> None:
        self._rate = messages_a_second
        self._left = self._most = float(BURST_SECONDS * messages_a_second)
        self._counted = monotonic()

    def covers(self, length: int) -> bool:
        """Whether a message of this length may be taken now. If so, it is counted."""
        now, cost = monotonic(), 1 + length / BYTES_TO_A_MESSAGE
        self._left = min(self._most, self._left + (now - self._counted) * self._rate)
        self._counted = now
        if cost > self._left:
            return False
        self._left -= cost
        return True
