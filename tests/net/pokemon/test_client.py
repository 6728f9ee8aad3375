import asyncio
import json
from contextlib import suppress

import pytest
from hypothesis import given

from tests.games.pokemon.graphs import ROAD, graph_data
from tests.junk import spoilt
from tests.net.pokemon.peers import Served, bad_network, hang_up, relay
from tests.reach import must_reach, reached
from vwtui.cli.pokemon import play_stage
from vwtui.errors import UserError
from vwtui.game import Entrant
from vwtui.games.pokemon.definition import RULES
from vwtui.games.pokemon.view import Pokemon
from vwtui.match.seats import Limits
from vwtui.match.setup import Setup
from vwtui.net.pokemon import client as client_module
from vwtui.net.pokemon import protocol
from vwtui.net.pokemon.client import dial, joined
from vwtui.net.pokemon.protocol import HOST


def play(served, port=None, bot="planner", tell=pytest.fail):
    async def run():
        connection, entrant = dial(HOST, port or served.port), Entrant("bot", bot)
        async with joined(connection, served.clock, entrant, Limits(30, 30), tell) as client:
            await client.play()
        return client.result

    return asyncio.run(run())


def simulated(stage, bot="planner"):
    setup = Setup.for_bots("pokemon", None, {"stage": stage}, [bot])
    return play_stage(setup, Limits(), pytest.fail)


@pytest.mark.parametrize("bot", ["nearest", "planner", str(RULES.starter)])
def test_a_bot_does_about_as_well_as_in_the_simulator(bot):
    with Served(2) as served:
        result = play(served, bot=bot)
    assert result == served.game.chase.result
    assert result.grade >= 0.9 * simulated(2, bot).grade > 0


def test_it_calls_move_only_for_a_catch_or_an_arrival():
    requests = []

    def listen_in(request, ask):
        requests.append(request)
        yield ask(request)

    with Served(2) as served, relay(served.port, listen_in) as port:
        result = play(served, port)
    catches = len(served.game.chase.players[0].world.catches)
    assert 0 < result.moves <= requests.count("chooseNextEdge") + catches


def test_three_fast_agents_keep_to_the_limit_on_a_poor_network():
    with Served(11) as served, bad_network(served.port, 3, served.clock.advance) as port:
        result = play(served, port)
    assert 400 < result.moves <= 600
    assert result.grade > 0.7 * simulated(11, "nearest").grade


def test_it_comes_back_for_a_missed_catch():
    held_up = []

    def delay_first_move(request, ask):
        if request == "move" and not held_up:
            served.clock.advance(2_000)
            held_up.append(ask(request))
            yield held_up[0]
        else:
            yield ask(request)

    with Served(0) as served, relay(served.port, delay_first_move) as port:
        first = served.game.chase.view(0).pokemons[0]
        play(served, port)
    assert b'"value":0.0' in held_up[0]
    assert served.game.chase.players[0].world.catches[0].pos == first.pos


def test_it_tries_the_other_edge_where_two_overlap(tmp_path):
    places = {0: (0, 0), 1: (0.01, 0), 2: (0.02, 0)}
    edges = [(0, 1, 1), (0, 2, 1), (1, 0, 1), (2, 0, 1)]
    (tmp_path / "A0").write_text(json.dumps(graph_data(places, edges)))
    with Served(0, str(tmp_path)) as served:
        served.game.chase.players[0].world.pokemons[:] = [Pokemon(9, (0.005, 0.0, 0.0), 0, 2)]
        assert play(served).grade >= 9


@pytest.mark.parametrize(("closes_at", "warnings"), [(29_500, 0), (10_000, 1)])
def test_a_server_that_closes_the_socket_has_ended_the_game(closes_at, warnings):
    def close_in_time(request, ask):
        yield hang_up() if served.clock.now() - began >= closes_at else ask(request)

    told = []
    with Served(2) as served, relay(served.port, close_in_time) as port:
        began = served.clock.now()
        result = play(served, port, tell=told.append)
    assert result == served.game.chase.result
    assert result.grade > 0
    assert len(told) == warnings


def test_a_server_of_another_make():
    def restyle(request, ask):
        if request == "timeToEnd":
            yield b"4000\r\n"
        elif request in ("getInfo", "getAgents", "getPokemons", "move"):
            reply = json.loads(ask(request).replace(b'"game_level":2', b'"game_level":23'))
            yield json.dumps({"extra": 1, **reply}, sort_keys=True).encode() + b"\r\n"
        else:
            yield ask(request)

    with Served(2) as served, relay(served.port, restyle) as port:
        result = play(served, port)
    assert (result.stage, served.game.chase.now) == (23, 4_000)
    assert result.grade > 0


@pytest.mark.parametrize(
    ("command", "reply", "cause"),
    [
        ("getInfo", b"HTTP/1.1 400\n", "answered getInfo with 'HTTP/1.1 400': it is not valid"),
        ("getGraph", b'{"Nodes":[],"Edges":[]}\n', "at least 2 nodes"),
        ("getGraph", b"x" * 2_100_000, "a line is longer than"),
        ("getAgents", b'{"Agents":[]}\n', "no agents"),
        ("move", b"null\n", "answered move with 'null'"),
    ],
    ids=range(5),
)
def test_a_senseless_reply_is_named(command, reply, cause):
    def garble(request, ask):
        yield reply if request == command else ask(request)

    with (
        Served() as served,
        relay(served.port, garble) as port,
        pytest.raises(UserError, match=cause),
    ):
        play(served, port)


def test_a_silent_server_is_given_up_on(monkeypatch):
    monkeypatch.setattr(client_module, "PATIENCE_SECONDS", 0.2)
    with (
        Served() as served,
        relay(served.port, lambda request, ask: ()) as port,
        pytest.raises(UserError, match="did not answer getInfo"),
    ):
        play(served, port)


KEYS = ["id", "value", "type", "pos", "src", "dest", "speed", "game_level", "agents", "grade"]
ENTRY = dict.fromkeys([*KEYS, "moves"], 1) | {"pos": "0,0,0", "dest": 2, "value": 5.0, "speed": 1.0}


@must_reach(read=0.15)
@given(spoilt(ENTRY))
def test_junk_in_a_reply_is_a_message_or_harmless(entry):
    line = json.dumps(
        {"GameServer": entry, "Agents": [{"Agent": entry}], "Pokemons": [{"Pokemon": entry}]}
    )
    with suppress(UserError):
        assert protocol.read_info(line).agents >= 1
        assert protocol.read_pokemons(line)[0].type in (1, -1)
        assert protocol.read_agents(line, ROAD)[0].node in ROAD.nodes
        reached("read")
