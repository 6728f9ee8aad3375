"""The commands for one cell, and their ratings: a change of mood, or a walk."""

from collections.abc import Iterator

from vwtui.arithmetic import hypot
from vwtui.games.virus.api import MOOD_COST, MOODS, Move, SetMood
from vwtui.games.virus.bots.levels import weights
from vwtui.games.virus.bots.levels.future import play_out
from vwtui.games.virus.bots.levels.survey import Command, Spot, Survey, squash
from vwtui.games.virus.core import DEFAULT_RANGE
from vwtui.games.virus.rules.swarm import growth_of

CLOSE = 1.9
"""How near a cell walks up to a rival: two ticks' flight in any mood."""
SHORTEST_WALK = 0.3
ELBOW_ROOM = 1.6
"""It walks to no place this near to another cell's, so that the map stays readable."""


def mood_changes(survey: Survey, spot: Spot) -> Iterator[Command]:
    must_cross = not survey.prospects and survey.gap is not None and survey.gap[0] is spot
    if spot.viruses < MOOD_COST or (must_cross and spot.mood == "Angry"):
        return
    moods = survey.skill.moods
    # Without Angry's range the gap must be walked, which a Busy cell cannot do.
    crossing = "Angry" if "Angry" in moods else "Stoic" if spot.mood == "Busy" else None
    for mood in moods:
        if mood == spot.mood:
            continue
        holds = _holds_as(survey, spot, mood)
        if holds or not spot.kept:
            urge = weights.STRANDED * (must_cross and mood == crossing)
            yield Command(_rate_mood(survey, spot, mood, holds) + urge, [SetMood(spot.id, mood)])


def _holds_as(survey: Survey, spot: Spot, mood: str) -> bool:
    if all(swarm.colour == survey.you for swarm in spot.swarms):
        return True
    changed = spot.model.copy()
    changed.changeMood(mood)
    return play_out(changed, spot.landings, max(spot.landings))[-1].colour == survey.you


def _rate_mood(survey: Survey, spot: Spot, mood: str, holds: bool) -> float:
    weight, viruses, unit = weights.MOODS[mood], spot.viruses, survey.unit
    friendly = sum(swarm.viruses for swarm in spot.swarms if swarm.colour == survey.you)
    hostile = sum(swarm.viruses for swarm in spot.swarms) - friendly
    return (
        weight.base
        + weight.from_happy * (spot.mood == "Happy")
        + weight.from_angry * (spot.mood == "Angry")
        + weight.from_stoic * (spot.mood == "Stoic")
        + weight.growth * (growth_of(mood, spot.cell.size) - spot.growth) / 5
        + weight.size * (spot.cell.size - 1)
        + weight.fullness * min(1, viruses / spot.capacity)
        + weight.pile * squash(viruses / unit / 2)
        + weight.exposure * spot.exposure
        + weight.danger * spot.kept * spot.exposure * survey.danger(spot.margin)
        + weight.frontline * spot.frontline
        + weight.heat * spot.heat
        + weight.saves * (holds and not spot.kept)
        + weight.doomed * (not holds)
        + weight.hostile_swarms * squash(hostile / unit)
        + weight.friendly_swarms * squash(friendly / unit)
        + weight.range * _reached_by_anger(spot, mood)
        + weight.early * survey.unclaimed
    )


def _reached_by_anger(spot: Spot, mood: str) -> float:
    """How much comes into reach as it turns Angry, or drops out as it calms down."""
    worth, own_cover = 0.0, spot.mood == "Angry"
    for other in spot.near if "Angry" in (mood, spot.mood) else ():
        if not other.kept and other.covers <= own_cover and spot.distance[other] > DEFAULT_RANGE:
            worth += other.worth
    return squash(worth / 3)


def walks(survey: Survey, spot: Spot) -> Iterator[Command]:
    """Up to the nearest rival, or until a cell that is out of reach is in range."""
    cell, weight = spot.cell, weights.WALK
    speed = MOODS[spot.mood].speed
    if not speed or not spot.kept or (cell.x, cell.y) != (cell.dx, cell.dy):
        return
    goals = []
    if spot.rival and spot.rival_distance >= CLOSE + SHORTEST_WALK:
        goals.append((spot.rival, CLOSE, False))
    if survey.gap and survey.gap[0] is spot:
        goals.append((survey.gap[1], max(0, cell.attackRange - 0.1), True))
    for goal, stop, crosses in goals:
        length = spot.distance[goal] - stop
        part = length / spot.distance[goal]
        x, y = cell.x + part * (goal.cell.x - cell.x), cell.y + part * (goal.cell.y - cell.y)
        must_cross = crosses and not survey.prospects
        if must_cross or _has_room(survey, spot, x, y):
            rating = (
                weight.base
                + weight.short * 10 / (10 + length / speed)
                + weight.angry * (spot.mood == "Angry")
                + weight.exposure * spot.exposure
                + weight.pile * squash(spot.viruses / survey.unit / 2)
                + weight.frontline * spot.frontline
                + weight.early * survey.unclaimed
                + weights.STRANDED * must_cross
            )
            yield Command(rating, [Move(spot.id, x, y)])


def _has_room(survey: Survey, walker: Spot, x: float, y: float) -> bool:
    others = (spot.cell for spot in survey.spots if spot is not walker)
    return all(hypot(cell.dx - x, cell.dy - y) >= ELBOW_ROOM for cell in others)
