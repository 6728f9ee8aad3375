"""Predicts the zombies round one player: their next few turns, and the lanes by which they come.

A zombie two squares from a player always tries one particular square next to that player. So
sixteen lanes lead in, and a body on either square of a lane shuts it.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from vwtui.arithmetic import float_sum
from vwtui.games.zombies.grid import FIRST_TEAM, ZOMBIE
from vwtui.games.zombies.pieces import MOVES, SHOOT_RANGE, VISION_RANGE, sign
from vwtui.games.zombies.torus import Flags, Ints, cells_within, offsets, reach

RADIUS = SHOOT_RANGE
_PITCH = 64
_CROWDING = {1: 1.0, 2: 0.5, 3: 0.1}
_PRESSURE = {2: 1.0, 3: 0.3, 4: 0.1}

SITE_RADIUS = 2
WALL_CELLS = cells_within(SITE_RADIUS)


def spot(dx: int, dy: int) -> int:
    """Pack an offset into one integer, so that offsets add and subtract."""
    return dx * _PITCH + dy


OFFSET = {spot(*offset): offset for offset in offsets(2 * VISION_RANGE)}
DISTANCE = {at: reach(*offset) for at, offset in OFFSET.items()}
STRIDES = {spot(move.x, move.y): move for move in MOVES}
_TOWARD = {at: spot(sign(dx), sign(dy)) for at, (dx, dy) in OFFSET.items()}
_SPOTS = [spot(*offset) for offset in offsets(RADIUS)]
_AWAY_FROM = {
    near: sorted(STRIDES, key=lambda stride: -sum(d * d for d in OFFSET[near - stride]))
    for near in _SPOTS
}


class Choice(NamedTuple):
    """What a player does in a turn: a step of `stride`, or a shot at the piece on `target`."""

    stride: int = 0
    target: int | None = None


STAND = Choice()


class Scene(NamedTuple):
    me: int
    zombies: list[int]
    walls: frozenset[int]
    bullets: int


class Lookahead:
    """Plays ahead from `picture`, the kind in each cell in view. Every player is `FIRST_TEAM`.

    Other players are taken to stand still.
    """

    def __init__(self, picture: bytes, bullets: int) -> None:
        pieces = [(at, kind) for at, kind in zip(_SPOTS, picture, strict=True) if kind and at]
        self._others = [at for at, kind in pieces if kind == FIRST_TEAM]
        zombies = [at for at, kind in pieces if kind == ZOMBIE]
        self.now = Scene(
            0, zombies, frozenset(at for at, kind in pieces if kind != ZOMBIE), bullets
        )

    def after(self, scene: Scene, choice: Choice) -> Scene | None:
        """The next turn's scene, or None if the player has been bitten by then."""
        me, zombies, walls, bullets = scene
        if choice.target is not None:
            zombies = [zombie for zombie in zombies if zombie != choice.target]
            walls, bullets = walls | {choice.target}, bullets - 1
        if self._others:
            goals = [zombie + _TOWARD[self._prey(zombie, me) - zombie] for zombie in zombies]
        else:
            goals = [zombie + _TOWARD[me - zombie] for zombie in zombies]
        origins = [*zombies, me]
        goals.append(me + choice.stride)
        while True:
            taken, crowded = set(walls), set()
            for goal in goals:
                if goal in taken:
                    crowded.add(goal)
                taken.add(goal)
            if not crowded:
                break
            goals = [o if g in crowded else g for o, g in zip(origins, goals, strict=True)]
        me = goals.pop()
        for zombie in goals:
            if DISTANCE[zombie - me] == 1:
                return None
        return Scene(me, goals, walls, bullets)

    def _prey(self, zombie: int, me: int) -> int:
        return min((DISTANCE[at - zombie], at) for at in (me, *self._others))[1]

    def shots(self, scene: Scene) -> list[Choice]:
        """Shots at the closest zombies, the ones with a clear way in first."""
        me, zombies, walls, bullets = scene
        if not bullets:
            return []
        close = [
            (DISTANCE[zombie - me], zombie)
            for zombie in zombies
            if DISTANCE[zombie - me] <= 3 and zombie + _TOWARD[me - zombie] not in walls
        ]
        return [Choice(0, zombie) for _, zombie in sorted(close)[:4]]

    def blocks(self, scene: Scene) -> list[Choice]:
        """Strides into the very square that a zombie wants: both go back, for no bullet."""
        me, zombies, walls, _ = scene
        gates = {_TOWARD[zombie - me] for zombie in zombies if DISTANCE[zombie - me] == 2}
        return [Choice(gate) for gate in sorted(gates) if me + gate not in walls]

    def is_contested(self, choice: Choice) -> bool:
        """Whether another player could step to the same square."""
        return bool(choice.stride) and any(DISTANCE[at - choice.stride] == 1 for at in self._others)

    def crowding(self, at: int) -> float:
        """How close other players are: one zombie rising among several takes them all."""
        return float_sum(_CROWDING.get(DISTANCE[other - at], 0) for other in self._others)

    def pressure(self, scene: Scene) -> float:
        """How closely the player is pursued by zombies that no wall holds up."""
        me = scene.me
        return float_sum(
            _PRESSURE.get(DISTANCE[zombie - me], 0)
            for zombie in scene.zombies
            if zombie + _TOWARD[me - zombie] not in scene.walls
        )

    def survives(self, scene: Scene | None, turns: int, root: int | None = None) -> bool:
        """Whether some line of play lasts `turns` more; given a `root`, without leaving it."""
        if scene is None or root not in (None, scene.me):
            return False
        me = scene.me
        gap, nearest = min(((DISTANCE[z - me], z - me) for z in scene.zombies), default=(99, 0))
        if not turns or gap > turns + 1:
            return True
        return any(
            self.survives(self.after(scene, choice), turns - 1, root)
            for choice in self._choices(scene, nearest, root is not None)
        )

    def _choices(self, scene: Scene, nearest: int, rooted: bool) -> Iterator[Choice]:
        if rooted:
            yield STAND
            yield from self.blocks(scene)
        else:
            strides = _AWAY_FROM[nearest]
            yield from (Choice(step) for step in strides if scene.me + step not in scene.walls)
        yield from self.shots(scene)


