"""Getting to the fight when it is out of range."""

from typing import NamedTuple

from vwtui.arithmetic import hypot
from vwtui.games.virus.api import MOODS, NEUTRAL
from vwtui.games.virus.bots.instant.sandbox import Sandbox
from vwtui.games.virus.rules.view import AnyCell, can_walk, has_destination

# On a big map, a cell that is cut off picks the nearest of a sample of foes.
DISTANCES_MEASURED = 2_000
SMALLEST_SAMPLE = 16
# A neutral cell that would take more ticks than this to outgrow is ignored.
LONGEST_WAIT = 200
LONGEST_SHORTCUT = 1.8


class Ways(NamedTuple):
    onward: dict[int, int]
    """Each cell's next hop toward a foe, or toward the walker that it feeds."""
    walkers: dict[int, int]
    """The foe to head for, for each cell that must walk."""


class Shortcut(NamedTuple):
    length: float
    cell: int
    x: float
    y: float


def find_ways(sandbox: Sandbox, colour: str) -> Ways:
    """Routes cells to foes. Of a group with none in range, one walks and the rest feed it."""
    mine = sandbox.owned(colour)
    foes = _foes_worth_fighting(sandbox, colour, mine)
    ways = Ways(sandbox.routes(colour, foes), {})
    stranded = [number for number in mine if number not in ways.onward]
    if not stranded or not foes:
        return ways
    sample = foes[: max(SMALLEST_SAMPLE, DISTANCES_MEASURED // len(stranded))]
    points = [(sandbox.cells[foe].x, sandbox.cells[foe].y) for foe in sample]
    trips = []
    for number in stranded:
        cell = sandbox.cells[number]
        distances = [hypot(cell.x - x, cell.y - y) for x, y in points]
        nearest = min(distances)
        trips.append((nearest - cell.attackRange, number, sample[distances.index(nearest)]))
    for _, number, foe in sorted(trips, key=lambda trip: trip[0]):
        if number not in ways.onward:
            ways.walkers[number] = foe
            if sandbox.rule_set.reinforces:
                for source, hop in sandbox.routes(colour, [number]).items():
                    if source not in ways.walkers:
                        ways.onward.setdefault(source, hop)
    return ways


def _foes_worth_fighting(sandbox: Sandbox, colour: str, mine: list[int]) -> list[int]:
    cells = sandbox.cells
    means = sum([cells[number].viruses for number in mine])
    means += len(mine) * MOODS["Busy"].growth * LONGEST_WAIT
    foes = [number for number in sandbox.ids if cells[number].colour != colour]
    return [
        number
        for number in foes
        if (foe := cells[number]).colour != NEUTRAL
        or foe.viruses + foe.defense + MOODS[foe.mood].growth * LONGEST_WAIT < means
    ] or foes


def walk(sandbox: Sandbox, number: int, foe: int) -> None:
    """Head for `foe`, turning Angry for the speed."""
    cell, goal = sandbox.cells[number], sandbox.cells[foe]
    if cell.mood != "Angry":
        sandbox.set_mood(number, "Angry")
    if hypot(cell.dx - goal.x, cell.dy - goal.y) > cell.attackRange:
        stands_still = not has_destination(goal)
        stop_at = 0.9 * cell.attackRange if stands_still else 0
        sandbox.move(number, *_point_short_of(goal, cell, stop_at))


def find_shortcut(sandbox: Sandbox, colour: str) -> Shortcut | None:
    """A short walk past the neutral cells into range of a rival, within a friend's reach."""
    cells, mine = sandbox.cells, sandbox.owned(colour)
    rivals = [cells[n] for n in sandbox.ids if cells[n].colour not in (colour, NEUTRAL)]
    if len(mine) * len(rivals) > DISTANCES_MEASURED:
        return None
    found = []
    for number in mine:
        cell = cells[number]
        reach = 0.99 * cell.attackRange
        mates = [cells[n] for n in sandbox.links.reached_by[number] if cells[n].colour == colour]
        for rival in rivals:
            if 0 < (length := _distance(cell, rival) - reach) < LONGEST_SHORTCUT:
                x, y = _point_short_of(rival, cell, reach)
                if any(hypot(m.x - x, m.y - y) <= m.attackRange for m in mates):
                    found.append(Shortcut(length, number, x, y))
    # A cell that cannot walk must first pay for a new mood, which is worth a detour of about 1.
    return min(found, key=lambda way: way.length + (not can_walk(cells[way.cell])), default=None)


def is_within(sandbox: Sandbox, number: int, step: float) -> bool:
    """Whether the cell is no more than `step` out of a rival's range."""
    cell = sandbox.cells[number]
    return any(
        other.colour not in (cell.colour, NEUTRAL)
        and _distance(cell, other) <= other.attackRange + step
        for other in sandbox.cells
    )


def _point_short_of(goal: AnyCell, cell: AnyCell, distance: float) -> tuple[float, float]:
    share = distance / max(_distance(cell, goal), distance) if distance else 0
    return goal.x + (cell.x - goal.x) * share, goal.y + (cell.y - goal.y) * share


def _distance(cell: AnyCell, other: AnyCell) -> float:
    return hypot(cell.x - other.x, cell.y - other.y)
