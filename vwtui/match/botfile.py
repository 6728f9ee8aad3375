"""Loads a user's Python file as a bot, and words its errors. This runs the file's code."""

import contextlib
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import vwtui
from vwtui.errors import UserError
from vwtui.files import naming, read_text
from vwtui.game import AnyBot, Bot
from vwtui.games import TITLES

MAX_BOT_BYTES = 10_000_000
_MODULE = "vwtui_bot"
_OUR_FOLDER = Path(vwtui.__file__).parent


class FunctionBot(Bot[Any, Any]):
    def __init__(self, turn: Callable[[Any], Iterable[Any] | None]) -> None:
        self._turn = turn

    def turn(self, view: Any) -> Iterable[Any] | None:
        return self._turn(view)


def load_bot(path: Path, game: str) -> AnyBot:
    module = _run(path)
    homes = [str(getattr(value, "__module__", "")) for value in vars(module).values()]
    meant = [name for name in TITLES if any(h.startswith(f"vwtui.games.{name}.") for h in homes)]
    if meant and game not in meant:
        raise UserError(f"{path} is a bot for {TITLES[meant[0]]}, not for {TITLES[game]}")
    if callable(turn := getattr(module, "turn", None)):
        return FunctionBot(turn)
    classes = _bot_classes(module)
    if not classes:
        raise UserError(f"{path} defines no turn(view) function and no bot class")
    if len(classes) > 1:
        names = ", ".join(found.__name__ for found in classes)
        raise UserError(f"{path} defines several bot classes ({names}); keep one")
    return classes[0]()


def _run(path: Path) -> ModuleType:
    with naming(path):
        source = read_text(path, MAX_BOT_BYTES)
    # Tracebacks then quote the text as it was read here, whatever the file's encoding.
    linecache.cache[str(path)] = (len(source), None, source.splitlines(True), str(path))
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = str(path)
    sys.path.insert(0, str(path.parent))
    sys.argv = [str(path)]
    exec(compile(source, path, "exec"), vars(module))
    return module


def _bot_classes(module: ModuleType) -> list[type[AnyBot]]:
    """The file's own bot classes, else those it imports from its siblings; not their bases."""
    classes = [
        found
        for found in vars(module).values()
        if isinstance(found, type)
        and issubclass(found, Bot)
        and not found.__module__.startswith("vwtui.")
    ]
    classes = list(dict.fromkeys([c for c in classes if c.__module__ == _MODULE] or classes))
    return [c for c in classes if not any(o is not c and issubclass(o, c) for o in classes)]


def own_traceback(error: BaseException, path: Path) -> str:
    """The traceback of an error in the bot file at `path`, without this package's frames."""
    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        link = pending.pop()
        link.stack[:] = [frame for frame in link.stack if _is_authors(Path(frame.filename), path)]
        pending += filter(None, [link.__cause__, link.__context__])
    if report.stack:
        return "".join(report.format()).rstrip()
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, NotImplementedError):
        return f"the bot class in {path} lacks the method that plays a turn"
    return "".join(report.format_exception_only()).rstrip()


def _is_authors(file: Path, bot_file: Path) -> bool:
    ours = file.is_relative_to(_OUR_FOLDER) or file == Path(contextlib.__file__)  # as `naming` is
    return file == bot_file or not ours
