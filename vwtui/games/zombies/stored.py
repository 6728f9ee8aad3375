"""Stores long lists of numbers in a snapshot so that they compress well and are quick to check."""

import numpy as np

from vwtui import checks
from vwtui.errors import UserError
from vwtui.games.zombies.torus import Flags, Ints


def integers(value: object, what: str, low: int, high: int, longest: int) -> Ints:
    """A stored list of whole numbers, checked far faster than one by one."""
    entries = checks.array(value, what, longest)
    if not set(map(type, entries)) <= {int}:
        raise UserError(f"{what} must hold only whole numbers")
    if entries:
        checks.integer(min(entries), what, low, high)
        checks.integer(max(entries), what, low, high)
    return np.array(entries, np.int64)


def gaps_of(marked: Flags) -> list[int]:
    """The marked squares as the gaps between them, which compress far better."""
    gaps: list[int] = np.diff(marked.nonzero()[0], prepend=-1).tolist()
    return gaps


def squares_of(gaps: object, area: int) -> Ints:
    squares: Ints = integers(gaps, "gaps", 1, area, area).cumsum() - 1
    if squares.max(initial=0) >= area:
        raise UserError("it has squares that are off the board")
    return squares
