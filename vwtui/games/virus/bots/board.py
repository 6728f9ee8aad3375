"""A bot's scratch copy of the field, on which each order takes effect as it is given."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from vwtui.games.virus.api import MOOD_COST, Attack, Move, Order, SetMood, View
from vwtui.games.virus.bots.links import Links, links_of
from vwtui.games.virus.core import Cell


@dataclass(slots=True)
class Board:
    cells: list[Cell]
    ids: list[int]
    """Every id, shuffled: ties are broken in this order, which favours no seat."""
    links: Links
    reinforces: bool
    """Whether sending to your own cell adds to it, as in standard rules."""
    orders: list[Order] = field(default_factory=list)

    @classmethod
    def of(cls, view: View, rng: random.Random) -> Self:
        cells = [cell.to_cell() for cell in view.cells]
        ids = sorted(range(len(cells)), key=lambda _: rng.random())
        return cls(cells, ids, links_of(cells), view.rules == "standard")

    def fork(self) -> "Board":
        return Board([cell.copy() for cell in self.cells], self.ids, self.links, self.reinforces)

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
                    if self.reinforces:
                        queue.append(source)
        return onward

    def send(self, source: int, target: int) -> None:
        self.orders.append(Attack(source, target))
        self._deliver(self.cells[source], self.cells[target])

    def set_mood(self, number: int, mood: str) -> None:
        """Does nothing if the cell cannot pay."""
        cell = self.cells[number]
        if cell.viruses >= MOOD_COST:
            self.orders.append(SetMood(number, mood))
            cell.changeMood(mood)

    def move(self, number: int, x: float, y: float) -> None:
        cell = self.cells[number]
        if (cell.dx, cell.dy) != (x, y):
            self.orders.append(Move(number, x, y))
            cell.moveTo(x, y)

    def obey(self, colour: str, orders: Iterable[Order]) -> None:
        """Carry out orders that were planned on another board, skipping the impossible."""
        cells = self.cells
        for order in orders:
            cell = cells[order.cell]
            if cell.colour != colour:
                continue
            if isinstance(order, Attack):
                self._deliver(cell, cells[order.target])
            elif isinstance(order, SetMood):
                self.set_mood(order.cell, order.mood)
            elif isinstance(order, Move):
                cell.moveTo(order.x, order.y)

    def tick(self) -> None:
        for cell in self.cells:
            cell.tick()
        self.links = links_of(self.cells)

    def _deliver(self, cell: Cell, target: Cell) -> None:
        if self.reinforces and cell.colour == target.colour:
            cell.reinforce(target)
        else:
            cell.attack(target)
