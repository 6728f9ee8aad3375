"""Seeded randomness whose whole state is one integer, which keeps snapshots small."""

import hashlib
import random
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from _typeshed import SupportsLenAndGetItem

Option = TypeVar("Option")

_MASK = (1 << 64) - 1
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15


class Rng(random.Random):
    """The SplitMix64 generator behind the usual `random.Random` methods."""

    def __init__(self, state: int = 0) -> None:
        self.state = state & _MASK
        self.gauss_next = None

    def next64(self) -> int:
        self.state = bits = (self.state + _GOLDEN_GAMMA) & _MASK
        bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
        return bits ^ (bits >> 31)

    def random(self) -> float:
        return (self.next64() >> 11) * 2.0**-53

    def getrandbits(self, k: int, /) -> int:
        bits, drawn = self.next64(), 64
        while drawn < k:
            bits, drawn = bits << 64 | self.next64(), drawn + 64
        return bits >> (drawn - k)

    def choice(self, seq: "SupportsLenAndGetItem[Option]") -> Option:
        """Draws what `random.Random.choice` does, in half the time."""
        if not (count := len(seq)):
            raise IndexError("Cannot choose from an empty sequence")
        spare_bits = 64 - count.bit_length()
        while (index := self.next64() >> spare_bits) >= count:
            pass
        return seq[index]

    def weighted_choice(self, options: Sequence[Option], weights: Iterable[float]) -> Option:
        """Draws what `choices(options, weights)[0]` does, in half the time."""
        totals = list(accumulate(weights))
        return options[bisect(totals, self.random() * totals[-1], 0, len(totals) - 1)]

    def seed(self, a: Any = None, version: int = 2) -> None:
        self.setstate((derive_seed(a, bits=64),))

    def getstate(self) -> tuple[int]:
        return (self.state,)

    def setstate(self, state: tuple[Any, ...]) -> None:
        self.state = state[0] & _MASK
        self.gauss_next = None


def derive_seed(*parts: object, bits: int = 31) -> int:
    """A seed that depends on all of `parts`. The default width fits any language's integer."""
    digest = hashlib.blake2b(ascii(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> (64 - bits)


def fresh_seed() -> int:
    return random.SystemRandom().randrange(1_000_000_000)
