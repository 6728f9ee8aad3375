"""The other ends of the socket: a student's client, servers, and a poor network."""

import asyncio
import json
import random
import re
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

from tests.program import VWTUI
from vwtui.net.connections import bind
from vwtui.net.pokemon.protocol import HOST, WallClock
from vwtui.net.pokemon.server import ServedGame, serve, served_setup


class PretendClock(WallClock):
    """Shared by both ends; time passes only when one of them sleeps."""

    def __init__(self):
        self.time = 5_000.0

    def now(self):
        return self.time

    def advance(self, ms):
        self.time += ms

    async def sleep(self, ms):
        self.advance(ms)


class Student:
    """Talks as the course's client does: one write, then one `recv(10000)`."""

    def __init__(self, port):
        self.socket = socket.create_connection((HOST, port), timeout=30)

    def say(self, line):
        self.socket.sendall(f"{line}\n".encode())
        reply = self.socket.recv(10000).decode()
        assert reply.endswith("\n") and reply.count("\n") == 1, reply
        return reply.strip()

    def add_agent(self, node):
        assert self.say("addAgent") == "getNode"
        return self.say('{"id":' + str(node) + "}")

    def choose(self, agent, node):
        assert self.say("chooseNextEdge") == "getAgentAndNode"
        return self.say('{"agent_id":' + str(agent) + ', "next_node_id":' + str(node) + "}")

    def info(self):
        return json.loads(self.say("getInfo"))["GameServer"]

    def agents(self, command="getAgents"):
        return [entry["Agent"] for entry in json.loads(self.say(command))["Agents"]]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()


class Served:
    """Our server in a thread, on a pretend clock."""

    def __init__(self, stage=0, maps=None):
        self.clock = PretendClock()
        self.told = []
        self.game = ServedGame(served_setup(stage, maps, None), self.clock, self.told.append)
        listener = bind(HOST, 0)
        self.port = listener.getsockname()[1]
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = self._runner.get_loop()
        self._serving = self._loop.create_task(serve(listener, self.game))
        self._thread = threading.Thread(target=self._run, args=(listener,), daemon=True)

    def _run(self, listener):
        with listener, self._runner:
            self._runner.run(asyncio.wait([self._serving]))

    def has_ended(self, seconds=30):
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        with suppress(RuntimeError):  # it has ended already
            self._loop.call_soon_threadsafe(self._serving.cancel)
        assert self.has_ended()
        assert self._serving.cancelled() or not self._serving.exception()


@contextmanager
def started_server(*arguments, before=()):
    """The real program on a free port: its process, and that port."""
    command = [*VWTUI, *before, "pokemon", "serve", *map(str, arguments), "--port", "0", "--json"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as server:
        try:
            said = ""
            while not (found := re.search(r"listening on 127\.0\.0\.1:(\d+)\n", said)):
                line = server.stderr.readline()
                assert line, said
                said += line
            yield server, int(found[1])
        finally:
            server.kill()


@contextmanager
def relay(port, pass_on):
    """A port that leads to `port`. `pass_on(request, ask)` yields the pieces of each reply."""

    def run():
        with suppress(OSError), listener.accept()[0] as near, Student(port) as far:
            near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with near.makefile() as requests, far.socket.makefile("rb") as replies:

                def ask(request):
                    far.socket.sendall(f"{request}\n".encode())
                    return replies.readline() or hang_up()

                for request in requests:
                    for piece in pass_on(request.strip(), ask):
                        near.sendall(piece)

    with bind(HOST, 0) as listener:
        listener.settimeout(60)
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        yield listener.getsockname()[1]
        thread.join(30)


def hang_up():
    raise ConnectionResetError


def bad_network(port, delay, sleep=time.sleep):
    """Each way takes half to one and a half times `delay`, and replies come in three pieces."""
    chance = random.Random(1)

    def pass_on(request, ask):
        sleep(delay * chance.uniform(0.5, 1.5))
        reply = ask(request)
        sleep(delay * chance.uniform(0.5, 1.5))
        cut = chance.randrange(len(reply))
        yield from (reply[: cut // 2], reply[cut // 2 : cut], reply[cut:])

    return relay(port, pass_on)


def hurried(port, milliseconds=1_500):
    """Tells the client that the game is a short one."""

    def pass_on(request, ask):
        yield b"%d\n" % milliseconds if request == "timeToEnd" else ask(request)

    return relay(port, pass_on)
