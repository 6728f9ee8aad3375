"""A bot's scratch copy of the field, on which each order takes effect as it is given."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from vwtui.games.virus.api import MOOD_COST, Attack, Move, Order, SetMood, View
from vwtui.games.virus.bots.links import Links, links_of
from vwtui.games.virus.core import Cell
from vwtui.games.virus.rules.rulesets import RULE_SETS, RuleSet
from vwtui.games.virus.rules.view import AnyCell


@dataclass(slots=True)
class Sandbox:
    cells: list[AnyCell]
    """Each stays a view until it changes, which spares copying most of a big map."""
    ids: list[int]
    """Every id, shuffled: ties are broken in this order, which favours no seat."""
    links: Links
    rule_set: RuleSet
    orders: list[Order] = field(default_factory=list)

    @classmethod
    def of(cls, view: View, rng: random.Random) -> Self:
        cells = list[AnyCell](view.cells)
        draw = random.Random(rng.getrandbits(64)).random  # several times faster than `rng`
        ids = sorted(range(len(cells)), key=lambda _: draw())
        return cls(cells, ids, links_of(cells), RULE_SETS[view.rules])

    def copy(self) -> "Sandbox":
        cells: list[AnyCell] = [c.copy() if isinstance(c, Cell) else c for c in self.cells]
        return Sandbox(cells, self.ids, self.links, self.rule_set)

    def owned(self, colour: str) -> list[int]:
        cells = self.cells
        return [number for number in self.ids if cells[number].colour == colour]

    def targets(self, number: int) -> list[int]:
        cells, colour = self.cells, self.cells[number].colour
        return [other for other in self.links.reach[number] if cells[other].colour != colour]

    def strength(self, number: int) -> int:
        cell = self.cells[number]
        return cell.viruses + cell.defense

    def routes(self, colour: str, goals: Iterable[int]) -> dict[int, int]:
        """The next hop toward the nearest goal for each cell that has one, nearest cells first."""
        cells, reached_by = self.cells, self.links.reached_by
        queue = list(goals)
        seen = set(queue)
        onward = {}
        for hop in queue:
            for source in reached_by[hop]:
                if source not in seen and cells[source].colour == colour:
                    seen.add(source)
                    onward[source] = hop
                    if self.rule_set.reinforces:
                        queue.append(source)
        return onward

    def send(self, source: int, target: int) -> None:
        self.orders.append(Attack(source, target))
        self.rule_set.send(self._changeable(source), self._changeable(target))

    def set_mood(self, number: int, mood: str) -> None:
        """Does nothing if the cell cannot pay."""
        if self.cells[number].viruses >= MOOD_COST:
            self.orders.append(SetMood(number, mood))
            self._changeable(number).changeMood(mood)

    def move(self, number: int, x: float, y: float) -> None:
        cell = self.cells[number]
        if (cell.dx, cell.dy) != (x, y):
            self.orders.append(Move(number, x, y))
            self._changeable(number).moveTo(x, y)

    def obey(self, colour: str, orders: Iterable[Order]) -> None:
        """Carry out orders that were planned in another sandbox, skipping the impossible."""
        for order in orders:
            if self.cells[order.cell].colour != colour:
                continue
            if isinstance(order, Attack):
                self.rule_set.send(self._changeable(order.cell), self._changeable(order.target))
            elif isinstance(order, SetMood):
                self.set_mood(order.cell, order.mood)
            elif isinstance(order, Move):
                self.move(order.cell, order.x, order.y)

    def tick(self) -> None:
        self.rule_set.tick([self._changeable(number) for number in range(len(self.cells))])
        self.links = links_of(self.cells)

    def _changeable(self, number: int) -> Cell:
        cell = self.cells[number]
        if not isinstance(cell, Cell):
            cell = self.cells[number] = cell.to_cell()
        return cell
