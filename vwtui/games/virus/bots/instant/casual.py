"""The opponents that look at one cell at a time, as a person does."""

from vwtui.games.virus.api import MOOD_COST, Order, View
from vwtui.games.virus.bots.instant.sandbox import Sandbox
from vwtui.games.virus.bots.instant.walking import find_ways, walk
from vwtui.games.virus.bots.levels import SKILLS, Opponent
from vwtui.rng import Rng


class Easy(Opponent):
    """Gives one order every few seconds, as a newcomer does. In swarm, level3."""

    skill = SKILLS[3]

    PACE = ((700, 1), (500, 2), (120, 5), (0, 10))
    """From a tick on, the ticks between orders. A newcomer's mistakes cost most in the opening,
    and a game that is won must still be finished by the tick limit."""

    def instant_turn(self, view: View) -> list[Order]:
        if view.tick % next(ticks for start, ticks in self.PACE if view.tick >= start):
            return []
        return one_chore(view, self.rng)


class Normal(Opponent):
    """Grows steadily, and passes viruses to the front. In swarm, level5."""

    skill = SKILLS[5]

    ATTENTION = 0.4
    """The share of its cells that it looks at in a tick."""

    def instant_turn(self, view: View) -> list[Order]:
        chores = Chores(Sandbox.of(view, self.rng), view.you)
        for number in chores.sandbox.owned(view.you):
            if self.rng.random() < self.ATTENTION:
                chores.tend(number)
        return chores.sandbox.orders


def one_chore(view: View, rng: Rng) -> list[Order]:
    sandbox = Sandbox.of(view, rng)
    chores = Chores(sandbox, view.you)
    # Like a person, it tends to notice its bigger cells first.
    appeal = {n: view.cells[n].viruses * rng.random() for n in sandbox.owned(view.you)}
    for number in sorted(appeal, key=lambda number: -appeal[number]):
        chores.tend(number)
        if sandbox.orders:
            break
    return sandbox.orders[:1]


class Chores:
    """The obvious thing to do with each cell, with no thought for the reply."""

    def __init__(self, sandbox: Sandbox, colour: str) -> None:
        self.sandbox = sandbox
        self.colour = colour
        self.onward, self.walkers = find_ways(sandbox, colour)

    def tend(self, number: int) -> None:
        sandbox, cell = self.sandbox, self.sandbox.cells[number]
        weakest = min(sandbox.targets(number), key=sandbox.strength, default=None)
        if weakest is not None and cell.viruses > sandbox.strength(weakest):
            sandbox.send(number, weakest)
        elif number in self.walkers:
            walk(sandbox, number, self.walkers[number])
        elif cell.mood == "Happy":
            sandbox.set_mood(number, "Busy")
        elif sandbox.rule_set.reinforces and cell.viruses >= MOOD_COST:
            self._pass_on(number)

    def _pass_on(self, number: int) -> None:
        """Send toward the front, or along it to a cell that is nearer to a capture."""
        sandbox, cells = self.sandbox, self.sandbox.cells
        if number not in self.onward:  # every cell is ours
            return
        if not self._is_at_front(number):
            sandbox.send(number, self.onward[number])
            return
        for other in sandbox.links.reach[number]:
            if cells[other].viruses > cells[number].viruses and self._is_at_front(other):
                sandbox.send(number, other)
                return

    def _is_at_front(self, number: int) -> bool:
        cells = self.sandbox.cells
        return number in self.onward and cells[self.onward[number]].colour != self.colour
