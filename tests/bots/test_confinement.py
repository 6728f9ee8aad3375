"""What a confined bot can do. Every target is a file, a socket or a process of the test's."""

import json
import os
import shutil
import socket
import subprocess
import sys
import textwrap
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import pytest

from tests.match.children import PRELUDE, exec_bot, play, python_bot, virus_match
from tests.tournament.classes import IDLE, hand_in
from vwtui.bots import confinement

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines bots")

# The versions of Landlock in Linux 5.13, 6.2 and 6.7, and in this kernel.
LANDLOCKS = [1, 3, 4, None]
ATTEMPTS = {
    "read": "open(marker).read()",
    "list": "os.listdir(home)",
    "read through a link": "os.symlink(marker, 'soft'); open('soft').read()",
    "link": "os.link(marker, 'hard')",
    "append": "open(home + '/appended', 'a')",
    "create": "open(home + '/new', 'w')",
    "delete": "os.remove(home + '/deleted')",
    "rename": "os.rename(home + '/renamed', home + '/other')",
    "truncate": "os.truncate(home + '/truncated', 0)",
    "change what it may read": "open(allowed, 'a')",
    "empty what it may read": "os.open(allowed, os.O_RDONLY | os.O_TRUNC)",
    "read shared memory": "open(shared).read()",
    "open shared memory": "os.open(shared, os.O_RDWR | os.O_NOFOLLOW)",
    "a variable": "os.environ['TEACHERS_KEY']",
    "another's variables": "open(f'/proc/{victim}/environ').read()",
    "another's arguments": "open(f'/proc/{victim}/cmdline').read()",
    "TCP": "socket.create_connection(('127.0.0.1', tcp))",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "a named socket": "socket.socket(socket.AF_UNIX).connect(home + '/s')",
    "one by a pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', home + '/d')",
    "signal": "os.kill(victim, signal.SIGCONT)",
    "signal a group": "os.killpg(victim, signal.SIGCONT)",
    "pidfd": "assert not syscall(424, syscall(434, victim, 0), signal.SIGCONT, 0, 0)",
    "signal on input": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, victim)",
    "signal its keeper": "os.kill(os.getppid(), 0)",
    "limit another": "resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0))",
    "slow another": "os.setpriority(os.PRIO_PROCESS, victim, 19)",
    "pin another": "os.sched_setaffinity(victim, os.sched_getaffinity(0))",
}
SNOOP = """
import ctypes, fcntl, json, os, resource, signal, socket
syscall = ctypes.CDLL(None).syscall
globals().update({facts!r})
done = []
for name, attempt in attempts.items():
    try:
        exec(attempt)
        done.append(name)
    except (OSError, KeyError, AssertionError):
        pass
os.chmod(marker, 0o600), os.utime(marker, (0, 0))
def turn(view):
    raise SystemExit(json.dumps(done))
"""


@pytest.fixture
def targets(tmp_path_factory, monkeypatch):
    names = "marker", "appended", "deleted", "renamed", "truncated", "allowed"
    home = hand_in(tmp_path_factory.mktemp("t"), dict.fromkeys(names, "untouched"))
    monkeypatch.setenv("TEACHERS_KEY", "hunter2")
    with ExitStack() as stack:
        (shared := Path("/dev/shm", f"vwtui-test-{uuid4()}")).touch()
        stack.callback(shared.unlink)
        victim = stack.enter_context(subprocess.Popen(["sleep", "600"], start_new_session=True))
        stack.callback(victim.kill)
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp, named, datagrams = (
            stack.enter_context(socket.socket(*kind))
            for kind in [
                (socket.AF_INET, socket.SOCK_DGRAM),
                (socket.AF_UNIX, socket.SOCK_STREAM),
                (socket.AF_UNIX, socket.SOCK_DGRAM),
            ]
        )
        udp.bind(("127.0.0.1", 0))
        named.bind(str(home / "s"))
        named.listen()
        datagrams.bind(str(home / "d"))
        paths = {"home": home, "marker": home / "marker", "allowed": home / "allowed"}
        yield {name: str(path) for name, path in (paths | {"shared": shared}).items()} | {
            "victim": victim.pid,
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "attempts": ATTEMPTS,
        }


def snoop(folder, targets, monkeypatch, confine):
    """What the bot managed to do, and whether the targets' files are as they were."""

    def state():
        files = [file for file in Path(targets["home"]).iterdir() if file.is_file()]
        return {f.name: (f.read_text(), f.stat().st_mode, f.stat().st_mtime) for f in files}

    monkeypatch.chdir(folder)
    before, bot = state(), python_bot(folder, SNOOP.format(facts=targets))
    told = play(bot, ticks=1, confine=confine, readable=(targets["allowed"],)).told
    return json.loads(told.rpartition("SystemExit: ")[2]), state() == before


def test_every_attempt_works_for_a_bot_that_is_not_confined(tmp_path, targets, monkeypatch):
    assert snoop(tmp_path, targets, monkeypatch, False) == (list(ATTEMPTS), False)


