"""A map, or a mission, as a checked value. `mapfile` reads one; `dump` gives its stored form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from vwtui.game import Json
from vwtui.games.virus.analysis.hints import Hint
from vwtui.games.virus.core import DEFAULT_RANGE, NEUTRAL, TEAMS, Cell
from vwtui.games.virus.rules.objective import Objective
from vwtui.games.virus.rules.orders import TimedOrder, encode_order
from vwtui.games.virus.rules.rulesets import RuleSet, rule_set_of_map
from vwtui.games.virus.rules.swarm import TRAITS, Swarm

ENDS = ("source", "target", "cell", "attack")
"""The keys of a swarm and of a timed order that name a cell."""


class MapCell(NamedTuple):
    """A cell as a map places it. None stands for a key that the map leaves out."""

    x: float
    y: float
    colour: str = NEUTRAL
    viruses: int | None = None
    mood: str = "Happy"
    defense: int | None = None
    attackRange: float = DEFAULT_RANGE
    name: str | None = None
    to: list[float] | None = None
    supply: int | None = None
    mark: str | None = None
    traits: Mapping[str, float] = {}

    @classmethod
    def of(cls, keys: Json) -> Self:
        """Makes a cell from its checked keys."""
        traits = {key: value for key, value in keys.items() if key in TRAITS}
        return cls(**{key: keys[key] for key in keys.keys() - traits}, traits=traits)

    def dump(self, names: Sequence[str | None]) -> Json:
        supply = None if self.supply is None else names[self.supply]
        return _given({**self._asdict(), "supply": supply, "traits": None, **self.traits})

    def build(self, rule_set: RuleSet) -> Cell:
        traits = {key: value for key, value in self.traits.items() if key in rule_set.traits}
        cell = rule_set.new_cell(self.x, self.y, self.colour, self.attackRange, **traits)
        cell.set_mood(self.mood)
        cell.moveTo(*self.to or rule_set.drift or (self.x, self.y))
        cell.viruses = cell.viruses if self.viruses is None else self.viruses
        cell.defense = cell.defense if self.defense is None else self.defense
        return cell


class Par(NamedTuple):
    """What three stars and two take: a win by this tick, or in `survive` this many cells."""

    three: int
    two: int


@dataclass(frozen=True)
class Map:
    """Cells are referred to by their ids here, and by their names in a file."""

    cells: tuple[MapCell, ...]
    name: str = ""
    rules: str | None = None
    """The rule set to play the map by, unless the player asks for another."""
    lead: int | None = None
    """The lead in points that wins, in place of the rule set's own."""
    objective: Objective | None = None
    """Only a mission has an objective, and only a mission has the fields below."""
    briefing: str = ""
    opponent: dict[str, str] = field(default_factory=dict)
    hints: tuple[Hint, ...] = ()
    ticks: int | None = None
    par: Par | None = None
    swarms: tuple[Swarm, ...] = ()
    orders: tuple[TimedOrder, ...] = ()

    @property
    def rule_set(self) -> RuleSet:
        return rule_set_of_map(self.rules)

    @property
    def teams(self) -> list[str]:
        return [team for team in TEAMS if any(cell.colour == team for cell in self.cells)]

    def dump(self) -> Json:
        names = [cell.name for cell in self.cells]
        document = _given({"name": self.name, "rules": self.rules, "lead": self.lead})
        document["cells"] = [cell.dump(names) for cell in self.cells]
        if self.objective is None:
            return document

        swarms = [_given(named(each._asdict(), names) | {"departed": None}) for each in self.swarms]
        orders = [named({"tick": t} | encode_order(order), names) for t, _, order in self.orders]
        return document | _given({
            "objective": self.objective.kind,
            "briefing": self.briefing,
            "opponent": dict(self.opponent),
            "hints": [_given(hint.dump(names)) for hint in self.hints],
            "ticks": self.ticks,
            "par": self.par and self.par._asdict(),
            "swarms": swarms or None,
            "orders": orders or None,
        })  # fmt: skip


def named(row: Json, names: Sequence[str | None]) -> Json:
    """A swarm or a timed order, with its cells' names in place of their ids."""
    return row | {key: names[row[key]] for key in ENDS if key in row}


def _given(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None}
