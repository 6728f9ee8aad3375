"""Reads the maps and missions that people write in TOML, and reports all their mistakes at once."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from vwtui import checks
from vwtui.checks import Problems
from vwtui.errors import UserError
from vwtui.files import naming, read_toml
from vwtui.game import Json
from vwtui.games.virus.analysis.hints import ACTIONS, CELL_TESTS, Hint
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.core import CHOOSABLE_MOODS, MOODS, NEUTRAL, TEAMS
from vwtui.games.virus.maps.map import ENDS, Map, MapCell, Par
from vwtui.games.virus.rules.objective import KINDS, MARKS, PLAYER, Objective
from vwtui.games.virus.rules.orders import Attack, Send, SetMood, TimedOrder
from vwtui.games.virus.rules.rulesets import DEFAULT_TICKS, SWARM, rule_set_named
from vwtui.games.virus.rules.swarm import TRAITS, Swarm, flight_ticks
from vwtui.text import quoted

MAX_CELLS, MAX_HINTS, MAX_CELLS_IN_A_CONDITION = 2_000, 100, 20
MAX_SWARMS, MAX_ORDERS, LATEST_ARRIVAL = 100, 100, 100
MAX_COORDINATE, MAX_COUNT = 10_000, 1_000_000
LONGEST_CELL_NAME, LONGEST_BRIEFING = 40, 500
LONGEST_HINT = 140  # two lines of the smallest window
PLAIN_KEYS = ("name", "rules", "lead")
"""Any other key, beside the cells, makes a map a mission."""

_KEY_PLACEHOLDER = re.compile(r"\{[a-z_]{1,20}\.[^{}]{1,40}\}")
_coordinate = partial(checks.number, low=-MAX_COORDINATE, high=MAX_COORDINATE)
_count = partial(checks.integer, high=MAX_COUNT)


def _paragraph(value: object, what: str, longest: int) -> str:
    """Text as one paragraph, however it was wrapped in its file."""
    text = " ".join(checks.string(value, what, MAX_COUNT).split())
    checks.string(_KEY_PLACEHOLDER.sub("k", text), what, longest)  # a key's name is short
    return checks.string(text, what, 2 * longest)


def _one_or_more(check: Callable[[object], Any]) -> checks.Check:
    def check_each(value: object, what: str) -> tuple[Any, ...]:
        listed = value if isinstance(value, list) else [value]
        return tuple(map(check, checks.array(listed, what, MAX_CELLS_IN_A_CONDITION)))

    return check_each


ALIASES = {"color": "colour", "defence": "defense", "attack_range": "attackRange"}
CELL_KEYS: dict[str, checks.Check] = {
    "x": _coordinate,
    "y": _coordinate,
    "colour": partial(checks.choice, choices=(*TEAMS, NEUTRAL)),
    "viruses": _count,
    "mood": partial(checks.choice, choices=MOODS),
    "defense": _count,
    "attackRange": partial(_coordinate, low=0),
    "name": lambda value, what: checks.string(value, what, LONGEST_CELL_NAME).strip(),
    "to": partial(checks.point, farthest=MAX_COORDINATE),
    "supply": checks.string,
    "mark": partial(checks.choice, choices=MARKS),
    **{name: trait.check for name, trait in TRAITS.items()},
}
MAP_KEYS: dict[str, checks.Check] = {
    "name": checks.string,
    "rules": lambda name, _: rule_set_named(name).name,
    "lead": partial(_count, low=1),
    "cells": partial(checks.array, longest=MAX_CELLS),
    "objective": partial(checks.choice, choices=KINDS),
    "briefing": partial(_paragraph, longest=LONGEST_BRIEFING),
    "ticks": partial(_count, low=1),
    "opponent": lambda value, _: value,  # this and `par` are tables, which `read_values` checks
    "par": lambda value, _: value,
    "hints": partial(checks.array, longest=MAX_HINTS),
    "swarms": partial(checks.array, longest=MAX_SWARMS),
    "orders": partial(checks.array, longest=MAX_ORDERS),
}
_cell_name = partial(checks.string, what="a cell's name")
HINT_KEYS: dict[str, checks.Check] = {
    "text": partial(_paragraph, longest=LONGEST_HINT),
    "point": lambda name, _: _cell_name(name),
    "after": _one_or_more(partial(checks.choice, what="action", choices=ACTIONS)),
    "tick": checks.integer,
    **dict.fromkeys(CELL_TESTS, _one_or_more(_cell_name)),
}
SWARM_KEYS: dict[str, checks.Check] = {
    "source": checks.string,
    "target": checks.string,
    "viruses": partial(_count, low=1),
    "arrives": partial(checks.integer, low=1, high=LATEST_ARRIVAL),
    "colour": partial(checks.choice, choices=TEAMS),
    "angry": checks.flag,
}
ORDER_KEYS: dict[str, checks.Check] = {
    "tick": _count,
    "cell": checks.string,
    "attack": checks.string,
    "share": partial(checks.number, low=0.01, high=1),
    "mood": partial(checks.choice, choices=CHOOSABLE_MOODS),
}


class CellAt(NamedTuple):
    """The place of a mistake that is in one cell."""

    number: int

    def __str__(self) -> str:
        return f"cell {self.number}"


class Problem(NamedTuple):
    text: str
    cells: tuple[int, ...] = ()
    """The cells that the problem is about, by their places in the map."""
    fatal: bool = False
    """Whether the game would refuse the map."""


def read_map(path: Path, *, as_mission: bool = False) -> Map:
    with naming(path):
        return parse_map(read_toml(path), as_mission=as_mission)


def parse_map(document: object, *, as_mission: bool = False) -> Map:
    """Checks a file's contents or a stored map. With `as_mission`, a plain map is a mission too."""
    problems = Problems()
    keys = _MapReader(document, problems).read(as_mission)
    problems.raise_any()
    return Map(**keys)


