"""Tries every plan of a few commands in a small position.

The engine would take hours, so the swarm rules are played here on thousands of plans at once, in
arrays whose last axis is the plan. Cells stand still. A set of cells is a bit for each.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from vwtui.games.virus.core import CHOOSABLE_MOODS, DEFAULT_RANGE, MOOD_COST, MOODS, NEUTRAL
from vwtui.games.virus.rules import swarm
from vwtui.games.virus.rules.orders import Attack, Send

RED = 0
MOOD_NAMES = list(MOODS)
ANGRY, STOIC = MOOD_NAMES.index("Angry"), MOOD_NAMES.index("Stoic")
PLANS_AT_ONCE = 4096
Count = np.int16


class Commands(NamedTuple):
    """Every command on a map, as a row: any cells send all or half to one, or one changes mood."""

    cells: np.ndarray
    target: np.ndarray
    halves: np.ndarray
    mood: np.ndarray
    """0, which is Happy, for a send."""


@cache
def commands_for(count, only_to):
    targets = range(count) if only_to is None else [only_to]
    sends = product(range(1, 1 << count), targets, (0, 1), [0])
    moods = product(range(count), map(MOOD_NAMES.index, CHOOSABLE_MOODS))
    rows = [row for row in sends if not row[0] >> row[1] & 1]
    rows += [(1 << cell, cell, 0, mood) for cell, mood in moods]
    return Commands(*np.array(rows, Count).T.copy())


class Plans(NamedTuple):
    ticks: np.ndarray
    """By the command's place in its plan, and then the plan."""
    commands: np.ndarray

    def __len__(self):
        return self.ticks.shape[1]

    def only(self, chosen):
        return Plans(self.ticks[:, chosen], self.commands[:, chosen])


DO_NOTHING = Plans(np.zeros((0, 1), Count), np.zeros((0, 1), Count))


class Search:
    def __init__(self, battle, only_to=None):
        """With `only_to`, Red sends to no other cell. That is much quicker."""
        self.battle, self.ticks, cells = battle, battle.tick_limit, battle.core.cells
        self.only_to, self.commands = only_to, commands_for(len(cells), only_to)
        self.bits = (1 << np.arange(len(cells), dtype=Count))[:, None]
        apart = np.array([[a.distance(b) for b in cells] for a in cells])
        self.flights = np.ceil([apart / swarm.SPEED, apart / swarm.ANGRY_SPEED]).astype(int)
        """By whether the sender is Angry, the sender, and the target."""
        self.near = [self.set_of(apart <= reach) for reach in (DEFAULT_RANGE, swarm.ANGRY_RANGE)]

    def set_of(self, flags):
        return (flags * self.bits).sum(axis=0, dtype=Count)

    def held(self, plans):
        """Red's cells after each tick of each plan."""
        return np.hstack([np.array([*Futures(self, part).held()]) for part in _parts(plans)])

    def longer(self, plans, most=np.inf):
        """Each plan with each command that could follow it. None if there are more than `most`."""
        found, total = [], 0
        for part in _parts(plans):
            futures, last = Futures(self, part), part.ticks.max(axis=0, initial=0)
            for tick in futures.play():
                going = np.flatnonzero(last <= tick)
                commands, which = futures.open_commands(tick, going)
                before = part.only(going[which])
                ticks = np.vstack([before.ticks, np.full(len(which), tick, Count)])
                found.append((ticks, np.vstack([before.commands, commands.astype(Count)])))
                total += len(which)
            if total > most:
                return None
        return Plans(*map(np.hstack, zip(*found, strict=True)))

    def rows(self, plans, number):
        """One plan, as a puzzle stores it."""
        rows = []
        for tick, command in zip(plans.ticks[:, number], plans.commands[:, number], strict=True):
            cells, target, halves, mood = (int(column[command]) for column in self.commands)
            senders = [cell for cell in range(len(self.bits)) if cells >> cell & 1]
            rows.append([int(tick), senders, MOOD_NAMES[mood] if mood else target, *[0.5] * halves])
        return rows


def _parts(plans):
    return (plans.only(slice(n, n + PLANS_AT_ONCE)) for n in range(0, len(plans), PLANS_AT_ONCE))


def wins(held, puzzle):
    """Which plans reach the puzzle's goal."""
    is_red = held >> puzzle.marked & 1
    return is_red.all(axis=0) if keeps(puzzle) else is_red.any(axis=0)


def keeps(puzzle):
    return puzzle.cells[puzzle.marked][2] == "Red"


