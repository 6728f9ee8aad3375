"""A real Dask scheduler and workers, on localhost."""

import json
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.match.children import PATIENT_FLAGS, alive, exec_bot, python_bot, until
from tests.program import VWTUI, refusal, run
from vwtui.errors import UserError
from vwtui.tournament import bot_bundle, cluster
from vwtui.tournament.bot_bundle import BotBundle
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


def test_a_cluster_plays_the_same_games_and_stops_when_told(tmp_path):
    home, pids = tmp_path / "home", tmp_path / "pids"
    home.mkdir()
    python_bot(home, "from vwtui.games.virus.starter import turn", "tactics")
    shipped = python_bot(home, "from tactics import turn", "shipped")
    # It fails anywhere, and its message tells whether it ran from its own folder.
    broken = python_bot(home, "raise OSError('home' in __file__.split('/')[-2])", "broken")
    # The workers' folder has another program of this name.
    exec_bot(home, "for tick in ticks(): answer(tick)", "program")
    exec_bot(tmp_path, "sys.exit(1)", "program")
    program = f"exec:cd {shlex.quote(str(home))} && {shlex.quote(sys.executable)} program.py"
    words = ["tournament", "virus", shipped, broken, program, "--games", 2, "--seed", 4]
    words += ["--ticks", 40, "--json", *PATIENT_FLAGS]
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
        assert "OSError: False" in there.stderr
        assert "OSError: True" in here.stderr
        assert f'File "{broken}"' in there.stderr

        endless = [*VWTUI, "tournament", "virus", python_bot(home, slow), "idle"]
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


def test_a_scheduler_of_another_dask_is_refused(tmp_path):
    flags = claiming(tmp_path, distributed="2019.1.0")
    refused = pytest.raises(UserError, match=r"the scheduler at .* has Dask 2019.1.0; it needs")
    with scheduler(tmp_path, 0, *flags) as (address, _), refused:
        next(cluster.play_on_cluster(Plan.make("virus", ["idle", "idle"]), address))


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


def test_a_scheduler_with_no_workers_is_said_so(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.1)
    with scheduler(tmp_path, 0) as (address, _), pytest.raises(UserError, match="has no workers"):
        next(cluster.play_on_cluster(Plan.make("virus", ["idle", "idle"]), address))


def test_nobody_listening_is_said_so(monkeypatch, deaf_address):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with pytest.raises(UserError, match="no Dask scheduler answers"):
        next(cluster.play_on_cluster(Plan.make("virus", ["idle", "idle"]), deaf_address))


def test_a_malformed_address_is_named():
    said = refusal("tournament", "virus", "idle", "idle", "--scheduler", "127.0.0.1:port")
    assert "'127.0.0.1:port' is no scheduler's address" in said


def test_the_missing_extra_is_named():
    without_dask = "import sys; sys.modules['distributed'] = None; import vwtui.cli as c; c.main()"
    words = ["tournament", "virus", "idle", "idle", "--scheduler", "127.0.0.1:port"]
    done = subprocess.run([sys.executable, "-c", without_dask, *words], capture_output=True)
    assert done.returncode == 1
    assert b".[cluster]" in done.stderr


def test_a_bundle_holds_what_the_bot_imports_and_nothing_else(tmp_path, monkeypatch):
    (tmp_path / "kit").mkdir()
    bot = Path(python_bot(tmp_path, "import os, one\ndef turn(view):\n    from kit.two import x"))
    python_bot(tmp_path, "import bot, three", "one")
    for name in "kit/two", "three", "unrelated":
        python_bot(tmp_path, "not Python at all (", name)
    assert set(BotBundle.pack(bot).files) == {"bot.py", "one.py", "kit/two.py", "three.py"}
    monkeypatch.setattr(bot_bundle, "MAX_BUNDLE_BYTES", 80)
    with pytest.raises(UserError, match="over 80 bytes"):
        BotBundle.pack(bot)
