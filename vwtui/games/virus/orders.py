"""The orders that a side can give, and their JSON form. Cells are named by their ids."""

from dataclasses import dataclass

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.text import quoted

FARTHEST = 1_000_000


@dataclass(frozen=True, slots=True)
class Attack:
    """Send the whole population. In standard rules, sending to your own cell reinforces it."""

    cell: int
    target: int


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


Order = Attack | Move | SetMood | Supply

_VERBS = ("attack", "move", "mood", "supply")


def encode_order(order: Order) -> Json:
    match order:
        case Attack(cell, target):
            return {"cell": cell, "attack": target}
        case Move(cell, x, y):
            return {"cell": cell, "move": [x, y]}
        case SetMood(cell, mood):
            return {"cell": cell, "mood": mood}
        case Supply(cell, target):
            return {"cell": cell, "supply": target}
    raise UserError(f"{quoted(order)} is not an order: use Attack, Move, SetMood or Supply")


def decode_order(data: object) -> Order:
    order = checks.table(data, "an order")
    cell = _cell_id(order.get("cell"), "cell")
    match [verb for verb in _VERBS if verb in order]:
        case ["attack"]:
            return Attack(cell, _cell_id(order["attack"], "attack"))
        case ["move"]:
            point = checks.array(order["move"], "move")
            if len(point) != 2:
                raise UserError(f"move must be [x, y], not {quoted(point)}")
            return Move(cell, checks.number(point[0], "x"), checks.number(point[1], "y"))
        case ["mood"]:
            return SetMood(cell, checks.string(order["mood"], "mood").capitalize())
        case ["supply"]:
            target = order["supply"]
            return Supply(cell, None if target is None else _cell_id(target, "supply"))
    raise UserError(f"an order needs exactly one of {', '.join(_VERBS)}: {quoted(order)}")


def _cell_id(value: object, what: str) -> int:
    if isinstance(value, list):  # a CellView, as it arrives from a Python bot
        raise UserError(f"{what} must be an id, such as cell.id, not a whole cell")
    # An id that no cell has is well formed: the rules refuse it, which is no error of the bot's.
    return checks.integer(value, what, low=-checks.LARGEST)
