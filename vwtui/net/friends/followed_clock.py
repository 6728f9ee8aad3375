"""The host's clock as a guest sees it: smooth, however unevenly the news of it comes."""

from time import monotonic

from vwtui.live.clock import LONGEST_OVERRUN, Pace
from vwtui.net.friends.messages import ClockState

GIVE = 0.1
"""The share of a message's lateness by which the clock falls back."""


class FollowedClock(Pace):
    def __init__(self) -> None:
        self.paused = False
        self.speed: float = 1
        self._ticks_a_second = 0.0
        self._tick = 0
        self._known = monotonic(), 0.0
        """A time here, and where the game was then, in ticks."""

    @property
    def is_running(self) -> bool:
        return self._ticks_a_second > 0

    @property
    def progress(self) -> float:
        return max(0, min(self._place() - self._tick, LONGEST_OVERRUN))

    def follow(self, tick: int, told: ClockState) -> None:
        """A message can be late but never early, so the quickest ones set the clock."""
        place = tick + told.progress
        lateness = self._place() - place
        if told.ticks_a_second == self._ticks_a_second > 0 and 0 < lateness < 1:
            place += (1 - GIVE) * lateness
        self.paused, self.speed = told.paused, told.speed
        self._tick, self._ticks_a_second = tick, told.ticks_a_second
        self._known = monotonic(), place

    def _place(self) -> float:
        then, place = self._known
        return place + (monotonic() - then) * self._ticks_a_second
