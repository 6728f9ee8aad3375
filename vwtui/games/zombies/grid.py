"""The pieces on the board, and each phase of a turn as a method. No randomness lives here."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.zombies.pieces import (
    DEADBODYNAME,
    MOVES,
    SHOOT_RANGE,
    VISION_RANGE,
    ZOMBIENAME,
    PlayerId,
    in_direction,
)
from vwtui.games.zombies.torus import Flags, Ints, offsets, reach, torus

# What a square holds. The teams follow, in the order of their seats.
EMPTY, BODY, ZOMBIE, FIRST_TEAM = range(4)
WANDER = -1
MAX_NUMBER = 2**31 - 1
MAX_BULLETS = 1_000_000

# A zombie's preference among the players it sees: the nearest, then the least dx, then dy.
_PREFERRED = sorted(offsets(VISION_RANGE), key=lambda offset: (reach(*offset), offset))
_RANKS = {offset: rank for rank, offset in enumerate(_PREFERRED)}
_RANK_SEEN_FROM = np.array([_RANKS[-dx, -dy] for dx, dy in offsets(VISION_RANGE)], np.int16)
_MOVE_BY_RANK = np.array([*(in_direction(*offset).ordinal for offset in _PREFERRED), WANDER])


class Roster(NamedTuple):
    """The living players, team by team and in the order of their numbers."""

    array: Ints
    squares: list[int]
    numbers: list[int]
    starts: list[int]
    """For each kind, where its players begin; one more entry ends the last team's."""

    def of(self, kind: int) -> slice:
        return slice(self.starts[kind], self.starts[kind + 1])


class Death(NamedTuple):
    kind: int
    number: int
    square: int
    cause: str


