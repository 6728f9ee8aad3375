"""A host's sockets, and the limits on what comes in through them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any
from weakref import WeakSet

from aiohttp import WSCloseCode, WSMsgType, web

from vwtui.errors import UserError
from vwtui.net.connections import Allowance, in_background
from vwtui.net.friends import messages
from vwtui.net.friends.host import Host
from vwtui.net.friends.messages import Goodbye, Refusal
from vwtui.net.friends.seating import GameIsFull, Visitor
from vwtui.net.invitation import Invitation
from vwtui.net.listening import PUBLIC, Warn, listen, web_socket

HELLO_SECONDS = 10
LARGEST_MESSAGE = 128_000
MESSAGES_A_SECOND = 100


@asynccontextmanager
async def serve(
    host: Host, pages: web.Application | None = None, warn: Warn = lambda _: None
) -> AsyncIterator[Invitation]:
    """Run the host and let guests reach it. Its `live` game is still to be closed afterwards."""
    connections: WeakSet[asyncio.Task[Any]] = WeakSet()

    async def connect(request: web.Request) -> web.WebSocketResponse:
        connections.add(task := asyncio.create_task(_connect(host, request)))
        return await task

    application, hosting = web.Application() if pages is None else pages, host.hosting
    application.router.add_get("/game", connect)
    if pages is None:  # an https invitation looks like a link all the same
        application.router.add_get("", _explain_to_a_browser)
    async with listen(
        application, hosting.address, hosting.port, hosting.secret, hosting.public_url, warn
    ) as direct:
        host.hosting = replace(hosting, port=direct.port, secret=direct.secret)
        try:
            async with in_background(host.run()):
                yield replace(application[PUBLIC] or direct, is_link=pages is not None)
        finally:
            if connections:  # time for the goodbyes to get out
                await asyncio.wait(connections, timeout=1)


async def _explain_to_a_browser(_: web.Request) -> web.Response:
    return web.Response(text="Give this link to `vwtui join`, or ask the host to add --web.")


async def _connect(host: Host, request: web.Request) -> web.WebSocketResponse:
    socket = web_socket(LARGEST_MESSAGE)
    await socket.prepare(request)
    with suppress(ConnectionError):
        visitor = None
        try:
            visitor = Visitor(await _hello(socket))
            host.admit(visitor)
        except UserError as error:
            is_full = isinstance(error, GameIsFull)
            goodbye = Goodbye(why=str(error), cause="full" if is_full else "refused")
            if visitor:  # the record of a game may be waiting for them
                visitor.dismiss(goodbye)
                await _send_all(visitor, socket)
            else:
                await socket.send_str(goodbye.model_dump_json())
            return socket
        on_purpose = False
        try:
            async with in_background(_send_all(visitor, socket)):
                on_purpose = await _take_requests(host, visitor, socket)
        finally:
            host.drop(visitor, on_purpose=on_purpose)
    return socket


async def _hello(socket: web.WebSocketResponse) -> messages.Hello:
    with suppress(TimeoutError):
        async with asyncio.timeout(HELLO_SECONDS):
            first = await socket.receive()
            if first.type is WSMsgType.TEXT:
                return messages.read_hello(first.data)
    raise UserError(f"a guest must say hello within {HELLO_SECONDS} seconds")


async def _send_all(visitor: Visitor, socket: web.WebSocketResponse) -> None:
    async for text in visitor.outgoing():
        await socket.send_str(text)
    await socket.close()


async def _take_requests(host: Host, visitor: Visitor, socket: web.WebSocketResponse) -> bool:
    """Take requests until the connection ends. Returns whether the guest ended it on purpose."""
    allowance = Allowance(MESSAGES_A_SECOND)
    while (frame := await socket.receive()).type in (WSMsgType.TEXT, WSMsgType.BINARY):
        try:
            await _check_size_and_rate(len(frame.data), allowance)
            host.take(visitor, messages.read(messages.REQUESTS, frame.data))
        except UserError as error:
            visitor.send("refusal", Refusal(why=str(error)))
    return frame.type is WSMsgType.CLOSE and frame.data == WSCloseCode.OK


async def _check_size_and_rate(length: int, allowance: Allowance) -> None:
    is_taken = length <= LARGEST_MESSAGE and allowance.covers(length)
    # Others get a turn after every message, and a flood is read slowly.
    await asyncio.sleep(0 if is_taken else 0.001 + length / 10**7)
    if length > LARGEST_MESSAGE:
        raise UserError(f"a message may have at most {LARGEST_MESSAGE:,} characters")
    if not is_taken:
        raise UserError(f"too fast: the limit is {MESSAGES_A_SECOND} messages a second")
