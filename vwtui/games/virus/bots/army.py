"""A side's viruses as one force: orders apply in turn, so they can cross many cells in a tick."""

from vwtui.games.virus.api import MOOD_COST, NEUTRAL, Attack
from vwtui.games.virus.bots.sandbox import Sandbox

# Searches for viruses stop for the tick once they have visited this many cells for each on the map.
EFFORT_A_CELL = 20


class Army:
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
            wounds = sandbox.rule_set.wounds_own(
                self.colour, sandbox.cells[hop]
            )  # once it is taken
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
