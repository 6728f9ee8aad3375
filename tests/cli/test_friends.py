"""`vwtui host` and `vwtui join` as real processes."""

import json
import re
import subprocess
from contextlib import ExitStack

import pytest

from tests.match.children import PATIENT_FLAGS, until
from tests.program import VWTUI, call, call_json, refusal
from tests.terminal import Terminal
from tests.windows import NO_SIGNALS, skip_on_windows
from vwtui.net.web import fence

INVITATION = re.compile(r"vwtui join (\S+)")
FAULTY_BOT = """
from vwtui.games.virus.api import SetMood

def turn(view):
    return [SetMood(next(cell.id for cell in view.cells if cell.colour != view.you), "Busy")]
"""


@pytest.fixture
def start():
    with ExitStack() as running:

        def start(*arguments):
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
            command = [*VWTUI, *map(str, arguments)]
            process = subprocess.Popen(command, **streams, stderr=subprocess.PIPE, text=True)
            running.enter_context(process)
            running.callback(process.kill)
            return process

        yield start


def await_line(process, words):
    said = ""
    while words not in (line := process.stderr.readline()):
        assert line, said
        said += line
    return line


def host(start, *options):
    process = start("host", "virus", "--headless", *options)
    return process, INVITATION.search(await_line(process, "vwtui join"))[1]


def result_of(process):
    printed, said = process.communicate(timeout=120)
    assert process.returncode == 0, said
    return json.loads(printed)


def test_bots_play_from_their_own_machines_and_all_print_the_result(start, tmp_path):
    (faulty := tmp_path / "faulty.py").write_text(FAULTY_BOT)
    server, invitation = host(start, "--port", 0, "--speed", 16, "--ticks", 40, "--json")
    ann = start(
        "--db", tmp_path / "Ann.db", "join", invitation, "--as", "Ann", "--bot", "easy", "--json"
    )
    bobs = call_json(
        "--db", tmp_path / "Bob.db", "join", invitation, "--as", "Bob", "--bot", faulty
    )
    ours, anns = result_of(server), result_of(ann)
    assert ours["errors"] == {"Ann": 0, "Bob": 0}
    assert all(ours[key] == anns[key] == bobs[key] for key in ours if key != "refused")
    assert "not yours" in bobs["refused"]["Bob"][0]["why"]
    kept = call_json("--db", tmp_path / "Bob.db", "saves", "list")
    verdict = {"Ann": "Lost", "Bob": "Won", None: "Draw"}[ours["winner"]]  # it depends on timing
    assert [(save["tick"], save["result"]) for save in kept] == [(ours["ticks"], verdict)]


@pytest.mark.slow
def test_after_a_kill_resume_brings_the_same_people_back_by_the_same_invitation(start):
    server, invitation = host(start, "--name", "cup", "--speed", 2, "--ticks", 100, "--json")
    bots = [start("join", invitation, "--bot", bot, "--json") for bot in ("idle", "level5")]
    await_line(server, "begins")
    until(lambda: any(save["tick"] for save in call_json("saves", "list")))
    server.kill()
    server.wait()
    server, again = host(start, "--resume", "cup", "--speed", 32, "--json")
    assert again == invitation
    assert [result_of(process)["winner"] for process in (server, *bots)] == ["level5"] * 3
    assert call("saves", "check").returncode == 0


@pytest.mark.slow
def test_a_host_that_is_told_to_end_saves_and_says_how_to_go_on(start):
    skip_on_windows(NO_SIGNALS)
    server, invitation = host(start, "--port", 0, "--people", 1, "--name", "my game")
    start("join", invitation, "--bot", "idle")
    await_line(server, "begins")
    server.terminate()
    said = server.communicate(timeout=60)[1]
    assert "vwtui host virus --headless --resume 'my game'" in said
    assert "Traceback" not in said


