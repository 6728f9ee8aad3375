"""Placing, changing and deleting cells. Under a mirror each cell's twins change with it.

Twins are found by where they stand, turned about (0, 0), so a file need not say which they are.
"""

import cmath
import math
from dataclasses import replace
from typing import Any

from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.games.virus.core import NEUTRAL, TEAMS
from vwtui.games.virus.editing.draft import Draft, Rows, changed, new_id, place_of, team_of
from vwtui.games.virus.maps.mapfile import CELL_KEYS, MAX_CELLS

LEAST_GAP = 1.5
"""Cells that are closer than this overlap on screen."""
FIRST_TEAM_VIRUSES, FIRST_NEUTRAL_VIRUSES = 30, 10
_OWN_KEYS = ("name", "mark", "supply")
"""The keys whose values differ between twins."""
# Turning by a third is inexact. If two cells were exactly a range apart, rounding would put
# some teams' copies in reach and others' out of it. So the grid is drawn in by a hair.
_SHRINK_FOR_THREE = 0.999


def coordinates(point: complex) -> Json:
    return {"x": round(point.real, 6) + 0.0, "y": round(point.imag, 6) + 0.0}  # + 0.0 mends -0.0


def snapped(point: complex, step: float, mirror: int) -> complex:
    """The nearest point of the grid; or the centre, if the twins would overlap."""
    point = complex(round(point.real / step), round(point.imag / step)) * step
    if mirror > 1 and abs(point - turned(point, 1, mirror)) < LEAST_GAP:
        return 0j
    return point * _SHRINK_FOR_THREE if mirror == 3 else point


def turned(point: complex, turn: int, mirror: int) -> complex:
    return point * cmath.rect(1, math.tau * turn / mirror)


def _image(cell: Json, turn: int, mirror: int) -> Json:
    """The cell, turned about the centre and recoloured for the team `turn` seats further on."""
    image = changed(cell, dict.fromkeys(_OWN_KEYS))
    image |= coordinates(turned(place_of(cell), turn, mirror))
    if "to" in cell:
        image["to"] = [*coordinates(turned(complex(*cell["to"]), turn, mirror)).values()]
    if team_of(cell) in TEAMS[:mirror]:
        image["colour"] = TEAMS[(TEAMS.index(team_of(cell)) + turn) % mirror]
    return image


def _likeness(cell: Json) -> object:
    """The values that twins share: all but their places, names, marks and lines."""
    plain = changed({"colour": NEUTRAL, "mood": "Happy"} | cell, dict.fromkeys((*_OWN_KEYS, "to")))
    return frozenset(item for item in plain.items() if item[0] not in ("x", "y"))


class _Twins:
    def __init__(self, cells: Rows, mirror: int) -> None:
        self._cells, self._mirror = cells, mirror
        self._columns: dict[tuple[object, int], list[int]] = {}
        for number, cell in cells.items():
            self._columns.setdefault((_likeness(cell), round(cell["x"])), []).append(number)

    def of(self, number: int, turn: int) -> int | None:
        """A neutral cell in the centre is its own twin."""
        image = _image(self._cells[number], turn, self._mirror)
        likeness, column = _likeness(image), round(image["x"])
        near = (n for step in (0, -1, 1) for n in self._columns.get((likeness, column + step), ()))
        there = (n for n in near if abs(place_of(self._cells[n]) - place_of(image)) < 0.02)
        return next(there, None) if turn else number


def twins_of(draft: Draft, number: int) -> list[int | None]:
    """The cell itself, and then its twin for each next team."""
    twins = _Twins(draft.cells if draft.mirror > 1 else {number: draft.cells[number]}, draft.mirror)
    return [twins.of(number, turn) for turn in range(draft.mirror)]


def is_symmetric(draft: Draft, mirror: int) -> bool:
    twins = _Twins(draft.cells, mirror)
    in_play = set(draft.teams) <= set(TEAMS[:mirror])
    return in_play and all(twins.of(number, 1) is not None for number in draft.cells)


def own_mirror(draft: Draft) -> int:
    """The mirror that the map already fits, for all its teams; else 1."""
    teams = len(draft.teams)
    return teams if teams > 1 and is_symmetric(draft, teams) else 1


