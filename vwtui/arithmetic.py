"""Sums and distances that round as on Python 3.11, whichever Python runs them.

Python 3.12 changed the last digit of `sum`, `math.hypot` and `math.dist`. That digit breaks ties,
so rules and built-in bots use these in their place, and a seed gives one game everywhere.
"""

import math
import operator
import sys
from collections.abc import Iterable
from functools import lru_cache, reduce

_SPLITTER = 2.0**27 + 1
_TOO_SMALL_TO_SCALE = 2.0**-1024


def float_sum(values: Iterable[float]) -> float:
    """Adds from left to right, and rounds at each step."""
    return reduce(operator.add, values, 0)


def hypot_as_on_3_11(*sides: float) -> float:
    """Follows the steps of Python 3.11's `math.hypot`, in the same order.

    Later versions differ where the length falls halfway between two floats, as it often does in a
    3-4-5 triangle.
    """
    longest = max(map(abs, sides))
    if not longest or not all(map(math.isfinite, sides)):
        return math.hypot(*sides)
    # The squares are added to 1, which is larger than each, so `lost` can hold what rounding drops.
    total, lost_high, lost_middle, lost_low = 1.0, 0.0, 0.0, 0.0
    if longest < _TOO_SMALL_TO_SCALE:
        for side in sides:
            total, lost_high = _add(total, lost_high, (side / longest) * (side / longest))
        return longest * math.sqrt(total - 1 + lost_high)
    scale = math.ldexp(1, -math.frexp(longest)[1])
    for side in sides:
        high, middle, low = _square_in_parts(side * scale)
        total, lost_high = _add(total, lost_high, high)
        total, lost_middle = _add(total, lost_middle, middle)
        lost_low += low
    root = math.sqrt(total - 1 + (lost_high + lost_middle + lost_low))
    # One step of Newton's method, from what the root's square leaves of the total.
    high, middle, low = _square_in_parts(root)
    total, lost_high = _add(total, lost_high, -high)
    total, lost_middle = _add(total, lost_middle, -middle)
    total, lost_low = _add(total, lost_low, -low)
    return (root + (total - 1 + (lost_high + lost_middle + lost_low)) / (2 * root)) / scale


def _square_in_parts(value: float) -> tuple[float, float, float]:
    """Returns three floats whose sum is exactly the square of `value`."""
    spread = value * _SPLITTER
    head = spread - (spread - value)
    tail = value - head
    return head * head, 2 * head * tail, tail * tail


def _add(total: float, lost: float, term: float) -> tuple[float, float]:
    rounded = total + term
    return rounded, lost + ((total - rounded) + term)


if sys.version_info < (3, 12):
    hypot, dist = math.hypot, math.dist
else:
    # Most pieces stand still, so the same lengths are asked for again and again.
    hypot = lru_cache(maxsize=2**16)(hypot_as_on_3_11)

    def dist(start: Iterable[float], end: Iterable[float], /) -> float:
        return hypot(*map(operator.sub, start, end))
