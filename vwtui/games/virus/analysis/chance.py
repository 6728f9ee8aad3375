"""Each team's chance of winning a swarm game from a position, if all play equally well."""

from math import exp, fsum, log

from vwtui.games.virus.analysis.forecast import after
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.swarm import growth_of

SOON = 6
"""A position is judged as the forecast has it this many ticks on, when most swarms have landed."""
WEIGHTS = (0.9, 2.5, 2.22, 0.88, 0.64, 0.37)
"""One for each of `assets`. `python -m tests.fitting.chance` gives them to within 0.03."""
CROWDED = 0.65
"""What a lead is worth while more than two teams are in the game, since all may turn on it."""
COMEBACK = 1 / 40
"""Times the square of the ticks left, it is about the most points that a side can make up."""
MOST_CELLS, MOST_CELL_TICKS = 200, 100_000
"""The largest game whose every tick is judged."""


def why_no_review(battle: Battle) -> str | None:
    """Why a game, as it was last saved, cannot be reviewed; or None if it can."""
    if not battle.rule_set.travels:
        return f"only swarm games are reviewed, and this has the {battle.rule_set.name} rules"
    if battle.objective:
        return "a mission is not reviewed, since the chance of winning knows nothing of its goal"
    if (cells := len(battle.core.cells)) > MOST_CELLS or cells * battle.tick > MOST_CELL_TICKS:
        limits = f"{MOST_CELLS} cells, and {MOST_CELL_TICKS:,} cells times ticks"
        return f"the game is too large to review: the limits are {limits}"
    return None


def assets(battle: Battle) -> dict[int, list[float]]:
    """What counts for each seat that is still in the game.

    With logarithms it is ratios that count. The constants keep the first captures from deciding.
    """
    later, seats = after(battle), range(len(battle.seats))
    for _ in range(SOON):
        later.play_tick(seats, [()] * len(seats))
    decisive: float = battle.winning_lead or 1
    if battle.tick_limit is not None:
        decisive = min(decisive, COMEBACK * max(1, battle.tick_limit - battle.tick) ** 2)
    found, worth = {}, CROWDED if len(battle.standing.alive) > 2 else 1
    for seat in battle.standing.alive:
        colour = battle.seats[seat]
        cells = [cell for cell in later.core.cells if cell.colour == colour]
        own = [
            log(2 + len(cells)),
            log(60 + later.forces[seat]),
            log(10 + sum(growth_of(cell.mood, cell.size) for cell in cells)),
            log(2 + fsum(cell.size for cell in cells)),
            log(1 + sum(cell.mood == "Angry" for cell in cells)),
            battle.points[colour] / decisive,
        ]
        found[seat] = [worth * asset for asset in own]
    return found


def chance_of(battle: Battle, seat: int) -> float:
    """From 0 to 1. A draw is shared by the seats that are left."""
    if battle.outcome and battle.outcome.winner is not None:
        return float(battle.outcome.winner == seat)
    if battle.is_out(seat):
        return 0.0
    if battle.outcome:
        return 1 / len(battle.standing.alive)
    scores = {
        each: fsum(weight * asset for weight, asset in zip(WEIGHTS, own, strict=True))
        for each, own in assets(battle).items()
    }
    best = max(scores.values())
    return exp(scores[seat] - best) / fsum(exp(score - best) for score in scores.values())
