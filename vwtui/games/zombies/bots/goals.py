"""Where each of the champion's players is going: to loot, or to the square that it will keep."""

from typing import NamedTuple

import numpy as np

from vwtui.games.zombies.bots.knowledge import FRESH, STRIPPED, Knowledge
from vwtui.games.zombies.bots.lookahead import (
    DISTANCE,
    OFFSET,
    SITE_RADIUS,
    STRIDES,
    open_lanes,
    spot,
)
from vwtui.games.zombies.grid import BODY, EMPTY, ZOMBIE
from vwtui.games.zombies.pieces import MOVES, SHOOT_RANGE, VISION_RANGE, VISION_WIDTH, Move
from vwtui.games.zombies.torus import Flags, Ints, cells_within, offsets, reach

SPOTS = [spot(*offset) for offset in offsets(VISION_RANGE)]
CELLS = {at: cell for cell, at in enumerate(SPOTS)}
_SITES = cells_within(VISION_RANGE - SITE_RADIUS)
_SITE_X, _SITE_Y = np.array(offsets(VISION_RANGE - SITE_RADIUS)).T
_WALK = np.maximum(abs(_SITE_X), abs(_SITE_Y))
_NEAR = cells_within(3)
_HEADINGS = [move for move in MOVES if move is not Move.STAY]

Gains = dict[int, float]
"""For each stride, how many steps nearer it brings a player to its goal."""
_STAY_PUT: Gains = {stride: -1 if stride else 0 for stride in STRIDES}

HUNTING_TURNS = range(3, 150)
PEACEFUL, DANGEROUS = 0.2, 0.35
"""The hostility below which a team is prey, and the threat above which a stranger is shunned."""
# What loot is worth, where a body of which nothing is known is worth 1.
FRESH_WORTH, PREY_WORTH, CONTESTED_SHARE = 2.5, 1.5, 0.4
# The bullets that a player wants beyond its wall. Loot runs out, so it settles for less and less.
FIRST_SPARE, TURNS_A_BULLET = 10, 45
# In units of open lanes: the cost of a step to a site, and the worth of keeping the chosen one.
STEP_COST, LOYALTY = 0.3, 0.6
NEIGHBOURHOOD = 4
"""Players this close to each other compete for the zombies beside them."""


class Stranger(NamedTuple):
    at: int
    hostility: float
    """The chance that its team shoots us on sight."""
    threat: float
    """The chance that it would shoot us now."""


class Member(NamedTuple):
    number: int
    square: int
    bullets: int
    squares: Ints
    kinds: Ints
    """What stands in each cell of its sight, once its team-mates' shots have landed."""
    strangers: list[Stranger]


