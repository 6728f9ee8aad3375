"""Scripted strategies for standard rules. Keep those in `HELD_OUT` out of `master`'s tuning.

They are meant to be sound: they attack from several cells at once, strike on from the cells that
they take, and make no attack that must fail.
"""

import math
from collections import defaultdict

from vwtui.games.virus.api import MOOD_COST, NEUTRAL, Supply, VirusBot
from vwtui.games.virus.bots.instant.sandbox import Sandbox


class Scripted(VirusBot):
    def turn(self, view):
        self.view, self.you = view, view.you
        self.sandbox = Sandbox.of(view, self.rng)
        self.cells = self.sandbox.cells
        self.plan()
        return self.sandbox.orders

    def plan(self):
        raise NotImplementedError

    @property
    def mine(self):
        return self.sandbox.owned(self.you)

    def border(self, *, neutral):
        near = dict.fromkeys(target for n in self.mine for target in self.sandbox.targets(n))
        return [n for n in near if (self.cells[n].colour == NEUTRAL) == neutral]

    def lead(self):
        rivals = sum(c.viruses for c in self.cells if c.colour not in (self.you, NEUTRAL))
        return sum(self.cells[n].viruses for n in self.mine) - rivals

    def gap(self, number):
        """How far a cell is from the nearest rival."""
        cell = self.view.cells[number]
        return min((cell.distance(rival) for rival in self.view.rivals), default=0)

    def pool(self, goal, need):
        """Send everything that can get to `goal`, provided that it comes to `need`."""
        routes = self.sandbox.routes(self.you, [goal])
        if sum(self.cells[n].viruses for n in routes) < need:
            return False
        for source, hop in reversed(routes.items()):
            if self.cells[source].viruses:
                self.sandbox.send(source, hop)
        return True

    def take(self, target):
        return self.pool(target, self.sandbox.strength(target) + 1)

    def sweep(self):
        """Take rival cells, weakest first, for as long as the viruses last."""
        while rivals := self.border(neutral=False):
            if not self.take(min(rivals, key=self.sandbox.strength)):
                return

    def expand(self, preference):
        neutrals = self.border(neutral=True)
        return bool(neutrals) and self.take(min(neutrals, key=preference))

    def set_moods(self, mood_of=lambda number: "Busy"):
        for number in self.mine:
            cell = self.cells[number]
            if cell.mood == "Happy" and self.pool(number, MOOD_COST - cell.viruses):
                self.sandbox.set_mood(number, mood_of(number))

    def man_the_front(self):
        if self.mine:
            self.pool(min(self.mine, key=self.gap), 0)


class Rush(Scripted):
    """Takes the shortest road to the rival and nothing else."""

    def plan(self):
        self.sweep()
        self.set_moods()
        if not self.border(neutral=False):
            rivals = [rival.id for rival in self.view.rivals]
            road = list(self.sandbox.routes(NEUTRAL, rivals))
            self.expand(lambda n: road.index(n) if n in road else math.inf)
            self.sweep()
        self.man_the_front()


class Economy(Scripted):
    """Turns every cell Busy and takes every neutral cell it can, the safest first."""

    def plan(self):
        self.sweep()
        self.set_moods()
        while not self.border(neutral=False) and self.expand(lambda n: -self.gap(n)):
            self.set_moods()
        self.man_the_front()


class Turtle(Scripted):
    """Grows behind a Stoic front, and comes out only when well ahead."""

    def plan(self):
        self.sweep()
        self.set_moods(lambda number: "Stoic" if self.gap(number) < 6.5 else "Busy")
        safe = [n for n in self.border(neutral=True) if self.gap(n) > 3]
        if safe and not self.border(neutral=False):
            self.take(max(safe, key=self.gap))
        elif self.lead() > 3 * self.view.tick + 60:
            self.expand(self.gap)
            self.sweep()
        self.man_the_front()


class Snatcher(Scripted):
    """Leaves the neutral cells beside the rival alone, and pounces when it has spent itself."""

    def plan(self):
        self.sweep()
        self.set_moods()
        if not self.border(neutral=False):
            neutrals = self.border(neutral=True)
            gates = [n for n in neutrals if self.gap(n) <= 3]
            safe = [n for n in neutrals if n not in gates]
            if gates and self.lead() > self.sandbox.strength(gates[0]):
                self.take(gates[0])
                self.sweep()
            elif safe:
                self.take(min(safe, key=self.gap))
        self.man_the_front()


class Swarm(Economy):
    """Builds an economy, then walks an Angry cell with all its viruses past the neutral cells."""

    def plan(self):
        if len(self.mine) < 4 or self.border(neutral=False):
            super().plan()
            return
        self.set_moods()
        leader = min(self.mine, key=self.gap)
        self.pool(leader, 0)
        if self.cells[leader].mood != "Angry":
            self.sandbox.set_mood(leader, "Angry")
        goal = min(self.view.rivals, key=self.view.cells[leader].distance)
        self.sandbox.move(leader, goal.x, goal.y)