@lru_cache(maxsize=512)
def hold(picture: bytes, bullets: int, thrifty: bool) -> Choice | None:
    """How to keep this very square for the next turns, or None if it must be given up.

    A `thrifty` player would rather block a zombie than shoot it.
    A besieged player sees the same picture for hundreds of turns, so the answers are cached.
    """
    lookahead = Lookahead(picture, bullets)
    shots, blocks = lookahead.shots(lookahead.now), lookahead.blocks(lookahead.now)
    for choice in (STAND, *blocks, *shots) if thrifty else (STAND, *shots, *blocks):
        if lookahead.survives(lookahead.after(lookahead.now, choice), 2, root=0):
            return choice
    return None


@cache
def _lanes(radius: int) -> tuple[Ints, Ints]:
    """For each site in a window, the cells at the outer and at the inner end of its lanes."""
    cell = {offset: index for index, offset in enumerate(offsets(radius))}
    ring = [offset for offset in offsets(SITE_RADIUS) if reach(*offset) == SITE_RADIUS]
    sites = offsets(radius - SITE_RADIUS)
    outer = [[cell[x + dx, y + dy] for x, y in sites] for dx, dy in ring]
    inner = [[cell[x + sign(dx), y + sign(dy)] for x, y in sites] for dx, dy in ring]
    return np.array(outer), np.array(inner)


def open_lanes(passable: Flags, radius: int) -> Ints:
    """Counts the open lanes of each site at `offsets(radius - 2)`, in each window of `radius`."""
    outer, inner = _lanes(radius)
    lanes: Ints = (passable.take(outer, axis=1) & passable.take(inner, axis=1)).sum(axis=1)
    return lanes
