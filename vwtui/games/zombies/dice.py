"""Rolls many dice at once, from a single draw of the game's generator."""

import hashlib

import numpy as np

from vwtui.games.zombies.pieces import MOVES
from vwtui.games.zombies.torus import Ints
from vwtui.rng import Rng


def dice(rng: Rng, count: int, faces: int = len(MOVES)) -> Ints:
    """`count` numbers below `faces`. Unlike numpy's streams, a hash is the same in any version."""
    noise = hashlib.shake_128(rng.next64().to_bytes(8)).digest(4 * count)
    rolls: Ints = np.frombuffer(noise, "<u4") % faces
    return rolls
