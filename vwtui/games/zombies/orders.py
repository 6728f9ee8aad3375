"""A team's orders, and their JSON form. Pieces are named by their numbers."""

from operator import index
from typing import NamedTuple

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.zombies.pieces import Move
from vwtui.text import quoted


class Walk(NamedTuple):
    player: int
    move: Move


class Fire(NamedTuple):
    player: int
    target: int


class Steer(NamedTuple):
    """A person takes this player over from the team's bot; None hands it back."""

    player: int | None


Order = Walk | Fire | Steer

_MOVES = dict(Move.__members__)


def encode_order(order: Order) -> Json:
    # `index` accepts the numpy integers that `View.sight` hands out.
    if isinstance(order, Walk) and isinstance(order.move, Move):
        return {"player": index(order.player), "move": order.move.name}
    if isinstance(order, Fire):
        return {"player": index(order.player), "shoot": index(order.target)}
    if isinstance(order, Steer):
        return {"steer": order.player}
    raise UserError(f"{quoted(order)} is not an order: use Walk(player, Move) or Fire")


def decode_order(data: object) -> Order:
    order = checks.table(data, "an order")
    if "move" in order and "shoot" not in order:
        name = order["move"]
        if not (isinstance(name, str) and name in _MOVES):
            name = checks.choice(name, "move", _MOVES)
        return Walk(_number(order.get("player"), "player"), _MOVES[name])
    if "shoot" in order and "move" not in order:
        return Fire(_number(order.get("player"), "player"), _number(order["shoot"], "shoot"))
    if "steer" in order and "player" not in order:
        return Steer(None if order["steer"] is None else _number(order["steer"], "steer"))
    raise UserError(f"an order needs a player and exactly one of move, shoot: {quoted(order)}")


def _number(value: object, what: str) -> int:
    if type(value) is int and 0 <= value <= checks.LARGEST:  # a replay decodes thousands a second
        return value
    # A number that no piece has is well formed: the rules say what comes of it.
    return checks.integer(value, what, low=-checks.LARGEST)
