"""A real Dask scheduler and workers, on localhost."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from tests.match.children import PATIENT, PATIENT_FLAGS, alive, exec_bot, python_bot, until
from tests.program import VWTUI, call_json, refusal, run
from tests.tournament.classes import GOOD, IDLE, QUICK, STANDARD, hand_in
from tests.windows import NO_DASK, skip_on_windows
from vwtui.errors import UserError
from vwtui.tournament import cluster
from vwtui.tournament.plan import Plan

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(folder, *words):
    command = [sys.executable, "-m", "dask", *words, *LOCAL]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def worker(folder, address, *flags):
    options = ["--nthreads=1", "--no-nanny", "--local-directory", folder]
    return dask(folder, "worker", address, *options, *flags)


def claiming(folder, **versions):
    """The flags that make a scheduler or worker report these versions, and die of `client.run`."""
    source = f"""
        import os, distributed.versions as v, distributed.worker as w
        v.get_package_info = lambda packages, real=v.get_package_info: real(packages) | {versions}
        w.run = lambda *_, **__: os._exit(1)
    """
    return "--preload", python_bot(folder, source, "claims")


@contextmanager
def scheduler(folder, workers, *flags):
    skip_on_windows(NO_DASK)
    note = folder / "scheduler.json"
    with ExitStack() as stack:
        process = stack.enter_context(
            dask(folder, "scheduler", "--port=0", "--scheduler-file", note, *flags)
        )
        until(lambda: note.exists() and note.read_text().rstrip().endswith("}"))
        address = json.loads(note.read_text())["address"]
        for _ in range(workers):
            stack.enter_context(worker(folder, address))
        yield address, process


@pytest.mark.slow
def test_a_cluster_plays_the_same_games_and_stops_when_told(tmp_path):
    home, pids = tmp_path / "home", tmp_path / "pids"
    home.mkdir()
    python_bot(home, GOOD, "tactics")
    shipped = python_bot(home, "from tactics import turn", "shipped")
    broken = python_bot(home, f"open({shipped!r})", "broken")
    # The workers' folder has another program of this name.
    exec_bot(home, "for tick in ticks(): answer(tick)", "program")
    exec_bot(tmp_path, "sys.exit(1)", "program")
    program = f"exec:cd {shlex.quote(str(home))} && {shlex.quote(sys.executable)} program.py"
    words = ["tournament", "virus", shipped, broken, program, "--games", 2, "--seed", 4]
    words += [*STANDARD, "--ticks", 40, "--json", *PATIENT_FLAGS]
    slow = f"""
        import os, time
        print(os.getpid(), file=open({str(pids)!r}, "a"), flush=True)
        def turn(view):
            time.sleep(0.3)
    """
    with scheduler(tmp_path, workers=2) as (address, process):
        there, here = run(*words, "--scheduler", address), run(*words, "--jobs", 1)
        assert there.returncode == 0, there.stderr
        assert json.loads(there.stdout) == json.loads(here.stdout)
        assert "PermissionError" in there.stderr and "It was confined" in there.stderr
        assert f'File "{broken}"' in there.stderr

        endless = [*VWTUI, "tournament", "virus", python_bot(home, slow), "idle", "--trust"]
        for stop, status, message in [
            (lambda program: program.send_signal(signal.SIGTERM), 130, "Stopped after 0 of 20"),
            (lambda program: process.kill(), 1, f"the cluster at {address} failed"),
        ]:
            pids.write_text("")
            with subprocess.Popen(
                [*endless, "--scheduler", address],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            ) as program:
                try:
                    until(pids.read_text)
                    stop(program)
                    said = program.communicate(timeout=60)[0]
                finally:
                    program.kill()
            assert program.returncode == status, said
            assert message in said
            assert "Traceback" not in said
            if status == 130:
                until(lambda: not alive(map(int, pids.read_text().split())))


@pytest.mark.slow
@pytest.mark.parametrize("confine", [True, False])
def test_a_bots_files_travel_to_a_worker_that_lacks_them(tmp_path, confine):
    files = {"ann.zip": {"hw/bot.py": "open('data')\n" + IDLE, "hw/data": ""}, "v1/data": ""}
    home = hand_in(tmp_path / "home", files)
    exec_bot(home / "v1", "open('data')\nfor tick in ticks(): answer(tick)")
    bots = [f"student:{home}/ann.zip", f"exec:cd {home}/v1 && {sys.executable} bot.py"]
    plan = Plan.make("virus", bots, 2, 1, {"ticks": 3}, replace(PATIENT, confine=confine))
    with scheduler(tmp_path, 1) as (address, _):
        records = cluster.play_on_cluster(plan, address, jobs=1)
        first = next(records)
        shutil.rmtree(home)
        assert [record.faults for record in (first, *records)] == [(), ()]


@pytest.mark.slow
def test_a_worker_that_cannot_confine_runs_no_bot_without_trust(tmp_path):
    unable = "from vwtui.bots import confinement\nconfinement.obstacle = lambda: 'it is too old'"
    bot = python_bot(tmp_path, f"open({str(ran := tmp_path / 'ran')!r}, 'w')\n{IDLE}")
    with (
        scheduler(tmp_path, 0) as (address, _),
        worker(tmp_path, address, "--preload", python_bot(tmp_path, unable, "unable")),
    ):
        words = "tournament", "virus", bot, "idle", "--games", 1, *QUICK, "--scheduler", address
        assert "cannot confine bots (it is too old)" in refusal(*words) and not ran.exists()
        assert call_json(*words, "--trust")["confined"] is False and ran.exists()


@pytest.mark.slow
def test_a_scheduler_of_another_dask_is_refused(tmp_path):
    flags = claiming(tmp_path, distributed="2019.1.0")
    refused = pytest.raises(UserError, match=r"the scheduler at .* has Dask 2019.1.0; it needs")
    with scheduler(tmp_path, 0, *flags) as (address, _), refused:
        next(cluster.play_on_cluster(Plan.make("virus", ["idle", "idle"]), address))


@pytest.mark.slow
def test_a_worker_on_another_python_is_refused_whenever_it_joins(tmp_path):
    plan = Plan.make("virus", ["idle", "idle"], 10_000)
    refusal = r"the worker at .* has Python 3.99; it needs Python 3\."
    with scheduler(tmp_path, 1) as (address, _):
        under_way = cluster.play_on_cluster(plan, address)
        next(under_way)
        with worker(tmp_path, address, *claiming(tmp_path, python="3.99.0.final.0")) as odd:
            for records in under_way, cluster.play_on_cluster(plan, address):
                with pytest.raises(UserError, match=refusal):
                    until(lambda: not next(records))  # noqa: B023
            assert odd.poll() is None


@pytest.mark.slow
def test_a_scheduler_with_no_workers_is_said_so(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.1)
    with scheduler(tmp_path, 0) as (address, _), pytest.raises(UserError, match="has no workers"):
        next(cluster.play_on_cluster(Plan.make("virus", ["idle", "idle"]), address))


def test_nobody_listening_is_said_so(monkeypatch, deaf_address):
    skip_on_windows(NO_DASK)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with pytest.raises(UserError, match="no Dask scheduler answers"):
        next(cluster.play_on_cluster(Plan.make("virus", ["idle", "idle"]), deaf_address))


def test_a_malformed_address_is_named():
    said = refusal("tournament", "virus", "idle", "idle", "--scheduler", "127.0.0.1:port")
    assert "'127.0.0.1:port' is no scheduler's address" in said


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert ".[cluster]" in refusal("tournament", "virus", "idle", "idle", "--scheduler", "x:port")
