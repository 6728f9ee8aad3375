"""One step of natural policy gradient: toward the commands after which a side's chances rose."""

import numpy as np

from tests.fitting.games import TEMPERATURE
from vwtui.games.virus.bots.levels.weights import added

CREDIT = 0.98
"""A command's share in what happens a tick later. Less learns faster, but trusts `Judge` more."""
CAUTION = 0.01
"""Keeps a weight still whose feature seldom tells two commands apart."""


class Judge:
    """Learns the chance of winning from a standing, by logistic regression on the latest games."""

    REMEMBERED, SHRINKAGE = 1200, 20

    def __init__(self):
        self.plays, self.weights = [], None

    def chances(self, standings):
        return 1 / (1 + np.exp(-np.asarray(standings) @ self.weights))

    def learn(self, plays):
        self.plays = (self.plays + plays)[-self.REMEMBERED :]
        standings = np.vstack([play.standings for play in self.plays])
        results = np.concatenate([[_score(play)] * len(play.standings) for play in self.plays])
        self.weights = np.zeros(standings.shape[1])
        for _ in range(6):  # Newton's method
            chances = self.chances(standings)
            slope = standings.T @ (results - chances) - self.SHRINKAGE * self.weights
            curve = (standings.T * chances * (1 - chances)) @ standings
            self.weights += np.linalg.solve(curve + self.SHRINKAGE * np.eye(len(slope)), slope)

    def gains(self, play):
        """For each tick, by how much the side's chances rose in the ticks that followed."""
        chances = self.chances(play.standings)
        gains = np.diff(chances, append=chances[-1] if play.result is None else play.result)
        for tick in reversed(range(len(gains) - 1)):
            gains[tick] += CREDIT * gains[tick + 1]
        return gains


def _score(play):
    return 0.5 if play.result is None else play.result


def improved(weights, plays, judge, step):
    """Returns new weights, by which the bot's choices differ by `step`, as a KL divergence."""
    choices = [choice for play in plays for choice in play.choices.values()]
    gains = np.concatenate([judge.gains(play)[list(play.choices)] for play in plays])
    columns = {key: column for column, key in enumerate(sorted(set().union(*choices)))}
    surprises = np.zeros((len(choices), len(columns)))
    for row, choice in zip(surprises, choices, strict=True):
        row[[columns[key] for key in choice]] = list(choice.values())
    fisher = surprises.T @ surprises / len(choices)
    slope = surprises.T @ (gains - gains.mean()) / len(choices)
    way = np.linalg.solve(fisher + CAUTION * np.eye(len(columns)), slope)
    if not way.any():  # every game was cut short, so nothing can be learnt
        return weights
    way *= TEMPERATURE * np.sqrt(2 * step / (way @ fisher @ way))
    # Rounding drops the last digits, in which one machine's numpy may differ from another's.
    changes = ({kind: {name: round(float(way[n]), 3)}} for (kind, name), n in columns.items())
    return added(weights, *changes)
