"""The contest's three sample entries."""

from vwtui.games.zombies.grid import BODY
from vwtui.games.zombies.orders import Fire, Order, Walk
from vwtui.games.zombies.pieces import MOVES, SHOOT_RANGE, Move
from vwtui.games.zombies.player import TeamBot
from vwtui.games.zombies.view import View
from vwtui.rng import Rng

_STAY = Move.STAY.ordinal


class StandStill(TeamBot):
    """Never moves and never shoots."""

    def turn(self, view: View) -> list[Order]:
        return []


class MoveRandomly(TeamBot):
    """Takes one of the nine moves at random."""

    def turn(self, view: View) -> list[Order]:
        return _wander(view.numbers, self.rng)


class Gunner(TeamBot):
    """Shoots the first stranger or zombie in range; otherwise moves at random."""

    def turn(self, view: View) -> list[Order]:
        players, bullets = view.numbers, view.bullets
        if not any(bullets):
            return _wander(players, self.rng)
        sight = view.sight(SHOOT_RANGE)
        wanted = (sight.kinds > BODY) & (sight.kinds != view.kind)
        shots: list[Order] = []
        idle = []
        for row, cell in enumerate(wanted.argmax(axis=1).tolist()):
            if bullets[row] and wanted.item(row, cell):
                shots.append(Fire(players[row], sight.numbers.item(row, cell)))
            else:
                idle.append(players[row])
        return shots + _wander(idle, self.rng)


def _wander(players: list[int], rng: Rng) -> list[Order]:
    orders: list[Order] = []
    rolls = rng.getrandbits(32 + 4 * len(players))  # its digits in base nine are the moves
    for player in players:
        rolls, roll = divmod(rolls, len(MOVES))
        if roll != _STAY:
            orders.append(Walk(player, MOVES[roll]))
    return orders
