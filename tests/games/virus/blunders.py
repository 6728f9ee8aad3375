"""Games for the review to look at, some with a blunder planted in Red's good play."""

import random

from tests.games.virus.bots.duels import dealt, turns
from vwtui.games.virus.analysis.chance import chance_of
from vwtui.games.virus.analysis.forecast import Forecast, after
from vwtui.games.virus.analysis.reasons import aim_of
from vwtui.games.virus.api import NEUTRAL, Attack
from vwtui.games.virus.bots import BOTS

GOOD = ["level8", "level8"]
LEAST_ARMY = 40


def recorded(seed, bots, tamper=None, **options):
    """A whole game, as `Replay.turns` gives it. `tamper` may change each tick's orders."""
    battle, found = dealt(seed, len(bots), rules="swarm", **options), []
    for orders in turns(battle, [BOTS[name] for name in bots], seed):
        if tamper:
            tamper(battle, orders)
        found.append((after(battle), orders))
    return [*found, (battle, [[] for _ in bots])]


def _army_thrown(battle, suits):
    """The largest cell is sent at the strongest target that suits, if it is too weak for it."""
    view = battle.view(0)
    army = max(view.mine, key=lambda cell: cell.viruses)
    target = max(filter(suits, view.targets(army)), key=lambda cell: cell.strength, default=None)
    if target and LEAST_ARMY <= army.viruses < target.strength:
        future = after(battle, 0, [order := Attack(army.id, target.id)])
        lands = future.swarms[-1].arrives
        if all(state.colour != "Red" for state in Forecast(future).states[target.id]):
            return [order], target.id, lands + 2
    return None


def wasted_army(battle, orders):
    """A neutral or Stoic target costs the rival little or nothing."""
    return _army_thrown(battle, lambda cell: cell.colour == NEUTRAL or cell.mood == "Stoic")


def failed_attack(battle, orders):
    """Any target. Against most, the army kills as many as it loses."""
    return _army_thrown(battle, lambda cell: True)


def ignored_threat(battle, orders):
    """The command that would have saved a falling cell is left out."""
    if orders and battle.cells[cell := aim_of(orders[0])].colour == "Red":
        falls = Forecast(after(battle)).changes(cell)
        if falls and not Forecast(after(battle, 0, orders)).changes(cell):
            return [], cell, battle.tick + falls[0].ticks
    return None


BLUNDERS = {
    each.__name__.replace("_", " "): each for each in (wasted_army, failed_attack, ignored_threat)
}


def planted(kind, seed):
    """A game and the tick of its blunder, or None if there was no occasion while it was open.

    Red does not make up for the blunder: until it has run its course, nothing goes to that cell.
    """
    start, plants = random.Random(seed).randint(12, 40), []

    def tamper(battle, orders):
        if plants:
            _, cell, until = plants[0]
            orders[0] = [o for o in orders[0] if aim_of(o) != cell or battle.tick >= until]
            return
        is_due = start <= battle.tick <= start + 40 and 0.3 <= chance_of(battle, 0) <= 0.8
        if is_due and (blunder := BLUNDERS[kind](battle, orders[0])):
            orders[0] = blunder[0]
            plants.append((battle.tick, *blunder[1:]))

    game = recorded(seed, GOOD, tamper)
    return (game, plants[0][0]) if plants else None
