"""Fits the weights of the chance of winning: python -m tests.fitting.chance

It prints `WEIGHTS` for vwtui/games/virus/analysis/chance.py, in about five minutes on two cores.
"""

import random

import numpy as np
from joblib import Parallel, delayed

from tests.games.virus.bots.duels import dealt, turns
from vwtui.games.virus.analysis.chance import assets
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.definition import QUICK_CELLS

GAMES, SHRINKAGE = 480, 5
MOST_POSITIONS = 40
"""About as many as this are taken from a long game, so that no stand-off outweighs the rest."""


def even_game(seed, measure, teams=None):
    """Plays one level against itself. Returns the winner, and `measure` of a spread of ticks."""
    rng = random.Random(seed)
    level = BOTS[f"level{rng.randint(2, 9)}"]
    teams = teams or (2 if seed % 6 else rng.choice((3, 4)))
    battle = dealt(seed, teams, rng.choice(QUICK_CELLS), "swarm")
    measures = [measure(battle) for _ in turns(battle, [level] * teams, seed)]
    stride = max(4, len(measures) // MOST_POSITIONS)
    return battle.outcome.winner, measures[-seed % stride :: stride]


def fitted(games):
    """Logistic regression among the seats that are still in the game, by Newton's method."""
    positions = [
        (np.array(list(each.values())), np.array(each[winner]))
        for winner, measures in games
        if winner is not None
        for each in measures
    ]
    weights = np.zeros(len(positions[0][1]))
    for _ in range(10):
        slope, curve = -SHRINKAGE * weights, SHRINKAGE * np.eye(len(weights))
        for seats, winners in positions:
            odds = np.exp((seats - seats.max(0)) @ weights)
            chances = odds / odds.sum()
            expected = chances @ seats
            slope += winners - expected
            curve += ((seats - expected).T * chances) @ (seats - expected)
        weights += np.linalg.solve(curve, slope)
    return tuple(round(float(weight), 2) for weight in weights)


if __name__ == "__main__":
    print(fitted(Parallel(-1)(delayed(even_game)(seed, assets) for seed in range(1, GAMES + 1))))
