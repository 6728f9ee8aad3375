"""Nothing that a bot starts outlives its match."""

import os
import signal
import subprocess

import psutil
import pytest

from tests.match.children import alive, breeder, family, play, until, virus_match
from tests.program import VWTUI
from tests.windows import NO_CONFINEMENT, NO_SIGNALS, WINDOWS, skip_on_windows

HANG = "time.sleep(600)"


@pytest.mark.parametrize("turn", ["pass", "os._exit(1)", HANG])
def test_whether_the_bot_plays_dies_or_hangs(tmp_path, turn):
    play(breeder(tmp_path, turn), turn_seconds=0.2, hang_seconds=0.2)
    assert len(family(tmp_path)) == 4
    assert alive(family(tmp_path)) == []


def test_a_match_left_halfway_keeps_no_process_and_no_pipe(tmp_path):
    me = psutil.Process()
    open_files = me.num_handles if WINDOWS else me.num_fds
    children, descriptors = me.children(), open_files()
    with virus_match(breeder(tmp_path), "idle") as match:
        match.play_turn()
        assert alive(family(tmp_path)) == family(tmp_path)
    assert alive(family(tmp_path)) == []
    assert set(me.children()) <= set(children)
    until(lambda: open_files() <= descriptors)


@pytest.mark.parametrize(
    ("command", "bots", "ending"),
    [
        *((["match"], 1, ending) for ending in ("SIGINT", "SIGTERM", "SIGHUP", "SIGKILL")),
        *((["match", "--confine"], 1, ending) for ending in ("SIGTERM", "SIGKILL")),
        *((["tournament", "--jobs", "2"], 2, ending) for ending in ("SIGINT", "SIGKILL")),
    ],
)
@pytest.mark.slow
def test_however_the_program_is_ended(tmp_path, ending, command, bots):
    skip_on_windows(NO_SIGNALS, when=ending != "SIGKILL")
    skip_on_windows(NO_CONFINEMENT, when=command != ["match"])
    words = [command[0], "virus", breeder(tmp_path, HANG), "idle", *command[1:]]
    words += ["--bot-log", tmp_path / "pids"] if command != ["match"] else []
    (scratch := tmp_path / "scratch").mkdir()
    program = subprocess.Popen(
        [*VWTUI, *words, "--turn-limit", "600", "--start-limit", "600"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
        preexec_fn=None if WINDOWS else lambda: [signal.signal(s, signal.SIG_DFL) for s in (1, 2)],
    )
    try:
        pids = family(tmp_path, bots)
        everyone = [child.pid for child in psutil.Process(program.pid).children(recursive=True)]
        if ending == "SIGKILL":
            program.kill()
        else:  # a terminal sends Ctrl+C to the whole group
            (os.killpg if ending == "SIGINT" else os.kill)(program.pid, getattr(signal, ending))
        said = program.communicate(timeout=60)[1].decode()
    finally:
        program.kill()
    if ending != "SIGKILL":
        assert (program.returncode, said.strip()) == (130, "")
    until(lambda: not alive([*pids, *everyone]), 20)
    until(lambda: not list(scratch.iterdir()), 20)
