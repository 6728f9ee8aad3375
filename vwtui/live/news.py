"""What a live game tells its clients."""

from dataclasses import dataclass
from typing import NamedTuple

from vwtui.errors import UserError
from vwtui.game import Outcome
from vwtui.match.runner import Fault


@dataclass
class Changed:
    """An order or a tick has changed the game. In fast play, one of these covers several ticks."""


class ClockSet(NamedTuple):
    """A player has paused the game, let it go on, or changed its speed."""

    seat: int | None


class KnockedOut(NamedTuple):
    """A person has nothing left to play with, and the game is not over."""

    seat: int


class Ended(NamedTuple):
    outcome: Outcome


class BotFailed(NamedTuple):
    fault: Fault


class Saved(NamedTuple):
    name: str
    displaced: bool
    """Whether another program had changed the save, so that this game goes on in a new one."""


class SaveFailed(NamedTuple):
    """Saving has failed. This is sent once, not after each failed retry."""

    error: UserError


News = Changed | ClockSet | KnockedOut | Ended | BotFailed | Saved | SaveFailed
