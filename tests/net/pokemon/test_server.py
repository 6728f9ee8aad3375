import json
import socket
from contextlib import ExitStack
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.junk import mostly, spoilt_json
from tests.net.pokemon.peers import PretendClock, Served, Student
from tests.reach import must_reach, reached
from vwtui.net.pokemon.protocol import HOST
from vwtui.net.pokemon.server import LINGER, SILENT_CALLERS, ServedGame, served_setup


@pytest.fixture
def served():
    with Served(13) as served:
        yield served


@pytest.fixture
def student(served):
    with Student(served.port) as student:
        yield student


def test_replies_have_the_courses_keys_in_its_order(student):
    assert student.say("getInfo") == (
        '{"GameServer":{"pokemons":2,"is_logged_in":false,"moves":0,"grade":0,"game_level":13,'
        '"max_user_level":-1,"id":0,"graph":"data/A3","agents":2}}'
    )
    assert student.say("getAgents") == '{"Agents":[]}'
    assert student.add_agent(0) == "true"
    assert student.say("getAgents") == (
        '{"Agents":[{"Agent":{"id":0,"value":0.0,"src":0,"dest":-1,"speed":1.0,'
        '"pos":"35.18,32.1168,0.0"}}]}'
    )
    assert student.say("getPokemons").startswith('{"Pokemons":[{"Pokemon":{"value":5.0,"type":')
    graph = json.loads(student.say("getGraph"))
    assert list(graph) == ["Edges", "Nodes"]
    assert (list(graph["Edges"][0]), list(graph["Nodes"][0])) == (
        ["src", "w", "dest"],
        ["pos", "id"],
    )


def test_a_client_in_the_courses_manner_plays_a_whole_game(served, student):
    def next_node(id, value, src, dest, speed, pos):
        exits = [edge["dest"] for edge in graph["Edges"] if edge["src"] == src]
        visits[src] = visits.get(src, -1) + 1
        return exits[visits[src] % len(exits)]

    graph, visits, moves = json.loads(student.say("getGraph")), {}, 0
    assert [student.add_agent(node) for node in (33, 999, 5, 6)] == ["true", "false"] * 2
    assert student.say("isRunning") == "false"
    served.clock.advance(99_000)
    student.say("startGame")
    while student.say("isRunning") == "true":
        assert int(student.say("timeToEnd")) == 60_000 - 100 * moves
        for agent in student.agents("move"):
            if agent["dest"] == -1:
                assert student.choose(agent["id"], next_node(**agent)) == "ok"
        moves += 1
        served.clock.advance(100)
    info = student.info()
    assert info["moves"] == moves == 600
    assert info["grade"] == sum(agent["value"] for agent in student.agents()) > 0
    assert student.say(".") == "good bye"
    assert student.socket.recv(1) == b""
    assert served.has_ended()
    assert served.told == [
        "Ignored addAgent: there is no node 999.",
        "Ignored addAgent: this stage has only 2 agents.",
        "The client has left.",
    ]


def test_the_world_changes_only_at_a_move(served, student):
    student.add_agent(0)
    student.say("startGame")
    assert student.add_agent(1) == "false"
    student.choose(0, 1)
    served.clock.advance(20_000)
    assert [(agent["src"], agent["dest"]) for agent in student.agents()] == [(0, 1)]
    assert [(agent["src"], agent["dest"]) for agent in student.agents("move")] == [(1, -1)]


def test_calls_over_the_limit_are_only_counted(student):
    student.say("startGame")
    for _ in range(650):
        student.say("move")
    assert student.info()["moves"] == 650


def test_a_choice_that_cannot_be_is_ignored_with_the_reason(student):
    student.add_agent(0)
    student.say("startGame")
    assert student.choose(0, 0) == "ignored: node 0 is not a neighbour of node 0"
    assert student.choose(0, 20) == "ignored: node 20 is not a neighbour of node 0"
    assert student.choose(-1, 1) == "ignored: there is no agent -1"
    assert student.choose('"0"', 1.0) == "ok"
    assert student.choose(0, 6) == "ignored: agent 0 is on its way to node 1"
    assert student.agents()[0]["dest"] == 1


