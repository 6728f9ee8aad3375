"""What a side sees: the whole field, in values that cannot be changed."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from vwtui import checks
from vwtui.game import Briefing, Json
from vwtui.games.virus.core import MOODS, NEUTRAL, Cell

TEAMS = ("Red", "Blue", "Green", "Yellow")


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
    def growth(self) -> int:
        return MOODS[self.mood].growth

    @property
    def strength(self) -> int:
        """An attack captures this cell if it is larger than this."""
        return self.viruses + self.defense

    def distance(self, other: "CellView") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def reaches(self, other: "CellView") -> bool:
        return other.id != self.id and self.distance(other) <= self.attackRange

    def to_cell(self) -> Cell:
        """A core cell in this state, to try things on."""
        cell = Cell(self.x, self.y, self.colour, self.attackRange)
        cell.set_mood(self.mood)
        cell.moveTo(self.dx, self.dy)
        cell.viruses, cell.defense, cell.maxDefense = self.viruses, self.defense, self.maxDefense
        return cell


class View(NamedTuple):
    tick: int
    you: str
    cells: tuple[CellView, ...]
    """Indexed by id."""
    rules: str
    """`standard` or `classic`."""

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
        x, reach = cell.x, cell.attackRange
        # The first test is only for speed: it rules most cells out without a call.
        return [o for o in self.cells if -reach <= o.x - x <= reach and cell.reaches(o)]


def view_cells(cells: Sequence[Cell]) -> tuple[CellView, ...]:
    make = tuple.__new__  # twice as fast as CellView(...), and this runs every tick
    return tuple([
        make(CellView, (
            number, c.x, c.y, c.dx, c.dy, c.colour,
            c.viruses, c.defense, c.maxDefense, c.mood, c.attackRange,
        ))
        for number, c in enumerate(cells)
    ])  # fmt: skip


def encode_cells(cells: Sequence[CellView]) -> list[Json]:
    return [cell._asdict() for cell in cells]


def encode_view(view: View) -> Json:
    return {"cells": encode_cells(view.cells)}


def decode_view(message: Json, briefing: Briefing) -> View:
    cells = tuple(CellView(*[cell[key] for key in CellView._fields]) for cell in message["cells"])
    return View(message["tick"], briefing.you, cells, briefing.settings["rules"])


def load_cell(row: object) -> Cell:
    """A cell from the stored list of its `CellView` fields."""
    stored = CellView(*checks.array(row, "a cell"))
    for field in ("x", "y", "dx", "dy", "attackRange"):
        checks.number(getattr(stored, field), field)
    return stored._replace(
        colour=checks.choice(stored.colour, "colour", (NEUTRAL, *TEAMS)),
        mood=checks.choice(stored.mood, "mood", MOODS),
        viruses=checks.integer(stored.viruses, "viruses"),
        defense=checks.integer(stored.defense, "defense"),
        maxDefense=checks.integer(stored.maxDefense, "maxDefense"),
    ).to_cell()
