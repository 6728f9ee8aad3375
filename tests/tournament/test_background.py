import os
import subprocess
import threading
from dataclasses import replace
from importlib import import_module

import pytest

from tests.match.children import PATIENT, alive, breeder, family, python_bot, until
from tests.program import VWTUI, words_of
from vwtui.errors import UserError
from vwtui.tournament.background import Background, BackgroundTournament
from vwtui.tournament.plan import Plan
from vwtui.tournament.playing import play_locally


def test_it_plays_the_same_games():
    plan = Plan.make("virus", ["random", "easy"], 3, seed=1, options={"ticks": 30})
    records = list(BackgroundTournament(plan).records())
    assert sorted(records, key=lambda r: r.fixture.number) == list(play_locally(plan, 1))


@pytest.mark.parametrize(
    ("ending", "told"),
    [("raise UserError('no map')", "^no map$"), ("1 / 0", "(?s)^the job exited .*ZeroDivision")],
)
def test_a_job_that_fails_keeps_its_results_and_says_why(tmp_path, monkeypatch, ending, told):
    source = f"from vwtui.errors import UserError\ndef job():\n    yield None\n    {ending}"
    python_bot(tmp_path, source, tmp_path.name)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.syspath_prepend(tmp_path)
    results = Background("the job", import_module(tmp_path.name).job).records()
    assert next(results) is None
    with pytest.raises(UserError, match=told):
        next(results)


@pytest.mark.slow
def test_cancelling_ends_games_that_are_under_way(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    limits = replace(PATIENT, log_file=str(tmp_path / "pids"))
    plan = Plan.make("virus", [breeder(tmp_path, "time.sleep(600)"), "idle"], limits=limits)
    tournament = BackgroundTournament(plan)
    threading.Thread(target=lambda: (family(tmp_path), tournament.cancel()), daemon=True).start()
    assert list(tournament.records()) == []
    assert alive(family(tmp_path)) == []
    until(lambda: not list(scratch.iterdir()), 20)


def test_no_thread_waits_for_input_until_numpy_has_loaded_nor_on_descriptor_0(
    tmp_path, monkeypatch
):
    """Either would hang on Windows."""
    spy = f"""
        import os, sys
        read = os.read
        def spying_read(descriptor, size):
            if size == 1 and sys.argv[0].endswith("background.py"):
                with open({str(tmp_path / "seen")!r}, "w") as file:
                    print("numpy" in sys.modules, descriptor > 2, file=file)
            return read(descriptor, size)
        os.read = spying_read
    """
    python_bot(tmp_path, spy, "sitecustomize")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert (
        len(
            list(
                BackgroundTournament(
                    Plan.make("virus", ["idle", "idle"], 1, options={"ticks": 1})
                ).records()
            )
        )
        == 1
    )
    assert (tmp_path / "seen").read_text() == "True True\n"


@pytest.mark.slow
def test_workers_leave_with_a_killed_tournament_where_getppid_never_changes(tmp_path, monkeypatch):
    python_bot(
        tmp_path, "import os\nos.getppid = lambda first=os.getppid(): first", "sitecustomize"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    words = ["tournament", "virus", breeder(tmp_path, "time.sleep(600)"), "idle", "--jobs=2"]
    command = [
        *VWTUI,
        *words_of(words),
        "--turn-limit=600",
        "--start-limit=600",
        "--bot-log",
        tmp_path / "pids",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as program:
        try:
            bots = family(tmp_path, 2)
        finally:
            program.kill()
    until(lambda: not alive(bots), 20)