@pytest.mark.slow
def test_two_terminals_play_and_one_is_closed_and_comes_back(tmp_path):
    guests = "--db", tmp_path / "bob.db", "join"
    with Terminal("host", "virus", "--port", 0, "--as", "Ann", "--paused", "--speed", 8) as ann:
        ann.until("Ready")
        invitation = INVITATION.search(ann.text)[1]
        with Terminal(*guests, invitation, "--as", "Bob") as bob:
            bob.until("Bob (you)")
            ann.type(" ")
            bob.type(" ")
            bob.until(lambda: not ann.read(0) and "Tick 0" in bob.text)
            bob.hang_up()
            ann.until("Waiting for Bob")
        with Terminal(*guests, invitation) as bob:
            bob.until(lambda: not ann.read(0) and "Bob (you)" in bob.text)
            bob.type(".")
            ann.until(lambda: "Tick 1" in ann.text and "Paused by Bob" in ann.text)
            ann.type("q")
            assert ann.exit_code() == 0
            bob.until("The host has left")
            bob.type("q")
            assert bob.exit_code() == 0
            assert f"vwtui join {invitation}".encode() in bob.output
    assert ann.output.count(b"Saved as")


@pytest.mark.slow
def test_a_closed_window_and_an_end_in_absence_cost_no_name_seat_or_result(start, tmp_path):
    server, invitation = host(start, "--port", 0, "--speed", 64, "--ticks", 5, "--json")
    bobs = "--db", tmp_path / "bob.db"
    with Terminal(*bobs, "join", invitation, "--as", "Bob") as bob:
        bob.until("Bob (you)")
        bob.hang_up()
        await_line(server, "Bob has joined")
        assert await_line(server, "Bob has") == "Bob has dropped out.\n"
    with Terminal("join", invitation, "--as", "Ann") as ann:
        ann.until("dropped out")
        ann.type("b ")
        ann.until("Review")
        assert result_of(start(*bobs, "join", invitation, "--as", "Bob", "--bot", "idle", "--json"))
    assert list(result_of(server)["scores"]) == ["Bob", "Ann"]
    assert [save["tick"] for save in call_json(*bobs, "saves", "list")] == [5]


@pytest.mark.slow
def test_a_join_that_fails_in_a_terminal_says_why_and_exits(start):
    _, invitation = host(start, "--port", 0)
    with Terminal("join", invitation + "x") as terminal:
        assert terminal.exit_code() == 1
        assert b"secret in this invitation is wrong" in terminal.output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("join nonsense --bot easy", "is not an invitation"),
        ("join -> Ann: <HOST/abc>! - see you --bot easy", "cannot reach 127.0.0.1"),
        ("join HOST/abc --wach", "No such option"),
        ("join HOST/abc --bot nobody", "unknown virus bot"),
        ("join HOST/abc --bot easy --as " + "x" * 21, "1 to 20 characters"),
        ("host virus --headless --people 3 --teams 2", "no room for 3 people"),
        ("host virus --headless --resume old --cells 9", "--cells is for a new game"),
        ("join HOST/abc --bot easy", "Is the game still being hosted"),
        ("host virus --headless --public-url example.org", "must begin with https://"),
        ("host zombies", "zombies cannot be hosted"),
    ],
)
def test_a_mistake_is_named(arguments, cause, deaf_address):
    assert cause in refusal(*arguments.replace("HOST", deaf_address).split())


@pytest.mark.parametrize("command", ["web", "host virus --headless --web"])
def test_where_visitors_cannot_be_fenced_a_server_needs_a_yes_or_trust(command, monkeypatch):
    monkeypatch.setattr(fence, "UNFENCED", True)
    monkeypatch.setattr("tests.program.TRUSTING", False)
    words = *command.split(), "--listen", ""  # the first mistake that is found after the question
    said = refusal(*words)
    assert "cannot fence visitors" in said and "add --trust" in said
    assert "is empty" in refusal(*words, "--trust")
    monkeypatch.setattr("vwtui.cli.web.confirmed", lambda problem, question: True)
    assert "is empty" in refusal(*words)


@pytest.mark.slow
def test_resume_finds_a_moved_bot_and_asks_before_it_runs(start, tmp_path, monkeypatch):
    (old := tmp_path / "old").mkdir()
    (old / "mine.py").write_text("def turn(view): pass")
    game = "--port", 0, "--people", 1, "--name", "cup", "--opponent", old / "mine.py"
    server, invitation = host(start, *game, *PATIENT_FLAGS)
    start("join", invitation, "--bot", "idle")
    await_line(server, "begins")
    server.terminate()
    server.wait()
    monkeypatch.chdir(old.rename(tmp_path / "new"))
    with Terminal("host", "virus", "--headless", "--resume", "cup", size=(200, 24)) as terminal:
        terminal.until("Run it?")
        assert f"{tmp_path}/new/mine.py" in terminal.text and "has gone" in terminal.text
