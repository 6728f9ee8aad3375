"""Where a level's cells walk to, and how they keep off every other cell."""

from collections.abc import Iterator
from functools import lru_cache
from math import copysign

from vwtui.arithmetic import hypot
from vwtui.games.virus.api import MOODS, CellView, Move, View, flight_ticks
from vwtui.games.virus.bots.levels.survey import Spot, Survey, nearness, squash
from vwtui.games.virus.bots.levels.weights import STRANDED, Command
from vwtui.games.virus.core import Position
from vwtui.games.virus.rules.view import Neighbours, has_destination, is_walking

CLOSE = 1.9
"""How near a cell walks up to a rival: two ticks' flight in any mood."""
SHORTEST_WALK = 0.3
ELBOW_ROOM = 1.25
"""A cell neither passes nor stops nearer to another than this."""
_QUARTER = (1 + 0j, 0.866 + 0.5j, 0.5 + 0.866j)
DETOURS = [
    length * heading * turn
    for length in (0.6, 1.2, 2, 3.2)
    for turn in (1, 1j, -1, -1j)
    for heading in _QUARTER
]


def walks(survey: Survey, spot: Spot) -> Iterator[Command]:
    """The walks up to the nearest rival, and toward a cell that is out of reach."""
    cell, speed = spot.cell, MOODS[spot.mood].speed
    if not speed or not spot.kept or has_destination(cell):
        return
    goals = []
    if spot.rival and spot.rival_distance >= CLOSE + SHORTEST_WALK:
        goals.append((spot.rival, CLOSE, 0))
    if survey.gap and survey.gap[0] is spot:
        goals.append((survey.gap[1], max(0, cell.attackRange - 0.1), not survey.prospects))
    others = [other.cell for other in survey.spots if other is not spot] if goals else ()
    places = tuple(complex(other.x, other.y) for other in others)
    booked = tuple(complex(other.dx, other.dy) for other in others if has_destination(other))
    start = complex(cell.x, cell.y)
    for goal, stop, must_cross in goals:
        aim = complex(goal.cell.x, goal.cell.y)
        if (end := _clear_way(start, aim, stop, places, booked)) is None:
            continue
        left = max(stop, _length(aim - end))
        features = {
            "base": 1,
            "early": survey.unclaimed,
            "short": 10 / (10 + _length(end - start) / speed),
            "closer": nearness(left) - nearness(spot.distance[goal]),
            "quicker": 1 / flight_ticks(left, spot.mood) - 1 / spot.flight[goal],
            "angry": spot.mood == "Angry",
            "exposure": spot.exposure,
            "pile": squash(spot.viruses / survey.unit / 2),
            "frontline": spot.frontline,
        }
        yield Command("walk", [Move(spot.id, end.real, end.imag)], features, STRANDED * must_cross)


def halt(view: View) -> Move | None:
    """Stops a cell that is about to bump into another, which may have moved since it set out."""
    walkers = [cell for cell in view.mine if is_walking(cell)]
    neighbours = Neighbours(view.cells if walkers else ())
    for cell in walkers:
        here, ahead = complex(cell.x, cell.y), _next_place(cell)
        for other in neighbours.within(cell, 2 * ELBOW_ROOM):
            for place in (complex(other.x, other.y), _next_place(other)):
                if _length(place - ahead) < min(ELBOW_ROOM, _length(place - here)):
                    return Move(cell.id, cell.x, cell.y)
    return None


@lru_cache(maxsize=256)  # in most ticks nothing has moved
def _clear_way(
    start: complex,
    aim: complex,
    stop: float,
    places: tuple[complex, ...],
    booked: tuple[complex, ...],
) -> complex | None:
    """Returns the point `stop` short of `aim`, or else the best end of a detour that is clear."""
    distance = _length(aim - start)
    places = tuple(sorted(places, key=lambda place: _length(place - start)))

    def is_clear(end: complex) -> bool:
        # Each axis moves at the same speed, so a walk is a diagonal and then a straight line.
        way = end - start
        side, reach = min(abs(way.real), abs(way.imag)), _length(way) + ELBOW_ROOM
        corner = start + complex(copysign(side, way.real), copysign(side, way.imag))
        for place in places:
            if (apart := _length(place - start)) > reach:
                break
            nearest = min(_passing(start, corner, place), _passing(corner, end, place))
            if nearest < min(ELBOW_ROOM, apart - 1e-9):
                return False
        return all(_length(place - end) >= ELBOW_ROOM for place in booked)

    def cost(step: complex) -> float:
        return max(stop, _length(aim - start - step)) + _length(step) / 10

    steps = [step for step in DETOURS if _length(aim - start - step) < distance - SHORTEST_WALK]
    straight = (aim - start) * (1 - stop / distance)
    return next(filter(is_clear, (start + s for s in (straight, *sorted(steps, key=cost)))), None)


def _passing(start: complex, end: complex, place: complex) -> float:
    """How near the line from `start` to `end` comes to `place`."""
    way, offset = end - start, place - start
    along = min(1, max(0, (offset / way).real)) if way else 0
    return _length(offset - along * way)


def _length(way: complex) -> float:
    return hypot(way.real, way.imag)


def _next_place(cell: CellView) -> complex:
    point = Position(cell.x, cell.y, MOODS[cell.mood].speed)
    point.moveTo(cell.dx, cell.dy)
    point.tick()
    return complex(point.x, point.y)
