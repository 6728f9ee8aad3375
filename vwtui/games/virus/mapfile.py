"""Maps that people write, in TOML. A mission is a map with the keys of `missionfile` too."""

from collections.abc import Callable
from pathlib import Path

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import naming, read_toml
from vwtui.game import Json
from vwtui.games.virus.core import DEFAULT_RANGE, MOODS, NEUTRAL, Cell
from vwtui.games.virus.missionfile import MISSION_KEYS, check_mission_keys
from vwtui.games.virus.objective import Objective
from vwtui.games.virus.view import TEAMS
from vwtui.text import quoted

MAX_CELLS = 2_000
MAX_COORDINATE = 10_000
MAX_COUNT = 1_000_000
LONGEST_CELL_NAME = 40

_STATE_KEYS = ("x", "y", "colour", "viruses", "mood", "defense", "attackRange")
_CELL_KEYS = (*_STATE_KEYS, "name", "to", "supply", "mark")
_CELL_ALIASES = {"color": "colour", "defence": "defense", "attack_range": "attackRange"}


def read_map(path: Path) -> Json:
    """A checked map as plain data with every key in its one spelling, fit to keep in a save."""
    with naming(path):
        return check_map(read_toml(path))


def check_map(document: object) -> Json:
    found = checks.known_keys(document, "a map", ("name", "cells", *MISSION_KEYS))
    if not found.get("cells"):
        raise UserError("it has no cells: give each one a [[cells]] table with x and y")
    cells = []
    for number, entry in enumerate(checks.array(found["cells"], "cells", MAX_CELLS)):
        with naming(f"cell {number}"):
            cells.append(_check_cell(entry))
    teams = teams_of(cells)
    if len(teams) < 2:
        present = f"only {teams[0]} has a cell" if teams else "every cell is neutral"
        raise UserError(f"there is no rival: {present}, and a game needs two teams")
    cell_name = _name_checker(cells)
    for number, cell in enumerate(cells):
        if "supply" in cell:
            with naming(f"cell {number}"):
                cell["supply"] = cell_name(cell["supply"])
                if cell["colour"] == NEUTRAL or cell["supply"] == cell.get("name"):
                    raise UserError("a supply line leads from a team's cell to another cell")
    return {
        "name": checks.string(found.get("name", ""), "name"),
        "cells": cells,
        **check_mission_keys(found, cells, teams, cell_name),
    }


def check_mission(document: object) -> Json:
    """As `check_map`, but a plain map counts as a mission to eliminate the rivals."""
    checked = check_map(document)
    return checked if "objective" in checked else check_map({**checked, "objective": "eliminate"})


def _name_checker(cells: list[Json]) -> Callable[[object], str]:
    spellings: dict[str, str] = {}
    for name in (cell["name"] for cell in cells if "name" in cell):
        if name.casefold() in spellings:
            raise UserError(f"two cells are named {quoted(name)}")
        spellings[name.casefold()] = name

    def cell_name(typed: object) -> str:
        name = spellings.get(checks.string(typed, "a cell's name").strip().casefold())
        if name is None:
            raise UserError(f"no cell has name = {quoted(typed)}")
        return name

    return cell_name


def ids_of(cells: list[Json]) -> dict[str, int]:
    return {cell["name"]: number for number, cell in enumerate(cells) if "name" in cell}


def teams_of(cells: list[Json]) -> list[str]:
    return [team for team in TEAMS if any(cell["colour"] == team for cell in cells)]


def _check_cell(entry: object) -> Json:
    cell = checks.known_keys(entry, "a cell", _CELL_KEYS, _CELL_ALIASES)
    for axis in ("x", "y"):
        if axis not in cell:
            raise UserError(f"{axis} is missing")
        cell[axis] = checks.number(cell[axis], axis, -MAX_COORDINATE, MAX_COORDINATE)
    cell["colour"] = checks.choice(cell.get("colour", NEUTRAL), "colour", (*TEAMS, NEUTRAL))
    cell["mood"] = checks.choice(cell.get("mood", "Happy"), "mood", MOODS)
    reach = cell.get("attackRange", DEFAULT_RANGE)
    cell["attackRange"] = checks.number(reach, "attackRange", 0, MAX_COORDINATE)
    for key in ("viruses", "defense"):
        if key in cell:
            cell[key] = checks.integer(cell[key], key, 0, MAX_COUNT)
    if "name" in cell:
        cell["name"] = checks.string(cell["name"], "name", LONGEST_CELL_NAME).strip()
    if "mark" in cell:
        cell["mark"] = checks.choice(cell["mark"], "mark", ("capture", "keep"))
    if "to" in cell:
        point = checks.array(cell["to"], "to")
        if len(point) != 2:
            raise UserError(f"to must be [x, y], not {quoted(point)}")
        cell["to"] = [checks.number(n, "to", -MAX_COORDINATE, MAX_COORDINATE) for n in point]
    return cell


def build_cells(checked_map: Json) -> list[Cell]:
    cells = []
    for entry in checked_map["cells"]:
        cell = Cell(entry["x"], entry["y"], entry["colour"], entry["attackRange"])
        cell.set_mood(entry["mood"])
        cell.viruses = entry.get("viruses", cell.viruses)
        cell.defense = entry.get("defense", cell.defense)
        cells.append(cell)
    return cells


def objective_of(checked_mission: Json) -> Objective:
    def marked(mark: str) -> tuple[int, ...]:
        cells = enumerate(checked_mission["cells"])
        return tuple(number for number, cell in cells if cell.get("mark") == mark)

    return Objective(checked_mission["objective"], marked("capture"), marked("keep"))
