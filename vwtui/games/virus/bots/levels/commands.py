"""The commands that are worth a look, and their ratings: sends, changes of mood, and walks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vwtui.arithmetic import float_sum, hypot
from vwtui.games.virus.api import (
    MOOD_COST,
    MOODS,
    NEUTRAL,
    Attack,
    Move,
    Order,
    Send,
    SetMood,
    Swarm,
)
from vwtui.games.virus.bots.levels import weights
from vwtui.games.virus.bots.levels.survey import (
    HORIZON,
    Command,
    Spot,
    Survey,
    landings_of,
    play_out,
    squash,
    strike,
)
from vwtui.games.virus.core import DEFAULT_RANGE
from vwtui.games.virus.rules.swarm import growth_of

WHOLE, HALF = 1, 0.5
NEARLY_FULL = 0.6
WORTH_FETCHING = 20
PATIENCE = 150

CLOSE = 1.9
"""How near a cell walks up to a rival: two ticks' flight in any mood."""
SHORTEST_WALK = 0.3
ELBOW_ROOM = 1.6
"""A cell walks to no place this near to another cell's, so that the map stays readable."""


class Party(NamedTuple):
    """The cells that send together, the nearest first, and the share that each sends."""

    sources: tuple[Spot, ...]
    share: float

    def orders(self, target: Spot) -> list[Order]:
        if self.share == WHOLE:
            return [Attack(source.id, target.id) for source in self.sources]
        return [Send(source.id, target.id, self.share) for source in self.sources]

    def amounts(self) -> list[tuple[Spot, int]]:
        return [(source, int(source.viruses * self.share)) for source in self.sources]


def captures(survey: Survey, target: Spot) -> Iterator[Command]:
    """The sends to a cell that will not be ours unless we send."""
    sources = _nearest_first(survey, target)
    for share in (WHOLE, HALF):
        able = [source for source in sources if int(source.viruses * share) <= source.spare]
        for party in _enough(survey, target, able, share):
            if (rating := _rate_capture(survey, target, party)) is not None:
                yield Command(rating, party.orders(target))


def gatherings(survey: Survey, target: Spot) -> Iterator[Command]:
    """The sends to a cell that will be ours, if it is at the edge of the territory."""
    at_edge = any(not other.kept and target.reaches(other) for other in target.near)
    if not at_edge and target.exposure < 0.5:
        return
    sources = [
        source
        for source in _nearest_first(survey, target)
        if target.future[source.flight[target]].colour == survey.you
    ]
    free = [source for source in sources if source.viruses <= source.spare]
    behind = [source for source in free if source.rival_distance > target.rival_distance]
    groups = [
        free[:1],
        *([source] for source in free if source is survey.biggest or not source.kept),
        [source for source in behind if source.viruses >= NEARLY_FULL * source.capacity],
        [source for source in behind if source.viruses >= WORTH_FETCHING and source.exposure < 1],
    ]
    parties = [Party(tuple(group[: survey.skill.sources]), WHOLE) for group in groups if group]
    if (biggest := survey.biggest) and biggest in sources and biggest.viruses // 2 <= biggest.spare:
        parties.append(Party((biggest,), HALF))
    for party in dict.fromkeys(parties):
        yield Command(_rate_gathering(survey, target, party), party.orders(target))


def sieges(survey: Survey) -> Iterator[Command]:
    """When every cell is full and waiting gains nothing, wear down the weakest cell in reach."""
    own = [spot for spot in survey.spots if spot.mine]
    targets = [spot for spot in survey.prospects if spot.in_reach and not spot.mine]
    if targets and all(spot.viruses >= spot.capacity and not spot.swarms for spot in own):
        target = min(targets, key=lambda spot: spot.resistance(HORIZON))
        sources = _nearest_first(survey, target)[: survey.skill.sources]
        yield Command(weights.SIEGE, Party(tuple(sources), WHOLE).orders(target))


def _nearest_first(survey: Survey, target: Spot) -> list[Spot]:
    sources = [s for s in survey.senders if s is not target and s.flight[target] <= HORIZON]
    return sorted(sources, key=lambda source: (source.flight[target], source.distance[target]))


def _enough(survey: Survey, target: Spot, sources: Sequence[Spot], share: float) -> list[Party]:
    """The nearest cells that suffice, a few more than that, and one cell that suffices alone."""
    total = 0
    counts: list[int] = []
    loners: list[Spot] = []
    for count, source in enumerate(sources, 1):
        flight = source.flight[target]
        needed = 0 if target.future[flight].colour == survey.you else target.resistance(flight)
        force = strike(int(source.viruses * share), source.mood)
        total += force
        if total > needed and count <= survey.skill.sources:
            counts.append(count)
        if force > needed and count > 1 and (not loners or source is survey.biggest):
            loners.append(source)
    counts = counts[:2] + counts[3:4] + counts[4:][-1:] if share == WHOLE else counts[:1]
    groups = [tuple(sources[:count]) for count in counts] + [(loner,) for loner in loners]
    return [Party(group, share) for group in groups]


