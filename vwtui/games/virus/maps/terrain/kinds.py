"""The kinds of map. Each lays out a `Land`, and says where the starts and the special cells are."""

import cmath
import math
from collections.abc import Callable
from typing import NamedTuple

from vwtui.arithmetic import hypot
from vwtui.games.virus.core import DEFAULT_RANGE, MOODS
from vwtui.games.virus.maps.terrain.land import (
    LONG_HOP,
    MAINLAND,
    SHORT_HOP,
    SPACING,
    STRAIT,
    Cost,
    Cramped,
    Land,
)

# Two-team maps are wider than tall, like the window that shows them.
DUEL_STRETCH = 1.65
# With fewer cells to a team, there is none to spare for an outpost.
OUTPOST_FROM = 4
# Not even an Angry cell reaches this far without a walk.
BEYOND_ANGER = 5.3
# The open ground between a wall's middle line and each homeland.
WALL_CLEARANCE = 3.5


class Worth(NamedTuple):
    """A cell's size, the bounds of its garrison, and what makes it a fort, a wall or a gun."""

    size: int
    fewest: int
    most: int
    mood: str = "Happy"
    defense: int = MOODS["Happy"].max_defense
    reach: float = DEFAULT_RANGE


START = Worth(1, 40, 40)
DOORSTEP = Worth(1, 5, 15)  # beside each start, and affordable at once
PLAIN = Worth(1, 5, 28)
STRONGHOLD = Worth(1, 40, 55)
PRIZE = Worth(2, 28, 42)
CROWN = Worth(3, 45, 55)
OUTPOST = Worth(2, 10, 24)  # just out of range, and cheap enough to repay the walk
TREASURE = Worth(2, 5, 12)  # nearly free, once a gun brings it in reach
FORT = Worth(3, 10, 20, "Stoic", MOODS["Stoic"].max_defense)
WALL = Worth(1, 5, 10, defense=180)
GUN = Worth(1, 30, 40, reach=6.5)  # above an Angry cell's range, so that no view hides it

# Plain cells are promoted at random until a map has these shares of large cells and strongholds.
LARGE_SHARE = 0.2
STRONGHOLD_SHARE = 0.1


class Layout(NamedTuple):
    home: complex  # a start is the nearest suitable cell to this point
    special: dict[complex, Worth]


class Kind(NamedTuple):
    summary: str
    lay_out: Callable[[Land], Layout]


def _field(land: Land) -> Layout:
    outposts = _outpost_count(land)
    bearing = _bearing(land, tilt=0.6)
    land.hub(bearing + math.pi / 2)  # across the way, to widen the front
    stretch = _stretch(land) ** (1 + 4.5 / land.orbits)  # the outposts add to the height
    for _ in range(3):  # spots with two links are scarce, so look again before settling for one
        land.spread(_remoteness(stretch), land.spare - outposts, hop=LONG_HOP, links=2)
    _fill(land, _remoteness(stretch), leave=outposts)
    home = cmath.rect(3 * _radius(land), bearing)
    flank = home * cmath.rect(1 / 3, land.rng.choice([-1, 1]) * land.rng.uniform(0.6, 1.2))
    return Layout(home, _outposts(land, _towards(flank), outposts))


def _ring(land: Land) -> Layout:
    rng, outposts = land.rng, _outpost_count(land)
    spare = land.spare - outposts
    sides = min(spare, round(rng.uniform(3.9, 4.6) * (land.orbits / land.teams) ** 0.4))
    if land.has_centre and sides > 2:
        sides -= rng.randint(0, 1)  # a smaller ring needs a shorter pier
    first = _bearing(land, tilt=0.1)
    hops = []
    for side in range(sides):
        heading = first + math.tau / land.teams * (side + rng.uniform(0.2, 0.8)) / sides
        way = complex(math.cos(heading) * _stretch(land) ** 1.4, math.sin(heading))
        hops.append(way / abs(way) * rng.uniform(*LONG_HOP))
    # The hops must lead from a cell to its own copy, which fixes where that cell is.
    point = _total(hops) / (land.turn - 1)
    loop = []
    for hop in hops:
        loop.append(land.add(point))
        point += hop
    special = {rng.choice(loop): STRONGHOLD}
    if land.has_centre:
        special[land.add(0j, land.new_island())] = OUTPOST
        _build_pier(land)
        outposts = max(0, outposts - 1)
    track = [copy for cell in loop for copy in land.orbit(cell)]
    _fill(land, _off_track(track), leave=outposts)
    home = cmath.rect(3 * _radius(land), _bearing(land, tilt=0.5))
    inward = _remoteness(_stretch(land) ** rng.uniform(0, 2.5))
    return Layout(home, special | _outposts(land, inward, outposts))


