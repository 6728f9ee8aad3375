"""What a confined bot needs of this machine: its runtime's files, and a few variables."""

import os
import re
import shutil
import site
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import vwtui
from vwtui.bots.python.interpreter import LAUNCHER, our_libraries, venv_setting

# Not all of /usr, /etc or /proc: they also hold people's work, keys and other programs' arguments.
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
"""A bot's own script may start these."""
_VARIABLES = re.compile(
    r"PATH|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|JAVA_HOME|CLASSPATH|NODE_PATH|PYTHONHASHSEED"
    r"|PYENV_VERSION|(OMP|MKL|OPENBLAS)_NUM_THREADS"
)
_FIRST_LINE = re.compile(rb"#![ \t]*(?:/usr/bin/env +(?:-S +)?)?([^\s\0]+)")


def environment(scratch: Path) -> dict[str, str]:
    passed = {name: value for name, value in os.environ.items() if _VARIABLES.fullmatch(name)}
    # With the launcher's folder on its path, any Python can import vwtui.
    python_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(LAUNCHER)]))
    own = {"HOME": str(scratch), "TMPDIR": str(scratch)}
    return passed | own | {"PYTHONPATH": python_path, "PYTHONUSERBASE": site.getuserbase()}


def runtime_paths(command: Sequence[str], folder: Path) -> list[Path]:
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
    """A student's environment could name any program, to be given the files around that."""
    return os.path.isfile(program) and program.resolve().name.startswith("python")


def _installed_with(program: str) -> Iterator[Path]:
    """A program, and the libraries beside its `bin`. So too for each link on the way to it."""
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
