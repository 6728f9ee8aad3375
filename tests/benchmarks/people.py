"""Scripted stand-ins for people who play in real time, at one tick a second, without pausing."""

from collections import deque

from vwtui.games.virus.api import MOOD_COST, NEUTRAL, Attack, Move, SetMood, VirusBot, flight_ticks
from vwtui.games.virus.bots.instant.sandbox import Sandbox
from vwtui.games.virus.rules.rulesets import SWARM


class Newcomer(VirusBot):
    """Slow and sloppy. It knows to turn cells Busy, but uses no supply line."""

    FIRST_ORDER = 10
    ORDERS_A_TICK = 0.4
    LAG = 2
    """It acts on what it saw this many ticks ago."""
    BLUNDERS = 0.25

    def start(self):
        self.seen = deque(maxlen=self.LAG + 1)
        self.last_touched = {}

    def turn(self, view):
        self.seen.append(view)
        if view.tick < self.FIRST_ORDER or self.rng.random() > self.ORDERS_A_TICK:
            return []
        seen = self.seen[0]
        if not seen.mine:
            return []
        orders = self.blunders(seen) if self.rng.random() < self.BLUNDERS else self.ideas(seen)
        # It does remember its own clicks, though it has not yet seen what came of them.
        orders = [order for order in orders if self.last_touched.get(order.cell, -1) < seen.tick]
        if not orders:
            return []
        order = self.rng.choice(orders)
        self.last_touched[order.cell] = view.tick
        return [order]

    def blunders(self, view):
        """The wrong cell, a target that is too strong, or the wrong mood."""
        cell = self.rng.choice(view.mine)
        sends = [Attack(cell.id, other.id) for other in view.in_range(cell)]
        return [*sends, SetMood(cell.id, self.rng.choice(["Angry", "Stoic"]))]

    def ideas(self, view):
        captures = [
            Attack(cell.id, target.id)
            for cell in view.mine
            for target in view.targets(cell)
            if cell.viruses
            > target.strength + (self.LAG + 1) * target.growth - self.LAG * cell.growth
        ]
        moods = [
            SetMood(cell.id, "Busy")
            for cell in view.mine
            if cell.mood == "Happy" and cell.viruses >= MOOD_COST
        ]
        return captures + moods or self.reinforcements(view)

    def reinforcements(self, view):
        """One of the two biggest piles behind the front moves up a step."""
        foes = [cell.id for cell in view.rivals + view.neutrals]
        onward = Sandbox.of(view, self.rng).routes(view.you, foes)
        behind = [n for n, hop in onward.items() if view.cells[hop].colour == view.you]
        behind.sort(key=lambda n: -view.cells[n].viruses)
        return [Attack(n, onward[n]) for n in behind[:2]]


class SwarmNewcomer(Newcomer):
    """The same delays and blunders, from one cell at a time, knowing that viruses travel."""

    def ideas(self, view):
        bound_for = {swarm.target for swarm in view.swarms if swarm.colour == view.you}
        targets = [cell for cell in view.targets(view.mine[0]) if cell.id not in bound_for]
        captures = [self.capture(view, target) for target in targets]
        moods = [
            SetMood(cell.id, "Busy")
            for cell in view.mine
            if cell.mood == "Happy" and cell.viruses >= MOOD_COST
        ]
        return [*filter(None, captures), *moods] or self.reinforcements(view)

    def capture(self, view, target):
        """From the nearest cell that looks big enough."""
        for cell in sorted(view.mine, key=target.distance):
            wait = self.LAG + flight_ticks(cell.distance(target), cell.mood)
            bred = 0 if target.colour == NEUTRAL else wait * target.growth
            needed = SWARM.attack_needed(target.mood, target.viruses + target.defense + bred)
            if cell.viruses + self.LAG * cell.growth > needed:
                return Attack(cell.id, target.id)
        return None

    def reinforcements(self, view):
        """One of the two biggest piles goes to the front, which turns Angry to cross a gap."""
        foes = view.targets(view.mine[0]) or view.rivals + view.neutrals
        pairs = [(cell, foe) for cell in view.mine for foe in foes]
        if not pairs:
            return []
        front, foe = min(pairs, key=lambda pair: pair[0].distance(pair[1]))
        if not front.reaches(foe) and not view.targets(front):
            angry = front.mood == "Angry"
            return [Move(front.id, foe.x, foe.y) if angry else SetMood(front.id, "Angry")]
        behind = sorted(set(view.mine) - {front}, key=lambda cell: (-cell.viruses, cell.id))
        return [Attack(cell.id, front.id) for cell in behind[:2]]


class Regular(Newcomer):
    """An order a second, and few mistakes."""

    FIRST_ORDER = 0
    ORDERS_A_TICK = 1.0
    LAG = 0
    BLUNDERS = 0.05


PEOPLE = {"newcomer": Newcomer, "regular": Regular}
