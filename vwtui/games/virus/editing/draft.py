"""A map in the making. Each value in it is sound, but the whole may not be playable yet."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, Self

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.virus.analysis.hints import CELL_TESTS
from vwtui.games.virus.core import NEUTRAL, TEAMS, Cell
from vwtui.games.virus.maps.map import ENDS, MapCell, Par
from vwtui.games.virus.maps.mapfile import (
    CELL_KEYS,
    HINT_KEYS,
    MAP_KEYS,
    MAX_COUNT,
    MAX_HINTS,
    PLAIN_KEYS,
    read_values,
)
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.rulesets import RuleSet, rule_set_of_map
from vwtui.text import counted, quoted

_NAMING_KEYS = ("supply", "point", *CELL_TESTS, *ENDS)

Rows = dict[int, Json]
"""A list's rows in order, by id. A row's id is its place in the file, or below 0 if it is new."""


def changed(table: Json, changes: Json) -> Json:
    """Returns the table with these changes, in which a value of None removes its key."""
    return {key: value for key, value in (table | changes).items() if value is not None}


def new_id(rows: Rows) -> int:
    return min(0, min(rows, default=0)) - 1


def place_of(cell: Json) -> complex:
    return complex(cell["x"], cell["y"])


def team_of(cell: Json) -> str:
    return str(cell.get("colour", NEUTRAL))


def _among(names: set[str], rows: Rows) -> Rows:
    """The swarms or the orders that name only these cells."""
    return {
        number: row
        for number, row in rows.items()
        if all(row[key].strip().casefold() in names for key in ENDS if key in row)
    }


@dataclass(frozen=True)
class Draft:
    """A file's own keys and values. A change makes a new draft, so undo only keeps the old ones."""

    keys: Json = field(default_factory=dict)
    cells: Rows = field(default_factory=dict)
    hints: Rows = field(default_factory=dict)
    mirror: int = 1
    """How many teams each change to a cell is repeated for. It is not written to the file."""
    swarms: Rows = field(default_factory=dict)
    orders: Rows = field(default_factory=dict)

    @classmethod
    def of(cls, document: object) -> Self:
        """Raises `UserError` for a key or a value that no map can have."""
        problems = checks.Problems()
        keys, cells, _ = read_values(document, problems)
        problems.raise_any()
        keys.pop("cells", None)
        # Hints keep their values as typed, so that saving leaves them as they are.
        typed = keys.pop("hints", ())
        hints = [{key.strip().casefold(): value for key, value in h.items()} for h in typed]
        swarms, orders = (dict(enumerate(keys.pop(key, ()))) for key in ("swarms", "orders"))
        return cls(keys, dict(enumerate(cells)), dict(enumerate(hints)), 1, swarms, orders)

    @property
    def lists(self) -> dict[str, Rows]:
        return {key: getattr(self, key) for key in ("cells", "hints", "swarms", "orders")}

    @cached_property
    def document(self) -> Json:
        """What its file holds, and `parse_map` reads."""
        return self.keys | {key: [*rows.values()] for key, rows in self.lists.items() if rows}

    @cached_property
    def rule_set(self) -> RuleSet:
        return rule_set_of_map(self.keys.get("rules"))

    @cached_property
    def teams(self) -> list[str]:
        present = {team_of(cell) for cell in self.cells.values()}
        return [team for team in TEAMS if team in present]

    @cached_property
    def objective(self) -> str | None:
        """The kind of objective, or None for a plain map."""
        marks = {cell.get("mark") for cell in self.cells.values()} - {None}
        if not (marks or self.document.keys() - {*PLAIN_KEYS, "cells"}):
            return None
        return str(self.keys.get("objective", "capture" if "capture" in marks else "eliminate"))

    @property
    def possible_teams(self) -> tuple[str, ...]:
        return TEAMS[: self.mirror] if self.mirror > 1 else TEAMS

    @property
    def summary(self) -> str:
        kind = f"mission: {self.objective}" if self.objective else "map"
        return f"{self.rule_set.name} {kind} · {counted(len(self.cells), 'cell')}"

    def build(self, number: int) -> Cell:
        """The cell as a game would begin with it."""
        return MapCell.of(self.cells[number]).build(self.rule_set)

    def built(self) -> list[Cell]:
        return [*map(self.build, self.cells)]

    def named(self, name: str | None) -> int | None:
        wanted = (name or "").strip().casefold()
        found = (n for n, cell in self.cells.items() if cell.get("name", "").casefold() == wanted)
        return next(found, None) if wanted else None

    def opponent_of(self, team: str) -> str | None:
        opponent: str | Json | None = self.keys.get("opponent")
        return opponent.get(team) if isinstance(opponent, dict) else opponent

    def with_key(self, key: str, value: Any) -> "Draft":
        """Set a key of the map, a rival's bot (by its colour), or `three` or `two` of the par."""
        if key == "objective" and value is None:
            return self.as_plain_map()
        draft = self if key in PLAIN_KEYS or value is None else self.as_mission()
        if key in TEAMS:
            rivals = [team for team in self.teams if team != PLAYER]
            bots = changed({team: self.opponent_of(team) for team in rivals}, {key: value})
            for_all = list(bots.values()) == [value] * len(rivals)
            key, value = "opponent", value if for_all else bots or None
        elif key in Par._fields:
            figure = None if value is None else checks.integer(value, key, high=MAX_COUNT)
            key, value = "par", changed(self.keys.get("par", {}), {key: figure}) or None
        elif value is not None:
            value = MAP_KEYS[key](value, key)
        return replace(draft, keys=changed(draft.keys, {key: value}))

    def as_mission(self) -> "Draft":
        """A plain map gets the objective that is most like its rules' own way to win."""
        if self.objective:
            return self
        kind = "lead" if self.rule_set.winning_lead(1) else "eliminate"
        return replace(self, keys=self.keys | {"objective": kind})

    def as_plain_map(self) -> "Draft":
        keys = {key: value for key, value in self.keys.items() if key in PLAIN_KEYS}
        cells = {n: changed(cell, {"mark": None}) for n, cell in self.cells.items()}
        return replace(self, keys=keys, cells=cells, hints={}, swarms={}, orders={})

    def with_cells(self, cells: Rows) -> "Draft":
        """A cell that has gone takes its lines, swarms and orders with it, and a team its bot."""
        names = {cell["name"].casefold() for cell in cells.values() if "name" in cell}
        cut = {
            number: changed(cell, {"supply": None})
            for number, cell in cells.items()
            if "supply" in cell and cell["supply"].strip().casefold() not in names
        }
        swarms, orders = _among(names, self.swarms), _among(names, self.orders)
        draft = replace(self, cells=cells | cut, swarms=swarms, orders=orders)
        if isinstance(opponent := self.keys.get("opponent"), dict):
            bots = {team: bot for team, bot in opponent.items() if team in draft.teams}
            draft = replace(draft, keys=self.keys | {"opponent": bots})
        return draft

    def with_own(self, number: int, **changes: Any) -> "Draft":
        """Change one cell, whatever the mirror."""
        return replace(self, cells=self.cells | {number: changed(self.cells[number], changes)})

    def with_mark(self, number: int, mark: str | None) -> "Draft":
        draft = self.as_mission() if mark else self
        if mark == "capture" and draft.objective != mark:
            draft = draft.with_key("objective", mark)
        return draft.with_own(number, mark=mark)

    def with_name(self, number: int, name: str | None) -> "Draft":
        """Whatever names the cell follows it to its new name."""
        name = CELL_KEYS["name"](name or "", "name") or None
        if self.named(name) not in (None, number):
            raise UserError(f"another cell is named {quoted(name)}")
        old = self.cells[number].get("name")

        def follow(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(follow, value))
            if old is None or value.strip().casefold() != old.casefold():
                return value
            if name is None:
                raise UserError("a hint, line, swarm or order needs this cell to have a name")
            return name

        def renamed(rows: Rows) -> Rows:
            return {
                n: {key: follow(v) if key in _NAMING_KEYS else v for key, v in row.items()}
                for n, row in rows.items()
            }

        lists: Json = {key: renamed(rows) for key, rows in self.lists.items()}
        return replace(self, **lists).with_own(number, name=name)

    def with_supply(self, source: int, target: int | None) -> "Draft":
        """A target that has no name is given one."""
        if target is None:
            return self.with_own(source, supply=None)
        spare = next(name for n in count(1) if self.named(name := f"target {n}") is None)
        name = self.cells[target].get("name") or spare
        return self.with_own(target, name=name).with_own(source, supply=name)

    def with_hint(self, number: int | None, text: str) -> "Draft":
        """Reword a hint, or with no number add one. Blank text deletes it."""
        if not (text := HINT_KEYS["text"](text, "a hint")):
            return replace(self, hints={n: h for n, h in self.hints.items() if n != number})
        number = new_id(self.hints) if number is None else number
        hints = self.hints | {number: self.hints.get(number, {}) | {"text": text}}
        checks.array([*hints], "the list of hints", MAX_HINTS)
        return replace(self.as_mission(), hints=hints)
