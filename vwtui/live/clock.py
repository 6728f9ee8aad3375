"""Real time for a game or a replay: pause, single step and speed. Paused, it uses no CPU."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Protocol

from vwtui.settings import SPEEDS

FRAME_SECONDS = 1 / 20
LONGEST_OVERRUN = 1.5


class Pace(Protocol):
    """What a screen reads of a clock, which may be on another machine."""

    paused: bool
    speed: float

    @property
    def is_running(self) -> bool: ...

    @property
    def progress(self) -> float:
        """How far it is from the last tick (0) to the next (1); above 1 while bots think."""


class Clock(Pace):
    """Calls `advance`, which plays a tick and returns its seconds, or None at the end."""

    def __init__(
        self,
        advance: Callable[[], Awaitable[float | None]],
        show: Callable[[], None],
        *,
        paused: bool,
    ) -> None:
        self.paused = paused
        self.speed: float = 1
        self._advance = advance
        self._show = show
        self._held = False
        self._steps = 0
        self._owed = 0.5
        """The game seconds until the next tick. They do not run down during a pause."""
        self._tick_seconds = self._owed
        self._counted = monotonic(), 0.0
        """When `_owed` was last brought up to date, and the speed since."""
        self._changed = asyncio.Event()

    @property
    def is_running(self) -> bool:
        return not (self.paused or self._held)

    @property
    def ticks_a_second(self) -> float:
        return self.speed / self._tick_seconds if self.is_running and self._tick_seconds else 0

    @property
    def progress(self) -> float:
        if not self._tick_seconds:
            return 0
        since, speed = self._counted
        left = self._owed - (monotonic() - since) * speed
        return max(0, min(1 - left / self._tick_seconds, LONGEST_OVERRUN))

    def restart_tick(self) -> None:
        """Begin the current tick anew, as a paused replay must after a jump."""
        self._owed, self._counted = self._tick_seconds, (monotonic(), 0)

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._changed.set()

    def hold(self, held: bool) -> None:
        """Stand still while the game is out of sight, whether the player paused it or not."""
        self._held = held
        self._changed.set()

    def step(self) -> None:
        self._steps += 1
        self.pause(True)

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + notches, len(SPEEDS) - 1))]
        self._changed.set()

    async def run(self) -> None:
        shown = 0.0
        while True:
            self._changed.clear()
            began, speed = monotonic(), self.speed if self.is_running else 0
            self._counted = began, speed
            if self._steps or (speed and self._owed <= 0):
                self._steps = max(0, self._steps - 1)
                await self._tick(speed)
                slack = self._owed / self.speed > FRAME_SECONDS
                if slack or not self.is_running or began - shown > FRAME_SECONDS:
                    shown = monotonic()
                    self._show()
                # Even a game that cannot keep up must hear keys, and let the saving thread run.
                await asyncio.sleep(min(monotonic() - began, FRAME_SECONDS) / 3)
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._owed / speed if speed else None):
                        await self._changed.wait()
            since, speed = self._counted
            self._owed -= (monotonic() - since) * speed

    async def _tick(self, speed: float) -> None:
        seconds = await self._advance()
        if seconds is None:
            self.paused, self._steps = True, 0
        else:
            self._tick_seconds = seconds
            # A slow tick is made up for by a frame's worth at most, never by a burst.
            self._owed = seconds + max(min(self._owed, 0), -FRAME_SECONDS * speed)
