"""How a match talks to a bot, and the seat of a built-in bot that runs in this process."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from vwtui.game import AnyBot, Briefing, Json


@dataclass(frozen=True)
class Limits:
    """What a bot in a child process is allowed."""

    start_seconds: float = 10.0
    turn_seconds: float = 1.0
    line_bytes: int = 1_000_000
    hang_seconds: float = 10.0
    """How long after a missed turn a bot has to give a timely reply, before it is stopped."""
    log_file: str | None = None
    """Where its standard error is copied: a file, or `-` for ours."""


LIMIT_FLAGS = {
    "start_seconds": "--start-limit",
    "turn_seconds": "--turn-limit",
    "hang_seconds": "--hang-limit",
    "line_bytes": "--line-limit",
}

Troubles = dict[str, str]
"""Messages by their kind. A bot's author is told of each kind once."""

Report = Callable[[Troubles], None]
"""Tells the match what went wrong with a bot's turn, which then counts as one error."""


class Seat(Protocol):
    def ask(self, tick: int, view: Any) -> None:
        """Put the question. Never blocks."""

    def wait(self) -> None:
        """Block until `answer` would not. Any thread may call it, and `close` cuts it short."""

    def answer(self) -> list[Any]:
        """The orders for the tick that was asked; none if the bot failed."""

    def memory(self) -> Json | None:
        """The bot's memory as of its last answer."""

    def log_tail(self) -> str:
        """The end of what the bot has written to its log."""

    def finish(self, result: Json) -> None:
        """Tell the bot the result. Never blocks."""

    def close(self) -> None:
        """Release all that the seat holds. Any thread may call it, and more than once."""


class BuiltInSeat:
    """The bot thinks in `answer`, so a snapshot never catches it halfway through a turn."""

    def __init__(self, bot: AnyBot, briefing: Briefing, memory: Json | None, report: Report):
        self._bot = bot
        self._report = report
        self._question: tuple[int, Any] = (0, None)
        bot.join(briefing)
        if memory is not None:
            bot.recall(memory)

    def ask(self, tick: int, view: Any) -> None:
        self._question = tick, view

    def wait(self) -> None:
        pass

    def answer(self) -> list[Any]:
        bot = self._bot
        try:
            orders = bot.play(*self._question)
        except Exception as error:
            orders = []
            bot.slips.append(error)
        if bot.slips:
            self._report({"error": "".join(traceback.format_exception(bot.slips[0])).rstrip()})
            bot.slips.clear()
        return orders

    def memory(self) -> Json | None:
        return self._bot.memory()

    def log_tail(self) -> str:
        return ""

    def finish(self, result: Json) -> None:
        pass

    def close(self) -> None:
        pass
