"""What a bot works out about each cell before it rates any command."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from vwtui.arithmetic import hypot
from vwtui.game import Briefing
from vwtui.games.virus.api import NEUTRAL, CellView, Swarm, View, flight_ticks
from vwtui.games.virus.bots.levels.skills import Skill
from vwtui.games.virus.core import Cell
from vwtui.games.virus.rules import swarm as rules
from vwtui.games.virus.rules.swarm import Landings, land, landings_of
from vwtui.rng import Rng

HORIZON = 20
"""How many ticks ahead the bots look."""

FAR = 99.0
SOON = 6
"""The ticks over which breeding and the balance of forces are judged."""
HOLD_OUT = 10
"""The ticks for which a cell should be able to hold out."""
JUST_NOW = 3
HOPELESS = 10
"""A cell is left alone if taking it needs this many times what all our cells can hold."""
MARKED_WORTH = 4
"""What a mission's mark adds to a cell's size, as a measure of its worth."""
WHOLE_MAP = 44
"""On a map of no more cells than this, a bot thinks about all of them."""
NEARBY, OWN_NEARBY, MARKED_NEARBY = 24, 12, 4


class Moment(NamedTuple):
    colour: str
    viruses: int
    defense: int


def play_out(cell: Cell, landings: Landings, ticks: int = HORIZON) -> list[Moment]:
    """Returns the cell's state now, and after each of the next `ticks` ticks."""
    cell = cell.copy()
    make = tuple.__new__  # twice as fast as Moment(...), and this is the bots' inner loop
    moments = [Moment(cell.colour, cell.viruses, cell.defense)]
    for wait in range(1, ticks + 1):
        cell.tick()
        if wait in landings:
            land(cell, landings[wait])
        moments.append(make(Moment, (cell.colour, cell.viruses, cell.defense)))
    return moments


@lru_cache(maxsize=4096)
def _left_alone(cell: CellView) -> list[Moment]:
    return play_out(cell.to_cell(), {})


@lru_cache(maxsize=64)  # in most ticks nothing has moved
def _distances(places: tuple[tuple[float, float], ...]) -> list[tuple[float, ...]]:
    return [tuple([hypot(x - to_x, y - to_y) for to_x, to_y in places]) for x, y in places]


@lru_cache(maxsize=1024)
def _flights(distances: tuple[float, ...], mood: str) -> list[int]:
    return [flight_ticks(distance, mood) for distance in distances]


def squash(value: float) -> float:
    """Squeezes a value to between -1 and 1, keeping its sign and its order."""
    return value / (1 + abs(value))


def nearness(distance: float) -> float:
    """1 for a next-door cell, and less with distance."""
    return 4 / (2 + distance)


def strike(viruses: int, mood: str) -> int:
    """What a swarm from a cell in this mood counts for against others."""
    return viruses * rules.ANGRY_PERCENT // 100 if mood == "Angry" else viruses


class Spot:
    """One cell: how it stands, what will become of it, and what lies around it."""

    def __init__(self, cell: CellView, swarms: list[Swarm], view: View, marked: bool) -> None:
        self.cell, self.id, self.mood, self.viruses = cell, cell.id, cell.mood, cell.viruses
        self.growth, self.capacity = cell.growth, rules.capacity_of(cell.size)
        self.marked = marked
        self.worth = cell.size + MARKED_WORTH * marked
        self.armour = 100 / rules.STOIC_PERCENT if cell.mood == "Stoic" else 1
        self.swarms = swarms
        self.incoming = sum(swarm.viruses for swarm in swarms if swarm.colour != view.you)
        self.landings = landings_of(swarms, view.tick)
        # Where it stands, and its walk, are left out so that many cells share one future.
        self._state = CellView(0, 0, 0, 0, 0, *cell[5:])
        self.future = play_out(self.model, self.landings) if swarms else _left_alone(self._state)
        fate = self.future[-1].colour
        self.mine = cell.colour == view.you
        self.kept = fate == view.you
        """Whether the cell is ours once all has landed. `lost` is whether it is then a rival's."""
        self.lost = fate not in (view.you, NEUTRAL)
        self.hostile = self.lost or cell.colour not in (view.you, NEUTRAL)
        self.spare = self._spare(view.you)

        # The survey fills in the rest, which depends on the other cells.
        self.distance: dict[Spot, float] = {}
        self.flight: dict[Spot, int] = {}
        """The ticks that a swarm from here takes to each other cell."""
        self.near: list[Spot] = []
        """The cells within its range, or within the range that it would have if Angry."""
        self.backing = self.menace = [0] * (HORIZON + 1)
        """What our other cells, and the rivals', could land here by each tick."""
        self.in_reach = False
        self.just_sent = False
        """Whether a rival has just sent a swarm from it."""
        self.covers = 0
        """How many of the cells that we keep are this one, or have it in range."""
        self.rival: Spot | None = None
        self.rival_distance = FAR
        self.frontline = self.neutral_nearness = self.mark_nearness = 0.0
        self.exposure = 0.1
        """1 in a rival's range, and 0.5 if a rival need only turn Angry to reach this cell."""
        self.heat = 0.0
        """The rivals' share of the viruses that could soon be here."""
        self.margin = 0.0
        """By how many viruses it would hold if both sides sent all they had."""
        self.prey: float | None = None
        """What it would take to capture the weakest rival cell in its range."""

    @cached_property
    def model(self) -> Cell:
        return self._state.to_cell()

    def _spare(self, you: str) -> int:
        """Returns what the cell can send without falling to what is already on its way."""
        spare = self.viruses
        for wait, swarms in self.landings.items() if self.kept else ():
            if any(swarm.colour != you for swarm in swarms):
                then = self.future[wait]
                spare = min(spare, then.viruses - 1 if then.colour == you else 0)
        return spare

    def resistance(self, wait: int) -> float:
        """The calm viruses that it would take to empty it, so many ticks from now."""
        _, viruses, defense = self.future[wait]
        return (viruses + defense) * self.armour

    def breeding(self, viruses: int) -> int:
        """Returns how many viruses the cell would soon breed, if it held `viruses`."""
        room, bred = self.capacity - viruses, SOON * self.growth
        return bred if bred < room else room if room > 0 else 0

    def reaches(self, other: "Spot") -> bool:
        return self.distance[other] <= self.cell.attackRange


