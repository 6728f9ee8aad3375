"""What a side sees under the swarm rules.

The released tuples keep their fields and their length, so what is new is held in attributes.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from vwtui.game import Json
from vwtui.games.virus.swarm import Swarm, SwarmCell, growth_of, viruses_to_strike
from vwtui.games.virus.view import CellView, View, copy_state


class SwarmCellView(CellView):
    size: float = 1

    @property
    def growth(self) -> int:
        """While a team holds it, and it is below its capacity."""
        return growth_of(self.mood, self.size)

    @property
    def strength(self) -> int:
        """The largest attack that does not take this cell now, from a cell that is not Angry."""
        return viruses_to_strike(self.mood, super().strength + 1) - 1

    def to_cell(self) -> SwarmCell:
        cell = SwarmCell(self.x, self.y, self.colour, self.attackRange, self.size)
        copy_state(self, cell)
        return cell

    def _replace(self, **fields: Any) -> Self:
        changed = super()._replace(**fields)
        changed.size = self.size
        return changed


class SwarmView(View):
    swarms: tuple[Swarm, ...] = ()
    points: Mapping[str, int] = {}

    @classmethod
    def of(
        cls, fields: Iterable[object], swarms: Sequence[Swarm], points: Mapping[str, int]
    ) -> Self:
        made = tuple.__new__(cls, fields)
        made.swarms, made.points = tuple(swarms), dict(points)
        return made

    def in_range(self, cell: CellView) -> list[CellView]:
        """The whole territory of `cell`'s team, and every cell within range of it."""
        territory = [other for other in self.cells if other.colour == cell.colour]
        reached = {other.id for own in territory for other in (own, *self.neighbours(own))}
        return [self.cells[number] for number in sorted(reached - {cell.id})]

    def encode(self) -> Json:
        return {
            "cells": [{**cell._asdict(), "size": cell.size} for cell in self.cells],
            "points": dict(self.points),
            "swarms": [swarm._asdict() for swarm in self.swarms],
        }

    def _replace(self, **fields: Any) -> Self:
        return self.of(super()._replace(**fields), self.swarms, self.points)
