"""An HTTP server that lets in only those who know its secret. Hosting and the browser share it."""

import asyncio
import ipaddress
import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import chain

import psutil
from aiohttp import web
from aiohttp.http import HttpProcessingError

from vwtui import grants
from vwtui.grants import Grant
from vwtui.net.connections import HEARTBEAT_SECONDS, accept_all, bind, in_background
from vwtui.net.invitation import THIS_MACHINE, Invitation, fresh_secret, same_secret
from vwtui.text import sentence

USUAL_PORT = 7457
MOST_CONNECTIONS = 256
MOST_STRANGERS = 64
"""The most connections that have not shown the secret. One more ends the oldest of them."""
STRANGER_SECONDS = 10
REFUSAL = "Vwtui-Refusal"
"""The header that holds our reason. By it, a guest tells our refusals from a proxy's."""
PUBLIC: web.AppKey[Invitation | None] = web.AppKey("public")
"""Where an application finds its invitation at the public URL, if it has one."""
_ELSEWHERE = "192.0.2.1", 9  # an address that is kept for examples, so no network has it

Warn = Callable[[str], object]


def _is_our_fault(record: logging.LogRecord) -> bool:
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | ConnectionError)


_log = logging.getLogger(__name__)
_log.addFilter(_is_our_fault)  # a stranger's garbage must not print tracebacks over the game


@asynccontextmanager
async def listen(
    application: web.Application,
    address: str = THIS_MACHINE,
    port: int | None = None,
    secret: str | None = None,
    public_url: str | None = None,
    warn: Warn = lambda _: None,
) -> AsyncIterator[Invitation]:
    """Serve `application` under `/SECRET`, and yield the invitation that needs no proxy.

    With no `port`, take the usual one or a free one. `warn` hears once of each kind of refusal.
    """
    grants.require(Grant.NETWORK)
    secret = secret or fresh_secret()
    public = application[PUBLIC] = Invitation.at(public_url, secret) if public_url else None
    if port is not None:
        ports = [port]
    elif public:  # a proxy would not follow to another port
        ports = [USUAL_PORT]
    else:  # these lie below the ports that the system hands out, so a resumed game finds its own
        ports = [*range(USUAL_PORT, USUAL_PORT + 20), 0]
    root = web.Application()
    root.add_subapp(f"/{secret}", application)
    with bind(address, *ports) as bound:
        runner = web.AppRunner(
            root, access_log=None, logger=_log, shutdown_timeout=1, keepalive_timeout=30
        )
        await runner.setup()
        assert runner.server
        door = _Door(runner.server, secret, public, warn)
        try:
            host, port = bound.getsockname()[:2]
            everywhere = ipaddress.ip_address(host).is_unspecified
            async with in_background(accept_all(bound, door.accept)):
                yield Invitation(network_address() if everywhere else host, port, secret)
        finally:
            bound.close()
            await runner.cleanup()


def web_socket(largest_message: int) -> web.WebSocketResponse:
    """Makes a socket that closes on a message far over the limit. Callers refuse lesser ones."""
    return web.WebSocketResponse(
        heartbeat=HEARTBEAT_SECONDS, max_msg_size=16 * largest_message, timeout=1
    )


def network_address() -> str:
    """This machine's address on its default route, or on a network cut off from others, any."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_ELSEWHERE)  # for UDP this only looks up the route, and sends nothing
        return str(probe.getsockname()[0])
    entries = chain.from_iterable(psutil.net_if_addrs().values())
    own = (entry.address for entry in entries if entry.family == socket.AF_INET)
    return next((each for each in own if not each.startswith(("127.", "169.254."))), THIS_MACHINE)


def refusal(status: int, why: str) -> web.Response:
    return web.Response(status=status, text=sentence(why), headers={REFUSAL: why})


class _Door:
    """Checks each request's secret and origin, and limits the connections.

    A proxy sends many people's requests over one connection, so no connection vouches for one.
    """

    def __init__(
        self, server: web.Server, secret: str, public: Invitation | None, warn: Warn
    ) -> None:
        self._server, self._secret, self._public, self._warn = server, secret, public, warn
        # It stands before the router, which must not see the path that a proxy may leave on.
        self._route, server.request_handler = server.request_handler, self._guard
        self._strangers: list[web.RequestHandler] = []
        self._admitted: set[web.RequestHandler] = set()
        self._warned_of: set[str] = set()

    def accept(self) -> web.RequestHandler:
        connection = self._server()
        self._strangers.append(connection)
        asyncio.get_running_loop().call_later(STRANGER_SECONDS, self._turn_away, connection)
        if len(self._strangers) > MOST_STRANGERS:
            self._turn_away(self._strangers[0])
        return connection

    def _turn_away(self, connection: web.RequestHandler) -> None:
        if connection in self._strangers:
            self._strangers.remove(connection)
            connection.force_close()

    async def _guard(self, request: web.BaseRequest) -> web.StreamResponse:
        if why := self._objection_to(request):
            return self._refuse(403, why)
        if "Sec-WebSocket-Key" in request.headers and not web_socket(0).can_prepare(request):
            return self._refuse(400, "the proxy must pass on the headers Upgrade and Connection")
        self._admitted.intersection_update(self._server.connections)
        if len(self._admitted - {request.protocol}) >= MOST_CONNECTIONS:
            return self._refuse(503, f"the server has its limit of {MOST_CONNECTIONS} connections")
        self._admitted.add(request.protocol)
        if request.protocol in self._strangers:
            self._strangers.remove(request.protocol)
        _, start, rest = request.raw_path.partition(f"/{self._secret}")
        return await self._route(request.clone(rel_url=start + rest))

    def _objection_to(self, request: web.BaseRequest) -> str | None:
        public, origin = self._public, request.headers.get("Origin")
        steps = [step for step in request.rel_url.raw_path.split("/") if step]
        places = [n for n, step in enumerate(steps) if same_secret(step, self._secret)]
        if not places:
            return "the secret in this invitation is wrong, or no longer holds"
        if places[0] and steps[: places[0]] != (public.path if public else "").split("/")[1:]:
            return "the server does not know this path. Behind a proxy, --public-url must name it"
        if origin is None:
            return None
        elsewhere = "a page from another site may not connect"
        if public and origin != public.origin:
            return f"{elsewhere}. The server's --public-url is at {public.origin}"
        if not public and origin.partition("://")[2] != request.host:
            return f"{elsewhere}. Behind a proxy, the server needs --public-url"
        return None

    def _refuse(self, status: int, why: str) -> web.Response:
        """`why` must quote nothing of the request, so that no stranger writes to the host."""
        if why not in self._warned_of:
            self._warned_of.add(why)
            self._warn(f"A connection was refused: {why}.")
        response = refusal(status, why)
        response.force_close()
        return response
