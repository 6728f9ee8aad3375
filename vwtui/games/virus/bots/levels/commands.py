"""The sends and changes of mood that are worth a look, each with the features that rate it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vwtui.arithmetic import float_sum
from vwtui.games.virus.api import MOOD_COST, NEUTRAL, Attack, Order, Send, SetMood, Swarm
from vwtui.games.virus.bots.levels import weights
from vwtui.games.virus.bots.levels.survey import HORIZON, Spot, Survey, play_out, squash, strike
from vwtui.games.virus.bots.levels.walks import walks
from vwtui.games.virus.bots.levels.weights import Command, Features
from vwtui.games.virus.core import DEFAULT_RANGE
from vwtui.games.virus.rules.swarm import ANGRY_RANGE, growth_of, landings_of

WHOLE, HALF = 1, 0.5
NEARLY_FULL = 0.6
WORTH_FETCHING = 20
PATIENCE = 150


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


def candidates(survey: Survey, *, sends_only: bool = False) -> Iterator[Command]:
    """Yields every command that is worth rating."""
    yield from sieges(survey)
    for spot in survey.spots:
        if spot.in_reach:
            yield from gatherings(survey, spot) if spot.kept else captures(survey, spot)
        if spot.mine and not sends_only:
            yield from mood_changes(survey, spot)
            yield from walks(survey, spot)


def captures(survey: Survey, target: Spot) -> Iterator[Command]:
    """The sends to a cell that will not be ours unless we send."""
    sources = _nearest_first(survey, target)
    for share in (WHOLE, HALF):
        able = [source for source in sources if int(source.viruses * share) <= source.spare]
        for party in _enough(survey, target, able, share):
            if command := _capture(survey, target, party):
                yield command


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
        yield _gathering(survey, target, party)


def sieges(survey: Survey) -> Iterator[Command]:
    """When every cell is full and waiting gains nothing, wear down the weakest cell in reach."""
    own = [spot for spot in survey.spots if spot.mine]
    targets = [spot for spot in survey.prospects if spot.in_reach and not spot.mine]
    if targets and all(spot.viruses >= spot.capacity and not spot.swarms for spot in own):
        target = min(targets, key=lambda spot: spot.resistance(HORIZON))
        if sources := _nearest_first(survey, target)[: survey.skill.sources]:
            yield Command("attack", Party(tuple(sources), WHOLE).orders(target), {}, weights.SIEGE)


def _nearest_first(survey: Survey, target: Spot) -> list[Spot]:
    sources = [s for s in survey.senders if s is not target and s.flight[target] <= HORIZON]
    return sorted(sources, key=lambda source: (source.flight[target], source.distance[target]))


def _enough(survey: Survey, target: Spot, sources: Sequence[Spot], share: float) -> list[Party]:
    """The nearest cells that suffice, a few more, one that suffices alone, and the nearly full."""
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
    ripe = [s for s in sources if s.viruses >= NEARLY_FULL * s.capacity][: survey.skill.sources]
    if share == WHOLE and len(ripe) > 1 and ripe != sources[: len(ripe)]:
        groups.append(tuple(ripe))
    return [Party(group, share) for group in groups]


def _capture(survey: Survey, target: Spot, party: Party) -> Command | None:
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

    features, bonus = _sending(survey, target, party, 0, max(0, left))
    features["threat"] += survey.threat(target, max(0, left))
    features |= {
        "worth": target.worth,
        "delay": delay / 10,  # until the cell is ours
        "next_tick": flight == 1,
        "unstoppable": squash((left - target.menace[flight - 1]) / unit),  # by help in time
        "holds": squash(holding / unit),  # it cannot be taken straight back
        "garrison": squash(target.future[flight].viruses / 100),
        "just_sent": target.just_sent,
        "losses": squash((sent - left) / 100),
        "surplus": squash(left / unit),
        "opens": _opened_by(target),
        "has_mood": target.mood != "Happy",  # somebody has already paid for one
        "into_angry": target.mood == "Angry",
        "into_stoic": target.mood == "Stoic",
    }
    kind = "rescue" if target.mine else "attack" if target.lost else "expand"
    bonus += weights.MARK_PULL * target.mark_nearness + _impatience(survey) * (kind == "attack")
    return Command(kind, party.orders(target), features, bonus)


def _impatience(survey: Survey) -> float:
    """A bonus for attacking that grows until a stand-off ends. The leader can wait longer."""
    return weights.IMPATIENCE * max(0, survey.tick - PATIENCE * (2 if survey.leads else 1))


def _opened_by(target: Spot) -> float:
    """How much worth comes into reach with the target."""
    beyond = (other for other in target.near if not other.kept and not other.covers)
    return squash(float_sum(other.worth for other in beyond if target.reaches(other)) / 3)


def _gathering(survey: Survey, target: Spot, party: Party) -> Command:
    flight = party.sources[-1].flight[target]
    sent = sum(amount for _, amount in party.amounts())
    before = target.future[flight].viruses
    relief = target.exposure * (survey.danger(target.margin) - survey.danger(target.margin + sent))
    features, bonus = _sending(survey, target, party, before, before + sent)
    features["threat"] += survey.threat(target, before + sent) - survey.threat(target, before)
    features |= {
        "relief": relief * target.worth,  # the danger taken off the target
        "quick_relief": relief * 3 / (flight + 1),
        "delay": flight / 10,
        "into_angry": (target.mood == "Angry") * sent / survey.unit,
        "into_stoic": (target.mood == "Stoic") * sent / survey.unit,
    }
    return Command("gather", party.orders(target), features, bonus)


def _sending(
    survey: Survey, target: Spot, party: Party, before: int, after: int
) -> tuple[Features, float]:
    """The features and the bonus of any send, which takes the target from `before` to `after`."""
    happy = full = breeding = threat = bared = marks_bared = 0.0
    amount = flight = to_rivals = to_neutrals = to_heat = to_marks = from_doomed = 0.0
    for source in party.sources:
        units, breeds, threatens, risk = survey.outlay(source, party.share)
        happy += source.mood == "Happy"
        full += source.viruses >= source.capacity
        breeding += breeds
        threat += threatens
        bared += risk
        marks_bared += risk * source.marked
        amount += units
        flight += units * source.flight[target]
        to_rivals += units * (target.frontline - source.frontline)
        to_neutrals += units * (target.neutral_nearness - source.neutral_nearness)
        to_heat += units * (target.heat - source.heat)
        to_marks += units * (target.mark_nearness - source.mark_nearness)
        from_doomed += units * (not source.kept)
    features = {
        "base": 1,
        "early": survey.unclaimed,
        "half": party.share == HALF,
        "frontline": target.frontline,
        "contested": target.incoming > 0,
        "crowding": (target.breeding(before) - target.breeding(after)) / 50,
        "source": len(party.sources),
        "happy_source": happy,  # sending delays its first change of mood
        "full_source": full,
        "breeding": breeding / 50,
        "threat": threat,
        "bared": bared,
        "amount": amount,
        "flight": flight / 10,
        "to_rivals": to_rivals,
        "to_neutrals": to_neutrals,
        "to_heat": to_heat,
        "from_doomed": from_doomed,
    }
    return features, weights.TO_MARKS * to_marks - weights.MARK_RISK * marks_bared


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
            features = _turning(survey, spot, mood, holds)
            bonus = weights.STRANDED * (must_cross and mood == crossing)
            yield Command(mood, [SetMood(spot.id, mood)], features, bonus)


def _holds_as(survey: Survey, spot: Spot, mood: str) -> bool:
    if not spot.incoming:
        return True
    changed = spot.model.copy()
    changed.changeMood(mood)
    return play_out(changed, spot.landings, max(spot.landings))[-1].colour == survey.you


def _turning(survey: Survey, spot: Spot, mood: str, holds: bool) -> Features:
    friendly = sum(swarm.viruses for swarm in spot.swarms) - spot.incoming
    return {
        "base": 1,
        "early": survey.unclaimed,
        "from_happy": spot.mood == "Happy",
        "from_angry": spot.mood == "Angry",
        "from_stoic": spot.mood == "Stoic",
        "growth": (growth_of(mood, spot.cell.size) - spot.growth) / 5,
        "size": spot.cell.size - 1,
        "fullness": min(1, spot.viruses / spot.capacity),
        "pile": squash(spot.viruses / survey.unit / 2),  # it holds more than most cells do
        "exposure": spot.exposure,
        "danger": spot.kept * spot.exposure * survey.danger(spot.margin),
        "frontline": spot.frontline,
        "heat": spot.heat,
        "saves": holds and not spot.kept,
        "doomed": not holds,
        "hostile_swarms": squash(spot.incoming / survey.unit),
        "friendly_swarms": squash(friendly / survey.unit),
        "range": _reached_by_anger(spot, mood),
    }


def _reached_by_anger(spot: Spot, mood: str) -> float:
    """How much worth comes into reach as the cell turns Angry, or drops out as it calms down."""
    worth, own_cover = 0.0, spot.mood == "Angry"
    matters = "Angry" in (mood, spot.mood) and spot.cell.attackRange <= ANGRY_RANGE
    for other in spot.near if matters else ():
        if not other.kept and other.covers <= own_cover and spot.distance[other] > DEFAULT_RANGE:
            worth += other.worth
    return squash(worth / 3)