class Goals:
    def __init__(self, knowledge: Knowledge) -> None:
        self.homes: dict[int, int] = {}
        """The square that each player has chosen to wall in."""
        self._knowledge = knowledge
        self._clock = 0
        self._claimed: set[int] = set()

    def open_turn(self, clock: int, players: list[int]) -> None:
        self.homes = {player: self.homes[player] for player in players if player in self.homes}
        self._clock = clock
        self._claimed = set()

    def is_home(self, member: Member) -> bool:
        return self.homes.get(member.number) == member.square

    def is_prey(self, stranger: Stranger) -> bool:
        """Whether to hunt the stranger: a team that does not shoot still has its bullets."""
        return self._clock in HUNTING_TURNS and stranger.hostility < PEACEFUL

    def progress(self, member: Member) -> Gains:
        return self._homeward(member) or self._lootward(member) or self._onward(member)

    def _homeward(self, member: Member) -> Gains | None:
        if self.is_home(member) and (member.kinds[_NEAR] == ZOMBIE).any():
            return _STAY_PUT
        home = self.homes.pop(member.number, None)
        budget = member.bullets - FIRST_SPARE + self._clock // TURNS_A_BULLET
        if home is None and budget < 0:
            return None
        passable = member.kinds == EMPTY
        sites = member.squares[_SITES]
        lanes = open_lanes((member.kinds != BODY)[None], VISION_RANGE)[0]
        chosen = sites == home
        affordable = lanes <= max(budget, lanes[chosen].max(initial=0))
        free = passable[_SITES] | (_WALK == 0)
        usable = (free & affordable & self._quiet_sites(member)).nonzero()[0]
        cost = (lanes + STEP_COST * _WALK - LOYALTY * chosen)[usable]
        for site in usable[cost.argsort(kind="stable")][:6].tolist():
            if way := find_way(passable, SPOTS[_SITES[site]]):
                self.homes[member.number] = sites.item(site)
                return way
        return None

    def _quiet_sites(self, member: Member) -> Flags:
        """Marks the sites far from gunmen, and from any team-mate who would draw the zombies."""
        offset = self._knowledge.torus.offset
        shunned = [(offset(member.square, home), NEIGHBOURHOOD) for home in self.homes.values()]
        shunned += [
            (OFFSET[s.at], VISION_RANGE - 1) for s in member.strangers if s.threat > DANGEROUS
        ]
        quiet = np.ones(len(_SITES), np.bool_)
        for (dx, dy), radius in shunned:
            if reach(dx, dy) <= VISION_RANGE + radius:
                quiet &= np.maximum(abs(_SITE_X - dx), abs(_SITE_Y - dy)) > radius
        return quiet

    def _lootward(self, member: Member) -> Gains | None:
        known = self._knowledge.bodies[member.squares]
        finds = [
            (FRESH_WORTH if known.item(cell) == FRESH else 1, SPOTS[cell])
            for cell in ((member.kinds == BODY) & (known != STRIPPED)).nonzero()[0].tolist()
        ]
        if member.bullets:
            finds += [(PREY_WORTH, prey.at) for prey in member.strangers if self.is_prey(prey)]
        ranked = []
        for worth, at in finds:
            for stranger in member.strangers:
                gap = DISTANCE[stranger.at - at]
                if 0 < gap < DISTANCE[at]:
                    worth *= CONTESTED_SHARE
                if gap <= SHOOT_RANGE:
                    worth *= 1 - stranger.threat
            if member.squares.item(CELLS[at]) not in self._claimed:
                ranked.append((-worth / DISTANCE[at], at))
        for _, at in sorted(ranked)[:3]:
            if way := find_way(member.kinds == EMPTY, at, beside=True):
                self._claimed.add(member.squares.item(CELLS[at]))
                return way
        return None

    def _onward(self, member: Member) -> Gains:
        leg = (self._clock + 7 * member.number) // 100
        ahead = _HEADINGS[(member.number + 3 * leg) % len(_HEADINGS)]
        return {stride: (m.x * ahead.x + m.y * ahead.y) / 2 for stride, m in STRIDES.items()}


# A spare bit at the end of each column stops a step from slipping into the next.
_PITCH = VISION_WIDTH + 1
_BIT = {
    spot(dx, dy): 1 << (dx + VISION_RANGE) * _PITCH + dy + VISION_RANGE
    for dx, dy in offsets(VISION_RANGE)
}


def find_way(passable: Flags, goal: int, *, beside: bool = False) -> Gains | None:
    """The way from the middle of the window to `goal`, or to a square beside it, if any.

    It is a breadth-first search on an integer that has one bit for each cell in sight.
    """
    grid = np.zeros((VISION_WIDTH, _PITCH), np.bool_)
    grid[:, :-1] = passable.reshape(VISION_WIDTH, VISION_WIDTH)
    free = int.from_bytes(np.packbits(grid, bitorder="little").tobytes(), "little") | _BIT[0]
    nearer, reached = 0, _spread(_BIT[goal]) & free if beside else _BIT[goal]
    while not reached & _BIT[0]:
        nearer, reached = reached, reached | _spread(reached) & free
        if nearer == reached:
            return None
    return {s: 1 if nearer & _BIT[s] else 0 if reached & _BIT[s] else -1 for s in STRIDES}


def _spread(cells: int) -> int:
    cells |= cells << 1 | cells >> 1
    return cells | cells << _PITCH | cells >> _PITCH