@pytest.mark.parametrize(
    ("lines", "reply"),
    [
        (["fly\x1b[2J"], "error: unknown command 'fly\\x1b[2J'"),
        ([""], "error: unknown command"),
        (["addAgent", "{id"], "error: it is not valid JSON"),
        (["addAgent", "[" * 5_000], "error: it is nested"),
        (["addAgent", '{"node":1}'], 'error: the request needs the key "id"'),
        (["addAgent", "{'id': 1}\r"], "true"),
        (["addAgent", "isRunning"], "false"),
        (["chooseNextEdge", '{"agent_id":0,"next_node_id":null}'], "error: next_node_id must be"),
        (["x" * 300_000], "error: a line is longer than 10,000 bytes"),
        (["login", "me"], "error:"),
    ],
)
def test_a_bad_line_gets_one_reply_and_play_goes_on(student, lines, reply):
    assert [student.say(line) for line in lines][-1].startswith(reply)
    assert student.info()["game_level"] == 13


@pytest.mark.parametrize(
    "request_",
    [
        "{id:3}",
        "{'id':'3'}",
        "{ id = 3 }",
        "{id=>3; name:Ash}",
        '{"id":3,}',
        '{"id":3}}',
        '{"id":3.0}',
        '{"id":"3.0"}',
        '{"id":" 3"}',
        '{"id":3.7}',
        '{"id":03}',
        '{"id":+3e0}',
        '{"id":[3]}',
        "{id:1,id:3}",
        "{id:/* start */3} // here",
        '{"\\u0069d":3}',
        """{note:"it's #1, {a:b}", more:{list:[1,,None;'}']}, id:3}""",
    ],
)
def test_what_javas_lenient_json_reads_is_accepted(served, student, request_):
    student.say("addAgent")
    assert student.say(request_) == "true"
    assert student.agents()[0]["src"] == 3
    assert not served.told


def test_every_request_is_read_leniently(student):
    student.add_agent(0)
    student.say("chooseNextEdge")
    assert student.say("{agent_id:0, next_node_id:'1'}") == "ok"
    student.say("login")
    student.say("'0123'")
    assert student.info()["id"] == 123


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (["fly\x1b"], "Refused a line: unknown command 'fly\\x1b'."),
        (["x" * 20_000], "Refused a line: a line is longer than 10,000 bytes."),
        (["addAgent", "{id:None}"], "Refused addAgent '{id:None}': id must be a number, not"),
        (["addAgent", "{id:1e999}"], "id must be a number"),
        (["addAgent", "{id:1 2}"], "a comma or } is missing before '2'."),
        (["addAgent", "{id:999}"], "Ignored addAgent: there is no node 999."),
        (["addAgent", "{id:1}"] * 3, "Ignored addAgent: this stage has only 2 agents."),
        (["startGame", "addAgent", "{id:1}"], "Ignored addAgent: the game has started."),
        (["addAgent", "getInfo"], "Ignored addAgent: its argument never came."),
        (["chooseNextEdge", "{agent_id:0,next_node_id:1}"], "there is no agent 0."),
        (["move"], "Ignored move: the game has not started."),
        (["startGame", "stopGame", "move"], "Ignored move: the game is over."),
        (["startGame"] * 2, "Ignored startGame: the game has started."),
        (["login", "me"], "Refused login 'me': the id must be a number"),
    ],
)
def test_what_is_refused_or_ignored_is_told_at_once(served, student, lines, told):
    for line in lines:
        student.say(line)
    assert len(served.told) == 1 and told in served.told[0]


