"""The two weakest opponents, which play every rule set alike."""

from collections.abc import Iterator

from vwtui.games.virus.api import Attack, Move, Order, SetMood, View, VirusBot
from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.games.virus.rules.rulesets import RULE_SETS


class Idle(VirusBot):
    """Gives no orders."""

    def turn(self, view: View) -> None:
        return None


class Random(VirusBot):
    """Sends viruses about at random, but attacks only a cell that it outnumbers."""

    MOOD_CHANGE_SHARE = 0.12
    LATE_GAME_TICK = 500

    def turn(self, view: View) -> Iterator[Order]:
        # It favours big populations, or it would never finish off even `idle`.
        mine, bias = view.mine, 0.4 if view.tick < self.LATE_GAME_TICK else 1.5
        cell = self.rng.weighted_choice(mine, [cell.viruses**bias + 0.1 for cell in mine])
        if self.rng.random() < self.MOOD_CHANGE_SHARE:
            yield SetMood(cell.id, self.rng.choice(CHOOSABLE_MOODS))
            return
        near = view.neighbours(cell) if RULE_SETS[view.rules].reinforces else view.targets(cell)
        other = self.rng.choice(near or view.cells)
        if not near:
            yield Move(cell.id, other.x, other.y)
        elif other.colour == view.you or cell.viruses > other.viruses + other.defense:
            yield Attack(cell.id, other.id)
