"""The child process that speaks the bot protocol for a Python file or a built-in bot.

Usage: python -m vwtui.match.host BOT
"""

import json
import os
import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from vwtui.game import AnyBot, Json
from vwtui.games import rules_of
from vwtui.match.botfile import load_bot, own_traceback
from vwtui.match.protocol import LONGEST_ERROR, read_briefing

_FAILURES = (Exception, SystemExit)


class Host:
    def __init__(self, name: str, start: Json) -> None:
        self._name = name
        self._start = start
        self._rules = rules_of(start["game"])
        self._briefing = read_briefing(start)
        self._built_in = name in self._rules.bots

    def replies(self, messages: Iterator[Json]) -> Iterator[str]:
        try:
            bot = self._join()
        except _FAILURES as error:
            yield _line({"ready": False, "error": self._account(error)})
            return
        yield _line({"ready": True})
        for message in messages:
            if message["type"] == "turn":
                yield self._play(bot, message)

    def _join(self) -> AnyBot:
        random.seed(self._briefing.seed)
        bot = (
            self._rules.bots[self._name]()
            if self._built_in
            else load_bot(Path(self._name), self._rules.name)
        )
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(self._briefing.seed)
        bot.join(self._briefing)
        if "memory" in self._start:
            bot.recall(self._start["memory"])
        return bot

    def _play(self, bot: AnyBot, message: Json) -> str:
        reply: Json = {"tick": message["tick"], "orders": []}
        view = self._rules.decode_view(message, self._briefing)
        failures: list[BaseException] = []
        try:
            orders = bot.play(message["tick"], view)
            encoded = [o if isinstance(o, dict) else self._rules.encode_order(o) for o in orders]
            _line(encoded)  # a dict that JSON cannot hold is the bot's error, not the host's
            reply["orders"] = encoded
        except _FAILURES as error:
            failures.append(error)
        if failures := [*bot.slips, *failures]:
            reply["error"] = self._account(failures[0])
            bot.slips.clear()
        if self._built_in:
            reply["memory"] = bot.memory()
        return _line(reply)

    def _account(self, error: BaseException) -> str:
        if self._built_in:
            return "".join(traceback.format_exception(error))
        return own_traceback(error, Path(self._name))[-LONGEST_ERROR:]


def _line(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=_plain) + "\n"


def _plain(value: Any) -> Any:
    """numpy's numbers as Python's. Anything else is left for the match to turn down by name."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _take_pipes() -> tuple[TextIO, TextIO]:
    """Keep the protocol's pipes private, so that the bot's `print` and `input` can't reach them."""
    questions = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(
        2, "w", encoding="utf-8", errors="backslashreplace", buffering=1, closefd=False
    )
    return questions, answers


def main(name: str) -> None:
    questions, answers = _take_pipes()
    messages = map(json.loads, questions)
    with suppress(BrokenPipeError, StopIteration), answers:
        for reply in Host(name, next(messages)).replies(messages):
            answers.write(reply)


if __name__ == "__main__":
    main(sys.argv[1])