def test_a_repeated_mistake_is_counted_and_hides_no_other(served, student):
    student.add_agent(0)
    for number in range(200):
        student.choose(0, 0)
        student.say(f"fly{number}")
    student.choose(5, 1)
    student.say(".")
    assert served.has_ended()
    assert served.told == [
        "Ignored chooseNextEdge: node 0 is not a neighbour of node 0.",
        *(f"Refused a line: unknown command 'fly{number}'." for number in range(3)),
        "Ignored chooseNextEdge: there is no agent 5.",
        "The client left before the game was over.",
        "199 more times: ignored chooseNextEdge, as the node is no neighbour.",
        "197 more times: refused a line that is no command.",
    ]


def test_lines_may_be_split_or_joined(student):
    for piece in (b"isRun", b"ning\r\n\xff\xfe\ntimeToEnd\n"):
        student.socket.sendall(piece)
    with student.socket.makefile() as replies:
        assert [replies.readline()[:5] for _ in range(3)] == ["false", "error", "60000"]


def test_login_shows_in_the_info(student):
    assert student.say("login") == "getId"
    student.say("012345678")
    assert (student.info()["is_logged_in"], student.info()["id"]) == (True, 12345678)


def test_it_answers_for_a_moment_after_the_end_and_then_closes(served, student):
    student.say("startGame")
    student.say("stopGame")
    assert (student.say("isRunning"), student.say("timeToEnd")) == ("false", "0")
    student.say("move")
    assert student.info()["moves"] == 0
    served.clock.advance(LINGER)
    assert student.socket.recv(1) == b""


def test_a_dropped_client_ends_the_game(served, student):
    student.say("startGame")
    student.socket.close()
    assert served.has_ended()
    assert served.game.is_over
    assert served.told == ["The client left before the game was over."]


def test_a_client_whose_clock_is_a_little_ahead_has_not_left_early(served, student):
    student.say("startGame")
    served.clock.advance(59_950)
    assert student.say("isRunning") == "true"
    student.socket.close()
    assert served.has_ended()
    assert served.told == ["The client has left."]


def test_silent_callers_do_not_use_up_the_game(served):
    socket.create_connection((HOST, served.port)).close()
    with Student(served.port), Student(served.port) as student:
        assert student.say("isRunning") == "false"


def test_of_too_many_silent_callers_the_oldest_is_hung_up_on(served):
    with ExitStack() as callers:
        first, *_, last = (
            callers.enter_context(Student(served.port)) for _ in range(SILENT_CALLERS + 1)
        )
        assert first.socket.recv(1) == b""
        assert last.say("isRunning") == "false"


def test_once_a_client_has_spoken_no_other_is_served(served):
    with Student(served.port) as silent, Student(served.port) as student:
        student.say("isRunning")
        assert silent.socket.recv(1) == b""


COMMANDS = ["addAgent", "chooseNextEdge", "login", "startGame", "stopGame", "move", "getInfo"]
ARGUMENTS = ['{"id":1}', '{"agent_id":0,"next_node_id":0}', '{"id":"1e999"}', "7", "null"]


REQUESTS = {
    "addAgent": '{"id":1}',
    "chooseNextEdge": '{"agent_id":0,"next_node_id":0}',
}
SCRAPS = st.sampled_from(COMMANDS + ARGUMENTS) | st.text(max_size=20)
OPENING = ["addAgent", REQUESTS["addAgent"], "startGame"]


@st.composite
def requests(draw):
    command, argument = draw(st.sampled_from(list(REQUESTS.items())))
    return [command, draw(st.just(argument) | spoilt_json(argument))]


@must_reach(running=0.25, moving=0.12)
@given(
    mostly(st.just(OPENING), st.just([])),
    st.lists(requests() | st.lists(SCRAPS, max_size=3), min_size=4, max_size=15),
)
def test_every_reply_is_one_line(opening, runs):
    clock = PretendClock()
    game = ServedGame(served_setup(0, None, None), clock, print)
    for line in chain(opening, *runs):
        clock.advance(1_500)
        assert len(game.answer(line).splitlines()) == 1
        reached("running", game.is_running)
        reached("moving", any(not agent.idle for agent in game.chase.view(0).agents))
