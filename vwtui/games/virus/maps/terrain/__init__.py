"""Maps with character for the swarm rules: a kind and a seed give a map fair to every team."""

import math
from contextlib import suppress
from typing import NamedTuple

from vwtui.errors import UserError
from vwtui.games.virus.maps.terrain import kinds
from vwtui.games.virus.maps.terrain.kinds import KINDS
from vwtui.games.virus.maps.terrain.land import Cramped, Land
from vwtui.rng import Rng

__all__ = ["KINDS", "Site", "generate", "kind_for"]

# A map is the first draft that fits or else the best of DRAFTS, from at most ATTEMPTS tries.
DRAFTS = 20
ATTEMPTS = 40
# Drafts with more cells than this come out much alike, so the first will do.
CROWD = 150
# The distance between neighbouring starts on a map of 20 cells, by the number of teams.
START_GAP = {2: (14.0, 20.0), 3: (12.0, 20.0), 4: (10.0, 20.0)}
# The greatest height of a map of 20 cells, since the screen has few rows to spare.
TALLEST = {2: 12.5, 3: 18.0, 4: 18.0}
DUEL_ASPECT = (1.45, 1.9)


class Site(NamedTuple):
    """A cell as a map deals it. A neutral one has no seat."""

    x: float
    y: float
    seat: int | None
    size: int
    garrison: int
    mood: str
    defense: int
    reach: float


def kind_for(seed: int) -> str:
    """The kind of map that a seed gives when none is asked for."""
    return list(KINDS)[int(Rng(seed).random() * len(KINDS))]


def generate(kind: str | None, count: int, teams: int, seed: int) -> list[Site]:
    """`count` cells, or the most that symmetry allows: a multiple of `teams`, plus the centre.

    The starts come first, in seat order from the leftmost. Too few cells to draw the kind
    give a plain ring or field.
    """
    kind = kind_for(seed) if kind is None else kind
    if kind not in KINDS:
        raise UserError(f"There is no kind of map called {kind!r}. Choose from {', '.join(KINDS)}.")
    if teams not in START_GAP:
        raise UserError(f"A map is for 2, 3 or 4 teams, not {teams}.")
    if count < teams:
        raise UserError(f"{teams} teams need at least {teams} cells, not {count}.")
    rng = Rng(Rng(seed).next64())
    drafts = _drafts(kind, count, teams, rng) or _drafts("ring", count, teams, rng)
    while not drafts:
        drafts = _drafts("field", count, teams, rng)
    return _sites(min(drafts, key=_misfit))


class _Draft(NamedTuple):
    land: Land
    start: complex
    special: dict[complex, kinds.Worth]


def _drafts(kind: str, count: int, teams: int, rng: Rng) -> list[_Draft]:
    drafts: list[_Draft] = []
    for _ in range(ATTEMPTS):
        land = Land(count, teams, rng)
        with suppress(Cramped):
            home, special = KINDS[kind].lay_out(land)
            drafts.append(_checked(_Draft(land, _start(land, home), special)))
            if len(drafts) == DRAFTS or count > CROWD or not _misfit(drafts[-1]):
                break
    return drafts


def _checked(draft: _Draft) -> _Draft:
    """Refuses a start that spoils a gun, a wall or a fort."""
    land, start, special = draft
    built = [cell for cell in special if special[cell] in (kinds.GUN, kinds.WALL, kinds.FORT)]
    copies = {copy for cell in built for copy in land.orbit(cell)}
    if built and (start in built or copies.issuperset(_targets(land, start))):
        raise Cramped  # the start or its doorstep would replace one
    for gun in (cell for cell in built if special[cell] == kinds.GUN):
        if sum(abs(gun - copy) <= kinds.GUN.reach for copy in land.orbit(start)) > 1:
            raise Cramped  # whoever took it could strike a rival's start at once
    return draft


def _start(land: Land, home: complex) -> complex:
    """The cell nearest to `home` with two neutral cells in range, or as many as there are."""
    wanted = min(2, (land.orbits - 1) * land.teams + land.has_centre)
    cells = filter(None, land.island_of)
    for cell in sorted(cells, key=lambda cell: min(abs(c - home) for c in land.orbit(cell))):
        if len(_targets(land, cell)) >= wanted:
            return cell
    raise Cramped


def _targets(land: Land, start: complex) -> list[complex]:
    starts = land.orbit(start)
    return [cell for cell in land.in_range(start) if cell not in starts]


def _misfit(draft: _Draft) -> float:
    """How far a draft is from the wanted distance between starts, and from the screen's shape."""
    land = draft.land
    scale = math.sqrt(land.orbits * land.teams / 20)
    misfit = 3 * _outside(abs(draft.start * (1 - land.turn)) / scale, *START_GAP[land.teams])
    rows = [copy.imag for cell in land.island_of for copy in land.orbit(cell)]
    height = max(rows) - min(rows)
    misfit += max(0, height / scale / TALLEST[land.teams] - 1)
    if land.teams == 2:
        width = 2 * max(abs(cell.real) for cell in land.island_of)
        misfit += _outside(width / max(height, 1), *DUEL_ASPECT)
    return misfit


def _outside(value: float, least: float, most: float) -> float:
    return max(0, 1 - value / least, value / most - 1)


def _sites(draft: _Draft) -> list[Site]:
    land, start, special = draft
    rng = land.rng
    parts = {**special, start: kinds.START}
    targets = _targets(land, start)
    doorsteps = [cell for cell in land.island_of if any(c in targets for c in land.orbit(cell))]
    if doorsteps:
        parts[rng.choice([c for c in doorsteps if c not in special] or doorsteps)] = kinds.DOORSTEP

    plain = [cell for cell in land.island_of if cell not in parts]
    rng.shuffle(plain)
    prizes = round(kinds.LARGE_SHARE * land.orbits) - sum(part.size > 1 for part in parts.values())
    forts = round(kinds.STRONGHOLD_SHARE * land.orbits) - [*parts.values()].count(kinds.STRONGHOLD)
    for part in ([kinds.PRIZE] * prizes + [kinds.STRONGHOLD] * forts)[: len(plain)]:
        parts[plain.pop()] = part

    sites = []
    for cell in sorted(land.island_of, key=lambda cell: cell != start):
        size, fewest, most, mood, defense, reach = parts.get(cell, kinds.PLAIN)
        garrison = rng.randint(fewest, most)
        copies = land.orbit(cell)
        leftmost = copies.index(min(copies, key=lambda copy: copy.real))
        for seat, copy in enumerate(copies[leftmost:] + copies[:leftmost]):
            x, y = round(copy.real, 10) + 0.0, round(copy.imag, 10) + 0.0  # + 0.0 mends -0.0
            owner = seat if cell == start else None
            sites.append(Site(x, y, owner, size, garrison, mood, defense, reach))
    return sites