class Futures:
    """The position under each of many plans."""

    def __init__(self, search, plans):
        self.search, self.plans, battle = search, plans, search.battle
        cells, self.teams = battle.core.cells, [*battle.seats, NEUTRAL]

        def spread(values):
            return np.array([*values], Count)[:, None].repeat(len(plans), axis=1)

        self.owner = spread(self.teams.index(cell.colour) for cell in cells)
        self.viruses = spread(cell.viruses for cell in cells)
        self.defense = spread(cell.defense for cell in cells)
        self.mood = spread(MOOD_NAMES.index(cell.mood) for cell in cells)
        self.growth = spread(cell.growth for cell in cells)
        self.most_defense = spread(cell.maxDefense for cell in cells)
        self.capacity = spread(cell.capacity for cell in cells)
        self.growths = np.array([[swarm.growth_of(m, cell.size) for m in MOODS] for cell in cells])
        self.air = np.zeros((search.ticks + 2, len(battle.seats), 2, *self.owner.shape), Count)
        """By the tick of landing (the last is too late), the team, Angry or not, and the target."""
        for each in battle.swarms:
            when, team = min(each.arrives, search.ticks + 1), self.teams.index(each.colour)
            self.air[when, team, int(each.angry), each.target] += each.viruses

    def play(self):
        """Yields each tick when its orders have been given."""
        for tick in range(self.search.ticks):
            for timed in self.search.battle.timed_orders:
                if timed.tick == tick:
                    self._give_timed(timed)
            for ticks, commands in zip(*self.plans, strict=True):
                if len(which := np.flatnonzero(ticks == tick)):
                    self._give(tick, commands[which], which)
            yield tick
            self._breed()
            self._land(self.air[tick + 1])

    def held(self):
        yield from (self.search.set_of(self.owner == RED) for tick in self.play() if tick)
        yield self.search.set_of(self.owner == RED)

    def open_commands(self, tick, which):
        """The commands that Red can give in these plans, less sends that would land too late."""
        search, (cells, target, halves, mood) = self.search, self.search.commands
        is_red, viruses = self.owner[:, which] == RED, self.viruses[:, which]
        ever = np.bitwise_or.reduce(search.set_of(is_red), initial=0)
        rows = np.flatnonzero(cells & ~ever == 0)
        cells, target, halves, mood = cells[rows], target[rows], halves[rows], mood[rows]
        angry = search.set_of(self.mood[:, which] == ANGRY)
        calm, fast = (search.set_of(f <= search.ticks - tick)[:, None] for f in search.flights)
        in_time = (calm | fast & angry) * self._reaches(RED, which)
        stocked = np.array([search.set_of(is_red & (viruses > half)) for half in (0, 1)])
        can_pay = is_red & (viruses >= MOOD_COST)
        turning = np.array([search.set_of(can_pay & (self.mood[:, which] != m)) for m in range(4)])
        able = np.where(mood[:, None] > 0, turning[mood], in_time[target] & stocked[halves])
        found, plans = np.nonzero(cells[:, None] & ~able == 0)
        return rows[found], plans

    def _reaches(self, team, which, target=slice(None)):
        own = self.search.set_of(self.owner[:, which] == team)
        angry = own & self.search.set_of(self.mood[:, which] == ANGRY)
        calm_near, angry_near = (near[target, None] for near in self.search.near)
        return own & calm_near | angry & angry_near != 0

    def _give_timed(self, timed):
        tick, colour, order = timed
        team = self.teams.index(colour)
        is_able = self.owner[order.cell] == team
        if isinstance(order, Attack):
            which = np.flatnonzero(is_able & self._reaches(team, slice(None), order.target))
            self._send(tick, team, order.cell, order.target, isinstance(order, Send), which)
        else:
            which = np.flatnonzero(is_able & (self.viruses[order.cell] >= MOOD_COST))
            self._turn(order.cell, MOOD_NAMES.index(order.mood), which)

    def _give(self, tick, commands, which):
        cells, target, halves, mood = (column[commands] for column in self.search.commands)
        if len(turns := np.flatnonzero(mood)):
            self._turn(target[turns], mood[turns], which[turns])
        cell, sends = np.nonzero(cells * (mood == 0) & self.search.bits)
        self._send(tick, RED, cell, target[sends], halves[sends], which[sends])

    def _send(self, tick, team, cell, target, halves, which):
        sent, angry = self.viruses[cell, which] >> halves, (self.mood[cell, which] == ANGRY) * 1
        self.viruses[cell, which] -= sent
        when = np.minimum(tick + self.search.flights[angry, cell, target], self.search.ticks + 1)
        place = np.ravel_multi_index((when, team, angry, target, which), self.air.shape)
        np.add.at(self.air.reshape(-1), place, sent)

    def _turn(self, cell, mood, which):
        self.viruses[cell, which] -= MOOD_COST
        self.mood[cell, which], self.growth[cell, which] = mood, self.growths[cell, mood]
        self.most_defense[cell, which] = np.array([m.max_defense for m in MOODS.values()])[mood]

    def _breed(self):
        room = np.maximum(self.capacity - self.viruses, 0)
        self.viruses += np.minimum(self.growth, room) * (self.owner != self.teams.index(NEUTRAL))
        self.defense += np.sign(self.most_defense - self.defense)

    def _land(self, air):
        for cell in np.flatnonzero(air.any(axis=(0, 1, 3))):
            owner, viruses, defense = self.owner[cell], self.viruses[cell], self.defense[cell]
            best, second, attacker, helping = np.zeros((4, len(owner)), Count)
            for team, (calm, angry) in enumerate(air[:, :, cell]):
                force = (calm + angry + angry * (swarm.ANGRY_PERCENT - 100) // 100) * (
                    owner != team
                )
                helping += (calm + angry) * (owner == team)
                attacker += (team - attacker) * (force > best)
                second, best = np.maximum(second, np.minimum(best, force)), np.maximum(best, force)
            strike = best - second - helping
            viruses -= np.minimum(strike, 0)
            strike = np.maximum(strike, 0)
            blunted = (strike.astype(np.int32) * swarm.STOIC_PERCENT // 100).astype(Count)
            strike += (blunted - strike) * (self.mood[cell] == STOIC)
            through = (strike > 0) & (strike >= defense)
            viruses -= (strike - defense) * through
            defense -= np.minimum(strike, defense)
            owner += (attacker - owner) * (viruses < 0)
            owner += (self.teams.index(NEUTRAL) - owner) * (through & (viruses == 0))
            np.abs(viruses, out=viruses)
