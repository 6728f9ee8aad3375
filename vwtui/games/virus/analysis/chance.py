"""Each team's chance of winning a swarm game from a position, if all play equally well."""

from collections.abc import Iterable
from math import exp, fsum, log

from vwtui.games.virus.analysis.forecast import Rehearsal
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Order
from vwtui.games.virus.rules.swarm import growth_of

SOON = 6
"""A position is judged as the forecast has it this many ticks on, when most swarms have landed."""
WEIGHTS = (0.87, 2.13, 1.96, 0.69, 0.57, 0.48)
"""One for each of `assets`, from `python -m tests.fitting.chance`."""
POINTS_A_TICK = 2
"""Near the tick limit, a lead in points is set against what a rival could still make up."""


def after(battle: Battle, seat: int = 0, orders: Iterable[Order] = ()) -> Rehearsal:
    """A whole copy to play on from, in which the seat has given those orders that it can."""
    copy = Rehearsal(battle, range(len(battle.core.cells)))
    for order in orders:
        if not copy.refusal(battle.seats[seat], order):
            copy.give(order)
    return copy


def assets(battle: Battle) -> dict[int, list[float]]:
    """What counts for each seat that is still in the game.

    With logarithms it is ratios that count. The constants keep the first captures from deciding.
    """
    later, seats = after(battle), range(len(battle.seats))
    for _ in range(SOON):
        later.play_tick(seats, [()] * len(seats))
    decisive = battle.winning_lead or 1
    if battle.tick_limit is not None:
        decisive = min(decisive, POINTS_A_TICK * max(1, battle.tick_limit - battle.tick))
    found = {}
    for seat in battle.standing.alive:
        colour = battle.seats[seat]
        cells = [cell for cell in later.core.cells if cell.colour == colour]
        found[seat] = [
            log(2 + len(cells)),
            log(60 + later.forces[seat]),
            log(10 + sum(growth_of(cell.mood, cell.size) for cell in cells)),
            log(2 + fsum(cell.size for cell in cells)),
            log(1 + sum(cell.mood == "Angry" for cell in cells)),
            battle.points[colour] / decisive,
        ]
    return found


def chance_of(battle: Battle, seat: int) -> float:
    """From 0 to 1. A draw is shared by all seats."""
    if outcome := battle.outcome:
        return 1 / len(battle.seats) if outcome.winner is None else float(outcome.winner == seat)
    if battle.is_out(seat):
        return 0.0
    scores = {
        each: fsum(weight * asset for weight, asset in zip(WEIGHTS, own, strict=True))
        for each, own in assets(battle).items()
    }
    best = max(scores.values())
    return exp(scores[seat] - best) / fsum(exp(score - best) for score in scores.values())
