"""The contest's three sample entries, and the champion's other rivals.

Most rivals are a `Tactician` with other settings. As in 2014, they know each other by name.
"""

import re
from functools import cache, lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from vwtui.game import Json
from vwtui.games.zombies.api import Player, TeamBot
from vwtui.games.zombies.bots.lookahead import SITE_RADIUS, WALL_CELLS, open_lanes
from vwtui.games.zombies.contest import dice
from vwtui.games.zombies.grid import BODY, EMPTY, FIRST_TEAM, ZOMBIE, gaps_of, squares_of
from vwtui.games.zombies.orders import Fire, Order, Walk
from vwtui.games.zombies.pieces import MOVES, SHOOT_RANGE, VISION_RANGE, Action, Move, Shoot
from vwtui.games.zombies.torus import Ints, cells_within, offsets, reach
from vwtui.games.zombies.view import PlayerContext, Sight, View
from vwtui.rng import Rng

_STAY = Move.STAY.ordinal

# What a piece is to a team. The first three are as on the board.
FOE, MATE, NEUTRAL, LOOT = range(FIRST_TEAM, FIRST_TEAM + 4)

_NEIGHBOURS = cells_within(1)
_RANGE = cells_within(SHOOT_RANGE)
_BLOCKED = -1_000_000
_WHIM = 4  # a die with this many faces is added to each step's worth, to break ties

NOBODY = frozenset[str]()
GUNMEN = frozenset({"gunner", "turncoat", "berserker", "skittish", "swarm", "strategist"})
WEAKLINGS = frozenset({"stand-still", "move-randomly", "pilgrim", "pacifist", "scavenger"})
GENTLE = frozenset({"quitter", "pilgrim", "scavenger", "huddler", "marcher"})
ALLIES = GENTLE | {"move-randomly", "pacifist", "tagalong", "bully", "hermit", "sniper", "drifter"}

# These are values for the fields of `Pulls`. A negative one drives a player away.
SEEK = (512, 256, 128, 64, 40, 28, 18, 8)
GATHER = (224, 192, 160, 128, 96, 64, 32)
DODGE = (-40_000, -9_000)
FLEE = (-40_000, -9_000, -1_000, -100)
SHUN = (-1_200, -1_160, -1_120, -1_080, -1_040, -1_000, -100)


class StandStill(TeamBot):
    """Never moves and never shoots."""

    def turn(self, view: View) -> list[Order]:
        return []


class MoveRandomly(TeamBot):
    """Takes one of the nine moves at random."""

    def turn(self, view: View) -> list[Order]:
        return _wander(view.numbers, self.rng)


class Gunner(TeamBot):
    """Shoots the first stranger or zombie in range; otherwise moves at random."""

    def turn(self, view: View) -> list[Order]:
        players, bullets = view.numbers, view.bullets
        if not any(bullets):
            return _wander(players, self.rng)
        sight = view.sight(SHOOT_RANGE)
        wanted = (sight.kinds > BODY) & (sight.kinds != view.kind)
        shots: list[Order] = []
        idle = []
        for row, cell in enumerate(wanted.argmax(axis=1).tolist()):
            if bullets[row] and wanted.item(row, cell):
                shots.append(Fire(players[row], sight.numbers.item(row, cell)))
            else:
                idle.append(players[row])
        return shots + _wander(idle, self.rng)


def _wander(players: list[int], rng: Rng) -> list[Order]:
    orders: list[Order] = []
    rolls = rng.getrandbits(32 + 4 * len(players))  # its digits in base nine are the moves
    for player in players:
        rolls, roll = divmod(rolls, len(MOVES))
        if roll != _STAY:
            orders.append(Walk(player, MOVES[roll]))
    return orders


class Pulls(NamedTuple):
    """By role, what a piece adds to the worth of a step that ends 1, 2, 3... squares from it."""

    body: tuple[int, ...] = ()
    zombie: tuple[int, ...] = ()
    foe: tuple[int, ...] = ()
    mate: tuple[int, ...] = ()
    neutral: tuple[int, ...] = ()
    loot: tuple[int, ...] = ()
    """A body that nobody in the team has stood beside."""


