"""How a match talks to a bot, and the seat of a built-in bot that runs in this process."""

import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from vwtui.bots.entrants import Rights, is_student
from vwtui.game import AnyBot, Briefing, Entrant, Json, Refusal

if TYPE_CHECKING:
    from vwtui.bots.files import BotFiles

LIMIT_FLAGS = {
    "start_seconds": "--start-limit",
    "turn_seconds": "--turn-limit",
    "hang_seconds": "--hang-limit",
    "line_bytes": "--line-limit",
    "megabytes": "--memory-limit",
}

SECONDS_RANGE = (0.001, 86_400)
LINE_BYTES_RANGE = (16, 10**9)


@dataclass(frozen=True)
class Limits:
    """What a bot in a child process is allowed."""

    start_seconds: float = 10.0
    turn_seconds: float = 1.0
    line_bytes: int = 1_000_000
    hang_seconds: float = 10.0
    """How long after a missed turn a bot has to give a timely reply, before it is stopped."""
    log_file: str | None = None
    """The file to which its standard error is copied. `-` means our own standard error."""
    debug: bool = False
    """Lifts the time limits, and lends a Python bot our standard input and error."""
    megabytes: int | None = None
    """The memory that it may hold, with all its processes. A confined bot always has a limit."""
    known_to_hang: frozenset[str] = frozenset()
    """The names of bots that are stopped at their first missed turn."""
    known_not_to_start: frozenset[str] = frozenset()
    """The names of bots that get no time to start."""
    confine: bool | None = None
    """True confines every outside bot, None only students' bots, and False (`--trust`) none."""
    readable: tuple[str, ...] = ()
    """The files and folders that a confined bot may read besides its own."""
    files: "Mapping[Entrant, BotFiles]" = field(default_factory=dict, compare=False, repr=False)
    """The files that have been read already. These bots play from a scratch copy of them."""

    def confined_unless_trusted(self) -> Self:
        return replace(self, confine=self.confine is not False)

    def rights(self, entrant: Entrant) -> Rights:
        confined = is_student(entrant) if self.confine is None else self.confine
        return Rights(confined, self.readable, self.megabytes)


Troubles = dict[str, str]
"""What went wrong in a bot's turn: a message for each kind. Its author sees each kind once."""


class Note(NamedTuple):
    """What a bot printed in a turn, and what went wrong in it."""

    printed: str
    error: str


class Health(NamedTuple):
    """How far a bot has got in a game."""

    started: bool = True
    answered: bool = True
    """Whether it has replied to a turn in time."""
    stopped: bool = False
    timed_out: bool = False
    """Whether it was a time limit that stopped it."""


class Seat:
    """A bot's place in a match. The methods that do nothing here matter to a child process."""

    def ask(self, tick: int, view: Any, refused: Sequence[Refusal] = ()) -> None:
        """Hand the bot its view, and the refusals of its last turn. Never blocks."""
        raise NotImplementedError

    def wait(self) -> None:
        """Block until the answer is ready. Any thread may call it, and `close` cuts it short."""

    def answer(self) -> tuple[list[Any], Troubles]:
        """The bot's orders for the tick that was asked, and what went wrong in its turn."""
        raise NotImplementedError

    def memory(self) -> Json | None:
        """The bot's memory as of its last answer."""
        raise NotImplementedError

    def take_prints(self) -> str:
        """The start of what the bot has written to its log since this was last called."""
        return ""

    def log_tail(self) -> str:
        """The end of what the bot has written to its log."""
        return ""

    def health(self) -> Health:
        return Health()

    def finish(self, result: Json) -> None:
        """Tell the bot the result. Never blocks."""

    def close(self) -> None:
        """Release all that the seat holds. Any thread may call it, and more than once."""


class BuiltInSeat(Seat):
    """A bot in this process. It thinks in `answer`, so no snapshot catches it in mid-turn."""

    def __init__(self, bot: AnyBot, briefing: Briefing, memory: Json | None) -> None:
        self._bot = bot
        self._question: tuple[int, Any] = (0, None)
        bot.join(briefing)
        if memory is not None:
            bot.recall(memory)

    def ask(self, tick: int, view: Any, refused: Sequence[Refusal] = ()) -> None:
        self._question, self._bot.refused = (tick, view), refused

    def answer(self) -> tuple[list[Any], Troubles]:
        bot, troubles = self._bot, {}
        try:
            orders = bot.play(*self._question)
        except Exception as error:
            orders = []
            bot.slips.append(error)
        if bot.slips:
            troubles["error"] = "".join(traceback.format_exception(bot.slips[0])).rstrip()
            bot.slips.clear()
        return orders, troubles

    def memory(self) -> Json | None:
        return self._bot.memory()
