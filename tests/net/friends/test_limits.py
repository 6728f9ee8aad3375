"""One client past a limit, or talking nonsense, is refused, and the game goes on. So is a host."""

import asyncio
import json
from contextlib import AsyncExitStack, suppress

import aiohttp
import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from tests.junk import mostly, spoilt_export, spoilt_json
from tests.net.friends.table import Table, hosted, next_of, plan_for, until
from tests.reach import must_reach, reached
from vwtui.errors import UserError
from vwtui.net.friends import host as host_module
from vwtui.net.friends import messages, server
from vwtui.net.friends.guest import FollowedClock, Guest
from vwtui.net.friends.host import Host
from vwtui.net.friends.seating import Visitor
from vwtui.net.listening import listen
from vwtui.store.hosting import keep_record
from vwtui.store.saves import check_save, open_save


@pytest.fixture
async def running(tmp_path):
    """Ann plays a bot. Afterwards her game must still be going on."""
    async with hosted(
        tmp_path, plan_for(1, paused=False, speed=32, opponent="idle", ticks=10_000)
    ) as table:
        await table.begin(ann := await table.join("Ann"))
        yield table
        tick = ann.game.tick
        await until(lambda: ann.game.tick > tick)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "Invalid JSON"),
        ('{"type": "state"}', "does not match any of the expected tags"),
        ('{"type": "ready", "ready": "yes"}', "ready: Input should be a valid boolean"),
        ("[" * 50_000, "recursion limit"),
        (" " * 200_000, "at most 128,000 characters"),
    ],
    ids=["cut", "the host's", "type", "deep", "long"],
)
async def test_a_bad_message_is_refused_with_its_cause(running, text, cause):
    async with running.raw(watch=True) as raw:
        await raw.send_str(text)
        assert cause in (await next_of(raw, "refusal"))["why"]
        await next_of(raw, "state")


async def test_a_far_too_long_message_ends_its_connection(running):
    async with running.raw(watch=True) as raw:
        with suppress(ConnectionError):
            await raw.send_str(" " * 3_000_000)
        async for _ in raw:
            pass
        await until(lambda: len(running.host.visitors) == 1)


async def test_a_flood_is_refused(running):
    async with running.raw(watch=True) as raw:
        for _ in range(20):
            await raw.send_str(" " * 100_000)
        while "too fast" not in (await next_of(raw, "refusal"))["why"]:
            pass


async def test_a_socket_that_never_says_hello_is_closed(running, monkeypatch):
    monkeypatch.setattr(server, "HELLO_SECONDS", 0.05)
    async with running.raw() as raw:
        assert "must say hello" in (await next_of(raw, "goodbye"))["why"]


@pytest.mark.parametrize("away", [0, 1])
async def test_there_is_a_limit_to_onlookers(running, away):
    async with AsyncExitStack() as sockets:
        for _ in range(host_module.MOST_ONLOOKERS):
            await next_of(
                last := await sockets.enter_async_context(running.raw(watch=True)), "state"
            )
        await last.send_json({"type": "presence", "is_away": bool(away)})
        await until(lambda: sum(visitor.is_away for visitor in running.host.visitors) == away)
        with pytest.raises(UserError, match="limit of 32 onlookers"):
            await running.join("Late", watch=True)


async def test_a_page_from_another_origin_cannot_open_the_socket(running):
    async with aiohttp.ClientSession() as session:
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await session.ws_connect(f"{running.invitation.url}/game", origin="http://evil.example")


async def test_a_connection_that_takes_nothing_holds_one_state_at_the_host(running):
    slow = Visitor(messages.Hello(key="k", ticket="t", name="Slow", watch=True))
    running.host.admit(slow)
    later = running.host.live.game.tick + 5
    # One state may cover several ticks, so wait for what the host has sent, not for its game.
    quick = await running.join("Quick", watch=True)
    await until(lambda: quick.game.tick >= later)
    slow.dismiss(messages.Goodbye(why="", cause="closed"))
    waiting = [json.loads(text) async for text in slow.outgoing()]
    assert [message["type"] for message in waiting] == ["welcome", "state", "goodbye"]
    assert waiting[1]["game"]["tick"] >= later


async def test_a_guest_follows_no_redirect(tmp_path):
    reached = []

    async def redirect(request):
        raise web.HTTPTemporaryRedirect(request.path.replace("game", "elsewhere"))

    async def elsewhere(request):
        reached.append(request)

    application = web.Application()
    application.add_routes([web.get("/game", redirect), web.get("/elsewhere", elsewhere)])
    async with listen(application, port=0) as invitation:
        with pytest.raises(UserError, match="no game is hosted"):
            await Table(None, invitation, tmp_path).join("Ann")
    assert not reached