class Tactician(TeamBot):
    """Each player shoots if it has a target, and otherwise takes the step that is worth most."""

    hunts: ClassVar[frozenset[str]] = frozenset()
    """The teams that it shoots."""
    trusts: ClassVar[frozenset[str] | None] = None
    """If set, it shoots every team but these, and so any that it has not heard of."""
    zombie_range: ClassVar[int] = 0
    zombies_first: ClassVar[bool] = False
    shares_targets: ClassVar[bool] = False
    """Whether team-mates avoid firing at one target."""
    company: ClassVar[int] = 0
    """The team-mates that a player must see before it shoots at people."""
    digs_in: ClassVar[int | None] = None
    """A player stays put once it has this many bullets more than it needs to wall itself in."""
    heading: ClassVar[Move | None] = None
    pulls: ClassVar[Pulls] = Pulls()

    def start(self) -> None:
        self._looted = np.zeros(self.briefing.settings["size"] ** 2, np.bool_)

    def memory(self) -> Json | None:
        return {"looted": gaps_of(self._looted)} if self.pulls.loot else None

    def recall(self, memory: Json) -> None:
        self._looted[squares_of(memory["looted"], len(self._looted))] = True

    def turn(self, view: View) -> list[Order]:
        sight, players, bullets = view.sight(), view.numbers, view.bullets
        roles = _roles(self.hunts, self.trusts, view.names, view.kind).take(sight.kinds)
        settled = [False] * len(players)
        if self.digs_in is not None:
            lanes = open_lanes(roles[:, WALL_CELLS] != BODY, SITE_RADIUS)[:, 0]
            settled = ((lanes + self.digs_in <= bullets) | (lanes == 0)).tolist()
        targets = self._aim(sight, roles, bullets, settled) if any(bullets) else {}
        orders: list[Order] = [Fire(players[row], target) for row, target in targets.items()]
        walkers = [row for row, stays in enumerate(settled) if not stays and row not in targets]
        if walkers:
            moves = self._step(sight, roles)
            orders += [Walk(players[row], moves[row]) for row in walkers]
        return [order for order in orders if order[-1] is not Move.STAY]

    def _aim(
        self, sight: Sight, roles: Ints, bullets: list[int], settled: list[bool]
    ) -> dict[int, int]:
        """The number that each shooting player fires at, by its row."""
        in_range = roles[:, _RANGE]
        rows, cells = ((in_range == FOE) | (in_range == ZOMBIE)).nonzero()
        urgency = _urgency(self.zombie_range, self.zombies_first)[in_range[rows, cells], cells]
        wanted = urgency.nonzero()[0]
        wanted = wanted[(-urgency[wanted]).argsort(kind="stable")]
        targets: dict[int, int] = {}
        for row, cell in zip(rows[wanted].tolist(), _RANGE[cells[wanted]].tolist(), strict=True):
            number = sight.numbers.item(row, cell)
            if row in targets or not bullets[row]:
                continue
            if self.shares_targets and number in targets.values():
                continue
            if roles.item(row, cell) == ZOMBIE:
                if self.digs_in is not None and not (settled[row] and _can_close(roles[row], cell)):
                    continue
            elif self.company and (roles[row] == MATE).sum() <= self.company:
                continue
            targets[row] = number
        return targets

    def _step(self, sight: Sight, roles: Ints) -> list[Move]:
        if self.pulls.loot:
            beside = roles[:, _NEIGHBOURS] == BODY
            self._looted[sight.squares[:, _NEIGHBOURS][beside]] = True
            roles[(roles == BODY) & ~self._looted.take(sight.squares)] = LOOT
        width = roles.shape[1]
        seen = roles.ravel().nonzero()[0]
        worths = _worths(self.pulls, self.heading).take(
            roles.take(seen) * width + seen % width, axis=0
        )
        totals = np.add.reduceat(worths, seen.searchsorted(np.arange(0, roles.size, width)))
        totals += dice(self.rng, totals.size, _WHIM).reshape(totals.shape)
        return [MOVES[best] for best in totals.argmax(axis=1).tolist()]


def _can_close(roles: Ints, cell: int) -> bool:
    """Whether no body stands between the zombie at `cell` and the middle of the window."""
    step = Move.in_direction(*offsets(VISION_RANGE)[cell])
    return bool(roles[_NEIGHBOURS[3 * step.x + step.y + 4]] != BODY)


@lru_cache(maxsize=512)
def _roles(
    hunts: frozenset[str], trusts: frozenset[str] | None, names: tuple[str, ...], own: int
) -> Ints:
    """What each kind of piece is to the team of kind `own`."""
    roles = [EMPTY, BODY, ZOMBIE]
    for name in names[FIRST_TEAM:]:
        bot = re.sub(r"-\d+$", "", name)
        hostile = bot in hunts if trusts is None else bot not in trusts
        roles.append(FOE if hostile else NEUTRAL)
    roles[own] = MATE
    return np.array(roles)


@cache
def _urgency(zombie_range: int, zombies_first: bool) -> Ints:
    """By role and cell in range: how much it wants to shoot there, or 0 for not at all."""
    distances = np.array([reach(*offset) for offset in offsets(SHOOT_RANGE)])
    urgency = np.zeros((LOOT + 1, len(distances)), np.int64)
    urgency[FOE] = 20 - distances
    urgency[ZOMBIE] = (distances <= zombie_range) * ((30 if zombies_first else 10) - distances)
    return urgency


