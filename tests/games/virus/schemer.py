"""A greedy player whose habits are drawn at random: one try of the search in `search.py`."""

import math
from collections import deque

from tests.games.virus.missions import HALF, sends
from vwtui.games.virus.analysis.hints import Situation
from vwtui.games.virus.analysis.preview import preview_send
from vwtui.games.virus.core import CHOOSABLE_MOODS, MOOD_COST, NEUTRAL
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.orders import Attack, Move, SetMood, Supply
from vwtui.games.virus.rules.swarm import ANGRY_RANGE

MOST_CAPTURES_A_TICK = 30
WALKING_TOLL = 60
"""What a step on foot is reckoned to cost, in viruses."""


def apart(cell, other):
    return math.hypot(cell.x - other.x, cell.y - other.y)


def price(battle, cell):
    strike = cell.viruses + cell.defense + 1
    return battle.rule_set.attack_needed(cell.mood, strike)


def goals_of(battle):
    cells = battle.core.cells
    rivals = (n for n, cell in enumerate(cells) if cell.colour != NEUTRAL)
    return [n for n in battle.objective.capture or rivals if cells[n].colour != PLAYER]


def tolls_to(battle, goals):
    """For each cell, the price of the cheapest chain of captures from it to one of `goals`."""
    cells, travels = battle.core.cells, battle.rule_set.travels
    prices = [1 if cell.colour == PLAYER else price(battle, cell) for cell in cells]
    waiting = {n: prices[n] if n in goals else math.inf for n in range(len(cells))}
    tolls = {}
    while waiting:
        settled = min(waiting, key=waiting.get)
        toll = tolls[settled] = waiting.pop(settled)
        for n, known in waiting.items():
            distance, reach = apart(cells[n], cells[settled]), cells[n].attackRange
            step = WALKING_TOLL * max(0, distance - reach)
            if travels:
                angry = MOOD_COST + WALKING_TOLL * max(0, distance - ANGRY_RANGE)
                step = min(step, angry) + 3 * distance
            waiting[n] = min(known, toll + step + prices[n])
    return tolls


