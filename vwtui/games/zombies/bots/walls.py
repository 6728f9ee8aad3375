"""Counts the bodies that are still needed to wall a square in.

A zombie two squares from a player always tries one particular square next to that player. So
sixteen lanes lead in, and a body on either square of a lane shuts it.
"""

from functools import cache

import numpy as np

from vwtui.games.zombies.pieces import sign
from vwtui.games.zombies.torus import Flags, Ints, cells_within, offsets, reach

SITE_RADIUS = 2
WALL_CELLS = cells_within(SITE_RADIUS)


@cache
def _lanes(radius: int) -> tuple[Ints, Ints]:
    """For each site in a window, the cells at the outer and at the inner end of its lanes."""
    cell = {offset: index for index, offset in enumerate(offsets(radius))}
    ring = [offset for offset in offsets(SITE_RADIUS) if reach(*offset) == SITE_RADIUS]
    sites = offsets(radius - SITE_RADIUS)
    outer = [[cell[x + dx, y + dy] for x, y in sites] for dx, dy in ring]
    inner = [[cell[x + sign(dx), y + sign(dy)] for x, y in sites] for dx, dy in ring]
    return np.array(outer), np.array(inner)


def open_lanes(passable: Flags, radius: int) -> Ints:
    """From windows of `radius`, the open lanes of each site at `offsets(radius - 2)` in them."""
    outer, inner = _lanes(radius)
    lanes: Ints = (passable.take(outer, axis=1) & passable.take(inner, axis=1)).sum(axis=1)
    return lanes
