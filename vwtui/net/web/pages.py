"""The page, its files, its socket and its uploads. Importing this needs the `web` extra."""

import asyncio
from pathlib import Path

import jinja2
import textual_serve
from aiohttp import web

from vwtui.errors import UserError
from vwtui.net.connections import in_background
from vwtui.net.invitation import Invitation
from vwtui.net.listening import PUBLIC, refusal
from vwtui.net.web import INVITATION_VARIABLE, PUBLIC_VARIABLE, UPLOAD_NAME, Limits
from vwtui.net.web.tab import Tab
from vwtui.net.web.visitors import Visitors, recognise
from vwtui.writing import write_whole

UPLOAD_SECONDS = 60
_OURS = Path(__file__).with_name("static")
_HEADERS = {
    # The terminal's script adds styles of its own.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; frame-ancestors 'none'; form-action 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _secret_of(request: web.Request) -> str:
    return request.path.split("/")[1]


class Pages:
    """Makes an `application` for `listen` to serve. The visitors' saves go under `folder`.

    With `joins` a visitor gets no menu, and joins the game that this same application hosts.
    """

    def __init__(self, folder: Path, limits: Limits, *, joins: bool = False) -> None:
        self.visitors = Visitors(folder, limits)
        self._limits = limits
        self._joins = joins
        self._uploading: set[str] = set()
        source = (_OURS / "index.html").read_text(encoding="utf-8")
        self._template = jinja2.Template(source, autoescape=True, keep_trailing_newline=True)
        self.application = web.Application()
        self.application.on_shutdown.append(lambda _: self.visitors.close())
        router = self.application.router
        router.add_get("", self.page)
        router.add_get("/", self.page)
        router.add_get("/ws", self.socket)
        # A page cannot see why its socket was refused. A POST has an origin too, and is told.
        router.add_post("/", self.page)
        router.add_post("/upload", self.upload)
        router.add_static("/static", Path(textual_serve.__file__).with_name("static"))
        router.add_static("/page", _OURS)

    async def page(self, request: web.Request) -> web.Response:
        # The base is relative, so it holds under whatever path a proxy shows the page.
        html = self._template.render(base="." if request.path[-1] == "/" else _secret_of(request))
        response = web.Response(text=html, content_type="text/html", headers=_HEADERS)
        recognise(request, response)
        return response

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        tab, variables = Tab(request, self._limits), {}
        name = recognise(request, tab.socket)
        if self._joins:
            # Our own end of the connection, which unlike the Host header no visitor can choose.
            host, port = request.get_extra_info("sockname", ("", 0))[:2]
            host = host.removeprefix("::ffff:")
            variables[INVITATION_VARIABLE] = Invitation(host, port, _secret_of(request)).url
            if public := request.app[PUBLIC]:
                variables[PUBLIC_VARIABLE] = public.url
        await tab.socket.prepare(request)
        try:
            async with in_background(tab.keep_beating()):
                visit = await self.visitors.admit(name, tab.first_size, variables)
                await visit.attend(tab)
        except UserError as error:
            await tab.dismiss(str(error))
        return tab.socket

    async def upload(self, request: web.Request) -> web.Response:
        visit, most = self.visitors.visits.get(recognise(request)), self._limits.upload_bytes
        if visit is None:
            return refusal(409, "open the game before you upload a file")
        # Each is held in memory, and may outlast its visit.
        if (name := visit.folder.name) in self._uploading:
            return refusal(429, "your last file is still being uploaded")
        if len(self._uploading) >= self._limits.at_once:
            return refusal(429, "the server is busy with other uploads; try again in a minute")
        self._uploading.add(name)
        data = bytearray()
        try:
            async with asyncio.timeout(UPLOAD_SECONDS):
                while chunk := await request.content.readany():
                    data += chunk
                    if len(data) > most:
                        return refusal(413, f"a file may have {most:,} bytes")
            await asyncio.to_thread(write_whole, visit.folder / UPLOAD_NAME, bytes(data))
        except TimeoutError:
            return refusal(408, f"an upload may take {UPLOAD_SECONDS} seconds")
        except UserError:  # its message would show a path on the server
            return refusal(507, "the server could not store the file")
        finally:
            self._uploading.remove(name)
        await visit.tell("uploaded")
        return web.Response()
