"""The bottom of the ladder."""

from collections.abc import Iterator

from vwtui.games.virus.api import Attack, Move, Order, SetMood, View, VirusBot
from vwtui.games.virus.core import CHOOSABLE_MOODS


class Idle(VirusBot):
    """Gives no orders."""

    def turn(self, view: View) -> None:
        return None


class Random(VirusBot):
    """Gives one order a tick, at random."""

    def turn(self, view: View) -> Iterator[Order]:
        cell = self.rng.choice(view.mine)
        roll = self.rng.random()
        if roll < 0.1:
            other = self.rng.choice(view.cells)
            yield Move(cell.id, other.x, other.y)
        elif roll < 0.2:
            yield SetMood(cell.id, self.rng.choice(CHOOSABLE_MOODS))
        elif targets := view.targets(cell):
            yield Attack(cell.id, self.rng.choice(targets).id)