class Outlay(NamedTuple):
    """What a send changes for the cell that it leaves, whatever its target."""

    units: float
    breeding: int
    threat: float
    danger: float


class Survey:
    def __init__(
        self, cells: Sequence[CellView], view: View, skill: Skill, marked: set[int]
    ) -> None:
        self.you, self.tick, self.skill = view.you, view.tick, skill
        self._outlays: dict[tuple[Spot, float], Outlay] = {}
        bound: dict[int, list[Swarm]] = {cell.id: [] for cell in cells}
        for swarm in view.swarms:
            seen_within = HORIZON if swarm.colour == view.you else min(HORIZON, skill.warning)
            if swarm.target in bound and swarm.arrives - view.tick <= seen_within:
                bound[swarm.target].append(swarm)
        self.spots = spots = [Spot(c, bound[c.id], view, c.id in marked) for c in cells]
        self.wanted = [spot for spot in spots if not spot.kept]
        self.unclaimed = sum(not spot.lost for spot in self.wanted) / len(spots)
        fates = Counter(spot.future[-1].colour for spot in spots if spot.kept or spot.lost)
        self.leads = fates.pop(view.you, 0) > max(fates.values(), default=0)

        held = [cell.viruses for cell in cells if cell.colour != NEUTRAL]
        flying = sum(swarm.viruses for spot in spots for swarm in spot.swarms)
        self.unit = 20 + (sum(held) + flying) / len(held)
        """A usual number of viruses at this stage of the game, by which others are measured."""

        places = tuple((cell.x, cell.y) for cell in cells)
        senders = {
            s.source
            for s in view.swarms
            if s.colour != view.you and view.tick - s.departed <= JUST_NOW
        }
        for spot, distances in zip(spots, _distances(places), strict=True):
            self._measure(spot, distances)
            spot.just_sent = spot.id in senders
        if skill.expects_replies:
            self._count_forces()
        self._contested_marks = [s for s in spots if s.marked and (not s.kept or s.exposure >= 0.5)]
        for spot in spots:
            self._look_around(spot)
            self._weigh_forces(spot)

        self.senders = [spot for spot in spots if spot.mine and spot.viruses >= 4]
        self.biggest = max(self.senders, key=lambda spot: spot.viruses, default=None)
        beyond = [spot for spot in self.wanted if not spot.covers]
        gaps = [(own, far) for own in spots if own.mine and own.kept for far in beyond]
        self.gap = min(gaps, key=lambda ends: ends[0].distance[ends[1]], default=None)
        """The closest pair of a cell of ours and a wanted cell that is out of reach."""
        means = HOPELESS * sum(max(own.viruses, own.capacity) for own in spots if own.kept)
        self.prospects = [s for s in self.wanted if s.covers and s.resistance(HORIZON) < means]
        """The cells in reach that could be won, in time. With none, the gap must be crossed."""

    def danger(self, margin: float) -> float:
        """Rates a cell's danger from 0, if it is safe by a wide margin, to 1."""
        return 0.5 - 0.5 * squash(margin / self.unit)

    def threat(self, spot: Spot, viruses: int) -> float:
        """Rates from 0 to 1 whether `spot` could take a rival's cell with `viruses`."""
        return 0 if spot.prey is None else self.danger(spot.prey - strike(viruses, spot.mood))

    def outlay(self, source: Spot, share: float) -> Outlay:
        if (source, share) not in self._outlays:
            had, sent = source.viruses, int(source.viruses * share)
            risk = self.danger(source.margin - sent * source.armour) - self.danger(source.margin)
            self._outlays[source, share] = Outlay(
                sent / self.unit,
                source.breeding(had - sent) - source.breeding(had),
                self.threat(source, had - sent) - self.threat(source, had),
                source.kept * source.exposure * risk,
            )
        return self._outlays[source, share]

    def _measure(self, spot: Spot, distances: tuple[float, ...]) -> None:
        spot.distance = dict(zip(self.spots, distances, strict=True))
        spot.flight = dict(zip(self.spots, _flights(distances, spot.mood), strict=True))
        reach = spot.cell.attackRange
        farthest = max(reach, rules.ANGRY_RANGE)
        for other, apart in spot.distance.items():
            if apart > farthest:
                continue
            if other is not spot:
                spot.near.append(other)
            if spot.hostile:
                other.exposure = 1 if apart <= reach else max(other.exposure, 0.5)
            if apart <= reach:
                other.in_reach |= spot.mine
                other.covers += spot.kept

    def _count_forces(self) -> None:
        ours, theirs = {}, {}
        delay = [0] * HORIZON
        for spot in self.spots:
            colours = {moment.colour for moment in spot.future}
            if self.you in colours:
                ours[spot] = delay + [n if c == self.you else 0 for c, n, _ in spot.future]
            if rivals := colours - {self.you, NEUTRAL}:
                theirs[spot] = delay + [n if c in rivals else 0 for c, n, _ in spot.future]
        for spot in self.spots:
            spot.backing = _landed_by_tick(spot, ours) or spot.backing
            spot.menace = _landed_by_tick(spot, theirs) or spot.menace

    def _look_around(self, spot: Spot) -> None:
        others = [other for other in self.wanted if other is not spot]
        spot.rival = min((o for o in others if o.lost), key=spot.distance.__getitem__, default=None)
        if spot.rival:
            spot.rival_distance = spot.distance[spot.rival]
        spot.neutral_nearness = _nearness_of(spot, (o for o in others if not o.lost))
        spot.mark_nearness = _nearness_of(spot, self._contested_marks)
        spot.frontline = nearness(spot.rival_distance)
        in_range = (other for other in spot.near if other.lost and spot.reaches(other))
        spot.prey = min((_price(other, spot.flight[other]) for other in in_range), default=None)

    def _weigh_forces(self, spot: Spot) -> None:
        colour, viruses, _ = spot.future[SOON]
        ours = spot.backing[SOON] + viruses * (colour == self.you)
        theirs = spot.menace[SOON] + viruses * (colour not in (self.you, NEUTRAL))
        spot.heat = theirs / (ours + theirs + self.unit)
        if spot.kept:
            held = [wait for wait in range(1, HORIZON + 1) if spot.future[wait].colour == self.you]
            # Help sets out a tick after the attack, since that must first be seen.
            spot.margin = min(
                spot.resistance(wait) + spot.backing[wait - 1] - spot.menace[wait]
                for wait in held
                if wait <= HOLD_OUT or wait == held[0]
            )


