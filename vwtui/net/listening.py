"""An HTTP server that lets in only those who know its secret. Hosting and the browser share it."""

import asyncio
import errno
import ipaddress
import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import psutil
from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from vwtui import grants
from vwtui.errors import UserError
from vwtui.grants import Grant
from vwtui.net.connections import HEARTBEAT_SECONDS
from vwtui.net.invitation import THIS_MACHINE, Invitation, fresh_secret, same_secret
from vwtui.text import quoted

USUAL_PORT = 7457
MOST_CONNECTIONS = 256
MOST_STRANGERS = 64
"""The most connections that have not shown the secret. One more ends the oldest of them."""
STRANGER_SECONDS = 10
_VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "vbox")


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
) -> AsyncIterator[Invitation]:
    """Serve `application` under `/SECRET`. With no `port`, take the usual one or a free one."""
    grants.require(Grant.NETWORK)
    door = _Door(secret or fresh_secret())
    root = web.Application(middlewares=[door.guard])
    root.add_subapp(f"/{door.secret}", application)
    with _bind(address, port) as bound:
        runner = web.AppRunner(
            root, access_log=None, logger=_log, shutdown_timeout=1, keepalive_timeout=30
        )
        await runner.setup()
        door.server = runner.server
        server = await asyncio.get_running_loop().create_server(door.accept, sock=bound)
        try:
            host, port = bound.getsockname()[:2]
            everywhere = ipaddress.ip_address(host).is_unspecified
            yield Invitation(network_address() if everywhere else host, port, door.secret)
        finally:
            server.close()
            await runner.cleanup()


def web_socket(largest_message: int) -> web.WebSocketResponse:
    """Makes a socket that closes on a message far over the limit. Callers refuse lesser ones."""
    return web.WebSocketResponse(
        heartbeat=HEARTBEAT_SECONDS, max_msg_size=16 * largest_message, timeout=1
    )


def _bind(address: str, port: int | None) -> socket.socket:
    if not address.strip():  # the system would take that to mean every address
        raise UserError("the address to listen on is empty")
    if address.count(":") == 1:
        raise UserError(f"cannot listen on {quoted(address)}: give the port apart, with --port")
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    both = address == "::" and socket.has_dualstack_ipv6()
    try:
        if port is None:
            # These lie below the ports that the system hands out, so a resumed game finds its own.
            for usual in range(USUAL_PORT, USUAL_PORT + 20):
                with suppress(OSError):
                    return socket.create_server(
                        (address, usual), family=family, dualstack_ipv6=both
                    )
        return socket.create_server((address, port or 0), family=family, dualstack_ipv6=both)
    except (OSError, ValueError, TypeError) as error:
        number = getattr(error, "errno", None) or -1
        if number == errno.EADDRINUSE:
            raise UserError(f"port {port} is in use; --port picks another") from None
        known = number > 0 and number != errno.EADDRNOTAVAIL
        why = os.strerror(number).lower() if known else "it is not an address of this machine"
        raise UserError(f"cannot listen on {quoted(address)}: {why}") from None


def network_address() -> str:
    """The address by which others on the local network most likely reach this machine."""
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (
            name.startswith(_VIRTUAL_INTERFACES),
            not entry.address.startswith("192.168."),
            entry.address,
        )
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in working
        and entry.family == socket.AF_INET
        and not entry.address.startswith(("127.", "169.254."))
    ]
    return min(found)[-1] if found else THIS_MACHINE


class _Door:
    """Checks each request's secret and origin, and limits the connections."""

    def __init__(self, secret: str) -> None:
        self.secret = secret
        self.server: web.Server | None = None
        self._strangers: list[web.RequestHandler] = []

    def accept(self) -> web.RequestHandler:
        assert self.server
        connection = self.server()
        self._strangers.append(connection)
        asyncio.get_running_loop().call_later(STRANGER_SECONDS, self._turn_away, connection)
        if len(self._strangers) > MOST_STRANGERS:
            self._turn_away(self._strangers[0])
        return connection

    def _turn_away(self, connection: web.RequestHandler) -> None:
        if connection in self._strangers:
            self._strangers.remove(connection)
            # Later, since a connection that came in the same burst is not set up yet.
            asyncio.get_running_loop().call_later(0.05, connection.force_close)

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        assert self.server
        if not same_secret(request.path[1:].partition("/")[0], self.secret):
            return _refusal(403, "The secret in this invitation is wrong, or no longer holds.")
        origin = request.headers.get("Origin")
        if origin is not None and origin.partition("://")[2] != request.host:
            return _refusal(403, "A page from another site may not connect.")
        if len(self.server.connections) - len(self._strangers) >= MOST_CONNECTIONS:
            return _refusal(503, f"The server has its limit of {MOST_CONNECTIONS} connections.")
        if request.protocol in self._strangers:
            self._strangers.remove(request.protocol)
        return await handler(request)


def _refusal(status: int, why: str) -> web.Response:
    response = web.Response(status=status, text=why)
    response.force_close()
    return response
