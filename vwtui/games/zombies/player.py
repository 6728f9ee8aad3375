"""The contest's kind of entry: one object for the team, asked once for each living player."""

from vwtui.errors import UserError
from vwtui.game import Bot
from vwtui.games.zombies.orders import Fire, Order, Walk
from vwtui.games.zombies.pieces import Action, Move, PlayerId, Shoot, turn_rng
from vwtui.games.zombies.view import PlayerContext, View
from vwtui.text import quoted

TeamBot = Bot[View, Order]


class Player(TeamBot):
    """Subclasses write `do_turn`. A player whose turn raises an error stands still."""

    def do_turn(self, context: PlayerContext) -> Action:
        raise NotImplementedError("a Player needs a do_turn(self, context) method")

    def turn(self, view: View) -> list[Order]:
        players = list(zip(view.numbers, view.players, strict=True))
        self.rng.shuffle(players)
        turn_rng.set(self.rng)
        orders = []
        for number, context in players:
            try:
                action = self.do_turn(context)
                if action is not Move.STAY:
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