def _islands(land: Land) -> Layout:
    rng = land.rng
    bearing = _bearing(land, tilt=0.45)
    special = {land.hub(bearing + math.pi / land.teams): rng.choice([PRIZE, CROWN])}
    usual = max(3, round((land.orbits * land.teams / 2) ** rng.uniform(0.5, 0.68)))
    land.spread(abs, min(land.spare - 3, (usual - 2) // land.teams), hop=SHORT_HOP)
    home = cmath.rect(_radius(land) * rng.uniform(0.6, 1.0), bearing)
    remoteness = _remoteness(_stretch(land) ** 0.5)
    while land.spare:
        is_home = land.spare < usual + 2
        size = land.spare if is_home else min(usual + rng.randint(-1, 1), land.spare - usual)
        shore = land.offshore(_towards(home) if is_home else remoteness, narrowest=3.7)
        middle = shore + shore / abs(shore) * math.sqrt(size) * 0.65
        land.spread(_towards(middle), size - 1, land.island_of[shore], hop=SHORT_HOP)
        if is_home:
            home = 2 * shore
        else:
            special[shore] = OUTPOST
    return Layout(home, special)


def _heart(land: Land) -> Layout:
    rng, outposts = land.rng, _outpost_count(land)
    heading = _bearing(land, tilt=0.4)
    curl = rng.choice([-1, 1]) * rng.uniform(1.1, 2.0)
    special = {land.hub(heading): CROWN}
    core = round((land.spare - outposts) * rng.uniform(0.3, 0.55))
    land.spread(abs, min(core, land.spare - outposts - 3), hop=SHORT_HOP)
    inner = sorted(land.island_of, key=abs)
    special |= dict.fromkeys(inner[1 : 1 + land.orbits // 6], PRIZE)

    # An arm winds out from the core to each home.
    heading -= curl / 4
    tip = max(
        (copy for cell in inner for copy in land.orbit(cell)),
        key=lambda cell: (cell / cmath.rect(1, heading - curl / 5)).real,
    )
    island = land.new_island()
    length = min(land.spare - outposts, round(rng.uniform(1.3, 1.7) * land.orbits ** (1 / 3)))
    arm = []
    for index in range(length):
        tip = land.step(tip, heading + curl * index / length, island)
        arm.append(tip)
    _fill(land, _off_track(arm[len(arm) // 2 :]), leave=outposts, island=island)
    crook = tip * cmath.rect(0.8, math.copysign(0.9, curl))
    return Layout(1.2 * tip, special | _outposts(land, _towards(crook), outposts))


def _pass(land: Land) -> Layout:
    rng, outposts = land.rng, _outpost_count(land)
    bearing = _bearing(land, tilt=0.25)
    tip = land.hub(bearing + rng.uniform(-0.5, 0.5))
    special = {tip: STRONGHOLD}
    for _ in range(round(math.sqrt(land.orbits * land.teams) / 4 - 0.8 + land.has_centre / 2)):
        tip = land.step(tip, bearing + rng.uniform(-0.4, 0.4))
    island = land.new_island()
    gate = land.step(tip, bearing + rng.uniform(-0.3, 0.3), island)
    outward = cmath.rect(1, bearing)
    depth = math.sqrt(land.spare)
    lean = rng.uniform(-0.6, 0.6)
    middle = gate + outward * depth * complex(0.75, lean)
    breadth = 1.9 if land.teams == 2 else 1.2

    def remoteness(point: complex) -> float:
        offset = (point - middle) / outward
        return hypot(offset.real * breadth, offset.imag)

    _fill(land, remoteness, leave=outposts, island=island)
    side = outward * depth * rng.choice([-2j, 2j])
    home = middle + outward * depth - side * rng.random()
    return Layout(home, special | _outposts(land, _towards(gate + side), outposts))


def _guns(land: Land) -> Layout:
    rng = land.rng
    bearing = _bearing(land, tilt=0.25)
    gun = land.hub(bearing + rng.uniform(-0.3, 0.3))
    road = land.step(gun, bearing + rng.uniform(-0.2, 0.2))
    flank = bearing + math.pi / land.teams
    turns = (-0.22, 0.22) if land.teams == 2 and land.orbits > 7 else (rng.uniform(-0.1, 0.1),)
    islets = [land.add(cmath.rect(rng.uniform(5.7, 6.2), flank + turn)) for turn in turns]
    copies = [copy for islet in islets for copy in land.orbit(islet)]
    middle = road + cmath.rect(1.5 + math.sqrt(land.spare), bearing + rng.uniform(-0.3, 0.3))
    clear = BEYOND_ANGER if land.teams == 2 else STRAIT[0]
    _settle(land, middle, lambda point: min(abs(point - copy) for copy in copies) > clear)
    return Layout(2 * middle, {gun: GUN} | dict.fromkeys(islets, TREASURE))


def _wall(land: Land) -> Layout:
    rng, half = land.rng, math.pi / land.teams
    bearing = _bearing(land, tilt=0.15)
    along = cmath.rect(1, bearing + half)
    length = max(1, round(0.65 * math.sqrt(land.orbits)) - (not land.has_centre))
    # It zigzags, to be in range of both homelands while they are far out of each other's.
    side = 1 if length % 2 else -1
    wall = [land.hub(bearing + half + side * 1.6 / land.teams)]
    for _ in range(length):
        side = -side
        wall.append(land.add(along * complex((wall[-1] / along).real + 2.1, side)))
    land.step(wall[-1], bearing + half - math.pi / 2)

    def is_clear(point: complex) -> bool:
        point /= cmath.rect(1, bearing)
        return point.real * math.sin(half) - abs(point.imag) * math.cos(half) > WALL_CLEARANCE

    depth = WALL_CLEARANCE / math.sin(half) + 0.6 * math.sqrt(land.spare)
    _settle(land, cmath.rect(depth, bearing), is_clear)
    home = cmath.rect(3 * depth, bearing + rng.uniform(-0.5, 0.5))
    return Layout(home, dict.fromkeys(wall, WALL))


def _forts(land: Land) -> Layout:
    """The riches are in the forts themselves, since a cell would walk round one to a prize."""
    bearing = _bearing(land, tilt=0.3)
    flank = bearing + math.pi / land.teams
    land.hub(flank)
    remoteness = _remoteness(_stretch(land) ** 1.2)
    land.spread(remoteness, land.spare, hop=LONG_HOP, links=2)
    _fill(land, remoteness, leave=0)

    def nearest_first(point: complex) -> list[complex]:
        return sorted(land.island_of, key=lambda c: min(abs(p - point) for p in land.orbit(c)))

    # They stand apart on the flanks, where neighbours can fight over them.
    home = nearest_first(cmath.rect(3 * _radius(land), bearing))[0]
    forts: dict[complex, Worth] = {}
    built: set[complex] = set()
    for cell in nearest_first(cmath.rect(_radius(land), flank)):
        is_apart = not any(c in built or c in land.orbit(cell) for c in land.in_range(cell))
        if is_apart and cell != home:
            forts[cell] = FORT
            built.update(land.orbit(cell))
        if len(forts) >= round(LARGE_SHARE * land.orbits):
            return Layout(home, forts)
    raise Cramped


KINDS = {
    "field": Kind("Open ground, with a wide front and nowhere to hide.", _field),
    "ring": Kind("A loop with two fronts, and a short cut across the middle.", _ring),
    "islands": Kind("Clusters out of each other's range: walk, or turn Angry, to cross.", _islands),
    "heart": Kind("Thin arms wind in to a rich and well-guarded centre.", _heart),
    "pass": Kind("Roomy homelands, joined by one narrow and guarded road.", _pass),
    "guns": Kind("Race for the guns in the middle: they reach the rich islets.", _guns),
    "wall": Kind("A crumbling wall parts the sides. The last blow takes each piece.", _wall),
    "forts": Kind("Rich forts, hard to take and to lose: save up for one great blow.", _forts),
}


def _settle(land: Land, middle: complex, is_allowed: Callable[[complex], bool]) -> None:
    """Place all the spare cells about `middle`, on allowed ground."""
    older = len(land.island_of)
    if land.spare < 2:
        raise Cramped
    _fill(land, lambda point: abs(point - middle) if is_allowed(point) else math.inf, leave=0)
    if not all(map(is_allowed, list(land.island_of)[older:])):
        raise Cramped


def _fill(land: Land, cost: Cost, leave: int, island: int = MAINLAND) -> None:
    land.spread(cost, land.spare - leave, island)
    if land.spare != leave:
        raise Cramped


def _build_pier(land: Land) -> None:
    """Grow the mainland inward until only a strait parts it from the centre cell."""
    while min(abs(cell) for cell in land.island_of if cell) > STRAIT[1]:
        spare = land.spare
        land.spread(abs, 1)
        if land.spare == spare:
            raise Cramped


def _outpost_count(land: Land) -> int:
    return min(3, 1 + land.orbits // 30) if land.orbits >= OUTPOST_FROM else 0


def _outposts(land: Land, cost: Cost, count: int) -> dict[complex, Worth]:
    return {land.offshore(cost): OUTPOST for _ in range(count)}


def _bearing(land: Land, tilt: float) -> float:
    """The direction of a home: for two teams, within `tilt` of level."""
    return land.rng.uniform(-tilt, tilt) if land.teams == 2 else land.rng.uniform(0, math.tau)


def _stretch(land: Land) -> float:
    return DUEL_STRETCH if land.teams == 2 else 1.0


def _radius(land: Land) -> float:
    """About how far the cells would reach from the centre, packed together."""
    return 0.7 * SPACING * math.sqrt(land.orbits * land.teams * _stretch(land))


def _towards(target: complex) -> Cost:
    return lambda point: abs(point - target)


def _remoteness(stretch: float) -> Cost:
    """Fills a disc or, when stretched, a wide box with round corners."""
    power = 4 if stretch > 1 else 2
    return lambda point: (point.real / stretch) ** power + point.imag**power


def _off_track(track: list[complex]) -> Cost:
    if not track:
        raise Cramped
    marks = track[:: 1 + len(track) // 40]
    return lambda point: min(abs(point - mark) for mark in marks)


def _total(hops: list[complex]) -> complex:
    # `sum` rounds differently from one Python to the next; `fsum` does not.
    return complex(math.fsum(hop.real for hop in hops), math.fsum(hop.imag for hop in hops))
