"""The visitors: each is known by a cookie, and has a folder and at most one running app."""

import asyncio
import hashlib
import logging
import os
import shutil
import site
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from time import monotonic

import psutil
from aiohttp import web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from vwtui.bots.process import python_module
from vwtui.errors import UserError
from vwtui.net.invitation import fresh_secret
from vwtui.net.listening import PUBLIC
from vwtui.net.web import SAYS_WHY, Limits
from vwtui.net.web.tab import STOPPED, Size, Tab
from vwtui.text import printable

QUIT_SECONDS = 10
LOG_NAME = "last-visit.log"
_PASSED_ON = ("PATH", "SYSTEMROOT", "TZ", "PYTHONHOME", "LD_LIBRARY_PATH")

_log = logging.getLogger(__name__)
logging.getLogger("textual-serve").addHandler(logging.NullHandler())  # we report a failed start

_WATCH_SECONDS = 0.2

COOKIE = "vwtui_visitor"
_COOKIE_SECONDS = 400 * 24 * 3_600  # the longest that browsers keep one


class Service(AppService):
    """textual-serve's handle on one app, with no shell and none of the server's environment.

    `send` gets the screen as bytes, and what the app asks of the page as JSON text.
    """

    def __init__(
        self,
        folder: Path,
        variables: Mapping[str, str],
        send: Callable[[bytes | str], Awaitable[None]],
    ) -> None:
        async def nothing() -> None:
            pass

        downloads = DownloadManager()
        super().__init__(
            "", write_bytes=send, write_str=send, close=nothing, download_manager=downloads
        )
        self._folder = folder
        self._variables = variables

    def _build_environment(self, width: int = 80, height: int = 24) -> dict[str, str]:
        folder, extra = self._folder, os.environ.get("PYTHONPATH", "").split(os.pathsep)
        return {
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(folder)),
            "LOGNAME": "Visitor",
            "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in extra if entry),
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONUTF8": "1",
            "TEXTUAL_DRIVER": "vwtui.ui.internals.browser:BrowserDriver",
            "TEXTUAL_COLOR_SYSTEM": "truecolor",
            "COLUMNS": str(width),
            "ROWS": str(height),
            "VWTUI_DB": str(folder / "saves.db"),
            "VWTUI_CONFIG": str(folder / "config"),
            **self._variables,
        }

    async def _open_app_process(self, width: int = 80, height: int = 24) -> Process:
        with (self._folder / LOG_NAME).open("wb") as log:
            process = self._process = await asyncio.create_subprocess_exec(
                *python_module("vwtui.cli.visitor").command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=log,
                cwd=self._folder,
                env=self._build_environment(width, height),
                start_new_session=True,  # Ctrl+C is for the server, which then ends each app
            )
        # textual-serve would gather a pipe without limit, and print it over a host's screen.
        process.stderr = asyncio.StreamReader()
        process.stderr.feed_eof()
        self._stdin = process.stdin
        return process

    async def on_meta(self, data: bytes) -> None:
        if data.startswith(b'{"type": "page"'):
            await self.remote_write_str(f'["page",{data.decode()}]')

    @property
    def has_ended(self) -> bool:
        return self._task is None or self._task.done()

    @property
    def memory_bytes(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).memory_info().rss if self._process else 0
        return 0

    async def finish(self) -> str | None:
        """End the app, which saves its game. Returns what went wrong, in words for its visitor."""
        assert self._process and self._task
        self.stdin.close()
        try:
            await asyncio.wait_for(self._process.wait(), QUIT_SECONDS)
        except TimeoutError:
            with suppress(ProcessLookupError):
                self._process.kill()
        await self._task
        if (code := await self._process.wait()) == 0:
            return None
        log = self._folder / LOG_NAME
        if code == SAYS_WHY:
            with suppress(OSError, IndexError):  # earlier lines are not for the visitor's eyes
                return printable(log.read_text("utf-8", "replace").splitlines()[-1][:1_000])
        _log.error("A visitor's app ended with code %d: see %s", code, log)
        return "the app stopped with an error"