def _rate_capture(survey: Survey, target: Spot, party: Party) -> float | None:
    """Returns None if the capture would fail even with no reply."""
    you, tick, unit = survey.you, survey.tick, survey.unit
    swarms = [
        Swarm(you, n, s.id, target.id, tick + s.flight[target], tick, s.mood == "Angry")
        for s, n in party.amounts()
    ]
    landings = landings_of(target.swarms + swarms, tick)
    future = play_out(target.model, landings, max(landings))
    if future[-1].colour != you:
        return None
    delay = max((wait for wait, then in enumerate(future, 1) if then.colour != you), default=0)
    flight = party.sources[-1].flight[target]
    colour, viruses, _ = future[flight]
    left = viruses if colour == you else 0 if colour == NEUTRAL else -viruses
    sent = sum(swarm.viruses for swarm in swarms)
    later = min(HORIZON, flight + 3) - 1
    holding = left * target.armour + max(0, target.backing[later] - sent) - target.menace[later]

    taking = weights.ATTACK if target.lost else weights.EXPAND
    weight, sending = weights.RESCUE if target.mine else taking
    return (
        _rate_sending(survey, target, party, sending, 0, max(0, left))
        + weight.worth * target.worth
        + weight.delay * delay / 10
        + weight.unstoppable * squash((left - target.menace[flight - 1]) / unit)
        + weight.holds * squash(holding / unit)
        + weight.garrison * squash(target.future[flight].viruses / 100)
        + weight.losses * squash((sent - left) / 100)
        + weight.opens * _opened_by(target)
        + weight.has_mood * (target.mood != "Happy")
        + sending.threat * survey.threat(target, max(0, left))
        + weights.MARK_PULL * target.mark_nearness
        + _impatience(survey) * (target.lost and not target.mine)
    )


def _impatience(survey: Survey) -> float:
    """A bonus for attacking that grows until a stand-off ends. The leader can wait longer."""
    return weights.IMPATIENCE * max(0, survey.tick - PATIENCE * (2 if survey.leads else 1))


def _opened_by(target: Spot) -> float:
    beyond = (other for other in target.near if not other.kept and not other.covers)
    return squash(float_sum(other.worth for other in beyond if target.reaches(other)) / 3)


def _rate_gathering(survey: Survey, target: Spot, party: Party) -> float:
    flight = party.sources[-1].flight[target]
    sent = sum(amount for _, amount in party.amounts())
    before = target.future[flight].viruses
    relief = target.exposure * (survey.danger(target.margin) - survey.danger(target.margin + sent))
    threat = survey.threat(target, before + sent)
    weight, sending = weights.GATHER
    return (
        _rate_sending(survey, target, party, sending, before, before + sent)
        + weight.relief * relief * target.worth
        + weight.quick_relief * relief * 3 / (flight + 1)
        + weight.delay * flight / 10
        + weight.into_angry * (target.mood == "Angry") * sent / survey.unit
        + sending.threat * (threat - survey.threat(target, before))
    )


def _rate_sending(
    survey: Survey, target: Spot, party: Party, weight: weights.Sending, before: int, after: int
) -> float:
    """Rates moving the party's viruses, which take the target from `before` to `after`."""
    rating = weight.base + weight.frontline * target.frontline
    rating += weight.crowding * (target.breeding(before) - target.breeding(after)) / 50
    for source, amount in party.amounts():
        had, left = source.viruses, source.viruses - amount
        for_each_unit = (
            weight.amount
            + weight.flight * source.flight[target] / 10
            + weight.to_rivals * (target.frontline - source.frontline)
            + weight.to_neutrals * (target.neutral_nearness - source.neutral_nearness)
            + weight.to_heat * (target.heat - source.heat)
            + weights.TO_MARKS * (target.mark_nearness - source.mark_nearness)
            + weight.from_doomed * (not source.kept)
        )
        rating += (
            for_each_unit * amount / survey.unit
            + weight.source
            + weight.happy_source * (source.mood == "Happy")
            + weight.breeding * (source.breeding(left) - source.breeding(had)) / 50
            + weight.threat * (survey.threat(source, left) - survey.threat(source, had))
        )
        if source.marked and source.kept:
            weakened = survey.danger(source.margin - amount * source.armour)
            rating -= (
                weights.MARK_RISK * source.exposure * (weakened - survey.danger(source.margin))
            )
    return rating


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
    """How much worth comes into reach as the cell turns Angry, or drops out as it calms down."""
    worth, own_cover = 0.0, spot.mood == "Angry"
    for other in spot.near if "Angry" in (mood, spot.mood) else ():
        if not other.kept and other.covers <= own_cover and spot.distance[other] > DEFAULT_RANGE:
            worth += other.worth
    return squash(worth / 3)


def walks(survey: Survey, spot: Spot) -> Iterator[Command]:
    """The walks up to the nearest rival, and toward a cell that is out of reach."""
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
