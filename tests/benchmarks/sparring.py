"""Scripted strategies for standard rules. Apart from `Swarm`, keep them out of `master`'s tuning.

They are meant to be sound: they pool the viruses of a whole territory within a tick, strike on
from the cells that they take, and make no attack that must fail.
"""

import math

from vwtui.games.virus.api import MOOD_COST, NEUTRAL, Supply, VirusBot
from vwtui.games.virus.bots.board import Board


class Scripted(VirusBot):
    def turn(self, view):
        self.view, self.you = view, view.you
        self.board = Board.of(view, self.rng)
        self.cells = self.board.cells
        self.plan()
        return self.board.orders

    def plan(self):
        raise NotImplementedError

    @property
    def mine(self):
        return self.board.owned(self.you)

    def border(self, *, neutral):
        near = dict.fromkeys(target for n in self.mine for target in self.board.targets(n))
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
        routes = self.board.routes(self.you, [goal])
        if sum(self.cells[n].viruses for n in routes) < need:
            return False
        for source, hop in reversed(routes.items()):
            if self.cells[source].viruses:
                self.board.send(source, hop)
        return True

    def take(self, target):
        return self.pool(target, self.board.strength(target) + 1)

    def sweep(self):
        """Take rival cells, weakest first, for as long as the viruses last."""
        while rivals := self.border(neutral=False):
            if not self.take(min(rivals, key=self.board.strength)):
                return

    def expand(self, preference):
        neutrals = self.border(neutral=True)
        return bool(neutrals) and self.take(min(neutrals, key=preference))

    def set_moods(self, mood_of=lambda number: "Busy"):
        for number in self.mine:
            cell = self.cells[number]
            if cell.mood == "Happy" and self.pool(number, MOOD_COST - cell.viruses):
                self.board.set_mood(number, mood_of(number))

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
            road = list(self.board.routes(NEUTRAL, rivals))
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
            if gates and self.lead() > self.board.strength(gates[0]):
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
            self.board.set_mood(leader, "Angry")
        goal = min(self.view.rivals, key=self.view.cells[leader].distance)
        self.board.move(leader, goal.x, goal.y)


class Supplier(Scripted):
    """Plays as a practised person might: supply lines to one spearhead, which takes all it can."""

    def plan(self):
        self.set_moods()
        head = min(self.mine, key=self.gap)
        for source, hop in reversed(self.board.routes(self.you, [head]).items()):
            self.board.orders.append(Supply(source, hop))
        self.board.orders.append(Supply(head, None))
        while beatable := [
            n for n in self.board.targets(head) if self.cells[head].viruses > self.board.strength(n)
        ]:
            target = min(beatable, key=self.gap)
            self.board.send(head, target)
            head = target


SPARRING = {bot.__name__.lower(): bot for bot in (Rush, Economy, Turtle, Snatcher, Swarm, Supplier)}
