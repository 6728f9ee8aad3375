"""Getting to the fight when it is out of range."""

import math
from typing import NamedTuple

from vwtui.games.virus.api import MOODS, NEUTRAL
from vwtui.games.virus.bots.board import Board
from vwtui.games.virus.bots.links import AnyCell

# On a big map, a cell that is cut off picks the nearest of a sample of foes.
DISTANCES_MEASURED = 2_000
SMALLEST_SAMPLE = 16
# A neutral cell that would take longer than this to outgrow is no foe, only scenery.
PATIENCE = 200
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


def find_ways(board: Board, colour: str) -> Ways:
    """Of a group that has no foe in range, the cell nearest to one walks and the rest feed it."""
    mine = board.owned(colour)
    foes = _foes_worth_fighting(board, colour, mine)
    ways = Ways(board.routes(colour, foes), {})
    stranded = [number for number in mine if number not in ways.onward]
    if not stranded or not foes:
        return ways
    sample = foes[: max(SMALLEST_SAMPLE, DISTANCES_MEASURED // len(stranded))]
    points = [(board.cells[foe].x, board.cells[foe].y) for foe in sample]
    trips = []
    for number in stranded:
        cell = board.cells[number]
        distances = [math.hypot(cell.x - x, cell.y - y) for x, y in points]
        nearest = min(distances)
        trips.append((nearest - cell.attackRange, number, sample[distances.index(nearest)]))
    for _, number, foe in sorted(trips, key=lambda trip: trip[0]):
        if number not in ways.onward:
            ways.walkers[number] = foe
            if board.reinforces:
                for source, hop in board.routes(colour, [number]).items():
                    if source not in ways.walkers:
                        ways.onward.setdefault(source, hop)
    return ways


def _foes_worth_fighting(board: Board, colour: str, mine: list[int]) -> list[int]:
    cells = board.cells
    means = sum([cells[number].viruses for number in mine])
    means += len(mine) * MOODS["Busy"].growth * PATIENCE
    foes = [number for number in board.ids if cells[number].colour != colour]
    return [
        number
        for number in foes
        if (foe := cells[number]).colour != NEUTRAL
        or foe.viruses + foe.defense + MOODS[foe.mood].growth * PATIENCE < means
    ] or foes


def walk(board: Board, number: int, foe: int) -> None:
    """Head for `foe`, turning Angry for the speed."""
    cell, goal = board.cells[number], board.cells[foe]
    if cell.mood != "Angry":
        board.set_mood(number, "Angry")
    if math.hypot(cell.dx - goal.x, cell.dy - goal.y) > cell.attackRange:
        stands_still = (goal.x, goal.y) == (goal.dx, goal.dy)
        stop_at = 0.9 * cell.attackRange if stands_still else 0
        board.move(number, *_point_short_of(goal, cell, stop_at))


def find_shortcut(board: Board, colour: str) -> Shortcut | None:
    """A short walk that brings a rival in range past the neutral cells, without losing touch."""
    cells, mine = board.cells, board.owned(colour)
    rivals = [cells[n] for n in board.ids if cells[n].colour not in (colour, NEUTRAL)]
    if len(mine) * len(rivals) > DISTANCES_MEASURED:
        return None
    found = []
    for number in mine:
        cell = cells[number]
        reach = 0.99 * cell.attackRange
        mates = [cells[n] for n in board.links.reached_by[number] if cells[n].colour == colour]
        for rival in rivals:
            if 0 < (length := _distance(cell, rival) - reach) < LONGEST_SHORTCUT:
                x, y = _point_short_of(rival, cell, reach)
                if any(math.hypot(m.x - x, m.y - y) <= m.attackRange for m in mates):
                    found.append(Shortcut(length, number, x, y))
    # A Busy cell must first pay for a new mood, which is worth a detour of about 1.
    return min(found, key=lambda way: way.length + (cells[way.cell].mood == "Busy"), default=None)


def is_within(board: Board, number: int, step: float) -> bool:
    """Whether the cell is no more than `step` out of a rival's range."""
    cell = board.cells[number]
    return any(
        other.colour not in (cell.colour, NEUTRAL)
        and _distance(cell, other) <= other.attackRange + step
        for other in board.cells
    )


def _point_short_of(goal: AnyCell, cell: AnyCell, distance: float) -> tuple[float, float]:
    share = distance / max(_distance(cell, goal), distance) if distance else 0
    return goal.x + (cell.x - goal.x) * share, goal.y + (cell.y - goal.y) * share


def _distance(cell: AnyCell, other: AnyCell) -> float:
    return math.hypot(cell.x - other.x, cell.y - other.y)