def mistakes_in(document: Json) -> list[Problem]:
    """Lists every mistake for which `parse_map` would refuse the document."""
    problems = Problems()
    with suppress(UserError):  # there are too many to list
        _MapReader(document, problems).read(as_mission=False)
    return [
        Problem(text, (place.number,) if isinstance(place, CellAt) else (), fatal=True)
        for text, place in problems.found.items()
    ]


def read_values(document: object, problems: Problems) -> tuple[Json, list[Json], list[Json]]:
    """A map's keys, cells and hints, with each value checked on its own. A bad value is None."""
    keys = problems.fields("", checks.table(document, "a map"), "a map", MAP_KEYS)
    cells = [
        problems.fields(CellAt(number), entry, "a cell", CELL_KEYS, ("x", "y"), ALIASES)
        for number, entry in enumerate(keys.get("cells") or ())
    ]
    if isinstance(keys.get("opponent"), dict):
        bots = dict.fromkeys(TEAMS[1:], _built_in_bot)
        keys["opponent"] = problems.fields("opponent", keys["opponent"], "it", bots)
    elif "opponent" in keys:
        with problems.at("opponent"):
            keys["opponent"] = _built_in_bot(keys["opponent"])
    if "par" in keys:
        keys["par"] = problems.fields("par", keys["par"], "it", dict.fromkeys(Par._fields, _count))
    hints = [
        problems.fields(f"hint {number}", entry, "a hint", HINT_KEYS, ["text"])
        for number, entry in enumerate(keys.get("hints") or (), 1)
    ]
    for key, known, required in (
        ("swarms", SWARM_KEYS, ("source", "target", "viruses", "arrives")),
        ("orders", ORDER_KEYS, ("tick", "cell")),
    ):
        if keys.get(key):
            keys[key] = [
                problems.fields(_place(key, number), entry, "it", known, required, ALIASES)
                for number, entry in enumerate(keys[key], 1)
            ]
    return keys, cells, hints


