"""What a side sees: the whole field, in values that cannot be changed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple, NoReturn

from vwtui.arithmetic import hypot
from vwtui.game import Briefing, Json
from vwtui.games.virus.core import MOODS, NEUTRAL, Cell
from vwtui.games.virus.rules.rulesets import RULE_SETS, STANDARD, RuleSet, rule_set_named
from vwtui.games.virus.rules.swarm import TRAITS, Swarm, growth_of

_ROUNDING = 1e-6
"""Added to a rough bound, so that it loses no cell that is exactly at the edge of a range."""


class CellView(NamedTuple):
    """One cell. The fields after `rules` are the `TRAITS`, in their order."""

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
    rules: str = STANDARD.name
    size: float = TRAITS["size"].default

    @property
    def growth(self) -> int:
        """The viruses that it gains in a tick in which it breeds."""
        return growth_of(self.mood, self.size)

    @property
    def capacity(self) -> int | None:
        """The population at which it stops breeding, or None if it never does."""
        return RULE_SETS[self.rules].capacity(self.size)

    @property
    def strength(self) -> int:
        """The largest attack that does not take this cell now, from a cell that is not Angry."""
        return RULE_SETS[self.rules].attack_needed(self.mood, self.viruses + self.defense + 1) - 1

    def distance(self, other: "CellView") -> float:
        return hypot(self.x - other.x, self.y - other.y)

    def reaches(self, other: "CellView") -> bool:
        return other.id != self.id and self.distance(other) <= self.attackRange

    def to_cell(self) -> Cell:
        """A core cell in this state, to try things on."""
        rule_set = RULE_SETS[self.rules]
        traits = {name: getattr(self, name) for name in rule_set.traits}
        cell = rule_set.new_cell(self.x, self.y, self.colour, self.attackRange, **traits)
        cell.set_mood(self.mood)
        cell.moveTo(self.dx, self.dy)
        cell.viruses, cell.defense, cell.maxDefense = self.viruses, self.defense, self.maxDefense
        return cell


AnyCell = Cell | CellView

_CORE_FIELDS = CellView._fields[: CellView._fields.index("rules")]


def cell_fields(rule_set: RuleSet) -> tuple[str, ...]:
    """What the bot protocol and a snapshot hold of a cell under these rules."""
    return *_CORE_FIELDS, *rule_set.traits


def view_cells(cells: Sequence[Cell], rule_set: RuleSet) -> tuple[CellView, ...]:
    make, rules = tuple.__new__, rule_set.name  # twice as fast as CellView(...), every tick
    return tuple([
        make(CellView, (
            number, c.x, c.y, c.dx, c.dy, c.colour,
            c.viruses, c.defense, c.maxDefense, c.mood, c.attackRange, rules, c.size,
        ))
        for number, c in enumerate(cells)
    ])  # fmt: skip


class Points(dict[str, int]):
    """Each team's points, in a dictionary that cannot be changed."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a view cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return Points, (dict(self),)


class View(NamedTuple):
    tick: int
    you: str
    cells: tuple[CellView, ...]
    """Every cell, indexed by id."""
    rules: str
    """The name of the rule set."""
    swarms: tuple[Swarm, ...] = ()
    """The swarms in the air, oldest first."""
    points: Points = Points()
    """Each team's points. It is empty under rules that have none."""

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
        if not RULE_SETS[self.rules].territory(self.cells, cell.colour):
            return self.neighbours(cell)
        return [self.cells[n] for n in sorted(cells_in_reach(self.cells, [cell]) - {cell.id})]

    def neighbours(self, cell: CellView) -> list[CellView]:
        """The cells within `cell`'s own range."""
        return _within(self.cells, cell, cell.attackRange)

    def encode(self) -> Json:
        """The view as the bot protocol sends it."""
        rule_set = RULE_SETS[self.rules]
        keys = cell_fields(rule_set)
        rows = map(attrgetter(*keys), self.cells)
        fields = {"points": dict(self.points), "swarms": [s._asdict() for s in self.swarms]}
        return {
            "cells": [dict(zip(keys, row, strict=True)) for row in rows],
            **{key: fields[key] for key in rule_set.state},
        }


def decode_view(message: Json, briefing: Briefing) -> View:
    rule_set = rule_set_named(briefing.settings["rules"])
    keys, rules = cell_fields(rule_set), rule_set.name
    cells = [CellView(rules=rules, **{key: cell[key] for key in keys}) for cell in message["cells"]]
    swarms = [Swarm(*[swarm[key] for key in Swarm._fields]) for swarm in message.get("swarms", ())]
    points = Points(message.get("points", ()))
    return View(message["tick"], briefing.you, tuple(cells), rules, tuple(swarms), points)


def is_full(cell: CellView) -> bool:
    """Whether a team's cell has stopped breeding for want of room."""
    return cell.colour != NEUTRAL and cell.capacity is not None and cell.viruses >= cell.capacity


def has_destination(cell: AnyCell) -> bool:
    return (cell.x, cell.y) != (cell.dx, cell.dy)


def is_walking(cell: AnyCell) -> bool:
    return has_destination(cell) and can_walk(cell)


def can_walk(cell: AnyCell) -> bool:
    """A cell that cannot walk still accepts a destination, and sets off once its mood changes."""
    return MOODS[cell.mood].speed > 0


def _within(others: Iterable[CellView], cell: CellView, distance: float) -> list[CellView]:
    number, x, y = cell.id, cell.x, cell.y
    # The square around the cell rules out most others without a call.
    span = distance + _ROUNDING
    left, right, low, high = x - span, x + span, y - span, y + span
    return [
        other
        for other in others
        if left <= other.x <= right
        and low <= other.y <= high
        and hypot(x - other.x, y - other.y) <= distance
        and other.id != number
    ]


class Neighbours:
    """Finds the cells near each of many, without measuring every pair of 2,000."""

    def __init__(self, cells: Iterable[CellView]) -> None:
        self._cells = sorted(cells, key=attrgetter("x"))
        self._xs = [cell.x for cell in self._cells]

    def within(self, cell: CellView, distance: float) -> list[CellView]:
        """Returns the cells within `distance` of `cell`, from left to right."""
        span = distance + _ROUNDING
        first, last = bisect_left(self._xs, cell.x - span), bisect_right(self._xs, cell.x + span)
        return _within(self._cells[first:last], cell, distance)


def cells_in_reach(cells: Sequence[CellView], sources: Sequence[CellView]) -> set[int]:
    """The ids of the cells that at least one of `sources`, all of one team, can send to."""
    found = set(RULE_SETS[sources[0].rules].territory(cells, sources[0].colour))
    sources = [cells[number] for number in found] or sources
    near = Neighbours(cell for cell in cells if cell.id not in found)
    return found.union(other.id for s in sources for other in near.within(s, s.attackRange))
