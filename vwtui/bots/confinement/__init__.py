"""Keeps a bot to its own files, its own processes, and its share of the machine.

It uses no namespaces, which Ubuntu 24.04 and containers restrict, and no cgroups, which need root.
"""

import marshal
import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import vwtui
from vwtui.bots.files import scratch_folder
from vwtui.bots.python.interpreter import LAUNCHER, our_libraries, venv_setting
from vwtui.bots.streams import fill_closed_streams

MEGABYTES = 1_000
SCRATCH_MEGABYTES = 100
"""What a bot may write, on top of the files that it brings."""
PROCESSES = max(64, 2 * (os.cpu_count() or 1))
THREADS = 16 * PROCESSES

# Imported by itself, the warden has cached bytecode, and loads none of our packages.
_WARDEN = f"""import sys; sys.path.append({str(Path(__file__).parent)!r})
import warden; warden.main(*sys.argv[1:])"""

# Only parts of /usr, /etc and /proc are readable: the rest may hold people's work and keys.
_SYSTEM = """
    bin sbin lib* usr/bin usr/sbin usr/lib* usr/share usr/include usr/local/bin usr/local/lib*
    nix/store gnu/store etc/ld.so.* etc/localtime etc/timezone etc/passwd etc/group
    etc/nsswitch.conf etc/os-release etc/mime.types etc/java* etc/python* etc/perl etc/mono
    etc/ssl/openssl.cnf etc/crypto-policies dev/zero dev/random dev/urandom
    proc/cpuinfo proc/meminfo proc/stat proc/cgroups sys/devices/system/cpu sys/fs/cgroup
"""
_BESIDE_BIN = ("lib", "lib64", "libexec", "pyvenv.cfg")
_BESIDE_JAVAS_BIN = (*_BESIDE_BIN, "conf", "release")
_USUAL_RUNTIMES = ("python3", "java", "node")
"""Every bot may read these runtimes, since its own script may start one."""
_VARIABLES = re.compile(
    r"PATH|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|JAVA_HOME|CLASSPATH|NODE_PATH|PYTHONHASHSEED"
    r"|PYENV_VERSION|(OMP|MKL|OPENBLAS)_NUM_THREADS"
)
_FIRST_LINE = re.compile(rb"#![ \t]*(?:/usr/bin/env +(?:-S +)?)?([^\s\0]+)")


@dataclass(frozen=True)
class Confinement:
    scratch: Path
    """The only folder that the bot can change."""
    brought_bytes: int = 0
    readable: Sequence[Path] = ()
    megabytes: int = MEGABYTES

    def environment(self) -> dict[str, str]:
        passed = {name: value for name, value in os.environ.items() if _VARIABLES.fullmatch(name)}
        # With the launcher's folder on its path, any Python can import vwtui.
        python_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(LAUNCHER)]))
        own = {"HOME": str(self.scratch), "TMPDIR": str(self.scratch)}
        return passed | own | {"PYTHONPATH": python_path, "PYTHONUSERBASE": site.getuserbase()}

    @contextmanager
    def under_warden(
        self, lifeline: int, command: Sequence[str], folder: Path
    ) -> Iterator[tuple[list[str], int]]:
        """Yields the command that runs `command` confined, and a descriptor for it to inherit."""
        from vwtui.bots.confinement import kernel

        readable = [*_runtime_paths(command, folder), *self.readable]
        ruleset = kernel.file_rules(readable, [self.scratch, Path(os.devnull)])
        try:
            settings = {
                "folder": str(folder),
                "scratch": str(self.scratch),
                "ruleset": ruleset,
                "seccomp_call": kernel.call_number("seccomp"),
                "seccomp_filter": kernel.call_filter(),
                "path_arguments": kernel.path_arguments(),
                "memory_bytes": self.megabytes * 10**6,
                "scratch_bytes": self.brought_bytes + SCRATCH_MEGABYTES * 10**6,
                "processes": PROCESSES,
                "threads": THREADS,
            }
            start = [sys.executable, "-I", "-S", "-c", _WARDEN, str(lifeline)]
            yield [*start, marshal.dumps(settings).hex(), *command], ruleset
        finally:
            os.close(ruleset)

    def limit_passed(self, status: int) -> str | None:
        """Says which limit the bot passed, if the warden's exit status stands for one."""
        from vwtui.bots.confinement import warden

        return {
            warden.OVER_MEMORY: f"held more than {self.megabytes:,} MB (--memory-limit)",
            warden.OVER_PROCESSES: f"had more than {PROCESSES} processes or {THREADS:,} threads",
            warden.OVER_SCRATCH: f"wrote more than {SCRATCH_MEGABYTES} MB of files",
        }.get(status)


