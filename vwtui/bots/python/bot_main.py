"""The child process that speaks the bot protocol for a Python file or a built-in bot.

Usage: python -m vwtui.bots.python.bot_main BOT
A bot's file is started through `launcher` instead, under its own Python.
"""

import json
import os
import random
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from vwtui.bots.protocol import LONGEST_ERROR, read_briefing, read_refused
from vwtui.bots.python.bot_file import PYTHON_VARIABLE, load_bot, own_traceback
from vwtui.bots.streams import borrow_terminal, take_pipes
from vwtui.game import AnyBot, Json
from vwtui.games import rules_of

_FAILURES = (Exception, SystemExit)
_NUMPY_RANDOM = "numpy.random"


class BotRunner:
    def __init__(self, name: str, start: Json, python: str) -> None:
        self._name = name
        self._python = python
        self._start = start
        self._briefing = read_briefing(start)
        self._built_in = False

    def replies(self, messages: Iterator[Json]) -> Iterator[str]:
        try:
            bot = self._join()
        except _FAILURES as error:
            yield _line({"ready": False, "error": self._describe(error)})
            return
        yield _line({"ready": True})
        for message in messages:
            if message["type"] == "turn":
                yield self._play(bot, message)

    def _join(self) -> AnyBot:
        self._rules = rules_of(self._start["game"])  # the bot's Python may lack what it imports
        self._built_in = self._name in self._rules.bots
        random.seed(seed := self._briefing.seed)
        _seed_numpy(seed)
        sys.meta_path.insert(0, _SeedNumpyOnImport(seed))
        bot = (
            self._rules.bots[self._name]()
            if self._built_in
            else load_bot(Path(self._name), self._rules.name)
        )
        _seed_numpy(seed)  # again, so that draws made while loading change no turn
        bot.join(self._briefing)
        if "memory" in self._start:
            bot.recall(self._start["memory"])
        return bot

    def _play(self, bot: AnyBot, message: Json) -> str:
        reply: Json = {"tick": message["tick"], "orders": []}
        view = self._rules.decode_view(message, self._briefing)
        bot.refused = read_refused(self._rules, message)
        failures: list[BaseException] = []
        try:
            orders = bot.play(message["tick"], view)
            encoded = [o if isinstance(o, dict) else self._rules.encode_order(o) for o in orders]
            _line(encoded)  # a dict that JSON cannot hold is the bot's error, not ours
            reply["orders"] = encoded
        except _FAILURES as error:
            failures.append(error)
        if failures := [*bot.slips, *failures]:
            reply["error"] = self._describe(failures[0])
            bot.slips.clear()
        if self._built_in:
            reply["memory"] = bot.memory()
        return _line(reply)

    def _describe(self, error: BaseException) -> str:
        if self._built_in:
            return "".join(traceback.format_exception(error))
        text = own_traceback(error, Path(self._name))
        if any(isinstance(e, ImportError) for e in (error, error.__cause__, error.__context__)):
            text += (
                f"\nThe bot was run by {self._python}. Install what it needs there, or choose "
                f"another Python: set {PYTHON_VARIABLE} to its path, or put a .venv beside the bot."
            )
        if type(error).__name__ == "BdbQuit":
            text += "\nTo stop at a breakpoint, play the game with: vwtui match ... --debug"
        return text[-LONGEST_ERROR:]


def _line(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=_plain) + "\n"


def _plain(value: Any) -> Any:
    """Convert numpy's values for JSON. Any other becomes its repr, which the match rejects."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _seed_numpy(seed: int) -> None:
    """Seeds numpy's generators, if they have been imported."""
    if generators := sys.modules.get(_NUMPY_RANDOM):
        generators.seed(seed)
        # `default_rng()` takes its seed from `randbits`. Forked workers must not all draw alike.
        entropy = random.Random(seed)
        generators.bit_generator.randbits = entropy.getrandbits
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=entropy.seed)


class _SeedNumpyOnImport:
    """Seeds numpy when a bot imports it. Importing it for every bot would slow the others."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _NUMPY_RANDOM else None
        if spec and spec.loader:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_seed(module: ModuleType) -> None:
                execute(module)
                _seed_numpy(self._seed)

            loader.exec_module = execute_and_seed
        return spec


def main(name: str, python: str = sys.executable) -> None:
    questions, answers = take_pipes()
    borrow_terminal()
    log = sys.stderr
    messages = map(json.loads, questions)
    with suppress(BrokenPipeError, StopIteration), answers:
        for reply in BotRunner(name, next(messages), python).replies(messages):
            with suppress(OSError, ValueError):  # half a line belongs to this turn too
                log.flush()
            answers.write(reply)


if __name__ == "__main__":
    main(sys.argv[1])
