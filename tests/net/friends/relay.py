"""A line between a guest and a host on this machine, which can be slow, stall or be cut."""

import asyncio
import random
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import replace


class Relay:
    def __init__(self, target, delay=0.0, jitter=0.0):
        """Each way takes `delay` seconds, give or take `jitter`."""
        self.invitation = None
        self.bytes_to_guest = 0
        self.is_down = False
        self.answer_while_down = b""
        self.flowing = asyncio.Event()
        self.flowing.set()
        self._target, self._delay, self._jitter = target, delay, jitter
        self._random = random.Random(1)
        self._writers = []

    def cut(self, *, stay_down=False):
        self.is_down = stay_down
        while self._writers:
            self._writers.pop().transport.abort()

    async def accept(self, from_guest, to_guest):
        self._writers.append(to_guest)
        with suppress(OSError, asyncio.CancelledError):
            if not self.is_down:
                from_host, to_host = await asyncio.open_connection("127.0.0.1", self._target.port)
                self._writers.append(to_host)
                await asyncio.gather(
                    self._pump(from_guest, to_host), self._pump(from_host, to_guest, True)
                )
            elif self.answer_while_down:
                await from_guest.read(65_536)
                to_guest.write(self.answer_while_down)
        to_guest.close()

    async def _pump(self, reader, writer, is_to_guest=False):
        under_way = asyncio.Queue()

        async def deliver():
            while (chunk := await under_way.get())[1]:
                await asyncio.sleep(chunk[0] - time.monotonic())
                writer.write(chunk[1])
            writer.close()

        delivery = asyncio.create_task(deliver())
        with suppress(OSError):
            while data := await reader.read(65_536):
                await self.flowing.wait()
                self.bytes_to_guest += len(data) * is_to_guest
                delay = self._delay + self._random.uniform(-self._jitter, self._jitter)
                under_way.put_nowait((time.monotonic() + delay, data))
        under_way.put_nowait((0, b""))
        await delivery


@asynccontextmanager
async def relay_to(invitation, **line):
    relay = Relay(invitation, **line)
    server = await asyncio.start_server(relay.accept, "127.0.0.1", 0)
    relay.invitation = replace(invitation, port=server.sockets[0].getsockname()[1])
    try:
        yield relay
    finally:
        server.close()
        relay.cut()
