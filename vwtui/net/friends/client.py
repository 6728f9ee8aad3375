"""Connects a guest to a host, and connects it again whenever the line is lost."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

import aiohttp

from vwtui import checks, game, grants
from vwtui.errors import UserError
from vwtui.game import Entrant, Json
from vwtui.match.records import reading
from vwtui.match.runner import Fault, Match
from vwtui.match.seats import Limits
from vwtui.match.setup import MAX_SEED
from vwtui.net.connections import HEARTBEAT_SECONDS, in_background
from vwtui.net.friends import messages
from vwtui.net.friends.guest import Guest, Kept
from vwtui.net.friends.host import Host
from vwtui.net.friends.messages import FromHost, Goodbye, Ready, Record, Refusal, State
from vwtui.net.friends.seating import GameIsFull, Visitor
from vwtui.net.invitation import Invitation
from vwtui.net.listening import REFUSAL
from vwtui.rng import fresh_seed
from vwtui.settings import player_name
from vwtui.store.database import Database
from vwtui.store.hosting import keep_record, key_for, remember_invitation
from vwtui.store.transfer import MAX_EXPORT_BYTES
from vwtui.text import printable, shortened

CONNECT_SECONDS = 8
RETRY_SECONDS = 0.5
_LOST = (OSError, aiohttp.ClientError)
_STILL_HOSTED = "Is the game still being hosted?"

PATIENCE_SECONDS = 300
"""How long a bot waits for a host that is gone."""


class _NotNow(aiohttp.ClientError):
    """A refusal that may pass, so a guest who has arrived before tries again."""


async def new_guest(
    database: Database, invitation: Invitation, name: str | None, *, watch: bool = False
) -> Guest:
    """Makes a guest. Without `name`, they keep their name in this game, or take the settings'."""
    key = await asyncio.to_thread(key_for, database, invitation.secret)
    return Guest(key, name or player_name(), insists=name is not None, watch=watch)


@asynccontextmanager
async def visit(guest: Guest, invitation: Invitation, database: Database) -> AsyncIterator[None]:
    """Connects, and enters the block once the guest has arrived. Raises `UserError`."""
    if not grants.may_reach(invitation.host, invitation.port):
        grants.require(grants.Grant.NETWORK)
    timeout = aiohttp.ClientTimeout(total=CONNECT_SECONDS)
    async with (
        aiohttp.ClientSession(timeout=timeout, middlewares=[_accept_only_a_socket]) as session,
        in_background(_stay_connected(guest, session, invitation, database)),
    ):
        await guest.changes.until(lambda: guest.has_arrived or guest.goodbye, 2 * CONNECT_SECONDS)
        if not guest.has_arrived:
            if guest.goodbye is None:
                raise UserError(f"{invitation.address} does not answer as a host does")
            raise (GameIsFull if guest.goodbye.cause == "full" else UserError)(guest.goodbye.why)
        await asyncio.to_thread(remember_invitation, database, str(invitation))
        yield


@asynccontextmanager
async def sit_at_host(host: Host, name: str) -> AsyncIterator[Guest]:
    """Like `visit`, for the host's own screen, which needs no socket."""
    guest = Guest("host", name, watch=host.seating.owners_seat is None)
    visitor = Visitor(guest.hello, is_owner=True)
    host.admit(visitor)
    guest.connect(partial(host.take, visitor))

    async def pass_on() -> None:
        async for text in visitor.outgoing():
            guest.receive(text)

    async with in_background(pass_on()):
        await guest.changes.until(lambda: guest.has_arrived)
        yield guest


