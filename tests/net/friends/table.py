"""A host on a real socket, and guests who each have a database of their own."""

import asyncio
import time
from contextlib import asynccontextmanager

import aiohttp

from vwtui.match.setup import Setup
from vwtui.net.friends import messages
from vwtui.net.friends.client import new_guest, visit
from vwtui.net.friends.host import Host, Plan
from vwtui.net.friends.server import serve
from vwtui.store.database import Database
from vwtui.store.hosting import Hosting


async def until(holds, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := holds()):
        assert time.monotonic() < deadline
        await asyncio.sleep(0.005)
    return found


def plan_for(people=2, *, seed=1, paused=True, speed=64, **options):
    setup = Setup.for_friends("virus", seed, options, people)
    return Plan(setup, Hosting("127.0.0.1", 0), name="party", paused=paused, speed=speed)


class Table:
    def __init__(self, host, invitation, folder):
        self.host, self.invitation, self._folder = host, invitation, folder
        self._visits = {}

    def database_of(self, person):
        return Database(self._folder / f"{person}.db")

    async def join(self, person, name=..., *, watch=False, through=None):
        """`person` picks the database. It is the name too, unless another is given."""
        database, invitation = self.database_of(person), through or self.invitation
        guest = await new_guest(database, invitation, person if name is ... else name, watch=watch)
        guest.refusals = []
        guest.listeners.append(
            lambda heard: isinstance(heard, messages.Refusal) and guest.refusals.append(heard.why)
        )
        arrived = asyncio.Event()

        async def stay():
            async with visit(guest, invitation, database):
                arrived.set()
                await asyncio.Future()

        task = asyncio.create_task(stay())
        await until(lambda: arrived.is_set() or task.done())
        if task.done():
            task.result()
        self._visits[guest] = task
        return guest

    async def leave(self, guest):
        task = self._visits.pop(guest)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled(), task.exception()

    async def leave_all(self):
        await asyncio.gather(*map(self.leave, list(self._visits)))

    async def begin(self, *guests):
        for guest in guests:
            guest.ask(messages.Ready(ready=True))
        await until(lambda: all(g.state.phase != "lobby" and not g.state.countdown for g in guests))

    async def pair(self):
        ann, bob = await self.join("Ann"), await self.join("Bob")
        await self.begin(ann, bob)
        return ann, bob

    @asynccontextmanager
    async def raw(self, **hello):
        """A bare socket. With `hello`, it has sent one with these fields changed."""
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"{self.invitation.url}/game") as socket,
        ):
            if hello:
                usual = messages.Hello(key="key", ticket="ticket", name="Raw").model_dump()
                await socket.send_json(usual | hello)
            yield socket


async def next_of(socket, kind):
    while (message := await socket.receive_json(timeout=30))["type"] != kind:
        pass
    return message


@asynccontextmanager
async def hosted(folder, plan=None):
    host = Host(plan or plan_for(), Database(folder / "host.db"))
    table = Table(host, None, folder)
    try:
        async with serve(host) as table.invitation:
            yield table
    finally:
        await table.leave_all()
        if host.live:
            host.live.close()


def statuses(guest):
    return [(seat.name, seat.status) for seat in guest.state.seats]


def own_cell(guest):
    return next(cell for cell in guest.game.cells if cell.colour == guest.game.seats[guest.seat])
