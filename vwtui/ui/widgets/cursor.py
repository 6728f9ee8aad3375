"""Where an arrow key takes a cursor that jumps from thing to thing."""

from collections.abc import Mapping
from typing import TypeVar

Thing = TypeVar("Thing")


def next_toward(
    places: Mapping[Thing, tuple[float, float]], origin: Thing, across: int, up: int
) -> Thing:
    """The nearest thing that way, favouring those straight ahead; `origin` if there is none."""
    x, y = places[origin]
    best, least = origin, float("inf")
    for thing, (to_x, to_y) in places.items():
        ahead = (to_x - x) * across + (to_y - y) * up
        # The width of the circle that touches the origin, lies that way and passes the thing.
        if ahead > 0 and (width := ((to_x - x) ** 2 + (to_y - y) ** 2) / ahead) < least:
            best, least = thing, width
    return best
