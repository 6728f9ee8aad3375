"""Where each of the champion's players is going: to loot, or to the square that it will keep."""

import numpy as np

from vwtui.games.zombies.board import BODY, EMPTY, ZOMBIE
from vwtui.games.zombies.bots.intel import FRESH, STRIPPED, Intel
from vwtui.games.zombies.bots.melee import DISTANCE, OFFSET, STRIDES
from vwtui.games.zombies.bots.routes import Progress, route
from vwtui.games.zombies.bots.scout import CELLS, SPOTS, Scout, Stranger
from vwtui.games.zombies.bots.walls import SITE_RADIUS, open_lanes
from vwtui.games.zombies.pieces import MOVES, SHOOT_RANGE, VISION_RANGE, Move
from vwtui.games.zombies.torus import Flags, cells_within, offsets, reach

_SITES = cells_within(VISION_RANGE - SITE_RADIUS)
_SITE_X, _SITE_Y = np.array(offsets(VISION_RANGE - SITE_RADIUS)).T
_WALK = np.maximum(abs(_SITE_X), abs(_SITE_Y))
_NEAR = cells_within(3)
_HEADINGS = [move for move in MOVES if move is not Move.STAY]
_STAY_PUT: Progress = {stride: -1 if stride else 0 for stride in STRIDES}

HUNTING_TURNS = range(3, 150)
PEACEFUL, DANGEROUS = 0.2, 0.35
"""The hostility below which a team is prey, and the threat above which a stranger is shunned."""
# What loot is worth, where a body of which nothing is known is worth 1.
FRESH_WORTH, PREY_WORTH, CONTESTED_SHARE = 2.5, 1.5, 0.4
# The bullets that a player wants beyond its wall. Loot runs out, so it settles for less and less.
FIRST_SPARE, TURNS_A_BULLET = 10, 45
# In open lanes: what a step toward a site costs, and what keeping the chosen one is worth.
STEP_COST, LOYALTY = 0.3, 0.6
NEIGHBOURHOOD = 4
"""Players this close to each other compete for the zombies beside them."""


class Errands:
    def __init__(self, intel: Intel) -> None:
        self.homes: dict[int, int] = {}
        """The square that each player has chosen to wall in."""
        self._intel = intel
        self._clock = 0
        self._claimed: set[int] = set()

    def open_turn(self, clock: int, players: list[int]) -> None:
        self.homes = {player: self.homes[player] for player in players if player in self.homes}
        self._clock = clock
        self._claimed = set()

    def is_home(self, scout: Scout) -> bool:
        return self.homes.get(scout.number) == scout.square

    def is_prey(self, stranger: Stranger) -> bool:
        """A team that does not shoot still has its bullets, and is worth one of ours."""
        return self._clock in HUNTING_TURNS and stranger.hostility < PEACEFUL

    def progress(self, scout: Scout) -> Progress:
        return self._homeward(scout) or self._lootward(scout) or self._onward(scout)

    def _homeward(self, scout: Scout) -> Progress | None:
        if self.is_home(scout) and (scout.kinds[_NEAR] == ZOMBIE).any():
            return _STAY_PUT
        home = self.homes.pop(scout.number, None)
        budget = scout.bullets - FIRST_SPARE + self._clock // TURNS_A_BULLET
        if home is None and budget < 0:
            return None
        passable = scout.kinds == EMPTY
        sites = scout.squares[_SITES]
        lanes = open_lanes((scout.kinds != BODY)[None], VISION_RANGE)[0]
        chosen = sites == home
        affordable = lanes <= max(budget, lanes[chosen].max(initial=0))
        free = passable[_SITES] | (_WALK == 0)
        usable = (free & affordable & self._quiet_sites(scout)).nonzero()[0]
        cost = (lanes + STEP_COST * _WALK - LOYALTY * chosen)[usable]
        for site in usable[cost.argsort(kind="stable")][:6].tolist():
            if way := route(passable, SPOTS[_SITES[site]]):
                self.homes[scout.number] = sites.item(site)
                return way
        return None

    def _quiet_sites(self, scout: Scout) -> Flags:
        """Those far from gunmen, and from any team-mate who would draw the same zombies."""
        offset = self._intel.torus.offset
        shunned = [(offset(scout.square, home), NEIGHBOURHOOD) for home in self.homes.values()]
        shunned += [
            (OFFSET[s.at], VISION_RANGE - 1) for s in scout.strangers if s.threat > DANGEROUS
        ]
        quiet = np.ones(len(_SITES), np.bool_)
        for (dx, dy), radius in shunned:
            if reach(dx, dy) <= VISION_RANGE + radius:
                quiet &= np.maximum(abs(_SITE_X - dx), abs(_SITE_Y - dy)) > radius
        return quiet

    def _lootward(self, scout: Scout) -> Progress | None:
        known = self._intel.bodies[scout.squares]
        finds = [
            (FRESH_WORTH if known.item(cell) == FRESH else 1, SPOTS[cell])
            for cell in ((scout.kinds == BODY) & (known != STRIPPED)).nonzero()[0].tolist()
        ]
        if scout.bullets:
            finds += [(PREY_WORTH, prey.at) for prey in scout.strangers if self.is_prey(prey)]
        ranked = []
        for worth, at in finds:
            for stranger in scout.strangers:
                gap = DISTANCE[stranger.at - at]
                if 0 < gap < DISTANCE[at]:
                    worth *= CONTESTED_SHARE
                if gap <= SHOOT_RANGE:
                    worth *= 1 - stranger.threat
            if scout.squares.item(CELLS[at]) not in self._claimed:
                ranked.append((-worth / DISTANCE[at], at))
        for _, at in sorted(ranked)[:3]:
            if way := route(scout.kinds == EMPTY, at, beside=True):
                self._claimed.add(scout.squares.item(CELLS[at]))
                return way
        return None

    def _onward(self, scout: Scout) -> Progress:
        leg = (self._clock + 7 * scout.number) // 100
        ahead = _HEADINGS[(scout.number + 3 * leg) % len(_HEADINGS)]
        return {stride: (m.x * ahead.x + m.y * ahead.y) / 2 for stride, m in STRIDES.items()}