REQUESTS = [
    messages.Rename(name="Cat"),
    messages.Ready(ready=True),
    messages.SetPace(change="step"),
    messages.HandOver(),
    messages.Orders(orders=[{"cell": 0, "attack": 1, "share": 0.5}, {"cell": 0, "move": [1, 2]}]),
    messages.Orders(orders=[{"cell": 1, "mood": "Busy"}, {"cell": 1, "supply": 0}]),
    messages.Orders(orders=[{"resign": True}]),
]


def hello(name):
    return messages.Hello(key=name, ticket=name, name=name)


@must_reach(garbled=0.2, ordered=0.15)
@given(st.booleans(), st.data())
def test_no_run_of_comings_goings_and_requests_breaks_a_host(database, begun, data):
    host, visitors = Host(plan_for(cells=4), database), []
    if begun:  # chance alone seldom has both ready at once
        for name in "AB":
            host.admit(visitor := Visitor(hello(name)))
            host.take(visitor, messages.Ready(ready=True))
            visitors.append(visitor)
    for _ in range(14):
        with suppress(UserError):
            move = data.draw(st.sampled_from(["come", "ask", "ask", "ask", "garble", "go"]))
            if move == "come" or not visitors:
                text = hello(data.draw(st.sampled_from("AB"))).model_dump_json()
                text = data.draw(mostly(st.just(text), spoilt_json(text)))
                host.admit(visitor := Visitor(messages.read_hello(text)))
                visitors.append(visitor)
            elif move == "go":
                host.drop(data.draw(st.sampled_from(visitors)), on_purpose=data.draw(st.booleans()))
            else:
                text = data.draw(st.sampled_from(REQUESTS)).model_dump_json()
                text = data.draw(spoilt_json(text)) if move == "garble" else text
                visitor = data.draw(st.sampled_from(visitors))
                host.take(visitor, request := messages.read(messages.REQUESTS, text))
                reached("garbled", move == "garble")
                reached("ordered", host.live and isinstance(request, messages.Orders))
        seated = [visitor for visitor in host.visitors if visitor.seat]
        assert {seat.visitor for seat in host.seating.seats} - {None} == set(seated)
        assert len({visitor.seat.name for visitor in seated}) == len(seated)
    if host.live:
        host.live.match.close()


@pytest.fixture(scope="module")
def real_messages(tmp_path_factory):
    async def play():
        plan = plan_for(1, paused=False, opponent="hard", ticks=12)
        async with hosted(tmp_path_factory.mktemp("host"), plan) as table:
            ann, states = await table.join("Ann"), []
            ann.listeners.append(lambda _: states.append(ann.state))
            ann.ask(messages.Ready(ready=True))
            await until(lambda: ann.kept)
            return [s for s in states if s.phase == "playing"][-1], ann.kept.record

    return asyncio.run(play())


@must_reach(taken=0.12)
@given(st.data())
def test_whatever_a_host_sends_is_refused_or_is_a_game_that_can_be_drawn(real_messages, data):
    text, guest = real_messages[0].model_dump_json(), Guest("key", "Ann")
    guest.receive(messages.Welcome(seat=0, may_hand_over=False).model_dump_json())
    guest.receive(text)
    with suppress(UserError):
        guest.receive(data.draw(spoilt_json(text)))
        reached("taken")
    assert guest.game.view(guest.seat).cells
    assert guest.game.describe()
    assert not guest.setup.outside_bots
    assert 0 <= guest.clock.progress <= 1.5


@must_reach(kept=0.12)
@given(st.data())
def test_a_spoiled_record_is_refused_in_words(real_messages, database, data):
    game = data.draw(spoilt_export(real_messages[1].game))
    try:
        name = keep_record(database, "round", game, 0)
    except UserError:
        return
    reached("kept")
    check_save(database, name)
    assert not open_save(database, name).setup.outside_bots


def test_a_bot_that_a_host_names_is_never_kept(real_messages):
    state, guest = real_messages[0].model_dump(), Guest("key", "Ann")
    state["setup"]["entrants"][1]["bot"] = "exec:touch pwned"
    guest.receive(json.dumps(state))
    assert guest.setup.entrants[1].bot == "normal"


def test_a_guests_clock_moves_evenly_though_messages_come_unevenly(monkeypatch):
    now, clock, places = [0.0], FollowedClock(), []
    monkeypatch.setattr("vwtui.net.friends.guest.monotonic", lambda: now[0])
    for tick, delay in enumerate([0.1, 0.2, 0.1, 0.19, 0.12, 0.2]):
        now[0] = tick + delay
        clock.follow(tick, messages.ClockState(ticks_a_second=1))
        now[0] = tick + 0.5
        places.append(clock.progress)
    assert max(places) - min(places) < 0.025  # the delays differ by 0.1