class Grid:
    """The board. Three arrays, indexed by square, hold each piece's kind, number and bullets."""

    def __init__(self, size: int, teams: Sequence[str]) -> None:
        self.size = size
        self.torus = torus(size)
        self.names = ("", DEADBODYNAME, ZOMBIENAME, *teams)
        self.kinds = np.zeros(size * size, np.int16)
        self.numbers = np.zeros(size * size, np.int32)
        self.bullets = np.zeros(size * size, np.int32)
        self.last_number = 0
        self.deaths: list[Death] = []
        """The players who have died since the list was last cleared."""
        self._roster: Roster | None = None

    @property
    def roster(self) -> Roster:
        if self._roster is None:
            squares = (self.kinds >= FIRST_TEAM).nonzero()[0]
            kinds, numbers = self.kinds[squares], self.numbers[squares]
            order = (kinds.astype(np.int64) << 32 | numbers).argsort()
            starts = kinds[order].searchsorted(np.arange(len(self.names) + 1))
            squares = squares[order]
            self._roster = Roster(
                squares, squares.tolist(), numbers[order].tolist(), starts.tolist()
            )
        return self._roster

    def piece(self, square: int) -> PlayerId | None:
        kind = self.kinds.item(square)
        return PlayerId(self.names[kind], self.numbers.item(square)) if kind else None

    def find(self, number: int) -> int | None:
        """The square of the piece with this number, if it is still on the board."""
        squares = ((self.numbers == number) & (self.kinds != EMPTY)).nonzero()[0]
        return int(squares[0]) if len(squares) else None

    def place(self, square: int, kind: int, bullets: int = 0, cause: str = "replaced") -> None:
        """Put a piece with a new number on a square, in place of whatever is there."""
        if (former := self.kinds.item(square)) >= FIRST_TEAM:
            self.deaths.append(Death(former, self.numbers.item(square), square, cause))
        self.last_number += 1
        self.kinds[square] = kind
        self.numbers[square] = self.last_number
        self.bullets[square] = bullets
        if max(former, kind) >= FIRST_TEAM:
            self._roster = None

    def rise(self, spawn: int) -> None:
        """A zombie rises on `spawn`, and then every zombie infects its neighbours."""
        self.place(spawn, ZOMBIE, cause="risen")
        players = self.roster.array
        around = self.torus.steps.take(players, axis=0)
        bites = (self.kinds.take(around.ravel()) == ZOMBIE).nonzero()[0]
        for square in sorted({players.item(bite // len(MOVES)) for bite in bites.tolist()}):
            cause = "risen" if self.torus.distance(square, spawn) == 1 else "bitten"
            self.place(square, ZOMBIE, cause=cause)

    def chase(self) -> tuple[Ints, Ints]:
        """Each zombie's square and the ordinal of its move, or `WANDER` if it sees no player."""
        undead = self.kinds == ZOMBIE
        seen, cells = self.torus.sightings(self.roster.array, undead)
        ranks = np.full(self.torus.area, len(_PREFERRED), np.int16)
        np.minimum.at(ranks, seen, _RANK_SEEN_FROM[cells])
        zombies = undead.nonzero()[0]
        return zombies, _MOVE_BY_RANK.take(ranks[zombies])

    def is_held_up(self, zombie: int, prey: int) -> bool:
        """Whether a body lies on the square that a zombie would step to, to get at `prey`."""
        step = in_direction(*self.torus.offset(zombie, prey))
        return bool(self.kinds[self.torus.steps[zombie, step.ordinal]] == BODY)

    def shoot(self, shooters: list[int], targets: list[int]) -> list[tuple[int, int]]:
        """Fire from squares at numbers, all at once. Returns the hits as (from, to) squares."""
        if not shooters:
            return []
        armed = self.bullets[shooters] > 0
        origins = np.array(shooters)[armed]
        self.bullets[origins] -= 1
        in_range = self.torus.windows(origins, SHOOT_RANGE)
        rows, cells = (self.numbers[in_range] == np.array(targets)[armed, None]).nonzero()
        aimed = zip(origins[rows].tolist(), in_range[rows, cells].tolist(), strict=True)
        hits = [(origin, square) for origin, square in aimed if self.kinds.item(square)]
        for square in sorted({square for _, square in hits}):
            self.place(square, BODY, self.bullets.item(square), "shot")
        return hits

    def move(self, origins: Ints, moves: Ints) -> None:
        """Move pieces together, given their moves' ordinals. Those just shot stay put."""
        goals = self.torus.steps.take(origins * len(MOVES) + moves)
        unhurt = self.kinds[origins] != BODY
        origins, goals = origins[unhurt], goals[unhurt]
        barred = self.kinds.astype(np.bool_)
        barred[origins] = False
        # Each mover writes its origin on its goal. One that reads back another's has a rival there.
        claims = np.empty(self.torus.area, origins.dtype)
        claims[goals] = origins
        barred[goals[claims[goals] != origins]] = True
        # Whoever goes back may in turn block the piece that was following.
        while len(back := origins[stopped := barred[goals]]):
            barred[back] = True
            going = (~stopped).nonzero()[0]
            origins, goals = origins[going], goals[going]
        for grid in (self.kinds, self.numbers, self.bullets):
            carried = grid[origins]
            grid[origins] = 0
            grid[goals] = carried
        self._roster = None

    def loot(self) -> None:
        """Share out each body's bullets among its living neighbours; the remainder is lost."""
        players = self.roster.array
        around = self.torus.steps.take(players, axis=0).ravel()
        reached = ((self.kinds[around] == BODY) & (self.bullets[around] > 0)).nonzero()[0]
        if len(reached):
            bodies = around[reached]
            shares = self.bullets[bodies] // np.bincount(bodies)[bodies]
            np.add.at(self.bullets, players[reached // len(MOVES)], shares)
            self.bullets[bodies] = 0

    def dump(self) -> Json:
        squares = self.kinds.nonzero()[0]
        return {
            "gaps": gaps_of(self.kinds != EMPTY),
            "kinds": self.kinds[squares].tolist(),
            "numbers": self.numbers[squares].tolist(),
            "bullets": self.bullets[squares].tolist(),
            "last_number": self.last_number,
        }

    @classmethod
    def load(cls, state: Json, size: int, teams: Sequence[str]) -> Self:
        board, area = cls(size, teams), size * size
        board.last_number = checks.integer(
            state.get("last_number"), "last_number", 0, MAX_NUMBER // 2
        )
        squares = squares_of(state.get("gaps"), area)
        kinds = integers(state.get("kinds"), "kinds", BODY, len(board.names) - 1, area)
        numbers = integers(state.get("numbers"), "numbers", 1, board.last_number, area)
        bullets = integers(state.get("bullets"), "bullets", 0, MAX_BULLETS, area)
        if not len(squares) == len(kinds) == len(bullets) == len(numbers):
            raise UserError("its lists of pieces differ in length")
        if bullets.sum() > MAX_BULLETS:
            raise UserError(f"its pieces hold more than {MAX_BULLETS:,} bullets")
        if not np.diff(np.sort(numbers)).all():
            raise UserError("two of its pieces have one number")
        board.kinds[squares] = kinds
        board.numbers[squares] = numbers
        board.bullets[squares] = bullets
        return board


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
    """The marked squares as the gaps between them, which compress far better in a snapshot."""
    gaps: list[int] = np.diff(marked.nonzero()[0], prepend=-1).tolist()
    return gaps


def squares_of(gaps: object, area: int) -> Ints:
    squares: Ints = integers(gaps, "gaps", 1, area, area).cumsum() - 1
    if squares.max(initial=0) >= area:
        raise UserError("it has squares that are off the board")
    return squares