class Schemer:
    """`commands` are made one by one, each for the game as the one before has left it."""

    def __init__(self, rng, battle):
        self.rng, self.battle, self.cells = rng, battle, battle.core.cells
        favourite = rng.choice([None, "Busy", *CHOOSABLE_MOODS])
        odd = rng.choice([0, 0, 0.3])
        self.moods = [
            rng.choice([None, *CHOOSABLE_MOODS]) if rng.random() < odd else favourite
            for _ in self.cells
        ]
        blur = rng.choice([0, 0.3, 1.5])
        self.liking = [rng.lognormvariate(0, blur) for _ in self.cells]
        self.detour = rng.choice([0, 30, 100, math.inf])
        self.peace_until = battle.tick + rng.choice([0, 0, 0, rng.randrange(20)])
        self.halves, self.overkill, self.gathers = (rng.choice([0, 0.3, 1]) for _ in range(3))
        self.walkers, self.chips = rng.choice([0, 1, 1, 3]), rng.random() < 0.2
        self.lays_lines = rng.random() < 0.4
        self.chores = [self._rescues, self._captures, self._mood_changes, self._walks]
        self.chores += [self._advance] * (rng.random() < 0.15)
        rng.shuffle(self.chores)

    @property
    def mine(self):
        return [n for n, cell in enumerate(self.cells) if cell.colour == PLAYER]

    def commands(self):
        self.tolls = tolls_to(self.battle, goals_of(self.battle))
        for chore in (*self.chores, self._gatherings):
            yield from chore()

    def finishing_orders(self):
        """Where sends land at once: a sweep that wins in this very tick, if it sees one."""
        if self.battle.rule_set.travels:
            return []
        trial, orders = Schemer(self.rng, Battle.load(self.battle.dump())), []
        trial.detour = trial.peace_until = 0
        for command in trial._captures():
            for order in command:
                if not trial.battle.outcome:
                    trial.battle.apply(0, order)
                    orders.append(order)
        return orders if trial.battle.outcome else []

    def _wanted(self):
        """The cells that it is not yet sure of, the most useful first."""
        now = Situation(self.battle)
        others = [n for n, cell in enumerate(self.cells) if cell.colour != PLAYER]
        others = [n for n in others if not (self.battle.swarms and now.secured(n))]
        return sorted(others, key=lambda n: self.tolls[n] * self.liking[n])

    def _in_reach(self, target):
        return any(self.cells[n].reaches(self.cells[target]) for n in self.mine)

    def _captures(self):
        at_peace = self.battle.tick < self.peace_until
        travels = self.battle.rule_set.travels
        for _ in range(MOST_CAPTURES_A_TICK):
            self.tolls = tolls_to(self.battle, goals_of(self.battle))
            targets = [n for n in self._wanted() if self._in_reach(n)]
            limit = min((self.tolls[n] for n in targets), default=0) + self.detour
            targets = [
                n
                for n in targets
                if (self.tolls[n] <= limit or n in self.battle.objective.capture)
                and (self.cells[n].colour == NEUTRAL or not at_peace)
            ]
            plans = map(self._flight if travels else self._chain, targets)
            if not (plan := next(filter(None, plans), None)):
                if targets and self.chips and travels:
                    yield sends(self.mine, targets[0])
                return
            before = self.battle.holdings[0]
            yield from plan
            if self.battle.holdings[0] == before:  # the orders were not allowed
                return

    def _flight(self, target):
        """One send from the nearest cells that suffice."""
        cells, goal = self.cells, self.cells[target]
        sources = [n for n in self.mine if n != target and cells[n].viruses]
        sources.sort(key=lambda n: apart(cells[n], goal))
        is_calm = not any(swarm.target == target for swarm in self.battle.swarms)
        least = 0.95 * price(self.battle, goal) if is_calm else 0
        for share in (HALF, 1) if self.rng.random() < self.halves else (1,):
            total = 0
            for count, source in enumerate(sources, 1):
                total += cells[source].viruses * share
                if (
                    total >= least
                    and preview_send(self.battle, sources[:count], target, share).good
                ):
                    extra = 2 * (share == 1 and self.rng.random() < self.overkill)
                    return [sends(sources[: count + extra], target, share)]
        return None

    def _routes(self, ends):
        """Each Red cell's next hop toward `ends`, and how many hops it has; the nearest first."""
        routes, queue, mine = dict.fromkeys(ends, (None, 0)), deque(ends), self.mine
        while queue:
            hop = queue.popleft()
            for n in mine:
                if n not in routes and self.cells[n].reaches(self.cells[hop]):
                    routes[n] = hop, routes[hop][1] + 1
                    queue.append(n)
        return {n: route for n, route in routes.items() if n not in ends}

    def _chain(self, target):
        """Pass just enough piles from cell to cell, and strike with them."""
        cells, routes = self.cells, self._routes([target])
        may_wipe = self.battle.objective.kind == "eliminate" and goals_of(self.battle) == [target]
        missing, senders = price(self.battle, cells[target]) - may_wipe, set()
        for n in sorted(routes, key=lambda n: -cells[n].viruses / routes[n][1]):
            while missing > 0 and n != target and n not in senders:
                senders.add(n)
                missing, n = missing - cells[n].viruses, routes[n][0]
        if missing > 0:
            return None
        senders |= {hop for n in senders for hop in self._hops(routes, n)}
        plan = {}
        for n in reversed(routes):
            if n in senders:
                plan.setdefault(routes[n][0], []).append(Attack(n, routes[n][0]))
        return list(plan.values())

    def _hops(self, routes, n):
        while (n := routes[n][0]) in routes:
            yield n

    def _rescues(self):
        now = Situation(self.battle)
        for n in dict.fromkeys(
            s.target for s in sorted(self.battle.swarms, key=lambda s: s.arrives)
        ):
            if now.mine(n) and not now.secured(n):
                if self.cells[n].mood != "Stoic" and self.rng.random() < 0.7:
                    self.moods[n] = "Stoic"
                    yield [SetMood(n, "Stoic")]
                if not now.secured(n):
                    yield from self._flight(n) or [sends(self.mine, n)][: self.rng.randrange(2)]

    def _mood_changes(self):
        for n in self.mine:
            cell, mood = self.cells[n], self.moods[n]
            if mood and mood != cell.mood and cell.viruses >= MOOD_COST:
                yield [SetMood(n, mood)]

    def _walks(self):
        """The cells nearest to the best target that is out of reach turn Angry, and set off."""
        cells, travels = self.cells, self.battle.rule_set.travels

        def toll(pair):
            walker, target = pair
            gap = apart(cells[walker], cells[target]) - cells[walker].attackRange
            if travels:
                gap = min(gap, 0.3 + max(0, gap - 2))
            return (self.tolls[target] + WALKING_TOLL * max(0, gap)) * self.liking[target]

        pairs = sorted(((n, target) for target in self._wanted() for n in self.mine), key=toll)
        for walker, target in list(dict(reversed(pairs[: self.walkers])).items()):
            cell, goal = cells[walker], cells[target]
            if not self._in_reach(target):
                if cell.mood != "Angry" and cell.viruses >= MOOD_COST:
                    self.moods[walker] = "Angry"
                    yield [SetMood(walker, "Angry")]
                if (
                    not self._in_reach(target)
                    and math.hypot(cell.dx - goal.x, cell.dy - goal.y) > 1
                ):
                    yield [Move(walker, goal.x, goal.y)]

    def _advance(self):
        """Cells that stand still make for a goal, even one that another cell has in reach."""
        goals = goals_of(self.battle)
        for n in self.mine if goals else ():
            cell, goal = self.cells[n], self.cells[self.rng.choice(goals)]
            if (cell.x, cell.y) == (cell.dx, cell.dy) and not cell.reaches(goal):
                self.moods[n] = "Angry"
                yield [Move(n, goal.x, goal.y)]

    def _gatherings(self):
        """To the front, by a send or by supply lines."""
        if not self.mine or self.rng.random() >= self.gathers:
            return
        front = min(self.mine, key=lambda n: self.tolls[n] * self.liking[n])
        if self.battle.rule_set.travels:
            hops = {n: front for n in self.mine if n != front}
        else:
            hops = {n: hop for n, (hop, _) in reversed(self._routes([front]).items())}
        lines = self.battle.supply_lines
        if self.lays_lines and front in lines:
            yield [Supply(front, None)]
        for hop in dict.fromkeys(hops.values()):
            sources = [n for n in hops if hops[n] == hop]
            if self.lays_lines:
                yield [Supply(n, hop) for n in sources if lines.get(n) != hop]
            else:
                yield sends([n for n in sources if self.cells[n].viruses >= MOOD_COST], hop)
