"""Players that share no code with the levels, to measure them against under the swarm rules.

Neither walks, sends a share or uses a supply line.
"""

import copy

from vwtui.games.virus.api import MOOD_COST, NEUTRAL, Attack, SetMood, VirusBot, flight_ticks
from vwtui.games.virus.core import CHOOSABLE_MOODS
from vwtui.games.virus.rules.rulesets import RULE_SETS, SWARM
from vwtui.games.virus.rules.swarm import land


def after_each_landing(cell, tick, swarms):
    """The tick of each landing on `cell`, and a copy of it just afterwards."""
    cell = cell.copy()
    for now in range(tick + 1, max(swarm.arrives for swarm in swarms) + 1):
        cell.tick()
        if arriving := [swarm for swarm in swarms if swarm.arrives == now]:
            land(cell, arriving)
            yield now, cell.copy()


class Trial:
    """A copy of the field to try commands on. Its cells stand still."""

    def __init__(self, view):
        self.tick = view.tick
        self.cells = [cell._replace(dx=cell.x, dy=cell.y).to_cell() for cell in view.cells]
        self.inbound = [[s for s in view.swarms if s.target == cell.id] for cell in view.cells]
        self.nearest = [
            sorted((cell.distance(other), other.id) for other in view.cells if other is not cell)
            for cell in view.cells
        ]

    def copy(self):
        twin = copy.copy(self)
        twin.cells = [cell.copy() for cell in self.cells]
        twin.inbound = [list(swarms) for swarms in self.inbound]
        return twin

    def give(self, orders):
        for order in orders:
            cell = self.cells[order.cell]
            if isinstance(order, SetMood):
                cell.changeMood(order.mood)
            else:
                swarm = RULE_SETS["swarm"].launch(cell, self.cells[order.target], order, self.tick)
                self.inbound[order.target].append(swarm)

    def step(self):
        self.tick += 1
        for cell, swarms in zip(self.cells, self.inbound, strict=True):
            cell.tick()
            if swarms and (landing := [swarm for swarm in swarms if swarm.arrives == self.tick]):
                land(cell, landing)
                swarms[:] = [swarm for swarm in swarms if swarm.arrives > self.tick]

    def owned(self, colour):
        return [number for number, cell in enumerate(self.cells) if cell.colour == colour]

    def targets(self, colour):
        found = set()
        for number in self.owned(colour):
            for distance, other in self.nearest[number]:
                if distance > self.cells[number].attackRange:
                    break
                if self.cells[other].colour != colour:
                    found.add(other)
        return sorted(found)

    def sources(self, colour, target):
        """The cells that could send there, nearest first, each with its flight time."""
        for distance, number in self.nearest[target]:
            cell = self.cells[number]
            if cell.colour == colour and cell.viruses:
                yield number, flight_ticks(distance, cell.mood)

    def price(self, target, wait=0):
        cell = self.cells[target]
        bred = 0 if cell.colour == NEUTRAL else wait * cell.growth
        viruses = max(cell.viruses, min(cell.capacity, cell.viruses + bred))
        return SWARM.attack_needed(cell.mood, viruses + cell.defense + 1)

    def capture(self, colour, target, margin=1):
        """From the nearest cells that suffice."""
        orders, total = [], 0
        for source, wait in self.sources(colour, target):
            orders.append(Attack(source, target))
            total += self.cells[source].viruses
            if total >= margin * self.price(target, wait):
                return orders
        return []

    def rescue(self, colour, target):
        cell, swarms = self.cells[target], self.inbound[target]
        if all(swarm.colour == colour for swarm in swarms):
            return []
        landings = after_each_landing(cell, self.tick, swarms)
        falls_at, fall = next((each for each in landings if each[1].colour != colour), (0, None))
        orders, total = [], 0
        for source, wait in self.sources(colour, target) if fall else ():
            if self.tick + wait <= falls_at:
                orders.append(Attack(source, target))
                total += self.cells[source].viruses
                if total >= SWARM.attack_needed(cell.mood, fall.viruses + 1):
                    return orders
        return []

    def is_won(self, colour, target):
        swarms = self.inbound[target]
        landings = swarms and list(after_each_landing(self.cells[target], self.tick, swarms))
        return landings and landings[-1][1].colour == colour

    def greedy(self, colour):
        """Save a cell that would fall; else turn a Happy one Busy; else take the cheapest."""
        owned = self.owned(colour)
        for number in owned:
            if self.inbound[number] and (orders := self.rescue(colour, number)):
                return orders
        for number in owned:
            if self.cells[number].mood == "Happy" and self.cells[number].viruses >= MOOD_COST:
                return [SetMood(number, "Busy")]
        for target in sorted(self.targets(colour), key=self.price):
            if not self.is_won(colour, target):
                return self.capture(colour, target)
        return []


class Greedy(VirusBot):
    """The greedy script, at eight commands a tick."""

    def turn(self, view):
        trial = Trial(view)
        for _ in range(8):
            orders = trial.greedy(view.you)
            trial.give(orders)
            yield from orders


class Searcher(VirusBot):
    """Tries up to 60 commands a tick, each by a short game of the greedy script on both sides."""

    TRIED = 60
    PLAYOUT = 20
    CELL_WORTH, GROWTH_WORTH = 70, 10
    """In viruses, at the end of a playout."""

    def turn(self, view):
        trial, you = Trial(view), view.you
        others = list(
            dict.fromkeys(tuple(orders) for orders in self.commands(trial, you) if orders)
        )
        self.rng.shuffle(others)
        commands = [trial.greedy(you), [], *others][: self.TRIED]
        return max(commands, key=lambda orders: self.play_out(trial.copy(), orders, view))

    def commands(self, trial, you):
        for number in trial.owned(you):
            cell = trial.cells[number]
            if cell.viruses >= MOOD_COST:
                yield from ([SetMood(number, m)] for m in CHOOSABLE_MOODS if m != cell.mood)
        for target in trial.targets(you):
            yield trial.capture(you, target)
            yield trial.capture(you, target, margin=1.7)
        for target in trial.targets(you) + trial.owned(you):
            sends = [Attack(source, target) for source, _ in trial.sources(you, target)]
            yield from (sends, sends[:1])

    def play_out(self, trial, orders, view):
        you, rivals = view.you, [team for team in view.points if team != view.you]
        for _ in range(self.PLAYOUT):
            for command in [orders, *map(trial.greedy, rivals)]:
                trial.give(command)
            trial.step()
            orders = trial.greedy(you)
        worths = [(swarm.colour, swarm.viruses) for swarms in trial.inbound for swarm in swarms]
        worths += [
            (cell.colour, self.CELL_WORTH + self.GROWTH_WORTH * cell.growth + cell.viruses)
            for cell in trial.cells
            if cell.colour != NEUTRAL
        ]
        return sum(worth if colour == you else -worth for colour, worth in worths)
