import json
import re
import signal

import pytest

from tests.match.children import until
from tests.net.pokemon.peers import Served, Student, hurried, relay, started_server
from tests.program import call, call_json, refusal
from tests.terminal import Terminal
from tests.windows import NO_SIGNALS, skip_on_windows
from vwtui.match.replay import Replay
from vwtui.net.connections import bind
from vwtui.net.pokemon.protocol import HOST
from vwtui.store.database import Database
from vwtui.store.saves import read_recording


@pytest.fixture(autouse=True)
def no_data_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_stages_lists_all_sixteen_and_says_whose_maps():
    done = call("pokemon", "stages", "--bot", "nearest", "--json")
    rows = json.loads(done.stdout)
    assert [list(row) for row in rows] == [["stage", "grade", "moves"]] * 16
    assert [row["stage"] for row in rows] == list(range(16))
    assert done.stderr.count("built-in maps") == 1
    played = call_json("match", "pokemon", "nearest", "--stage", 13)
    assert played["scores"] == {"nearest": rows[13]["grade"]}
    table = call("pokemon", "stages", "--bot", "nearest", "--seed", 5).stdout.splitlines()
    assert table[0].split() == ["stage", "grade", "moves"]
    assert table[-1].split()[0] == "total"
    assert table[-1].split()[1] != f"{sum(row['grade'] for row in rows):,}"


def test_bad_input_is_named(tmp_path):
    (tmp_path / "A0").write_text("{")
    assert "A0: it is not valid JSON" in refusal("pokemon", "stages", "--maps", tmp_path)
    assert "0<=x<=15" in refusal("pokemon", "serve", 16, "--port", 0)
    assert "needs a terminal" in refusal("pokemon", "serve", 0, "--port", 0, "--watch")


def test_a_port_in_use_is_said_so():
    with bind(HOST, 0) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in refusal("pokemon", "serve", 0, "--port", port)


def test_an_empty_address_does_not_open_the_server_to_the_whole_network():
    assert "is empty" in refusal("pokemon", "serve", 0, "--port", 0, "--host", "")


def test_connect_says_when_nobody_listens(deaf_address):
    message = refusal("pokemon", "connect", "--port", deaf_address.partition(":")[2])
    assert f"nobody is listening on {deaf_address}" in message


def test_our_client_plays_on_our_server_and_the_save_replays(db_path):
    with started_server(11, "--save", "lab") as (server, port), hurried(port, 1_500) as route:
        result = call_json("pokemon", "connect", "--port", route)
        output, said = server.communicate(timeout=60)
    assert (server.returncode, json.loads(output)) == (0, result)
    assert result["stage"] == 11
    assert 0 < result["moves"] <= 15
    assert "vwtui replay lab" in said
    replay = Replay(read_recording(Database(db_path), "lab")[1])
    assert len(replay.game.view(0).agents) == 3
    replay.seek(replay.last_tick - 1)  # by the logged orders, not from the last snapshot
    world = replay.game.players[0].world
    assert world.moves >= result["moves"] - 1
    replay.seek(replay.last_tick)
    assert replay.game.outcome.scores == (result["grade"],)


@pytest.mark.slow
def test_a_server_that_is_killed_has_saved_as_it_went():
    with started_server(3) as (server, port), Student(port) as student:
        student.say("startGame")
        until(lambda: any(save["tick"] > 10 for save in call_json("saves", "list")))
        server.kill()
    assert call_json("saves", "check")["ok"]


def test_a_game_that_never_starts_leaves_no_save_and_what_was_refused_is_not_in_the_json():
    with started_server(3) as (server, port):
        with Student(port) as student:
            replies = [student.say(line) for line in ("addAgent", "{id:0}", "addAgent", "{node:1}")]
        output, said = server.communicate(timeout=60)
    assert replies[1] == "true"
    assert """Refused addAgent '{node:1}': the request needs the key "id".""" in said
    assert "The client left" in said
    assert json.loads(output) == {"stage": 3, "grade": 0, "moves": 0}
    assert call_json("saves", "list") == []


@pytest.mark.slow
def test_a_server_that_is_told_to_end_saves_first():
    skip_on_windows(NO_SIGNALS)
    with started_server(0) as (server, port), Student(port) as student:
        student.say("startGame")
        student.say("move")
        server.send_signal(signal.SIGTERM)
        assert "Traceback" not in server.communicate(timeout=60)[1]
    assert call_json("saves", "show", "pokemon-1")["view"]["players"][0]["moves"] == 1


def test_a_server_plays_on_when_it_cannot_save(db_path):
    db_path.write_text("no database")
    with started_server(0) as (server, port), Student(port) as student:
        student.say("startGame")
        student.say(".")
        output, said = server.communicate(timeout=60)
    assert json.loads(output)["stage"] == 0
    assert "The game was not saved" in said


def port_shown_on(terminal):
    terminal.until("Twin Lakes")
    terminal.until("listening on")
    return int(re.search(r"127\.0\.0\.1:(\d+)", terminal.text)[1])


@pytest.mark.slow
def test_watching_a_server():
    with Terminal("pokemon", "serve", 0, "--port", 0, "--watch") as terminal:
        with Student(port_shown_on(terminal)) as student:
            student.add_agent(1)
            terminal.until("@0")
            student.say("startGame")
            terminal.type(" ")
            student.say("move")
            terminal.until("1 of 300")
            student.say(".")
        terminal.until("The client left before the game was over. Press q")
        terminal.type("q")
        assert terminal.exit_code() == 0
        assert b"Stage 0: grade 0, 1 move" in terminal.output
        assert terminal.is_as_it_was()


@pytest.mark.slow
def test_watching_a_server_that_makes_no_sense_ends_with_the_cause():
    with (
        Served() as served,
        relay(served.port, lambda request, ask: [b"hello\n"]) as port,
        Terminal("pokemon", "connect", "--port", port, "--watch") as terminal,
    ):
        assert terminal.exit_code() == 1
        assert b"the server answered getInfo with 'hello'" in terminal.output
        assert terminal.is_as_it_was()


@pytest.mark.slow
def test_leaving_a_watched_server_saves_its_game():
    with (
        Terminal("pokemon", "serve", 0, "--port", 0, "--watch") as terminal,
        Student(port_shown_on(terminal)) as student,
    ):
        student.say("startGame")
        terminal.type("q")
        assert terminal.exit_code() == 0
    assert b"vwtui replay pokemon-1" in terminal.output and b"Traceback" not in terminal.output


@pytest.mark.slow
def test_watching_a_client_and_leaving_early():
    with (
        started_server(1) as (server, port),
        Terminal("pokemon", "connect", "--port", port, "--watch") as terminal,
    ):
        terminal.until(lambda: re.search(r"Moves +[1-9]", terminal.text))
        terminal.type("q")
        assert terminal.exit_code() == 0
        assert json.loads(server.communicate(timeout=60)[0])["moves"] > 0
