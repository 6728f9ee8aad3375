"""One visitor's running app. It outlasts their tab for a while, so a reload loses nothing."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from time import monotonic

from vwtui.net.web.limits import Limits
from vwtui.net.web.messages import Size
from vwtui.net.web.service import Service
from vwtui.net.web.tab import Tab

_WATCH_SECONDS = 0.2


class Visit:
    """Await `start`, and then `run`."""

    def __init__(self, folder: Path, variables: Mapping[str, str], limits: Limits) -> None:
        self.folder = folder
        self.tab: Tab | None = None
        self.ending: str | None = None
        """Why the visit is to end, once it is."""
        self._limits = limits
        self._service = Service(folder, variables, self._show)
        self._last_seen = monotonic()

    async def start(self, size: Size) -> None:
        await self._service.start(size.columns, size.rows)

    async def run(self) -> None:
        while not self.ending:
            await asyncio.sleep(_WATCH_SECONDS)
            self.ending = self.ending or self._reason_to_end()
        trouble = await self._service.finish()
        if self.tab:
            await self.tab.dismiss(trouble or self.ending)

    def _reason_to_end(self) -> str | None:
        limits, quiet = self._limits, monotonic() - self._last_seen
        if self._service.has_ended or (not self.tab and quiet > limits.absent_seconds):
            return "you have quit"
        if quiet > limits.idle_seconds:
            return f"nothing was typed or clicked for {limits.idle_seconds / 60:g} minutes"
        if self._service.memory_bytes > limits.memory_bytes:
            return f"the app needed more than its {limits.memory_bytes // 10**6:,} MB of memory"
        return None

    async def attend(self, tab: Tab) -> None:
        """Show the app in this tab, in place of any other, until its socket closes."""
        earlier, self.tab, self._last_seen = self.tab, tab, monotonic()
        try:
            await self._take(tab.first_size)
            if earlier:  # a reloaded tab can be here before its old socket has closed
                await self.tell("tab_closed")
            await self.tell("tab_opened")
            if earlier:
                await earlier.dismiss("the game is now open in another tab")
            async for message in tab.messages():
                if self.tab is tab:
                    await self._take(message)
        finally:
            if self.tab is tab:
                self.tab, self._last_seen = None, monotonic()
                await self.tell("tab_closed")

    async def tell(self, news: str) -> None:
        if not self.ending:
            await self._service.send_meta({"type": news})

    async def _take(self, message: bytes | Size) -> None:
        self._last_seen = monotonic()
        if self.ending:
            return
        if isinstance(message, Size):
            await self._service.set_terminal_size(message.columns, message.rows)
        else:
            await self._service.send_bytes(message)

    async def _show(self, data: bytes | str) -> None:
        if self.tab:
            await self.tab.send(data)
