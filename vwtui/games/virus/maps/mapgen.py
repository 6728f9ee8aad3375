"""Fair maps from a seed: every team sees the same field, turned about the centre."""

import cmath
import heapq
import math
from collections import defaultdict
from collections.abc import Iterator

from vwtui.games.virus.core import DEFAULT_RANGE, NEUTRAL, TEAMS, Cell
from vwtui.rng import Rng, derive_seed

SPACING = 2.2
# A new cell lands within range of an older one, so every cell can be reached without moving.
LINK = (2.3, DEFAULT_RANGE - 0.05)
OFFSHOOTS = 7
# Two-team fields are wider than tall, like the window that shows them.
DUEL_STRETCH = 1.25


def deal(count: int, teams: int, seed: int) -> list[Cell]:
    """Deals `count` cells, or the most that symmetry allows: whole orbits, plus the centre."""
    points = _Layout(teams, Rng(derive_seed(seed, "map", bits=64))).grow(count)
    start = max(points, key=lambda point: (abs(point), -point.real))
    starts = _orbit(start, teams)
    leftmost = min(range(teams), key=lambda turn: starts[turn].real)
    starts = starts[leftmost:] + starts[:leftmost]
    neutrals = [point for point in points if all(abs(point - s) > 1 for s in starts)]
    colours = [*TEAMS[:teams], *[NEUTRAL] * len(neutrals)]
    cells = []
    for point, colour in zip(starts + neutrals, colours, strict=True):
        cells.append(Cell(point.real + 0.0, point.imag + 0.0, colour, DEFAULT_RANGE))  # not -0.0
        cells[-1].moveTo(cells[-1].x, cells[-1].y)
    return cells


def _orbit(point: complex, teams: int) -> list[complex]:
    # Half and quarter turns are exact, so rounding cannot favour a seat.
    turn = {2: -1 + 0j, 4: 1j}.get(teams) or cmath.rect(1, math.tau / teams)
    images = [point]
    while len(images) < teams:
        images.append(images[-1] * turn)
    return images


class _Layout:
    """Grows outward from the centre, one orbit of points at a time."""

    def __init__(self, teams: int, rng: Rng) -> None:
        self.teams = teams
        self.rng = rng
        self.points: list[complex] = []
        self.squares: defaultdict[tuple[int, int], list[complex]] = defaultdict(list)
        self.candidates: list[tuple[float, float, float]] = []

    def grow(self, count: int) -> list[complex]:
        if count % self.teams:
            self._place([0j])
        else:
            radius = self.rng.uniform(*LINK) / (2 * math.sin(math.pi / self.teams))
            self._place(_orbit(self._near(0j, radius), self.teams))
        while len(self.points) + self.teams <= count:
            if not self.candidates:
                self._sprout(self.rng.choice(self.points))
            _, x, y = heapq.heappop(self.candidates)
            orbit = _orbit(complex(x, y), self.teams)
            if all(abs(orbit[0] - other) >= SPACING for other in self._neighbours(orbit)):
                self._place(orbit)
        return self.points

    def _neighbours(self, orbit: list[complex]) -> Iterator[complex]:
        yield from orbit[1:]
        column, row = _square(orbit[0])
        for across in (-1, 0, 1):
            for down in (-1, 0, 1):
                yield from self.squares[column + across, row + down]

    def _place(self, orbit: list[complex]) -> None:
        for point in orbit:
            self.points.append(point)
            self.squares[_square(point)].append(point)
        self._sprout(orbit[0])

    def _sprout(self, parent: complex) -> None:
        for _ in range(OFFSHOOTS):
            point = self._near(parent, self.rng.uniform(*LINK))
            if self.teams == 2:
                remoteness = ((point.real / DUEL_STRETCH) ** 4 + point.imag**4) ** 0.25
            else:
                remoteness = abs(point)
            heapq.heappush(
                self.candidates, (remoteness + self.rng.uniform(0, 1.5), point.real, point.imag)
            )

    def _near(self, centre: complex, distance: float) -> complex:
        point = centre + cmath.rect(distance, self.rng.uniform(0, math.tau))
        return complex(round(point.real, 2), round(point.imag, 2))


def _square(point: complex) -> tuple[int, int]:
    return math.floor(point.real / SPACING), math.floor(point.imag / SPACING)
