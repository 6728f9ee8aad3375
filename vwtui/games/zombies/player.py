"""A bot as the original contest had them: one object, asked once for each living player."""

from vwtui.errors import UserError
from vwtui.game import Bot
from vwtui.games.zombies.orders import Fire, Order, Walk
from vwtui.games.zombies.pieces import Action, Move, PlayerId, Shoot, turn_rng
from vwtui.games.zombies.view import PlayerContext, View
from vwtui.text import quoted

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