def put(draft: Draft, number: int, cell: Json) -> Draft:
    """Add a cell, or replace the one with this id."""
    cell = {key: CELL_KEYS[key](value, key) for key, value in cell.items()}
    cells, mirror = draft.cells | {number: cell}, draft.mirror
    in_centre = mirror > 1 and not place_of(cell)
    if in_centre and team_of(cell) != NEUTRAL:
        raise UserError("under a mirror the centre cell has no twin, so it must be neutral")
    if team_of(cell) not in (NEUTRAL, *draft.possible_teams):
        raise UserError(f"a mirror for {mirror} teams has no {team_of(cell)}: change the mirror")
    twins = twins_of(draft, number) if number in draft.cells else [None] * mirror
    for turn in range(1, mirror):
        twin = twins[turn]
        if twin is None or twin == number:
            twin = new_id(draft.cells | cells)
        own = {key: value for key, value in cells.get(twin, {}).items() if key in _OWN_KEYS}
        cells[twin] = _image(cell, turn, mirror) | own
        if in_centre:
            del cells[twin]
    if len(cells) > MAX_CELLS:
        raise UserError(f"a map has at most {MAX_CELLS:,} cells")
    return draft.with_cells(cells)


def _usual_cell(draft: Draft, point: complex) -> Json:
    """The first two are Red's and Blue's homes, and the rest are neutral."""
    if len(draft.teams) < 2 and (point or draft.mirror == 1):
        team = next(team for team in TEAMS if team not in draft.teams)
        return {"colour": team, "viruses": FIRST_TEAM_VIRUSES}
    return {"viruses": FIRST_NEUTRAL_VIRUSES}


def add(draft: Draft, point: complex, like: Json | None = None) -> tuple[Draft, int]:
    """Adds a cell, by default a usual one, and returns the draft and the new cell's id."""
    like = like or _usual_cell(draft, point)
    own = dict.fromkeys((*_OWN_KEYS, "to"))
    cell, number = changed(coordinates(point) | like, coordinates(point) | own), new_id(draft.cells)
    return put(draft, number, cell), number


def change(draft: Draft, number: int, **changes: Any) -> Draft:
    return put(draft, number, changed(draft.cells[number], changes))


def delete(draft: Draft, number: int) -> Draft:
    gone = twins_of(draft, number)
    return draft.with_cells({n: cell for n, cell in draft.cells.items() if n not in gone})


def supply(draft: Draft, source: int, target: int | None) -> Draft:
    if target is not None and team_of(draft.cells[source]) == NEUTRAL:
        raise UserError("only a team's cell can have a supply line")
    targets = [None] * draft.mirror if target is None else twins_of(draft, target)
    for twin, twins_target in zip(twins_of(draft, source), targets, strict=True):
        if twin is not None:
            draft = draft.with_supply(twin, twins_target)
    return draft


def mirrored(draft: Draft, mirror: int) -> Draft:
    """Keep the first team's side of the map, and copy it for each other team."""
    if mirror == 1 or is_symmetric(draft, mirror):
        return replace(draft, mirror=mirror)
    side: Rows = {}
    taken: list[complex] = []
    for number in _first_side(draft):
        cell = draft.cells[number]
        point = place_of(cell) * (_SHRINK_FOR_THREE if mirror == 3 else 1)
        if abs(point - turned(point, 1, mirror)) < LEAST_GAP:
            point = 0j
        is_home = team_of(cell) != NEUTRAL
        if (point or not is_home) and all(abs(point - other) >= LEAST_GAP for other in taken):
            taken += [turned(point, turn, mirror) for turn in range(mirror)]
            side[number] = cell | coordinates(point) | ({"colour": TEAMS[0]} if is_home else {})
    kept = {number: side[number] for number in draft.cells if number in side}
    result = replace(draft, cells=kept, mirror=mirror)
    cells, spare = dict(kept), new_id(draft.cells)
    for cell in filter(place_of, kept.values()):
        for turn in range(1, mirror):
            cells[spare], spare = _image(cell, turn, mirror), spare - 1
    if len(cells) > MAX_CELLS:
        raise UserError(f"that makes {len(cells):,} cells, and a map has at most {MAX_CELLS:,}")
    result = result.with_cells(cells)
    for number in kept:
        if team_of(kept[number]) != NEUTRAL and "supply" in result.cells[number]:
            result = supply(result, number, result.named(kept[number]["supply"]))
    return result


def _first_side(draft: Draft) -> list[int]:
    """The cells that no other team is nearer to, from the first team's homes outward."""
    first = draft.teams[0] if draft.teams else None
    held = [cell for cell in draft.cells.values() if team_of(cell) != NEUTRAL]
    homes = [place_of(cell) for cell in held if team_of(cell) == first]
    rivals = [place_of(cell) for cell in held if team_of(cell) != first]

    def distance(number: int, places: list[complex]) -> float:
        here = place_of(draft.cells[number])
        return min((abs(here - place) for place in places), default=math.inf)

    near = {number: distance(number, homes) for number in draft.cells}
    return sorted((n for n in near if near[n] <= distance(n, rivals) + 0.01), key=near.__getitem__)
