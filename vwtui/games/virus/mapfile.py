"""Maps that people write, in TOML."""

from pathlib import Path

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import naming, read_toml
from vwtui.game import Json
from vwtui.games.virus.core import DEFAULT_RANGE, MOODS, NEUTRAL, Cell
from vwtui.games.virus.view import TEAMS

MAX_CELLS = 2_000
MAX_COORDINATE = 10_000
MAX_COUNT = 1_000_000

_CELL_KEYS = ("x", "y", "colour", "viruses", "mood", "defense", "attackRange")
_CELL_ALIASES = {"color": "colour", "defence": "defense", "attack_range": "attackRange"}


def read_map(path: Path) -> Json:
    """A checked map as plain data with every key in its one spelling, fit to keep in a save."""
    with naming(path):
        return check_map(read_toml(path))


def check_map(document: object) -> Json:
    found = checks.known_keys(document, "a map", ("name", "cells"))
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
    return {"name": checks.string(found.get("name", ""), "name"), "cells": cells}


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