async def _accept_only_a_socket(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Refuse any reply but a WebSocket's. With a redirect a host could send a guest anywhere."""
    try:
        response = await send(request)
    except aiohttp.ClientConnectorCertificateError as error:
        flaw = getattr(error.certificate_error, "verify_message", "it is not valid")
        raise UserError(f"the certificate of {error.host} cannot be trusted: {flaw}") from None
    if (status := response.status) == 101:
        return response
    response.close()
    why = shortened(printable(response.headers.get(REFUSAL, "")), 200)
    if status >= 500 or status == 429:
        raise _NotNow(why or f"its proxy answers {status}. {_STILL_HOSTED}")
    answer = "a redirect, which is never followed" if 300 <= status < 400 else status
    raise UserError(why or f"no game is hosted at this invitation: the answer is {answer}")


async def _stay_connected(
    guest: Guest, session: aiohttp.ClientSession, invitation: Invitation, database: Database
) -> None:
    while not guest.is_dismissed:
        obstacle = ""
        try:
            await _converse(guest, session, invitation, database)
        except UserError as error:
            guest.receive(Goodbye(why=str(error), cause="refused").model_dump_json())
        except _LOST as error:
            if not guest.has_arrived:
                raise UserError(f"cannot reach {invitation.address}: {_cause(error)}") from None
            if isinstance(error, _NotNow):
                obstacle = str(error).removesuffix(f". {_STILL_HOSTED}")
        is_new, guest.obstacle = obstacle != guest.obstacle, obstacle
        guest.connect(None)
        if is_new:
            guest.tell(None)
        await asyncio.sleep(RETRY_SECONDS)


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "it does not answer. Is the host on your network?"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "no machine has that name"
    if isinstance(error, aiohttp.ClientSSLError):
        return "it does not speak https"
    if isinstance(error, aiohttp.ClientConnectorError):
        is_refused = isinstance(error.os_error, ConnectionRefusedError)
        return f"connection {'refused' if is_refused else 'failed'}. {_STILL_HOSTED}"
    return str(error) if isinstance(error, _NotNow) else "it does not answer as a host does"


async def _converse(
    guest: Guest, session: aiohttp.ClientSession, invitation: Invitation, database: Database
) -> None:
    requests: asyncio.Queue[messages.Message] = asyncio.Queue()
    requests.put_nowait(guest.hello)
    async with session.ws_connect(
        f"{invitation.url}/game",
        heartbeat=HEARTBEAT_SECONDS,
        timeout=aiohttp.ClientWSTimeout(ws_close=1),
        max_msg_size=MAX_EXPORT_BYTES + 1_000,  # a record, and the message around it
        # Each state is much like the last, so it shrinks to a twentieth.
        compress=15,
    ) as socket:

        async def send_all() -> None:
            with suppress(*_LOST):  # messages that have arrived can still be read
                while True:
                    await socket.send_str((await requests.get()).model_dump_json())

        guest.connect(requests.put_nowait)
        try:
            async with in_background(send_all()):
                async for frame in socket:
                    if frame.type is aiohttp.WSMsgType.TEXT:
                        message = guest.receive(frame.data)
                        if isinstance(message, Record):
                            await _keep(guest, message, database)
        finally:
            if not guest.means_to_leave:
                await socket.close(code=aiohttp.WSCloseCode.GOING_AWAY)


async def _keep(guest: Guest, record: Record, database: Database) -> None:
    try:
        if record.game is None:
            raise UserError("the host could not save it, or it is too large to send")
        keeping = partial(keep_record, database, record.round, record.game, record.seat)
        guest.kept = Kept(record, await asyncio.to_thread(keeping))
    except UserError as error:
        guest.kept = Kept(record, None, str(error))
    guest.tell(None)


class BotGuest:
    """Plays a guest's seat with a bot. Make it once the guest has arrived."""

    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._state, self._game = guest.state, guest.game
        """The latest state of the bot's own round. The guest may already be in a rematch."""
        self._refused: list[tuple[Json, str]] = []
        self._hear(guest.state)
        guest.listeners.append(self._hear)

    def _hear(self, message: FromHost | None) -> None:
        guest = self._guest
        if self._state.phase == "lobby" or guest.state.round == self._state.round:
            self._state, self._game = guest.state, guest.game
        if isinstance(message, State) and self._state.phase == "lobby" and not guest.is_ready:
            guest.ask(Ready(ready=True))
        elif isinstance(message, Refusal):
            self._refused = message.orders

    async def play(self, bot: Entrant, limits: Limits, on_fault: Callable[[Fault], None]) -> Json:
        """Play one game, and return its result as `match --json` prints it."""
        guest = self._guest
        await self._until(lambda: self._state.phase != "lobby")
        entrants = [Entrant(name, person=True) for name in guest.setup.names]
        seat = guest.seat or 0
        entrants[seat] = replace(bot, name=entrants[seat].name)
        setup = replace(guest.setup, seed=fresh_seed(), entrants=tuple(entrants))
        blank = {"memories": [None] * len(entrants), "errors": [0] * len(entrants)}
        snapshot = {"game": self._game.dump(), **blank}
        with Match(setup, snapshot, limits=limits, on_screen=True, on_fault=on_fault) as match:
            await self._play_ticks(match, seat)
            with reading("the host's result"):
                told = self._state.result or {}
                seed = checks.integer(told["seed"], "seed", -MAX_SEED, MAX_SEED)
                errors = [checks.integer(told["errors"][name], "errors") for name in setup.names]
            errors[seat] = match.errors[seat]
            match.setup, match.game, match.errors = replace(setup, seed=seed), self._game, errors
        return match.result() or {}

    async def _play_ticks(self, match: Match, seat: int) -> None:
        played = None

        def is_due() -> bool:
            if self._state.phase != "over" and self._guest.state.round != self._state.round:
                raise UserError("the game ended while there was no connection")
            is_new = self._game.tick != played and not self._state.waiting_for
            return is_new or self._state.phase == "over"

        while True:
            await self._until(is_due)
            if self._state.phase == "over":
                return
            with reading("the host's refusal"):
                decode, refused, self._refused = match.rules.decode_order, self._refused, []
                match.note_refusals(
                    played or 0, [game.Refusal(seat, decode(o), why) for o, why in refused]
                )
            match.game, played = self._game, self._game.tick
            match.ask()
            await asyncio.to_thread(match.wait)
            if orders := match.answers()[seat]:
                self._guest.order(orders)

    async def own_copy(self) -> str:
        return await self._guest.own_copy(self._state.round)

    async def _until(self, holds: Callable[[], bool]) -> None:
        """Wait through lost connections. Raises `UserError` if the host does not come back."""
        guest = self._guest
        while not holds():
            if guest.goodbye and guest.is_dismissed:
                raise UserError(guest.goodbye.why)
            try:
                async with asyncio.timeout(None if guest.is_connected else PATIENCE_SECONDS):
                    await guest.changes.next()
            except TimeoutError:
                raise UserError("the host has not come back") from None
