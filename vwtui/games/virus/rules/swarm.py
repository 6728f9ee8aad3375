"""The pieces of the swarm rules: their numbers, their cells, and how swarms fly and land."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from vwtui import checks
from vwtui.games.virus.core import MOODS, NEUTRAL, TEAMS, Cell, Position

SPEED, ANGRY_SPEED = 1, 1.5
ANGRY_RANGE = 5.0
ANGRY_PERCENT = 105
"""How hard an Angry cell's swarm strikes."""
STOIC_PERCENT = 33
"""How much of a strike on a Stoic cell counts."""
CAPACITY = 100
"""The population at which a cell of size 1 stops breeding."""
LEAD_PER_CELL = 40
"""The lead in points that wins, for each cell on the map."""


class Trait(NamedTuple):
    """A number that a map gives a cell for the whole game."""

    default: float
    low: float
    high: float
    help: str

    def check(self, value: object, what: str) -> float:
        number = checks.number(value, what, self.low, self.high)
        return int(number) if number.is_integer() else number


TRAITS = {
    "size": Trait(1, 0.5, 10, "Under the swarm rules it multiplies what it breeds and holds.")
}
"""Map files, the editor, snapshots, the bot protocol and the inspector all read this table."""


def growth_of(mood: str, size: float) -> int:
    return int(MOODS[mood].growth * size)


def capacity_of(size: float) -> int:
    return int(CAPACITY * size)


def flight_ticks(distance: float, mood: str) -> int:
    """How long a swarm from a cell in this mood takes."""
    return math.ceil(distance / (ANGRY_SPEED if mood == "Angry" else SPEED)) or 1


class SwarmCell(Cell):
    """It has a size, breeds only for a team and up to its capacity, and reaches far when Angry."""

    def __init__(
        self, x: float, y: float, colour: str, attackRange: float, **traits: float
    ) -> None:
        super().__init__(x, y, colour, attackRange)
        for name, trait in TRAITS.items():
            setattr(self, name, traits.get(name, trait.default))
        self.capacity = capacity_of(self.size)
        self.growth = growth_of(self.mood, self.size)
        self.calm_range = attackRange

    def set_mood(self, mood: str) -> None:
        super().set_mood(mood)
        self.growth = growth_of(mood, self.size)
        self.attackRange = max(self.calm_range, ANGRY_RANGE) if mood == "Angry" else self.calm_range

    def tick(self) -> None:
        if self.colour != NEUTRAL and self.viruses < self.capacity:
            grown = self.viruses + self.growth
            self.viruses = grown if grown < self.capacity else self.capacity
        if self.defense != self.maxDefense:
            self.defense += 1 if self.defense < self.maxDefense else -1
        if self.x != self.dx or self.y != self.dy:
            Position.tick(self)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin


class Swarm(NamedTuple):
    """Viruses in the air, with the fields of the bot protocol."""

    colour: str
    viruses: int
    source: int
    target: int
    arrives: int
    """The first tick whose view shows that it has landed."""
    departed: int
    """It is below 0 for a swarm that was under way when its mission began."""
    angry: bool

    @classmethod
    def load(cls, row: object, tick: int, cell_count: int) -> Self:
        stored = cls(*checks.array(row, "a swarm"))
        return cls(
            checks.choice(stored.colour, "colour", TEAMS),
            checks.integer(stored.viruses, "viruses", low=1),
            checks.integer(stored.source, "source", high=cell_count - 1),
            checks.integer(stored.target, "target", high=cell_count - 1),
            checks.integer(stored.arrives, "arrives", low=tick + 1),
            checks.integer(stored.departed, "departed", -checks.LARGEST, tick),
            checks.flag(stored.angry, "angry"),
        )


Landings = dict[int, list[Swarm]]
"""The swarms bound for one cell, by the ticks until they land."""


def landings_of(swarms: Iterable[Swarm], tick: int) -> Landings:
    landings: Landings = {}
    for swarm in swarms:
        landings.setdefault(swarm.arrives - tick, []).append(swarm)
    return landings


def land(cell: Cell, swarms: Sequence[Swarm]) -> tuple[str, str, int]:
    """The two strongest attackers cancel, then the owner's own arrivals, and the rest lands.

    Returns the kind of event that this made, the team whose viruses were left, and how many.
    """
    owner = cell.colour
    attacker, strike = owner, 0
    hundredths: dict[str, int] = {}
    for swarm in swarms:
        if swarm.colour == owner:
            strike -= swarm.viruses
        else:
            strength = swarm.viruses * (ANGRY_PERCENT if swarm.angry else 100)
            hundredths[swarm.colour] = hundredths.get(swarm.colour, 0) + strength
    if hundredths:
        attacker = max(hundredths, key=hundredths.__getitem__)
        strike += hundredths.pop(attacker) // 100 - max(hundredths.values(), default=0) // 100
    if strike < 0:
        cell.viruses -= strike
        return "reinforce", owner, -strike
    if cell.mood == "Stoic":
        strike = strike * STOIC_PERCENT // 100
    if strike == 0:
        return "clash", attacker, 0
    return cell.take_strike(attacker, strike), attacker, strike