def _landed_by_tick(target: Spot, garrisons: dict[Spot, list[int]]) -> list[int]:
    """Sums what could land on `target` by each tick. Each garrison starts with `HORIZON` zeros."""
    delayed = [
        viruses[HORIZON - flight : 2 * HORIZON + 1 - flight]
        for source, viruses in garrisons.items()
        if (flight := source.flight[target]) <= HORIZON and source is not target
    ]
    return list(map(sum, zip(*delayed, strict=True)))


def _nearness_of(spot: Spot, others: Iterable[Spot]) -> float:
    return nearness(min(map(spot.distance.__getitem__, others), default=FAR))


def _price(prey: Spot, flight: int) -> float:
    flight = min(flight, HORIZON)  # a gun may reach farther than the bot looks
    return prey.resistance(flight) + prey.menace[flight - 1]


def marked_cells(briefing: Briefing) -> set[int]:
    """The cells that a mission turns on. They matter as much to Red's rivals as to Red."""
    objective = briefing.settings.get("objective", {})
    return {*objective.get("capture", ()), *objective.get("keep", ())}


def noticed(view: View, skill: Skill, marked: set[int], rng: Rng) -> Sequence[CellView]:
    """The cells to think about. On a big map it is one place at a time, to bound the work."""
    cells = view.cells
    if len(cells) <= WHOLE_MAP:
        return cells
    mine, others = view.mine, [cell for cell in cells if cell.colour != view.you]
    threatened = [
        cells[swarm.target]
        for swarm in view.swarms
        if swarm.colour != view.you == cells[swarm.target].colour
        and swarm.arrives - view.tick <= skill.warning
    ]
    if threatened and rng.random() < 0.5:
        focus = rng.choice(threatened)
    else:
        focus = min(others or mine, key=rng.choice(mine).distance)
    groups = (
        (NEARBY, cells),
        (OWN_NEARBY, mine),
        (MARKED_NEARBY, [cells[number] for number in sorted(marked)]),
        (1, view.rivals),
    )
    near = (heapq.nsmallest(count, group, key=focus.distance) for count, group in groups)
    return sorted({cell for group in near for cell in group})
