"""Confidence intervals at 95%."""

import math
from collections.abc import Sequence
from statistics import NormalDist

_TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - _TAIL)


def share_interval(points: float, games: int) -> tuple[float, float]:
    """Wilson's interval on `points / games`. It is a little wide where some points are draws."""
    if games == 0:
        return 0.0, 1.0
    centre = points + _Z**2 / 2
    reach = _Z * math.sqrt(points * (games - points) / games + _Z**2 / 4)
    low, high = ((centre + side * reach) / (games + _Z**2) for side in (-1, 1))
    return 0.0 if points == 0 else low, 1.0 if points == games else high


def median_interval(scores: Sequence[float]) -> tuple[float, float]:
    """The two ranked scores that hold the true median, whatever the scores' distribution.

    Fewer than six scores cannot reach 95%; they give their whole range.
    """
    ranked, count = sorted(scores), len(scores)
    rank, chance = 0, _chance_of_heads(0, count)
    while (chance := chance + _chance_of_heads(rank + 1, count)) <= _TAIL:
        rank += 1
    return ranked[rank], ranked[-1 - rank]


def _chance_of_heads(heads: int, tosses: int) -> float:
    ways = math.lgamma(tosses + 1) - math.lgamma(heads + 1) - math.lgamma(tosses - heads + 1)
    return math.exp(ways - tosses * math.log(2))
