"""The base of most bots in `rivals`, which differ only in its settings."""

import re
from functools import cache, lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from vwtui.game import Json
from vwtui.games.zombies.bots.walls import SITE_RADIUS, WALL_CELLS, open_lanes
from vwtui.games.zombies.dice import dice
from vwtui.games.zombies.grid import BODY, EMPTY, FIRST_TEAM, ZOMBIE
from vwtui.games.zombies.orders import Fire, Order, Walk
from vwtui.games.zombies.pieces import MOVES, SHOOT_RANGE, VISION_RANGE, Move
from vwtui.games.zombies.player import TeamBot
from vwtui.games.zombies.stored import gaps_of, squares_of
from vwtui.games.zombies.torus import Ints, cells_within, offsets, reach
from vwtui.games.zombies.view import Sight, View

# What a piece is to a team. The first three are as on the board.
FOE, MATE, NEUTRAL, LOOT = range(FIRST_TEAM, FIRST_TEAM + 4)


_NEIGHBOURS = cells_within(1)
_RANGE = cells_within(SHOOT_RANGE)
_BLOCKED = -1_000_000
_WHIM = 4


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
