"""Who is here: a visitor is a cookie, which stands for a folder and at most one running app."""

import asyncio
import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path

from aiohttp import web

from vwtui.errors import UserError
from vwtui.net.invitation import fresh_secret
from vwtui.net.web.limits import Limits
from vwtui.net.web.messages import Size
from vwtui.net.web.service import LOG_NAME
from vwtui.net.web.tab import STOPPED
from vwtui.net.web.visit import Visit

COOKIE = "vwtui_visitor"
_COOKIE_SECONDS = 400 * 24 * 3_600  # the longest that browsers keep one


def recognise(request: web.Request, response: web.StreamResponse | None = None) -> str:
    """The name of this visitor's folder. It is a hash, so no cookie can spell a path."""
    cookie = request.cookies.get(COOKIE, "")
    if not (cookie.isascii() and cookie.isalnum() and 26 <= len(cookie) <= 64):
        cookie = fresh_secret()
    if response is not None:
        # For every path, since the secret changes; Lax, since the link is clicked in a chat.
        response.set_cookie(COOKIE, cookie, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")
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
