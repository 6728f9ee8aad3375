"""All that a Zombies bot needs: subclass `Player`, or `TeamBot` to order the team at once."""

from vwtui.errors import UserError
from vwtui.game import Bot
from vwtui.games.zombies.orders import Fire, Order, Walk
from vwtui.games.zombies.pieces import (
    CENTRE_OF_VISION,
    DEADBODYNAME,
    PLAYER_DENSITY,
    PLAYERS_PER_SPECIES,
    SHOOT_RANGE,
    STARTING_BULLETS,
    VISION_RANGE,
    VISION_WIDTH,
    ZOMBIENAME,
    Action,
    Move,
    PlayerId,
    Shoot,
    in_direction,
    is_dead_or_undead,
    random_move,
    turn_rng,
)
from vwtui.games.zombies.view import PlayerContext, View
from vwtui.text import quoted

__all__ = [
    "CENTRE_OF_VISION",
    "DEADBODYNAME",
    "PLAYERS_PER_SPECIES",
    "PLAYER_DENSITY",
    "SHOOT_RANGE",
    "STARTING_BULLETS",
    "VISION_RANGE",
    "VISION_WIDTH",
    "ZOMBIENAME",
    "Action",
    "Fire",
    "Move",
    "Order",
    "Player",
    "PlayerContext",
    "PlayerId",
    "Shoot",
    "TeamBot",
    "View",
    "Walk",
    "in_direction",
    "is_dead_or_undead",
    "random_move",
]


TeamBot = Bot[View, Order]


class Player(TeamBot):
    """Subclasses write `do_turn`. A player stands still if it returns None or raises an error."""

    def do_turn(self, context: PlayerContext) -> Action | None:
        raise NotImplementedError("a Player needs a do_turn(self, context) method")

    def turn(self, view: View) -> list[Order]:
        players = list(zip(view.numbers, view.players, strict=True))
        self.rng.shuffle(players)
        turn_rng.set(self.rng)
        orders = []
        for number, context in players:
            try:
                action = self.do_turn(context)
                if action is not Move.STAY and action is not None:
                    orders.append(_order(number, action))
            except Exception as error:
                self.slips.append(error)
        return orders


def _order(player: int, action: object) -> Order:
    if isinstance(action, Move):
        return Walk(player, action)
    if isinstance(action, Shoot) and isinstance(action.target, PlayerId):
        return Fire(player, int(action.target.number))
    raise UserError(f"do_turn must return a Move or Shoot(a PlayerId), not {quoted(action)}")
