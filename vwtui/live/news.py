"""What a live game tells its clients."""

from dataclasses import dataclass

from vwtui.errors import UserError
from vwtui.game import Outcome
from vwtui.match.runner import Fault


@dataclass(frozen=True)
class Changed:
    """An order or a tick has changed the game. In fast play, one of these covers several ticks."""


@dataclass(frozen=True)
class ClockSet:
    """A player has paused the game, let it go on, or changed its speed."""

    seat: int | None


@dataclass(frozen=True)
class KnockedOut:
    """A person has nothing left to play with, and the game is not over."""

    seat: int


@dataclass(frozen=True)
class Ended:
    outcome: Outcome


@dataclass(frozen=True)
class BotFailed:
    fault: Fault


@dataclass(frozen=True)
class Saved:
    name: str
    displaced: bool
    """Whether another program had changed the save, so that this game goes on in a new one."""


@dataclass(frozen=True)
class SaveFailed:
    """Saving has failed. This is sent once, not after each failed retry."""

    error: UserError


News = Changed | ClockSet | KnockedOut | Ended | BotFailed | Saved | SaveFailed
