"""The player's rating: openskill's Bradley-Terry model, near the scale of Elo."""

import math
from typing import NamedTuple, Self

from openskill.models import BradleyTerryFull

from vwtui.store.results import Verdict

# With this `beta` a lead of 400 points wins ten games to one, between ratings that are certain.
# `tau` keeps a veteran's rating from setting, so that it follows a player who gets better.
_MODEL = BradleyTerryFull(beta=400 / math.log(10) / math.sqrt(2), tau=20)
_LEVEL_UNCERTAINTY = 1
MOST_LEAD = 400
"""How far above itself a level can lift a rating. Else enough wins over the weakest would do."""
_RANKS: dict[Verdict, list[float]] = {"win": [0, 1], "draw": [0, 0], "loss": [1, 0]}


class Rating(NamedTuple):
    """The defaults are a newcomer's."""

    mean: float = 1000
    uncertainty: float = 500

    @property
    def shown(self) -> int:
        return round(self.mean)

    def after(self, verdict: Verdict, strength: int) -> Self:
        """After a game against a level of this rating, which itself never moves."""
        sides = [[_MODEL.rating(*self)], [_MODEL.rating(strength, _LEVEL_UNCERTAINTY)]]
        (player,), _ = _MODEL.rate(sides, ranks=list(_RANKS[verdict]))
        return type(self)(min(player.mu, max(self.mean, strength + MOST_LEAD)), player.sigma)
