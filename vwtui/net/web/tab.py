"""One browser tab's socket, and the limits on what passes through it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import WSCloseCode, WSMsgType, web

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import compact_json, naming, parse_json
from vwtui.net.connections import Allowance
from vwtui.net.listening import web_socket
from vwtui.net.web import Limits

BEAT_SECONDS = 1
"""How often the page hears from the server. A script cannot see a socket's own pings."""
STOPPED = "the server has stopped"
_NEWS = {"finger": "finger", "mouse": "mouse", "hidden": "tab_closed", "shown": "tab_opened"}
"""What our own script says of the device, and what the app is told for it."""


@dataclass(frozen=True)
class Size:
    columns: int
    rows: int

    def within(self, limits: Limits) -> "Size":
        return Size(max(1, min(self.columns, limits.columns)), max(1, min(self.rows, limits.rows)))


def read_message(text: str) -> bytes | Size | str | None:
    """Returns what was typed, the window's size, other news, or None if the app need not hear.

    A message is a JSON list, as textual-serve's script sends it.
    """
    with naming("the server cannot read this tab's message"):
        match parse_json(text):
            case ["stdin", str(typed)]:
                return typed.encode(errors="replace")
            case ["resize", {"width": width, "height": height}]:
                return Size(checks.integer(width, "width"), checks.integer(height, "height"))
            case [str(news)] if news in _NEWS:
                return _NEWS[news]
            case ["ping", _] | ["focus"] | ["blur"]:
                return None
        raise UserError("it is of no known kind")


class Tab:
    def __init__(self, request: web.Request, limits: Limits) -> None:
        self._request = request
        self._limits = limits
        self.socket = web_socket(limits.message_bytes)

    @property
    def first_size(self) -> Size:
        with suppress(KeyError, ValueError):
            query = self._request.query
            return Size(int(query["width"]), int(query["height"])).within(self._limits)
        return Size(80, 24)

    async def messages(self) -> AsyncIterator[bytes | Size | str]:
        """Yields messages until the socket closes. Raises `UserError` if one breaks a limit."""
        limits, allowance = self._limits, Allowance(self._limits.messages_a_second)
        async for frame in self.socket:
            if frame.type is WSMsgType.ERROR:
                if isinstance(frame.data, TimeoutError):
                    self._cut_off()  # otherwise the app would wait for this tab to read
                return
            if frame.type is not WSMsgType.TEXT:
                raise UserError("this tab sent a message that is not text")
            if (length := len(frame.data.encode())) > limits.message_bytes:
                raise UserError(f"a message or paste may have {limits.message_bytes:,} bytes")
            if not allowance.covers(length):
                raise UserError(f"a tab may send {limits.messages_a_second} messages a second")
            if message := read_message(frame.data):
                yield message.within(limits) if isinstance(message, Size) else message
            await asyncio.sleep(0)  # a burst must not hold up the other tabs, or a host's game

    async def send(self, data: bytes | str) -> None:
        """Send to the tab. One that has stopped reading is cut off, so nothing piles up."""
        try:
            async with asyncio.timeout(self._limits.stalled_seconds):
                if isinstance(data, str):
                    await self.socket.send_str(data)
                else:
                    await self.socket.send_bytes(data)
        except (TimeoutError, ConnectionError):
            self._cut_off()

    def _cut_off(self) -> None:
        if transport := self._request.transport:
            transport.abort()

    async def keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            await self.send('["beat"]')

    async def dismiss(self, why: str) -> None:
        """Show `why` and close. The page reconnects by itself only if the server stopped."""
        if not self.socket.closed:
            await self.send(compact_json(["goodbye", why]))
            code = WSCloseCode.SERVICE_RESTART if why == STOPPED else WSCloseCode.OK
            await self.socket.close(code=code, drain=False)