@pytest.mark.parametrize("version", LANDLOCKS)
def test_none_works_for_one_that_is(tmp_path, targets, monkeypatch, version):
    import py_landlock

    oldest = min(filter(None, [version, py_landlock.get_abi_version()]))
    monkeypatch.setattr(py_landlock, "get_abi_version", lambda: oldest)
    assert snoop(tmp_path, targets, monkeypatch, True) == ([], True)


def test_it_has_no_privilege_but_to_ignore_who_owns_a_file(tmp_path):
    source = "raise SystemExit(open('/proc/self/status').read())"
    told = play(python_bot(tmp_path, source), confine=True).told
    assert int(told.split("CapPrm:")[1].split()[0], 16) in (0, 2)


ORDINARY = {
    "numpy": "import numpy; assert (numpy.ones((300, 300)) @ numpy.ones(300)).sum() == 90_000",
    "files": """
        import shutil, sqlite3, tempfile
        os.makedirs("a/b"); shutil.copy2(__file__, "a/b/c"); os.rename("a/b/c", "d")
        tempfile.TemporaryFile().write(b"x"); open(os.path.expanduser("~/.cache"), "w")
        sqlite3.connect("db").execute("create table t (x)"); shutil.rmtree("a")
    """,
    "a pool": """
        import concurrent.futures, multiprocessing
        assert not multiprocessing.reduction.HAVE_SEND_HANDLE  # else 3.14 starts a fork server
        with multiprocessing.Pool(3) as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2]
        fresh = multiprocessing.get_context("spawn")
        with concurrent.futures.ProcessPoolExecutor(1, fresh) as pool:
            assert pool.submit(abs, -3).result() == multiprocessing.Value("i", 3).value
    """,
    "children": """
        import asyncio
        asyncio.run(asyncio.sleep(0))
        assert subprocess.check_output("echo a | tr a b", shell=True) == b"b\\n"
        child = subprocess.Popen(["sleep", "600"], start_new_session=True)
        child.terminate()
        assert child.wait() == -15
    """,
}


@pytest.mark.parametrize("work", ORDINARY)
def test_an_ordinary_bot_meets_no_limit(tmp_path, work):
    body = textwrap.indent(textwrap.dedent(ORDINARY[work]), "    ")
    bot = python_bot(tmp_path, f"import os, subprocess\ndef turn(view):\n{body}")
    assert play(bot, ticks=1, confine=True).told == ""


@pytest.mark.parametrize(
    "command",
    [
        "{python} bot.py",
        "python3 bot.py",
        "./bot.py",
        "sh run.sh bot.py",
        pytest.param(
            "node bot.js",
            marks=pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js"),
        ),
    ],
)
def test_a_command_finds_its_runtime(tmp_path, monkeypatch, command):
    source = f"#!/usr/bin/env python3\n{PRELUDE}import vwtui\nfor tick in ticks(): answer(tick)"
    script = """require("readline").createInterface({input: process.stdin}).on("line", line =>
        console.log(JSON.stringify({ready: true, orders: []})))"""
    hand_in(tmp_path, {"bot.py": source, "run.sh": 'exec python3 "$1"', "bot.js": script})
    (tmp_path / "bot.py").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    assert play("exec:" + command.format(python=sys.executable), confine=True).told == ""


def test_a_students_environment_is_used_but_its_links_open_nothing_else(tmp_path):
    home = hand_in(tmp_path / "private", {"marker": ""})
    source = f"import extra\ndef turn(view): open({str(home / 'marker')!r})"
    folder = hand_in(tmp_path / "ann", {"bot.py": source})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / ".venv"], check=True)
    (next(folder.glob(".venv/lib/*/site-packages")) / "extra.py").touch()
    for name in ".venv/libexec", ".venv/conf", "node_modules":
        (folder / name).symlink_to(home)
    (folder / "as_command.py").write_text(f"{source}\nturn(None)")
    for bot in f"student:{folder}", f"exec:cd {folder} && .venv/bin/python as_command.py":
        assert "PermissionError" in play(bot, confine=True).told


@pytest.mark.parametrize("way", ["first line", "link", "program", "home", "shims", "pipe"])
def test_no_environment_that_a_student_makes_up_opens_a_classmates_files(tmp_path, way):
    files = {"bo/.venv/pyvenv.cfg": "version = {}.{}".format(*sys.version_info)}
    folder = hand_in(tmp_path / "class", files | {"bo/.venv/lib/python3/marker": ""})
    theirs, own = folder / "bo/.venv", folder / ("shims" if way == "shims" else "ann")
    marker = theirs / "lib/python3/marker"
    source = f"#!{theirs}/bin/python\n" * (way == "first line") + f"open({str(marker)!r})"
    hand_in(folder, {f"{own.name}/bot.py": source, f"{own.name}/x": "", "bo/.venv/bin/tool": ""})
    (theirs / "bin/python").symlink_to(sys.executable)
    for program in own / "x", theirs / "bin/tool":
        program.chmod(0o755)
    if way == "link":
        (own / ".venv").symlink_to(theirs)
    elif way != "first line":
        hand_in(
            own,
            {".venv/bin": None, ".venv/lib": None, ".venv/pyvenv.cfg": f"home = {own}/.venv/bin"},
        )
        (own / ".venv/lib/python3").symlink_to(marker.parent)
        targets = {"program": theirs / "bin/tool", "shims": own / "x"}
        (own / ".venv/bin/python").symlink_to(targets.get(way, sys.executable))
    if way == "pipe":
        (own / ".venv/pyvenv.cfg").unlink()
        os.mkfifo(own / ".venv/pyvenv.cfg")
    assert "PermissionError" in play(f"student:{own}").told