class Visit:
    """One visitor's running app. It outlasts their tab for a while, so a reload loses nothing.

    Await `start`, and then `run`.
    """

    def __init__(self, folder: Path, variables: Mapping[str, str], limits: Limits) -> None:
        self.folder = folder
        self.tab: Tab | None = None
        self.ending: str | None = None
        """The reason for ending the visit. Setting it makes `run` end the app."""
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

    async def _take(self, message: bytes | Size | str) -> None:
        self._last_seen = monotonic()
        if self.ending:
            return
        if isinstance(message, Size):
            await self._service.set_terminal_size(message.columns, message.rows)
        elif isinstance(message, str):
            await self.tell(message)
        else:
            await self._service.send_bytes(message)

    async def _show(self, data: bytes | str) -> None:
        if self.tab:
            await self.tab.send(data)


def recognise(request: web.Request, response: web.StreamResponse | None = None) -> str:
    """The name of this visitor's folder. It is a hash, so no cookie can spell a path."""
    cookie = request.cookies.get(COOKIE, "")
    if not (cookie.isascii() and cookie.isalnum() and 26 <= len(cookie) <= 64):
        cookie = fresh_secret()
    if response is not None:
        public = request.app[PUBLIC]
        response.set_cookie(
            COOKIE,
            cookie,
            max_age=_COOKIE_SECONDS,
            # It outlasts the secret, and does not go to other applications on the same site.
            path=f"{public.path}/" if public else "/",
            secure=bool(public and public.is_https),
            httponly=True,
            samesite="Lax",  # links come from chats
        )
    return hashlib.sha256(cookie.encode()).hexdigest()[:32]


class Visitors:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.visits: dict[str, Visit] = {}
        self._folder = folder
        self._limits = limits
        self._runs: dict[Visit, asyncio.Task[None]] = {}
        self._admitting = asyncio.Lock()
        self._closed = False

    async def admit(self, name: str, size: Size, variables: Mapping[str, str]) -> Visit:
        """This visitor's running app, or a new one. Raises `UserError` if there is no room."""
        async with self._admitting:
            if self._closed:
                raise UserError(STOPPED)
            if visit := self.visits.get(name):
                if not visit.ending:
                    return visit
                await self._end(visit, visit.ending)
            await self._make_room()
            try:
                visit = Visit(self._folder_of(name), variables, self._limits)
                await visit.start(size)
            except OSError as error:
                raise UserError(f"the server cannot start the app: {error.strerror}") from None
            self.visits[name] = visit
            self._runs[visit] = asyncio.create_task(self._run(visit))
            return visit

    async def _make_room(self) -> None:
        if len(self.visits) >= self._limits.at_once:
            absent = next((visit for visit in self.visits.values() if not visit.tab), None)
            if absent is None:
                raise UserError(f"the server has its limit of {self._limits.at_once} visitors")
            await self._end(absent, "you were away")

    def _folder_of(self, name: str) -> Path:
        folder, most = self._folder / name, self._limits.remembered
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not folder.is_dir():
            if len(list(self._folder.iterdir())) >= most:
                raise UserError(f"the server keeps the saves of {most:,} visitors, and no more")
            folder.mkdir(exist_ok=True)
        return folder

    async def _run(self, visit: Visit) -> None:
        try:
            await visit.run()
        finally:
            del self.visits[visit.folder.name], self._runs[visit]
            # Someone who only looked at the menu takes up no place.
            files = visit.folder.glob("*")
            if all(file.name == LOG_NAME and not file.stat().st_size for file in files):
                shutil.rmtree(visit.folder, ignore_errors=True)

    async def _end(self, visit: Visit, why: str) -> None:
        visit.ending = visit.ending or why
        if run := self._runs.get(visit):
            await asyncio.shield(run)

    async def close(self) -> None:
        async with self._admitting:
            self._closed = True
            await asyncio.gather(*(self._end(v, STOPPED) for v in self._runs))