def _place(listed: str, number: int) -> str:
    return f"{listed.removesuffix('s')} {number}"


def _built_in_bot(value: object, _key: str = "") -> str:
    """A mission names no outside bot, so that opening a stranger's runs nothing of theirs."""
    return checks.built_in_bot(value, "built-in bot", BOTS)


class _MapReader:
    """Checks that a map's values fit together. It skips those that are bad, to blame each once."""

    def __init__(self, document: object, problems: Problems) -> None:
        self.problems = problems
        self.keys, self.cells, self.hints = read_values(document, problems)
        self.colours = [cell.get("colour", NEUTRAL) for cell in self.cells]
        self.teams = [team for team in TEAMS if team in self.colours]
        self.teams_known = bool(self.cells) and None not in self.colours
        self.ids: dict[str, int] = {}

    def read(self, as_mission: bool) -> Json:
        """Returns the fields of a `Map`."""
        if self.keys.get("cells", []) == []:
            self.problems.add("it has no cells: give each one a [[cells]] table with x and y")
        if self.teams_known and len(self.teams) < 2:
            present = f"only {self.teams[0]} has a cell" if self.teams else "every cell is neutral"
            self.problems.add(f"there is no rival: {present}, and a game needs two teams")
        self._link_cells()
        marked = any("mark" in cell for cell in self.cells)
        if self.cells and (as_mission or marked or self.keys.keys() - {*PLAIN_KEYS, "cells"}):
            self._read_mission()
        return self.keys | {"cells": tuple(map(MapCell.of, self.cells))}

    def _link_cells(self) -> None:
        for number, cell in enumerate(self.cells):
            name = cell.get("name")
            if name is not None and self.ids.setdefault(name.casefold(), number) != number:
                self.problems.add(f"two cells are named {quoted(name)}", CellAt(number))
        for number, cell in enumerate(self.cells):
            if cell.get("supply") is not None:
                with self.problems.at(CellAt(number)):
                    cell["supply"] = self._id_of(cell["supply"])
                    if self.colours[number] == NEUTRAL or cell["supply"] == number:
                        raise UserError("a supply line leads from a team's cell to another cell")

    def _id_of(self, name: str) -> int:
        number = self.ids.get(name.strip().casefold())
        if number is None:
            raise UserError(f"no cell has name = {quoted(name)}")
        return number

    def _read_mission(self) -> None:
        keys = self.keys
        if self.teams_known and PLAYER not in self.teams:
            self.problems.add(f"a mission is played as {PLAYER}, and {PLAYER} has no cell")
        objective = keys["objective"] = self._objective()
        if objective.kind == "survive" and "ticks" not in keys:
            self.problems.add("survive needs ticks: how long to hold out")
        if objective.kind == "lead" and keys.get("rules", "") not in (SWARM.name, None):
            self.problems.add(f'lead needs points, so add rules = "{SWARM.name}"')
        keys["opponent"] = self._opponents(keys.get("opponent", {}))
        if "par" in keys:
            keys["par"] = self._par(keys["par"], objective.kind)
        keys["hints"] = tuple(self._hint(*hint) for hint in enumerate(self.hints, 1))
        for key, read in ("swarms", self._swarm), ("orders", self._order):
            if keys.get(key) and keys.get("rules", "") not in (SWARM.name, None):
                self.problems.add(f'{key} need viruses that travel, so add rules = "{SWARM.name}"')
            keys[key] = tuple(self._each(key, read))

    def _each(self, listed: str, read: Callable[[Json], object]) -> Iterator[object]:
        """Reads the swarms or the orders, with ids in place of the names of their cells."""
        for number, row in enumerate(self.keys.get(listed) or (), 1):
            ids = dict.fromkeys(key for key in ENDS if row.get(key) is not None)
            for key in ids:
                with self.problems.at(_place(listed, number)):
                    ids[key] = self._id_of(row[key])
            cells = [self.cells[cell] for cell in ids.values() if cell is not None]
            if all(None not in each.values() for each in (row | ids, *cells)):
                with self.problems.at(_place(listed, number)):
                    if len(set(ids.values())) < len(ids):
                        raise UserError("a cell cannot send to itself")
                    yield read(row | ids)

    def _swarm(self, row: Json) -> Swarm:
        source, target = self.cells[row["source"]], self.cells[row["target"]]
        row = {"colour": source.get("colour"), "angry": False} | row
        if self.teams_known and row["colour"] not in self.teams:
            raise UserError("its colour, or else its source's, must be a team that has a cell")
        distance = math.dist((source["x"], source["y"]), (target["x"], target["y"]))
        flight = flight_ticks(distance, "Angry" if row["angry"] else "Happy")
        return Swarm(**row, departed=min(0, row["arrives"] - flight))

    def _order(self, row: Json) -> TimedOrder:
        tick, cell = row["tick"], row["cell"]
        if (colour := self.cells[cell].get("colour", NEUTRAL)) in (PLAYER, NEUTRAL):
            raise UserError("only a rival's cell can be given a timed order")
        if (limit := self.keys.get("ticks", DEFAULT_TICKS)) and tick >= limit:
            raise UserError(f"it would never be given: the mission ends at tick {limit:,}")
        match sorted(row.keys() - {"tick", "cell"}):
            case ["attack"]:
                return TimedOrder(tick, colour, Attack(cell, row["attack"]))
            case ["attack", "share"]:
                return TimedOrder(tick, colour, Send(cell, row["attack"], row["share"]))
            case ["mood"]:
                return TimedOrder(tick, colour, SetMood(cell, row["mood"]))
        raise UserError("give either attack, with a share if you like, or mood")

    def _objective(self) -> Objective:
        marks = [cell.get("mark", "") for cell in self.cells]
        capture, keep = (tuple(n for n, m in enumerate(marks) if m == mark) for mark in MARKS)
        kind = self.keys.get("objective", "capture" if capture else "eliminate")
        for number in keep:
            if self.colours[number] not in (PLAYER, None):
                self.problems.add(f"only a {PLAYER} cell can be marked keep", CellAt(number))
        for number in capture if kind not in ("capture", None) else ():
            self.problems.add(f"it is marked capture, but the objective is {kind}", CellAt(number))
        owners = {self.colours[number] for number in capture}
        if kind == "capture" and None not in marks and owners <= {PLAYER}:
            self.problems.add('capture needs a cell with mark = "capture" that is not Red already')
        return Objective(kind, capture, keep)

    def _opponents(self, named: str | dict[str, str]) -> dict[str, str]:
        rivals = [team for team in self.teams if team != PLAYER]
        if not isinstance(named, dict):
            return dict.fromkeys(rivals, named)
        for team in named if self.teams_known else ():
            with self.problems.at("opponent"):
                checks.choice(team, "key", rivals)
        return named

    def _par(self, par: Json, kind: str | None) -> Par | None:
        if len(par) < 2:
            self.problems.add("give both figures, as in par = { three = 30, two = 50 }", "par")
        if len(par) < 2 or None in (kind, *par.values()):
            return None
        with self.problems.at("par"):
            for key in par if kind == "survive" else ():
                checks.integer(par[key], key, high=len(self.cells))
            if kind == "survive" and par["three"] < par["two"]:
                raise UserError("it counts the cells held, so three cannot be less than two")
            if kind != "survive" and par["three"] > par["two"]:
                raise UserError("it counts ticks, so three cannot be more than two")
        return Par(**par)

    def _hint(self, number: int, keys: Json) -> Hint:
        place, tests, point = f"hint {number}", {}, keys.pop("point", None)
        with self.problems.at(place):
            point = None if point is None else self._id_of(point)
        for test in [test for test in CELL_TESTS if test in keys]:
            with self.problems.at(place):
                tests[test] = tuple(map(self._id_of, keys.pop(test) or ()))
        return Hint(tests=tests, point=point, **keys)
