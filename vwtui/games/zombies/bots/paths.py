"""Shortest ways across one player's sight, found with an integer that has a bit for each cell."""

import numpy as np

from vwtui.games.zombies.bots.lookahead import STRIDES, spot
from vwtui.games.zombies.pieces import VISION_RANGE, VISION_WIDTH
from vwtui.games.zombies.torus import Flags, offsets

Gains = dict[int, float]
"""For each stride, how many steps nearer it brings a player to its goal."""

# A spare bit at the end of each column stops a step from slipping into the next.
_PITCH = VISION_WIDTH + 1
_BIT = {
    spot(dx, dy): 1 << (dx + VISION_RANGE) * _PITCH + dy + VISION_RANGE
    for dx, dy in offsets(VISION_RANGE)
}


def find_way(passable: Flags, goal: int, *, beside: bool = False) -> Gains | None:
    """The way from the middle of the window to `goal`, or to a square beside it, if any."""
    grid = np.zeros((VISION_WIDTH, _PITCH), np.bool_)
    grid[:, :-1] = passable.reshape(VISION_WIDTH, VISION_WIDTH)
    free = int.from_bytes(np.packbits(grid, bitorder="little").tobytes(), "little") | _BIT[0]
    nearer, reached = 0, _spread(_BIT[goal]) & free if beside else _BIT[goal]
    while not reached & _BIT[0]:
        nearer, reached = reached, reached | _spread(reached) & free
        if nearer == reached:
            return None
    return {s: 1 if nearer & _BIT[s] else 0 if reached & _BIT[s] else -1 for s in STRIDES}


def _spread(cells: int) -> int:
    cells |= cells << 1 | cells >> 1
    return cells | cells << _PITCH | cells >> _PITCH
