"""What a side sees: the whole field, in values that cannot be changed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from vwtui import checks
from vwtui.arithmetic import hypot
from vwtui.game import Json
from vwtui.games.virus.core import MOODS, NEUTRAL, TEAMS, Cell
from vwtui.games.virus.rules.swarm import Swarm, SwarmCell, growth_of, viruses_to_strike


class CellView(NamedTuple):
    """One cell, with the fields of the bot protocol."""

    id: int
    x: float
    y: float
    dx: float
    dy: float
    colour: str
    viruses: int
    defense: int
    maxDefense: int
    mood: str
    attackRange: float

    @property
    def size(self) -> float:
        return 1

    @property
    def growth(self) -> int:
        return MOODS[self.mood].growth

    @property
    def strength(self) -> int:
        """The largest attack that does not take this cell now."""
        return self.viruses + self.defense

    def distance(self, other: "CellView") -> float:
        return hypot(self.x - other.x, self.y - other.y)

    def reaches(self, other: "CellView") -> bool:
        return other.id != self.id and self.distance(other) <= self.attackRange

    def to_cell(self) -> Cell:
        """A core cell in this state, to try things on."""
        cell = Cell(self.x, self.y, self.colour, self.attackRange)
        copy_state(self, cell)
        return cell


def copy_state(view: CellView, cell: Cell) -> None:
    cell.set_mood(view.mood)
    cell.moveTo(view.dx, view.dy)
    cell.viruses, cell.defense, cell.maxDefense = view.viruses, view.defense, view.maxDefense


AnyCell = Cell | CellView


class View(NamedTuple):
    tick: int
    you: str
    cells: tuple[CellView, ...]
    """Indexed by id."""
    rules: str
    """The name of the rule set: `standard`, `classic` or `swarm`."""

    @property
    def swarms(self) -> tuple[Swarm, ...]:
        """Those in the air, oldest first."""
        return ()

    @property
    def points(self) -> Mapping[str, int]:
        """By team; empty under rules that have none."""
        return {}

    @property
    def mine(self) -> list[CellView]:
        you = self.you
        return [cell for cell in self.cells if cell.colour == you]

    @property
    def rivals(self) -> list[CellView]:
        return [cell for cell in self.cells if cell.colour not in (self.you, NEUTRAL)]

    @property
    def neutrals(self) -> list[CellView]:
        return [cell for cell in self.cells if cell.colour == NEUTRAL]

    def targets(self, cell: CellView) -> list[CellView]:
        """The rival and neutral cells that `cell` can attack from where it is."""
        return [other for other in self.in_range(cell) if other.colour != self.you]

    def in_range(self, cell: CellView) -> list[CellView]:
        """Every cell that `cell` can send to, your own included."""
        return self.neighbours(cell)

    def neighbours(self, cell: CellView) -> list[CellView]:
        """The cells within `cell`'s own range."""
        number, x, y, reach = cell.id, cell.x, cell.y, cell.attackRange
        # `reaches`, spelt out for speed: the square rules most cells out without a call.
        return [
            other
            for other in self.cells
            if -reach <= (across := x - other.x) <= reach
            and -reach <= (up := y - other.y) <= reach
            and hypot(across, up) <= reach
            and other.id != number
        ]

    def encode(self) -> Json:
        return {"cells": [cell._asdict() for cell in self.cells]}


def view_cells(cells: Sequence[Cell], kind: type[CellView] = CellView) -> tuple[CellView, ...]:
    make = tuple.__new__  # twice as fast as CellView(...), and this runs every tick
    return tuple([
        make(kind, (
            number, c.x, c.y, c.dx, c.dy, c.colour,
            c.viruses, c.defense, c.maxDefense, c.mood, c.attackRange,
        ))
        for number, c in enumerate(cells)
    ])  # fmt: skip


def decode_cells(message: Json, kind: type[CellView] = CellView) -> tuple[CellView, ...]:
    return tuple(kind(*[cell[key] for key in CellView._fields]) for cell in message["cells"])


def load_cell(row: object) -> CellView:
    """From the stored list of its fields."""
    stored = CellView(*checks.array(row, "a cell"))
    for field in ("x", "y", "dx", "dy", "attackRange"):
        checks.number(getattr(stored, field), field)
    return stored._replace(
        colour=checks.choice(stored.colour, "colour", (NEUTRAL, *TEAMS)),
        mood=checks.choice(stored.mood, "mood", MOODS),
        viruses=checks.integer(stored.viruses, "viruses"),
        defense=checks.integer(stored.defense, "defense"),
        maxDefense=checks.integer(stored.maxDefense, "maxDefense"),
    )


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
