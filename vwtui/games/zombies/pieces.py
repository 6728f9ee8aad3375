"""The contest's vocabulary: its constants, the names of pieces, and what a player can do."""

import math
import random
from contextvars import ContextVar
from enum import Enum
from typing import NamedTuple

VISION_RANGE = 8
VISION_WIDTH = 2 * VISION_RANGE + 1
CENTRE_OF_VISION = VISION_RANGE
SHOOT_RANGE = 5
STARTING_BULLETS = 3
PLAYERS_PER_SPECIES = 50
PLAYER_DENSITY = 0.06
ZOMBIENAME = "Zombie"
DEADBODYNAME = "DeadBody"

MAX_TEAMS = 250

turn_rng: ContextVar[random.Random] = ContextVar("turn_rng")
"""The generator of the bot whose turn it is, so that `random_move` follows the game's seed."""


def board_side(teams: int) -> int:
    return max(VISION_WIDTH, math.ceil(math.sqrt(PLAYERS_PER_SPECIES * teams / PLAYER_DENSITY)))


def is_dead_or_undead(name: str) -> bool:
    return name in (ZOMBIENAME, DEADBODYNAME)


def sign(value: float) -> int:
    return 1 if value > 0 else -1 if value < 0 else 0


class PlayerId(NamedTuple):
    """Any piece: a player, under its team's name, or a zombie or a body."""

    name: str
    number: int


class Move(Enum):
    """A step. x grows eastward and y southward; the members are in the contest's order."""

    NORTHEAST = 1, -1
    NORTH = 0, -1
    NORTHWEST = -1, -1
    EAST = 1, 0
    STAY = 0, 0
    WEST = -1, 0
    SOUTHEAST = 1, 1
    SOUTH = 0, 1
    SOUTHWEST = -1, 1

    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y
        self.ordinal = len(type(self).__members__)

    @staticmethod
    def random_move() -> "Move":
        """One of the nine moves, `STAY` included."""
        return MOVES[int(turn_rng.get(_SPARE_RNG).random() * len(MOVES))]

    @staticmethod
    def in_direction(dx: float, dy: float) -> "Move":
        """The move that has the signs of this offset."""
        return _BY_SIGNS[sign(dx), sign(dy)]


class Shoot(NamedTuple):
    target: PlayerId


Action = Move | Shoot

MOVES = tuple(Move)
_BY_SIGNS = {(move.x, move.y): move for move in MOVES}
_SPARE_RNG = random.Random()

random_move = Move.random_move
in_direction = Move.in_direction
