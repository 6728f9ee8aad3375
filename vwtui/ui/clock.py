"""Real time for a game or a replay: pause, single step and speed. Paused, it uses no CPU."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)
FRAME_SECONDS = 1 / 20


class Clock:
    """`advance` plays a tick and returns its length in seconds, or None if there is no more."""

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
        """Game seconds until the next tick. They stand still in a pause."""
        self._changed = asyncio.Event()

    @property
    def is_running(self) -> bool:
        return not (self.paused or self._held)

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
            self._owed -= (monotonic() - began) * speed

    async def _tick(self, speed: float) -> None:
        seconds = await self._advance()
        if seconds is None:
            self.paused, self._steps = True, 0
        else:
            # A slow tick is made up for by a frame's worth at most, never by a burst.
            self._owed = seconds + max(min(self._owed, 0), -FRAME_SECONDS * speed)
