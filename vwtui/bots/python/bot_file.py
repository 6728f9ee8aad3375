"""Loads a user's Python file as a bot, which runs its code, and formats its errors."""

import ast
import builtins
import contextlib
import inspect
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

import vwtui
from vwtui.errors import UserError
from vwtui.files import NOT_UTF8, naming, read_bytes
from vwtui.game import AnyBot, Bot
from vwtui.games import TITLES

MAX_BOT_BYTES = 10_000_000
PYTHON_VARIABLE = "VWTUI_PYTHON"
_MAIN = "__main__"
_ALIAS = "vwtui_bot"
_OUR_FOLDER = Path(vwtui.__file__).parent


class FunctionBot(Bot[Any, Any]):
    """Plays by `turn(view)`, or by `turn(view, refused)`."""

    def __init__(self, turn: Callable[..., Iterable[Any] | None]) -> None:
        self._turn = turn
        self._wants_refused = False
        with contextlib.suppress(KeyError, ValueError):
            # With a default, or behind a decorator, the name may be for the bot's own use.
            asked = inspect.signature(turn, follow_wrapped=False).parameters["refused"]
            self._wants_refused = asked.default is asked.empty

    def turn(self, view: Any) -> Iterable[Any] | None:
        return self._turn(view, refused=self.refused) if self._wants_refused else self._turn(view)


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


def read_source(path: Path) -> str:
    """Reads a bot's file in the encoding that its `# coding:` line names, or else as UTF-8."""
    with naming(path):
        data = read_bytes(path, MAX_BOT_BYTES)
        with contextlib.suppress(SyntaxError, ValueError, LookupError):
            if "\0" not in (source := decode_source(data)):
                return source
        raise UserError(f"{NOT_UTF8}, or name its encoding in a `# coding:` line")


def _run(path: Path) -> ModuleType:
    """Run the file as `__main__`, which is where pickle and process pools look for its code."""
    source = read_source(path)
    # Tracebacks then quote the text as it was read here, whatever the file's encoding.
    linecache.cache[str(path)] = (len(source), None, source.splitlines(True), str(path))
    module = sys.modules[_MAIN] = sys.modules[_ALIAS] = ModuleType(_MAIN)
    loader = SourceFileLoader(_MAIN, str(path))
    vars(module).update(
        __file__=str(path), __loader__=loader, __builtins__=builtins, __alias__=_ALIAS
    )
    sys.path[:0] = dict.fromkeys([str(path.resolve().parent), str(path.parent)])
    sys.argv = [str(path)]
    exec(compile(_without_main_block(source, path), path, "exec"), vars(module))
    return module


def _without_main_block(source: str, path: Path) -> ast.Module | str:
    """Make `__name__` read as the alias, so that `if __name__ == "__main__":` is skipped."""
    if "__name__" not in source:
        return source
    tree = ast.parse(source, path)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id == "__name__" and type(node.ctx) is ast.Load:
            node.id = "__alias__"
    return tree


def _bot_classes(module: ModuleType) -> list[type[AnyBot]]:
    """Finds the file's own bot classes, else those that it imports. Base classes are left out."""
    classes = [
        found
        for found in vars(module).values()
        if isinstance(found, type)
        and issubclass(found, Bot)
        and not found.__module__.startswith("vwtui.")
    ]
    classes = list(dict.fromkeys([c for c in classes if c.__module__ == _MAIN] or classes))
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
    ours = file.is_relative_to(_OUR_FOLDER) or file == Path(contextlib.__file__)  # `naming` uses it
    return file == bot_file or not ours