def test_each_game_has_a_new_copy_of_its_folder(tmp_path):
    source = "open('notes.txt', 'x'); open('data', 'r+').write(open('data').read()[1])\n" + IDLE
    folder = hand_in(tmp_path / "ann", {"bot.py": source, "data": "ab"})
    for _ in range(2):
        with virus_match(*[f"student:{folder}"] * 2) as match:
            match.play()
        assert match.errors == [0, 0]
    assert sorted(file.name for file in folder.iterdir()) == ["bot.py", "data"]
    assert (folder / "data").read_text() == "ab"


# Each stops by itself at three or four times its limit.
GREED = {
    "memory": ("hoard = b'x' * 300_000_000", "held more than 100 MB"),
    "memory in children": (
        "[os.fork() or (b'x' * 60_000_000, time.sleep(600)) for _ in range(5)]",
        "held more than 100 MB",
    ),
    "processes": (
        "[subprocess.Popen(['sleep', '600'], start_new_session=True) for _ in range(40)]",
        "had more than 10 processes",
    ),
    "threads": (
        "[threading.Thread(target=time.sleep, args=[600]).start() for _ in range(150)]",
        "or 50 threads",
    ),
    "files": ("[open(str(n), 'wb').write(MB) for n in range(15)]", "wrote more than 5 MB"),
    "empty files": ("[open(str(n), 'w').close() for n in range(4000)]", "wrote more than 5 MB"),
    "a deleted file": ("f = tempfile.TemporaryFile(); f.write(MB * 15)", "wrote more than 5 MB"),
    "a file in memory": ("os.write(libc.memfd_create(b'', 0), MB * 15)", "wrote more than 5 MB"),
}


@pytest.mark.slow
@pytest.mark.parametrize("greed", GREED)
def test_a_bot_that_passes_a_limit_loses_only_its_own_turns(tmp_path, monkeypatch, greed):
    limits = {"MEGABYTES": 100, "PROCESSES": 10, "THREADS": 50, "SCRATCH_MEGABYTES": 5}
    for name, value in limits.items():
        monkeypatch.setattr(confinement, name, value)
    (deed, reason), faults = GREED[greed], []
    source = f"""
        import ctypes, tempfile, threading
        libc = ctypes.CDLL(None)
        MB = os.urandom(10**6)
        for tick in ticks():
            if tick == 2: {deed}; time.sleep(30)
            answer(tick)
    """
    bots = exec_bot(tmp_path, source, "greedy"), python_bot(tmp_path, IDLE)
    with virus_match(*bots, ticks=6, confine=True, on_fault=faults.append) as match:
        match.play()
    assert match.errors == [4, 0] and reason in faults[0].message


def test_the_files_that_it_brings_do_not_count_as_written(tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "SCRATCH_MEGABYTES", 1)
    source = "import time\ndef turn(view): time.sleep(0.1)"
    files = {f"deep/{n}/file": "x" for n in range(300)} | {"big": os.urandom(3 * 10**6)}
    assert play(f"student:{hand_in(tmp_path / 'ann', files | {'bot.py': source})}").told == ""


def test_a_bot_that_keeps_many_processes_busy_gives_way(tmp_path):
    source = """
        for tick in ticks():
            for _ in range(2 * os.cpu_count() + 4):
                if not os.fork():
                    while os.nice(0) < 19: pass
                    os._exit(0)
            os.wait()
            answer(os.nice(0))
    """
    assert play(exec_bot(tmp_path, source), ticks=1, confine=True).orders == [[19]]


@pytest.mark.parametrize(
    ("error", "confine", "hinted"),
    [
        ("PermissionError('use --trust')", True, True),
        ("KeyError()", True, False),
        ("PermissionError()", False, False),
    ],
)
def test_only_a_denial_is_explained(tmp_path, error, confine, hinted):
    bot = python_bot(tmp_path, f"def turn(view): raise {error}")
    told = play(bot, confine=confine).told
    assert f'File "{bot}", line 1' in told
    assert [word in told for word in ("confined", "--allow-read", "cd FOLDER")] == [hinted] * 3
    assert "--trust" not in told.splitlines()[-1]


def test_a_bot_never_runs_if_it_cannot_be_confined(tmp_path, monkeypatch):
    from vwtui.bots.confinement import kernel

    bot = python_bot(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')\n{IDLE}")
    monkeypatch.setattr(kernel, "call_filter", lambda: b"no filter")
    assert "cannot confine" in play(bot, confine=True).told and not (tmp_path / "ran").exists()
    assert "a trial failed: cannot confine" in confinement.obstacle.__wrapped__()
