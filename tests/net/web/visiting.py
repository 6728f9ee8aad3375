"""A real server, and what a visitor sees of it: through a browser, or through a bare socket."""

import asyncio
import json
import re
import time
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager, suppress

import aiohttp
import pyte

from tests.program import VWTUI, words_of
from tests.terminal import Screen
from vwtui.net.listening import listen
from vwtui.net.web import Limits
from vwtui.net.web.pages import Pages


@asynccontextmanager
async def program(*arguments, **options):
    """Yields the running program, with the `link` that it printed."""
    process = await asyncio.create_subprocess_exec(
        *VWTUI, *words_of(arguments), stdout=PIPE, stderr=PIPE, **options
    )
    try:
        said = ""
        while not (found := re.search(r"https?://\S+\w", said)):
            line = await asyncio.wait_for(process.stderr.readline(), 60)
            assert line, said
            said += line.decode()
        process.link = found[0]
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        assert b"Traceback" not in (await process.communicate())[1]


@asynccontextmanager
async def serving(folder, **limits):
    """Yields the link of a server in this process, whose limits can be brought within reach."""
    async with listen(Pages(folder, Limits(**limits)).application, port=0) as invitation:
        yield invitation.url


async def until(condition, seconds=25, explain=str):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, explain()
        await asyncio.sleep(0.02)


class Display:
    """The letters that the frames from a socket put on screen."""

    def reset(self, columns, rows):
        self.screen = Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        self._unread = b""
        self.goodbye = None

    def take(self, frame):
        if isinstance(frame, bytes):
            self._unread += frame
        elif json.loads(frame)[0] == "goodbye":
            self.goodbye = json.loads(frame)[1]

    @property
    def text(self):
        """Reading a screen is slow, so it is read again only when it has changed."""
        whole, self._unread = self._unread, b""
        self._stream.feed(whole)
        if self.screen.dirty:
            self._text = "\n".join(self.screen.display)
            self.screen.dirty.clear()
        return self._text

    @property
    def last_line(self):
        return self.text.rpartition("\n")[2]

    async def until(self, condition):
        holds = condition if callable(condition) else lambda: condition in self.text
        await until(holds, explain=lambda: f"no {condition!r} ({self.goodbye}) in:\n{self.text}")

    def find(self, text):
        lines = self.text.split("\n")
        return next((line.index(text), y) for y, line in enumerate(lines) if text in line)


class Window(Display):
    """A tab of the real browser. It draws on a canvas, so its letters are read off its socket."""

    @classmethod
    async def open(cls, browser, link, beside=None, **options):
        window = cls()
        window.reset(80, 24)
        window.tab = await browser.open(
            link, beside=beside and beside.tab, prepare=window._listen_to, **options
        )
        return window

    def _listen_to(self, tab):
        def follow(socket):
            self.reset(*map(int, re.findall(r"=(\d+)", socket.url)))
            socket.on("framereceived", self.take)
            socket.on("framesent", self._note_size)

        tab.on("websocket", follow)

    def _note_size(self, frame):
        match json.loads(frame):
            case ["resize", size]:
                self.screen.resize(size["height"], size["width"])

    async def press(self, *keys):
        for key in keys:
            await self.tab.keyboard.press(key)

    async def point(self, column, row):
        """The pixel in the middle of a letter, once the page has begun to report the mouse."""
        box = await self.tab.locator(".enable-mouse-events .xterm-screen").bounding_box()
        return (
            box["x"] + (column + 0.5) * box["width"] / self.screen.columns,
            box["y"] + (row + 0.5) * box["height"] / self.screen.lines,
        )

    async def click(self, place, **options):
        """`place` is a column and a row, or a text to wait for."""
        if isinstance(place, str):
            await self.until(place)
            place = self.find(place)
        await self.tab.mouse.click(*await self.point(*place), **options)

    async def reload(self):
        self.reset(80, 24)
        await self.tab.reload()


class Caller(Display):
    """A bare socket, for what no browser would send."""

    async def send(self, *message):
        await self.socket.send_json(message)

    async def type(self, text):
        await self.send("stdin", text)

    async def click(self, text):
        await self.until(text)
        column, row = self.find(text)
        await self.type(f"\x1b[<0;{column + 1};{row + 1}M\x1b[<0;{column + 1};{row + 1}m")

    async def send_until_closed(self, frames):
        with suppress(ConnectionError):
            for frame in frames:
                is_text = isinstance(frame, str)
                await (self.socket.send_str if is_text else self.socket.send_bytes)(frame)

    async def dismissal(self):
        await self.until(lambda: self.socket.closed)
        return self.goodbye


@asynccontextmanager
async def calling(link, visitor="a", query="width=100&height=30"):
    caller = Caller()
    caller.reset(100, 30)

    async def read():
        async for frame in caller.socket:
            caller.take(frame.data)

    async with (
        aiohttp.ClientSession(headers={"Cookie": f"vwtui_visitor={visitor * 26}"}) as session,
        session.ws_connect(f"{link}/ws?{query}") as caller.socket,
    ):
        caller.session = session
        reading = asyncio.create_task(read())
        yield caller
    reading.cancel()
