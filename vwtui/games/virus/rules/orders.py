"""The orders that a side can give, and their JSON form. Cells are named by their ids."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import RESIGNATION, Json
from vwtui.games.virus.core import TEAMS
from vwtui.text import quoted

FARTHEST = 1_000_000


@dataclass(frozen=True, slots=True)
class Attack:
    """Send the whole population. In standard rules, sending to your own cell reinforces it."""

    cell: int
    target: int


@dataclass(frozen=True, slots=True)
class Send(Attack):
    """Send a share of the population, rounded down. Only the swarm rules heed the share."""

    share: float


@dataclass(frozen=True, slots=True)
class Move:
    cell: int
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class SetMood:
    cell: int
    mood: str


@dataclass(frozen=True, slots=True)
class Supply:
    """Repeat `Attack(cell, target)` every tick; a target of None cancels the line."""

    cell: int
    target: int | None


@dataclass(frozen=True, slots=True)
class Resign:
    """Give up. Only a person can, so it is not an `Order`."""


Order = Attack | Move | SetMood | Supply

_VERBS = ("attack", "move", "mood", "supply")


class TimedOrder(NamedTuple):
    """An order that a mission gives for a rival. It is skipped if it cannot be given then."""

    tick: int
    colour: str
    order: Attack | SetMood

    @property
    def cells(self) -> tuple[int, ...]:
        order = self.order
        return (order.cell, order.target) if isinstance(order, Attack) else (order.cell,)

    def dump(self) -> list[object]:
        return [self.tick, self.colour, encode_order(self.order)]

    @classmethod
    def load(cls, row: object, now: int, cell_count: int) -> Self:
        tick, colour, stored = checks.array(row, "a timed order")
        if not isinstance(order := decode_order(stored), Attack | SetMood):
            raise UserError("a timed order is a send or a change of mood")
        timed = cls(
            checks.integer(tick, "tick", now), checks.choice(colour, "colour", TEAMS), order
        )
        for cell in timed.cells:
            checks.integer(cell, "a cell", high=cell_count - 1)
        return timed


def encode_order(order: Order | Resign) -> Json:
    match order:
        case Send(cell, target, share):
            return {"cell": cell, "attack": target, "share": share}
        case Attack(cell, target):
            return {"cell": cell, "attack": target}
        case Move(cell, x, y):
            return {"cell": cell, "move": [x, y]}
        case SetMood(cell, mood):
            return {"cell": cell, "mood": mood}
        case Supply(cell, target):
            return {"cell": cell, "supply": target}
        case Resign():
            return dict(RESIGNATION)
    raise UserError(f"{quoted(order)} is not an order: use Attack, Send, Move, SetMood or Supply")


def decode_order(data: object) -> Order:
    order = checks.table(data, "an order")
    cell = _cell_id(order.get("cell"), "cell")
    match [verb for verb in _VERBS if verb in order]:
        case ["attack"]:
            target = _cell_id(order["attack"], "attack")
            if order.get("share") is None:
                return Attack(cell, target)
            return Send(cell, target, checks.number(order["share"], "share"))
        case ["move"]:
            return Move(cell, *checks.point(order["move"], "move"))
        case ["mood"]:
            return SetMood(cell, checks.string(order["mood"], "mood").capitalize())
        case ["supply"]:
            end = order["supply"]
            return Supply(cell, None if end is None else _cell_id(end, "supply"))
    raise UserError(f"an order needs exactly one of {', '.join(_VERBS)}: {quoted(order)}")


def _cell_id(value: object, what: str) -> int:
    if isinstance(value, list):  # a CellView, as it arrives from a Python bot
        raise UserError(f"{what} must be an id, such as cell.id, not a whole cell")
    # An id that no cell has is well formed: the rules refuse it, which is no error of the bot's.
    return checks.integer(value, what, low=-checks.LARGEST)
