"""Lays out cells one orbit at a time: a point, and its copy in each other team's sector."""

import cmath
import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product

from vwtui.games.virus.core import DEFAULT_RANGE
from vwtui.rng import Rng

SPACING = 2.2
# The distance between linked cells, with room for rounding at both ends.
HOP = (SPACING + 0.05, DEFAULT_RANGE - 0.05)
SHORT_HOP = (HOP[0], 2.5)
LONG_HOP = (2.55, HOP[1])
# Open water between islands: out of range, until a cell walks a few ticks or turns Angry.
STRAIT = (3.3, 4.0)
OFFSHOOTS = 9
# An island is a number. The mainland surrounds the centre and is its own copy in every sector.
MAINLAND = 0
_COPY = -1
_TURNS = {2: -1 + 0j, 3: complex(-0.5, math.sqrt(3) / 2), 4: 1j}
# A third of a turn leaves the square grid, so three teams get a triangular one. With this step no
# distance on it is a whole number, and so float error cannot tip a range test or a flight time.
_TRIANGLE_STEP = math.sqrt(2) / 100

Cost = Callable[[complex], float]


class Cramped(Exception):
    """This attempt has too few cells, or too little room, for its shape."""


class Land:
    """The cells placed so far, of `count` or the most that symmetry allows."""

    def __init__(self, count: int, teams: int, rng: Rng) -> None:
        self.teams = teams
        self.rng = rng
        self.turn = _TURNS[teams]
        self.orbits = self.spare = count // teams
        self.has_centre = count % teams > 0
        self.island_of: dict[complex, int] = {}  # one point of each orbit
        self._near: defaultdict[tuple[int, int], list[tuple[complex, int]]] = defaultdict(list)
        """For each square of a grid, the cells in it or next to it, with their islands."""

    def orbit(self, point: complex) -> list[complex]:
        copies = [point]
        while point and len(copies) < self.teams:
            copies.append(copies[-1] * self.turn)
        return copies

    def in_range(self, point: complex) -> list[complex]:
        around = (cell for cell, _ in self._near[_square(point)])
        return [cell for cell in around if SPACING / 2 < abs(cell - point) <= DEFAULT_RANGE]

    def new_island(self) -> int:
        return len(self.island_of) + 1

    def add(self, point: complex, island: int = MAINLAND) -> complex:
        """Place a cell here, even within range of another island."""
        point = self._snap(point)
        if (point and not self.spare) or not self._has_room(point, island, SPACING):
            raise Cramped
        self._place(point, island)
        return point

    def hub(self, heading: float) -> complex:
        """Place the centre cell, or else the smallest linked orbit about the centre."""
        if self.has_centre:
            return self.add(0j)
        return self.add(cmath.rect(self.rng.uniform(*HOP) / abs(1 - self.turn), heading))

    def step(self, origin: complex, heading: float, island: int = MAINLAND) -> complex:
        """Place a cell one long hop from `origin`."""
        return self.add(origin + cmath.rect(self.rng.uniform(*LONG_HOP), heading), island)

    def spread(
        self,
        cost: Cost,
        orbits: int,
        island: int = MAINLAND,
        hop: tuple[float, float] = HOP,
        links: int = 1,
    ) -> None:
        """Grow an island by up to `orbits` cells, wherever `cost` is least.

        Each is in range of `links` older cells: two leave no chokepoint.
        """
        if orbits <= 0:
            return
        candidates: list[tuple[float, float, float]] = []

        def sprout(parent: complex) -> None:
            for point in self._offshoots(parent, *hop):
                heapq.heappush(candidates, (cost(point), point.real, point.imag))

        for parent in [point for point, owner in self.island_of.items() if owner == island]:
            sprout(parent)
        goal = max(0, self.spare - orbits)
        while candidates and self.spare > goal:
            _, x, y = heapq.heappop(candidates)
            point = self._snap(complex(x, y))
            if self._has_room(point, island, STRAIT[0]) and len(self.in_range(point)) >= links:
                self._place(point, island)
                sprout(point)

    def offshore(self, cost: Cost, narrowest: float = STRAIT[0]) -> complex:
        """Found an island across a strait, wherever `cost` is least."""
        island = self.new_island()
        candidates = [
            copy
            for parent in self.island_of
            for point in self._offshoots(parent, narrowest + 0.05, STRAIT[1] - 0.05)
            for copy in self.orbit(point)
        ]
        for point in map(self._snap, sorted(candidates, key=cost)):
            if self.spare and self._has_room(point, island, narrowest):
                self._place(point, island)
                return point
        raise Cramped

    def _offshoots(self, parent: complex, nearest: float, farthest: float) -> Iterator[complex]:
        first = self.rng.uniform(0, math.tau)
        for index in range(OFFSHOOTS):
            heading = first + math.tau * index / OFFSHOOTS
            yield parent + cmath.rect(self.rng.uniform(nearest, farthest), heading)

    def _has_room(self, point: complex, island: int, strait: float) -> bool:
        if point and abs(point - point * self.turn) < (SPACING if island == MAINLAND else strait):
            return False
        return all(
            abs(point - cell) > (SPACING if owner == island else strait) + 1e-6
            for cell, owner in self._near[_square(point)]
        )

    def _place(self, point: complex, island: int) -> None:
        self.island_of[point] = island
        if point:
            self.spare -= 1
        for copy in self.orbit(point):
            owner = island if copy == point or island == MAINLAND else _COPY
            column, row = _square(copy)
            for square in product(range(column - 1, column + 2), range(row - 1, row + 2)):
                self._near[square].append((copy, owner))

    def _snap(self, point: complex) -> complex:
        if self.teams != 3:
            return complex(round(point.real, 2), round(point.imag, 2))
        slanted = point.imag / self.turn.imag
        level = point.real + slanted / 2
        steps = round(level / _TRIANGLE_STEP) + round(slanted / _TRIANGLE_STEP) * self.turn
        return steps * _TRIANGLE_STEP


def _square(point: complex) -> tuple[int, int]:
    return math.floor(point.real / STRAIT[1]), math.floor(point.imag / STRAIT[1])
