"""One tick's orders for a side that fights as a whole, in a given stance."""

import heapq
import math
from collections.abc import Container
from typing import NamedTuple

from vwtui.arithmetic import hypot
from vwtui.games.virus.api import MOOD_COST, MOODS, NEUTRAL, Attack, Order
from vwtui.games.virus.bots.instant.sandbox import Sandbox
from vwtui.games.virus.bots.instant.walking import (
    Shortcut,
    find_shortcut,
    find_ways,
    is_within,
    walk,
)
from vwtui.games.virus.rules.view import has_destination

# Searches for viruses stop for the tick once they have visited this many cells for each on the map.
EFFORT_A_CELL = 20

ALWAYS = -math.inf
NEVER = math.inf

POUNCING_LEAD = 20
LAST_STEP = 0.3
WALKERS_WATCHED = 10
# Taking a rival's cell turns its next tick of growth from theirs into ours.
SWING = 2 * MOODS["Busy"].growth


class Army:
    """A side's viruses as one force. Orders apply in turn, so they cross many cells in a tick."""

    def __init__(self, sandbox: Sandbox, colour: str, hops: float) -> None:
        self.sandbox = sandbox
        self.colour = colour
        self.hops = hops if sandbox.rule_set.reinforces else 1
        self.cells = sandbox.owned(colour)
        self.viruses = sum([sandbox.cells[number].viruses for number in self.cells])
        self.resting: set[int] = set()
        """Cells that take no further part in this tick's attacks."""
        self._effort = EFFORT_A_CELL * len(sandbox.cells)

    def capture(self, target: int) -> bool:
        """Take `target`, or give no order."""
        price = self.sandbox.strength(target)
        if not self._gather(target, price + 1):
            return False
        self.viruses -= price
        self.cells.append(target)
        return True

    def set_mood(self, number: int, mood: str) -> bool:
        """Change the cell's mood, with help from others if it cannot pay, or give no order."""
        short = MOOD_COST - self.sandbox.cells[number].viruses
        if short > 0 and not (self.sandbox.rule_set.reinforces and self._gather(number, short)):
            return False
        self.sandbox.set_mood(number, mood)
        self.viruses -= MOOD_COST
        return True

    def relay(self, onward: dict[int, int]) -> None:
        """Pass all viruses along these hops, which are listed nearest the goal first."""
        sandbox = self.sandbox
        for source, hop in reversed(onward.items()):
            # Under the classic rules, a send to a cell that has just been taken would wound it.
            wounds = sandbox.rule_set.wounds_own(self.colour, sandbox.cells[hop])
            if sandbox.cells[source].viruses and not wounds:
                sandbox.send(source, hop)

    def tour(self, post: int, *, raiding: bool) -> None:
        """March the viruses at `post` through every cell of ours and back.

        If our orders go first, this costs nothing. If the rival's do, it takes back what they took.
        A raid goes on through the rival's cells, in case their orders have left them empty.
        """
        sandbox, cells, reach = self.sandbox, self.sandbox.cells, self.sandbox.links.reach
        seen, path = {post}, [post]
        while path:
            here = path[-1]
            ahead = [
                n
                for n in reach[here]
                if n not in seen
                and (cells[n].colour != NEUTRAL if raiding else cells[n].colour == self.colour)
                and here in reach[n]
            ]
            if ahead:
                path.append(min(ahead, key=sandbox.strength) if raiding else ahead[0])
                seen.add(path[-1])
            else:
                path.pop()
            if path:
                # Not simulated: these orders are meant for the field after the rival's turn.
                sandbox.orders.append(Attack(here, path[-1]))

    def _gather(self, goal: int, need: int) -> bool:
        """Send at least `need` viruses to `goal` from the nearest cells, or send nothing."""
        if need > self.viruses or self._effort < 0:
            return False
        cells, reached_by, colour = self.sandbox.cells, self.sandbox.links.reached_by, self.colour
        onward: dict[int, int] = {}
        ring, hops = [goal], 0
        while ring and hops < self.hops:
            self._effort -= len(ring)
            inner, ring, hops = ring, [], hops + 1
            for hop in inner:
                for source in reached_by[hop]:
                    if cells[source].colour != colour or source in onward:
                        continue
                    if source != goal and source not in self.resting:
                        onward[source] = hop
                        ring.append(source)
                        need -= cells[source].viruses
                        if need <= 0:
                            self.relay(onward)
                            return True
        return False


