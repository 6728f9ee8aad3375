"""Chooses the Python that runs a bot's file."""

import os
import re
import shutil
import site
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

from vwtui.bots.files import imported_modules, with_imports
from vwtui.bots.python.bot_file import PYTHON_VARIABLE
from vwtui.errors import UserError
from vwtui.files import expand_home
from vwtui.text import quoted

LAUNCHER = Path(__file__).with_name("launcher")
_OLDEST_PYTHON = (3, 11)


def bot_file_command(bot: Path, libraries: Iterable[str], *, is_copy: bool = False) -> list[str]:
    """Returns the command that runs a bot's file. In a copy, the `#!` line is ignored."""
    python, origin = _choose(bot, libraries, heed_first_line=not is_copy)
    cache_tag = sys.implementation.cache_tag
    return [python, str(LAUNCHER), str(bot), origin, cache_tag, *our_libraries()]


def named_python() -> str | None:
    """Returns the Python that $VWTUI_PYTHON names, as a program or as an environment's folder."""
    if not (named := os.environ.get(PYTHON_VARIABLE)):
        return None
    named = expand_home(named)
    if python := shutil.which(named) or _python_in(Path(named)):
        return str(Path(python).absolute())
    raise UserError(f"{PYTHON_VARIABLE} is {quoted(named, 200)}, and there is no Python there")


def likeliest_venv(bot: Path, *, heed_first_line: bool = True) -> Path | None:
    """The environment that the bot would run in. A copy of the bot links to it."""
    return next((venv for venv, _ in _venvs(bot, heed_first_line)), None)


def venv_setting(venv: Path, key: str) -> str:
    """Reads a value from `pyvenv.cfg`, with care, since a student may have supplied the file."""
    with suppress(OSError):
        if (venv / "pyvenv.cfg").is_file():
            with (venv / "pyvenv.cfg").open("rb") as file:
                found = re.search(rf"(?m)^{key} *= *(.+)", os.fsdecode(file.read(10_000)))
            return found[1].strip() if found else ""
    return ""


def _venv_near(bot: Path) -> Path | None:
    """The nearest virtual environment beside the bot or above it."""
    for folder in bot.resolve().parents:
        for venv in folder / ".venv", folder / "venv":
            with suppress(OSError):
                # Anyone can leave an environment in a shared folder such as /tmp.
                owners = {0, bot.stat().st_uid, os.getuid() if sys.platform != "win32" else 0}
                if {venv.lstat().st_uid, (venv / "pyvenv.cfg").stat().st_uid} <= owners:
                    return venv
    return None


def _choose(bot: Path, libraries: Iterable[str], heed_first_line: bool) -> tuple[str, str]:
    """Returns a Python, and a phrase that says how it was chosen."""
    if python := named_python():
        return python, f"named by {PYTHON_VARIABLE}"
    origin = "vwtui's own"
    for venv, found_as in _venvs(bot, heed_first_line):
        if objection := _objection(venv, bot, libraries):
            origin += f"; {venv} {objection}"
        else:
            return str(_python_in(venv)), found_as
    return sys.executable, origin


def _venvs(bot: Path, heed_first_line: bool) -> Iterator[tuple[Path, str]]:
    """The environments that could be the bot's, the likeliest first."""
    with suppress(OSError, ValueError), bot.open("rb") as file:
        if shebang := re.match(rb"(?:\xef\xbb\xbf)?#!\s*(.+)[/\\]python", file.readline(4_096)):
            venv = (bot.parent / os.fsdecode(shebang[1])).parent
            if heed_first_line and (venv / "pyvenv.cfg").is_file():
                yield venv, "named by the bot's #! line"
    near = _venv_near(bot)
    if beside := near and near.parent == bot.resolve().parent:
        yield near.resolve(), "found beside the bot"
    active = os.environ.get("VIRTUAL_ENV")
    if active and Path(active).resolve() != Path(sys.prefix).resolve():  # `uv run` sets it to ours
        yield Path(active).absolute(), "the active environment"
    if near and not beside:
        yield near, "found above the bot"


def _objection(venv: Path, bot: Path, libraries: Iterable[str]) -> str | None:
    """Returns a reason to prefer our own Python to this environment, if there is one."""
    version = _version_of(venv)
    if not version or not _python_in(venv):
        return "has no working Python"
    if version < _OLDEST_PYTHON:
        return "has Python {}.{}, which is too old".format(*version)
    if version == sys.version_info[:2]:  # the launcher lends it our libraries
        return None
    needed = set(libraries)
    with suppress(UserError):  # the bot's process will say why a file cannot be read
        needed = needed.union(*(imported_modules(f.data) for f in with_imports(bot).values()))
    needed.discard("vwtui")
    folders = [*venv.glob("lib/*/site-packages"), venv / "Lib" / "site-packages"]
    theirs, ours = _installed(needed, folders), _installed(needed, our_libraries())
    return f"lacks {', '.join(sorted(ours - theirs))}" if theirs < ours else None


def _version_of(venv: Path) -> tuple[int, int] | None:
    found = re.match(r"(\d{1,3})\.(\d{1,3})", venv_setting(venv, r"version\w*"))
    return (int(found[1]), int(found[2])) if found else None


def _python_in(folder: Path) -> str | None:
    # WSL and Windows share folders, and neither can use the other's environment.
    places = ["Scripts/python.exe", "python.exe"] if sys.platform == "win32" else ["bin/python"]
    return next(filter(None, (shutil.which(folder.absolute() / place) for place in places)), None)


def _installed(modules: set[str], folders: Iterable[Path | str]) -> set[str]:
    path = [str(folder) for folder in folders]
    return {module for module in modules if PathFinder.find_spec(module, path)}


def our_libraries() -> list[str]:
    """Where this Python's libraries are installed."""
    places = {*site.getsitepackages(), site.getusersitepackages()}
    return [folder for folder in sys.path if folder in places]
