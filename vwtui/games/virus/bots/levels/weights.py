"""What each feature of a command adds to its rating.

`python -m tests.fitting` fits the weights in `weights.json`; see docs/measurements.md. Several
features measure much the same thing, so one weight's sign says little without its neighbours.
"""

import json
from collections.abc import Mapping
from math import fsum
from pathlib import Path
from typing import NamedTuple

from vwtui.games.virus.api import Order

Features = dict[str, float]
Weights = Mapping[str, Mapping[str, float]]
"""By the kind of command, and then the feature. A feature that is missing weighs nothing."""

FITTED: Weights = json.loads(Path(__file__).with_name("weights.json").read_bytes())

# These are set by hand, since the fitter plays no mission and cuts a long game short.
SIEGE = 1
"""The rating of an attack that only wears its target down: a little better than waiting."""
IMPATIENCE = 0.2
"""What an attack gains for each tick that a stand-off lasts."""
STRANDED = 60
"""The bonus for the step that crosses a gap, when nothing is left in reach."""
MARK_PULL, TO_MARKS = 25, 12
"""A mission's bonuses for a capture near a contested marked cell, and for a send toward one."""
MARK_RISK = 80
"""The penalty for leaving a marked cell of ours in danger."""


class Command(NamedTuple):
    kind: str
    """`expand`, `attack`, `rescue`, `gather`, `walk`, or the mood that a cell turns to."""
    orders: list[Order]
    features: Features
    bonus: float = 0

    def rating(self, weights: Weights) -> float:
        """How good the command is. Waiting rates 0."""
        weight = weights.get(self.kind, {}).get
        return self.bonus + fsum([weight(name, 0) * n for name, n in self.features.items()])


def added(*tables: Weights) -> Weights:
    total: dict[str, Features] = {}
    for table in tables:
        for kind, weights in table.items():
            row = total.setdefault(kind, {})
            row |= {name: row.get(name, 0) + weight for name, weight in weights.items()}
    return total