class Stance(NamedTuple):
    """A way to play. The first four fields are the least lead in viruses to do each thing."""

    spends: float
    """Buys neutral cells and moods. The lead counts after paying, plus the rival's `tolls`."""
    fights: float = ALWAYS
    breaks_through: float = NEVER
    """Takes only the neutral cells on the road to the rival. This lead is after paying for them."""
    stalks: float = NEVER
    """Saves up, and walks a cell past the neutral ones."""
    forward: bool = False
    """Whether it takes the neutral cells nearest the rival first, rather than the safest."""
    front_mood: str = "Busy"
    """The mood of a cell in a rival's range. The others turn Busy."""
    hops: float = math.inf
    """How far viruses travel to join an attack."""
    sweeps: bool = True
    """Whether it strikes on from the cells that it has just taken, and takes back its losses."""
    raids: bool = False
    trusts_toll: bool = True
    """Whether it counts on neutral cells to keep the rival out."""
    halts: bool = False
    """Whether it stops a cell that is about to walk into range of an army that it cannot beat."""


def plan(sandbox: Sandbox, colour: str, stance: Stance) -> list[Order]:
    """Returns one tick's orders for `colour`, and leaves `sandbox` as it is."""
    return _Planner(sandbox.copy(), colour, stance).orders()


class _Planner:
    def __init__(self, sandbox: Sandbox, colour: str, stance: Stance) -> None:
        self.sandbox, self.rule_set = sandbox, sandbox.rule_set
        self.colour = colour
        self.stance = stance
        self.army = Army(sandbox, colour, stance.hops)
        own, self.rival_army = armies(sandbox, colour)
        self.lead = own - self.rival_army
        self.toll = tolls(sandbox, colour)
        self.cover = min([self.toll[number] for number in self.army.cells], default=0)
        """The rival's toll to get at any cell of ours; 0 once it is in range."""
        self.sighted: set[int] = set()
        self.neutrals: list[int] = []
        self.rivals: list[tuple[int, int, int]] = []
        """A heap of rival cells: weakest first, then last sighted, so that a sweep moves on."""

    def orders(self) -> list[Order]:
        for number in self.army.cells:
            self._find_targets_of(number)
        self._fight()
        walkers = find_ways(self.sandbox, self.colour).walkers
        for number, foe in walkers.items():
            self._make_angry(number)
            walk(self.sandbox, number, foe)
        shortcut = self._shortcut()
        if shortcut:
            self._stalk(shortcut)
        for number in self.army.cells:
            if number not in walkers:
                self._choose_mood(number)
        if not shortcut:
            self._expand()
        if self.rule_set.reinforces:
            if self.stance.halts and self.cover and self.lead < POUNCING_LEAD:
                # Walkers have nothing else to do, so they go on unless we are behind.
                self._halt(sparing=walkers if self.lead >= 0 else ())
            self._regroup(list(walkers))
        return self.sandbox.orders

    def _find_targets_of(self, number: int) -> None:
        for other in self.sandbox.links.reach[number]:
            cell = self.sandbox.cells[other]
            if cell.colour != self.colour and other not in self.sighted:
                self.sighted.add(other)
                if cell.colour == NEUTRAL:
                    self.neutrals.append(other)
                else:
                    entry = cell.viruses + cell.defense, -len(self.sighted), other
                    heapq.heappush(self.rivals, entry)

    def _fight(self) -> None:
        # Holding back pays only where a tour can take losses back.
        while self.rivals and (self.lead >= self.stance.fights or not self.rule_set.reinforces):
            *_, target = heapq.heappop(self.rivals)
            self._capture(target, self.sandbox.cells[target].defense - SWING)

    def _expand(self) -> None:
        sandbox, toll = self.sandbox, self.toll
        has_road = any(toll[number] < self.cover for number in self.neutrals)
        breaking = has_road and self.lead - self.cover >= self.stance.breaks_through
        lean = 1 if breaking or self.stance.forward else -1
        while self.neutrals:
            choices, self.neutrals = self.neutrals, []
            for number in sorted(choices, key=lambda n: (sandbox.strength(n), lean * toll[n])):
                if breaking and 0 < self.cover <= toll[number]:
                    continue
                cost = sandbox.strength(number) - MOODS[sandbox.cells[number].mood].growth
                cover = min(self.cover, toll[number])
                if self._can_afford(cost, cover) and self._capture(number, cost):
                    self._fight()
                    self._choose_mood(number)

    def _capture(self, target: int, cost: int) -> bool:
        if not self.army.capture(target):
            return False
        self.lead -= cost
        self.cover = min(self.cover, self.toll[target])
        if self.stance.sweeps:
            self._find_targets_of(target)
        else:
            self.army.resting.add(target)
        return True

    def _choose_mood(self, number: int) -> None:
        if self.sandbox.cells[number].mood == "Happy":
            mood = "Busy" if self.toll[number] else self.stance.front_mood
            cost = MOOD_COST - MOODS[mood].growth + MOODS["Happy"].growth
            if self._can_afford(cost, self.cover) and self.army.set_mood(number, mood):
                self.lead -= cost

    def _can_afford(self, cost: int, cover: float) -> bool:
        shelter = cover if self.stance.trusts_toll else 0
        return self.stance.spends != NEVER and self.lead - cost + shelter >= self.stance.spends

    def _make_angry(self, number: int) -> None:
        if self.sandbox.cells[number].mood != "Angry" and self.army.set_mood(number, "Angry"):
            self.lead -= MOOD_COST

    def _shortcut(self) -> Shortcut | None:
        wanted = self.rule_set.reinforces and self.cover > 0 and self.lead >= self.stance.stalks
        return find_shortcut(self.sandbox, self.colour) if wanted else None

    def _stalk(self, way: Shortcut) -> None:
        """Wait a step out of range until the rival has spent its viruses on something else."""
        cell = self.sandbox.cells[way.cell]
        self._make_angry(way.cell)
        if way.length < LAST_STEP and self.lead < POUNCING_LEAD:
            self.sandbox.move(way.cell, cell.x, cell.y)
        elif hypot(cell.dx - way.x, cell.dy - way.y) > 0.01:
            self.sandbox.move(way.cell, way.x, way.y)

    def _halt(self, sparing: Container[int]) -> None:
        cells = ((n, self.sandbox.cells[n]) for n in self.army.cells if n not in sparing)
        moving = [(n, cell) for n, cell in cells if has_destination(cell)]
        for number, cell in moving[:WALKERS_WATCHED]:
            if is_within(self.sandbox, number, LAST_STEP):
                self.sandbox.move(number, cell.x, cell.y)

    def _regroup(self, walkers: list[int]) -> None:
        sandbox, army = self.sandbox, self.army
        if army.cells and self.cover < self.rival_army:
            post = min(army.cells, key=self.toll.__getitem__)
            army.relay(sandbox.routes(self.colour, [post]))
            if self.stance.sweeps:
                army.tour(post, raiding=False)
            if self.stance.raids and not self.cover:
                army.tour(post, raiding=True)
        elif army.hops < len(army.cells):
            front = [number for number in army.cells if sandbox.targets(number)]
            army.relay(sandbox.routes(self.colour, front))
        army.relay(sandbox.routes(self.colour, walkers))


def armies(sandbox: Sandbox, colour: str) -> tuple[int, int]:
    """The viruses that `colour`, and its strongest rival, will have a tick from now."""
    totals = {colour: 0, NEUTRAL: 0}
    for cell in sandbox.cells:
        totals[cell.colour] = totals.get(cell.colour, 0) + cell.viruses + MOODS[cell.mood].growth
    del totals[NEUTRAL]
    return totals.pop(colour), max(totals.values(), default=0)


def tolls(sandbox: Sandbox, colour: str) -> list[float]:
    """For each cell, what a rival must spend on neutral cells next tick to have it in range."""
    cells, reach = sandbox.cells, sandbox.links.reach
    toll = [math.inf] * len(cells)
    queue = [(0, n) for n, cell in enumerate(cells) if cell.colour not in (colour, NEUTRAL)]
    for _, number in queue:
        toll[number] = 0
    while queue:
        spent, number = heapq.heappop(queue)
        for other in reach[number]:
            if spent < toll[other]:
                toll[other] = spent
                cell = cells[other]
                if cell.colour == NEUTRAL:
                    price = cell.viruses + cell.defense + MOODS[cell.mood].growth
                    heapq.heappush(queue, (spent + price, other))
    return toll
