"""One of the champion's players, as its planning sees it."""

from typing import NamedTuple

from vwtui.games.zombies.bots.melee import spot
from vwtui.games.zombies.pieces import VISION_RANGE
from vwtui.games.zombies.torus import Ints, offsets

SPOTS = [spot(*offset) for offset in offsets(VISION_RANGE)]
CELLS = {at: cell for cell, at in enumerate(SPOTS)}


class Stranger(NamedTuple):
    at: int
    hostility: float
    """The chance that its team shoots us on sight."""
    threat: float
    """The chance that it would do so now."""


class Scout(NamedTuple):
    number: int
    square: int
    bullets: int
    squares: Ints
    kinds: Ints
    """What stands in each cell of its sight, once its team-mates' shots have landed."""
    strangers: list[Stranger]