class Supplier(Scripted):
    """Plays as a practised person might: supply lines to one spearhead, which takes all it can."""

    def plan(self):
        self.set_moods()
        head = min(self.mine, key=self.gap)
        for source, hop in reversed(self.sandbox.routes(self.you, [head]).items()):
            self.sandbox.orders.append(Supply(source, hop))
        self.sandbox.orders.append(Supply(head, None))
        while beatable := [
            n
            for n in self.sandbox.targets(head)
            if self.cells[head].viruses > self.sandbox.strength(n)
        ]:
            target = min(beatable, key=self.gap)
            self.sandbox.send(head, target)
            head = target


class Grabber(Scripted):
    """Takes what the cells beside it can take, toward the rival, and feeds its front hop by hop."""

    relays = False
    """Whether its whole territory joins an attack."""
    feeds = True
    outward = False
    """Whether it expands away from the rival."""
    shy = False
    """Whether it leaves the neutral cells near the rival alone, for the first 300 ticks."""
    reserve = 0
    """What an attack must leave over, as a share of the rival's viruses in range of the target."""
    front_mood = "Busy"

    def plan(self):
        for _ in range(8 if self.relays else 3):
            if not self.grab():
                break
        hops = self.hops()
        for number in sorted(self.mine, key=lambda n: -hops[n]):
            self.tend(number, hops)

    def is_rival(self, number):
        return self.cells[number].colour not in (self.you, NEUTRAL)

    def hops(self):
        """For each cell, the fewest links to a rival."""
        queue = [n for n in self.sandbox.ids if self.is_rival(n)]
        hops = defaultdict(lambda: len(self.cells), dict.fromkeys(queue, 0))
        for number in queue:
            for other in self.sandbox.links.reach[number]:
                if other not in hops:
                    hops[other] = hops[number] + 1
                    queue.append(other)
        return hops

    def grab(self):
        cells, hops, choices = self.cells, self.hops(), []
        for target in self.border(neutral=False) + self.border(neutral=True):
            routes = self.sandbox.routes(self.you, [target])
            sends = [(n, hop) for n, hop in routes.items() if self.relays or hop == target]
            left = sum(cells[n].viruses for n, _ in sends) - self.sandbox.strength(target)
            near = self.sandbox.links.reached_by[target]
            danger = sum(cells[n].viruses for n in near if self.is_rival(n))
            bait = self.shy and 0 < hops[target] <= 2 and self.view.tick < 300
            if left > 0 and left >= danger * self.reserve and not bait:
                way = hops[target] if self.outward else -hops[target]
                choices.append(((self.is_rival(target), way, left), sends))
        _, sends = max(choices, key=lambda choice: choice[0], default=(None, []))
        for source, hop in reversed(sends):
            if cells[source].viruses:
                self.sandbox.send(source, hop)
        return bool(sends)

    def tend(self, number, hops):
        cell, at_front = self.cells[number], hops[number] == 1
        mood = self.front_mood if at_front else "Busy"
        if cell.mood != mood and (cell.mood == "Happy" or at_front):
            if cell.viruses < MOOD_COST:
                return
            self.sandbox.set_mood(number, mood)
        own = [n for n in self.sandbox.links.reach[number] if self.cells[n].colour == self.you]
        ahead = [n for n in own if hops[n] < hops[number]]
        if self.feeds and ahead and self.cells[number].viruses:
            self.sandbox.send(number, ahead[0])


class Hoarder(Grabber):
    """Expands away from the rival, and moves its viruses only to relay them all into an attack."""

    relays, feeds, outward, reserve = True, False, True, 1


class Wall(Grabber):
    """Turns its front Stoic, and attacks only with plenty to spare."""

    front_mood, reserve = "Stoic", 1.5


class Lurker(Grabber):
    """Waits for the rival to take the neutral cells between them."""

    shy, reserve = True, 0.5


class Relay(Grabber):
    """Heads for the rival with its whole army, when that can hold what it takes."""

    relays, reserve = True, 1


class Ambusher(Grabber):
    """Expands away from the rival, waits for it to come, and answers with its whole army."""

    relays, shy, outward = True, True, True


HELD_OUT = (Rush, Economy, Turtle, Snatcher, Supplier)
USED_IN_TUNING = (Swarm, Grabber, Hoarder, Wall, Lurker, Relay, Ambusher)
SPARRING = {bot.__name__.lower(): bot for bot in HELD_OUT + USED_IN_TUNING}