def missing_support() -> str | None:
    """What this system lacks to confine a bot, as far as that shows without trying."""
    if sys.platform != "linux":
        return "that needs Linux"
    from py_landlock import LandlockError, get_abi_version

    try:
        get_abi_version()
        from vwtui.bots.confinement.kernel import call_filter

        call_filter()
    except LandlockError as error:
        return f"that needs Linux 5.13 or later, with Landlock: {error}"
    except (RuntimeError, OSError) as error:
        return f"that needs libseccomp 2.5 or later: {error}"
    return None


@cache
def obstacle() -> str | None:
    """Why this system cannot confine a bot, found by trying. None if it can."""
    if missing := missing_support():
        return missing
    fill_closed_streams()
    lifeline, held = os.pipe()
    try:
        with (
            scratch_folder() as scratch,
            Confinement(scratch).under_warden(lifeline, ["true"], scratch) as (command, ruleset),
        ):
            tried = subprocess.run(command, pass_fds=[lifeline, ruleset], capture_output=True)
    finally:
        os.close(lifeline)
        os.close(held)
    if tried.returncode:
        return f"a trial failed: {tried.stderr.decode(errors='replace').strip()}"
    return None


def _runtime_paths(command: Sequence[str], folder: Path) -> list[Path]:
    """What `command` must read to run in `folder`, beyond the bot's own files."""
    program = str(folder / command[0]) if os.sep in command[0] else command[0]
    pythons = [folder / venv / "bin" / "python" for venv in (".venv", "venv")]
    programs = [program, _interpreter_of(program), *map(str, filter(_is_a_python, pythons))]
    paths = (path for each in programs for path in _installed_with(each))
    return list(dict.fromkeys([*_for_every_bot(os.environ.get("PATH", "")), *paths]))


@cache
def _for_every_bot(search_path: str) -> list[Path]:
    paths = [path for pattern in _SYSTEM.split() for path in Path("/").glob(pattern)]
    paths += [Path(vwtui.__file__).parent, *map(Path, our_libraries())]
    paths += Path(site.getuserbase()).glob("lib/python3*")
    # pyenv and its like keep every version beside their folder of shims.
    shims = (Path(each) for each in search_path.split(os.pathsep) if re.match("/.*/shims/?$", each))
    home = Path(os.path.expanduser("~"))
    paths += (each.parent for each in shims if not home.is_relative_to(each.parent))
    for program in sys.executable, *_USUAL_RUNTIMES:
        paths += _installed_with(program)
    return list(dict.fromkeys(paths))


def _interpreter_of(program: str) -> str:
    if os.path.isfile(file := shutil.which(program) or ""):
        with suppress(OSError), Path(file).open("rb") as script:
            if named := _FIRST_LINE.match(script.readline(256)):
                return os.fsdecode(named[1])
    return ""


def _is_a_python(program: Path) -> bool:
    """A student could link `python` to any program, so as to be allowed the files around it."""
    return os.path.isfile(program) and program.resolve().name.startswith("python")


def _installed_with(program: str) -> Iterator[Path]:
    """Yields a program, and the libraries beside its `bin` folder or that of a link to it."""
    if not (found := shutil.which(program)):
        return
    yield (file := Path(found).absolute())
    # An environment made with `--copies` has no link to the Python that it is from.
    base = Path(venv_setting(file.parent.parent, "home"), "python3")
    for link in [file, base] if base.is_absolute() and _is_a_python(base) else [file]:
        while True:  # the links cannot loop, since they lead to a program
            if (place := link.parent.resolve()).name == "bin":
                names = _BESIDE_JAVAS_BIN if link.name.startswith("java") else _BESIDE_BIN
                parts = (place.parent / name for name in names)
                yield from (part for part in parts if not part.is_symlink())
            if not link.is_symlink():
                break
            link = place / link.readlink()
