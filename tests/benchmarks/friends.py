"""A hosted game between real programs on loopback: python -m tests.benchmarks.friends

These are wall-clock times, so run it on an idle machine.
"""

import asyncio
import os
import random
import re
import tempfile
import time
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

from tests.benchmarks.screen import FRAME_END
from tests.net.friends.relay import relay_to
from tests.net.friends.table import Table, until
from tests.program import VWTUI
from tests.terminal import Terminal
from vwtui.net.invitation import Invitation

ORDERS = 150
SIZE = (120, 40)
SLOW_LINE = {"delay": 0.075, "jitter": 0.025}
MOODS = (("1", b"o_o"), ("3", b"-_-"))


class Watched:
    """A terminal whose output is read raw as it comes, with the time of each frame."""

    def __init__(self, terminal):
        self.terminal, self.seen, self.frames = terminal, b"", []
        self._awaited = None
        asyncio.get_running_loop().add_reader(terminal.master, self._read)

    def _read(self):
        data, now = os.read(self.terminal.master, 1 << 20), time.perf_counter()
        self.seen = self.seen[-20_000:] + data
        self.frames += [now] * data.count(FRAME_END)
        if self._awaited and self._awaited[0] in self.seen:
            self._awaited[1].set_result(now)
            self._awaited = None

    def next(self, marker):
        """A future for the time at which `marker` is next drawn."""
        self.seen, self._awaited = b"", (marker, asyncio.get_running_loop().create_future())
        return self._awaited[1]

    def close(self):
        asyncio.get_running_loop().remove_reader(self.terminal.master)


def busy_map(folder):
    """20 cells, evenly held. Eight supply lines keep some 30 swarms in the air."""
    lines = ['rules = "swarm"']
    for colour, side in (("Red", -1), ("Blue", 1)):
        for number in range(10):
            x, y = side * (2 + 3 * (number % 2)), 2.5 * (number // 2)
            more = f'supply = "{colour}{number + 1}"' if number > 1 and number % 2 == 0 else ""
            cell = f'name = "{colour}{number}"\nx = {x}\ny = {y}\ncolour = "{colour}"'
            lines.append(f"[[cells]]\n{cell}\nviruses = {9000 if number == 0 else 10}\n{more}")
    (path := Path(folder, "busy.toml")).write_text("\n".join(lines))
    return path


async def onlook(table):
    async with table.raw(watch=True) as socket:
        async for _ in socket:
            pass


async def order_to_screens(folder, onlookers=0, **line):
    """A guest changes a mood at random moments. The clock stops when both screens show it."""
    with ExitStack() as stack:

        async def start(marker, *arguments):
            screen = Watched(stack.enter_context(Terminal(*arguments, size=SIZE)))
            stack.callback(screen.close)
            await screen.next(marker)
            return screen

        host = await start(b"Ready", "host", "virus", "--port", 0, "--map", busy_map(folder))
        typed = await until(lambda: re.search(rb"vwtui join ([\d.:]+/[a-z0-9]{26})", host.seen))
        table = Table(None, Invitation.parse(typed[1].decode()), folder)
        async with relay_to(table.invitation, **line) as relay:
            guest = await start(b"Ready", "join", relay.invitation)
            eyes = [asyncio.create_task(onlook(table)) for _ in range(onlookers)]
            for screen in (host, guest):
                screen.terminal.type("\x1b[?2026;2$y ")
            await guest.next(b"Tick 2")
            host.terminal.type("f")  # the side panel shows every face
            guest.terminal.type("f\t")
            await asyncio.sleep(2)
            rng, times, began = random.Random(1), [], time.perf_counter()
            for number in range(ORDERS):
                key, face = MOODS[number % 2]
                await asyncio.sleep(rng.uniform(0.2, 0.35))
                shown, started = [host.next(face), guest.next(face)], time.perf_counter()
                guest.terminal.type(key)
                times.append(max(await asyncio.wait_for(asyncio.gather(*shown), 10)) - started)
                guest.terminal.type("\r")  # the order has ended the selection
            for eye in eyes:
                eye.cancel()
    gaps = [b - a for a, b in pairwise(guest.frames) if a > began]
    slow, late = quantiles(times, n=20)[-1], quantiles(gaps, n=100)[-1]
    print(f"    median {median(times) * 1e3:.0f} ms, 95th percentile {slow * 1e3:.0f} ms", end="; ")
    print(
        f"{len(gaps) / sum(gaps):.0f} frames a second, 99% within {late * 1e3:.0f} ms of the last"
    )


async def bot_game(folder, speed, onlookers=0):
    """Two `level10` join a host with no screen, one of them through a relay that counts."""
    pipe, quiet = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    hosting = ["host", "virus", "--headless", "--json", "--port", "0", "--seed", "1"]
    host = await asyncio.create_subprocess_exec(
        *VWTUI, *hosting, "--speed", str(speed), "--ticks", "200", stdout=quiet, stderr=pipe
    )
    while b"vwtui join" not in (said := await host.stderr.readline()):
        assert said, "the host ended without an invitation"
    table = Table(None, Invitation.parse(said.decode()), Path(folder))
    async with relay_to(table.invitation) as relay:
        eye, samples = await table.join("eye", watch=True), []
        eyes = [asyncio.create_task(onlook(table)) for _ in range(onlookers)]
        bots = [
            await asyncio.create_subprocess_exec(
                *VWTUI, "join", str(invitation), "--bot", "level10", stdout=quiet, stderr=quiet
            )
            for invitation in (relay.invitation, table.invitation)
        ]
        await until(lambda: eye.game.tick)
        while eye.state.phase == "playing":
            samples.append((time.perf_counter(), eye.game.tick, relay.bytes_to_guest))
            await asyncio.sleep(1)
        await asyncio.gather(host.wait(), *(bot.wait() for bot in bots), *eyes)
        await table.leave_all()
    seconds, ticks, sent = (b - a for a, b in zip(samples[0], samples[-1], strict=True))
    busiest = max(b[2] - a[2] for a, b in pairwise(samples))
    print(
        f"  at {speed}× with {onlookers} more onlookers: {ticks / seconds:.2f} ticks a second",
        end=", ",
    )
    print(f"{sent / seconds / 1e3:.1f} kB a second, {busiest / 1e3:.1f} in the busiest")


async def main(folder):
    print(f"From a guest's key to both screens, {ORDERS} orders (target: a round trip plus 50 ms)")
    print("  on loopback")
    await order_to_screens(folder)
    print("  with 16 onlookers")
    await order_to_screens(folder, 16)
    print("  with a round trip of 150 ms, give or take 50: its own 95th percentile is 184 ms")
    await order_to_screens(folder, **SLOW_LINE)
    print("To a player, in a game of two level10 on 20 cells (target: at most 20 kB a second)")
    for speed, onlookers in ((4, 0), (4, 16), (16, 0)):
        await bot_game(folder, speed, onlookers)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"VWTUI_DB": f"{scratch}/saves.db", "VWTUI_CONFIG": scratch}
        asyncio.run(main(scratch))
