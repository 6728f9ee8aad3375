"""What cells are worth and what they cost: the numbers to tune."""

from typing import NamedTuple


class Worth(NamedTuple):
    """A cell's size, and the bounds of its garrison."""

    size: int
    fewest: int
    most: int


START = Worth(1, 40, 40)
DOORSTEP = Worth(1, 5, 15)  # beside each start, and affordable at once
PLAIN = Worth(1, 5, 28)
STRONGHOLD = Worth(1, 40, 55)
PRIZE = Worth(2, 28, 42)
CROWN = Worth(3, 45, 55)
OUTPOST = Worth(2, 10, 24)  # just out of range, and cheap enough to repay the walk

# Plain cells are promoted at random until a map has these shares of large cells and strongholds.
LARGE_SHARE = 0.2
STRONGHOLD_SHARE = 0.1