@cache
def _worths(pulls: Pulls, heading: Move | None) -> Ints:
    """A row for each role in each cell of sight: what it adds to each of the nine moves."""
    window = np.array(offsets(VISION_RANGE))
    steps = np.array([(move.x, move.y) for move in MOVES])
    distances = np.abs(window[:, None] - steps).max(axis=2)
    worths = np.zeros((LOOT + 1, *distances.shape), np.int64)
    for role, pull in enumerate(pulls, BODY):
        worths[role] = np.take([_BLOCKED, *pull, *[0] * (VISION_RANGE + 1)], distances)
    # The middle cell holds the player itself, which is a handy place for its own leanings.
    ahead = (heading.x, heading.y) if heading else (0, 0)
    worths[MATE, len(window) // 2] = -_WHIM * np.abs(steps - ahead).sum(axis=1) * any(ahead)
    return worths.reshape(-1, len(MOVES))


class Quitter(Player):
    """Shoots itself at once, and leaves its bullets to the others."""

    def do_turn(self, context: PlayerContext) -> Action:
        return Shoot(context.id)


class Strategist(Tactician):
    """Edges away from every stranger, and shoots those that it cannot shake off."""

    trusts = NOBODY
    pulls = Pulls(foe=SHUN)


class Turncoat(Tactician):
    """Shoots any rival, and walks toward the zombies."""

    trusts = NOBODY
    pulls = Pulls(zombie=SEEK)


class Berserker(Tactician):
    """Shoots whatever moves, and loots."""

    trusts = NOBODY
    zombie_range = 5
    pulls = Pulls(loot=SEEK)


class Skittish(Tactician):
    """Shoots any rival in range, and runs from everything."""

    trusts = NOBODY
    pulls = Pulls(zombie=SHUN, foe=SHUN, mate=SHUN, loot=SEEK)


class Swarm(Tactician):
    """Crowds together, and shoots strangers."""

    trusts = GENTLE
    zombie_range = 2
    heading = Move.EAST
    pulls = Pulls(mate=SEEK)


class Pilgrim(Tactician):
    """Walks north, whatever happens."""

    heading = Move.NORTH


class Pacifist(Tactician):
    """Runs from zombies and rivals, and never shoots."""

    pulls = Pulls(zombie=FLEE, neutral=SHUN)


class Mason(Tactician):
    """Backs into heaps of bodies, and adds to them."""

    hunts = GUNMEN | {"marcher", "sniper", "drifter"}
    zombie_range = 2
    shares_targets = True
    pulls = Pulls(body=(200, 40, 12, 4))


class Scavenger(Tactician):
    """Shoots only zombies, and picks over the bodies."""

    zombie_range = 5
    pulls = Pulls(loot=SEEK)


class Wary(Tactician):
    """Keeps its own distance from each kind of rival, and shoots the dangerous ones."""

    trusts = ALLIES - {"sniper", "drifter"} | WEAKLINGS | {"mason"}
    zombie_range = 2
    zombies_first = True
    heading = Move.NORTHEAST
    pulls = Pulls(zombie=FLEE, foe=SHUN, neutral=(20, 60, 40, 20), loot=SEEK)


class Tagalong(Tactician):
    """Walks up to anything harmless, and shoots zombies and gunmen."""

    hunts = frozenset({"gunner", "turncoat", "berserker"})
    zombie_range = 5
    heading = Move.NORTH
    pulls = Pulls(body=SEEK, mate=SEEK, neutral=SEEK)


class Pack(Tactician):
    """Loots in packs, and shoots strangers only when it has company."""

    trusts = GENTLE | {"stand-still"}
    company = 1
    zombie_range = 2
    zombies_first = True
    heading = Move.SOUTHWEST
    pulls = Pulls(zombie=DODGE, mate=(60, 60, 50, 40, 30, 20, 10), loot=SEEK)


class Huddler(Tactician):
    """Joins the nearest friendly player, and shoots zombies and gunmen."""

    hunts = GUNMEN
    zombie_range = 2
    zombies_first = True
    heading = Move.NORTHEAST
    pulls = Pulls(mate=SEEK, neutral=SEEK)


class Bully(Tactician):
    """Shoots the weak for their bullets, and otherwise walks south."""

    hunts = GUNMEN | WEAKLINGS
    zombie_range = 5
    heading = Move.SOUTH
    pulls = Pulls(loot=SEEK)


class Hermit(Tactician):
    """Slips past zombies to gather bullets, and then walls itself in."""

    hunts = frozenset({"gunner", "turncoat"})
    zombie_range = 2
    zombies_first = True
    shares_targets = True
    digs_in = -2
    heading = Move.WEST
    pulls = Pulls(zombie=DODGE, foe=SHUN, loot=SEEK)


class Marcher(Tactician):
    """Marches north-west, shooting known gunmen and any zombie that comes close."""

    hunts = GUNMEN | {"mason"}
    zombie_range = 3
    heading = Move.NORTHWEST


class Sniper(Tactician):
    """Shoots strangers and loots, until it can afford a wall of dead zombies."""

    trusts = ALLIES
    zombie_range = 2
    shares_targets = True
    digs_in = 1
    heading = Move.SOUTHEAST
    pulls = Pulls(zombie=DODGE, loot=GATHER)


class Drifter(Tactician):
    """Roams in loose groups from loot to loot, shunning and shooting strangers and zombies."""

    trusts = ALLIES
    zombie_range = 3
    zombies_first = True
    shares_targets = True
    pulls = Pulls(zombie=FLEE, foe=SHUN, mate=(0, 0, 32, 32, 32, 32, 16), loot=GATHER)
