"""The rule sets. Whatever differs between them is decided here, and everything else asks."""

import math
from collections.abc import Mapping, Sequence

from vwtui import checks
from vwtui.game import Json
from vwtui.games.virus.core import (
    CHOOSABLE_MOODS,
    MOOD_COST,
    MOODS,
    NEUTRAL,
    TEAMS,
    Cell,
    VirusGame,
)
from vwtui.games.virus.maps import mapgen, terrain
from vwtui.games.virus.rules import swarm
from vwtui.games.virus.rules.orders import FARTHEST, Attack, Move, Order, Send, SetMood, Supply
from vwtui.games.virus.rules.standing import Held, Standing
from vwtui.games.virus.rules.swarm import Swarm, SwarmCell, Trait

DEFAULT_TICKS = 1_000

Verdict = tuple[int | None, str]
"""The winning seat, or None for a draw; and the reason."""


class RuleSet:
    """The standard rules. Each other rule set is a subclass that overrides what differs."""

    name = "standard"
    summary = "A send lands at once, so quick hands count."
    reinforces = True
    """Whether a send to your own cell adds to it. If not, it is an attack."""
    drift: tuple[float, float] | None = None
    """Where cells head until they are told otherwise. None: they stay put."""
    leader_wins_at_limit = True
    person_ticks: int | None = DEFAULT_TICKS
    """The default tick limit when a person plays. Bots always have one."""
    most_teams_dealt = len(TEAMS)
    victory = "is the last side with a cell"
    last_tiebreak = "viruses"
    terrains: tuple[str, ...] = ()
    """The kinds of map that it can be asked to deal."""
    travels = False
    """Whether a send flies as a swarm. If not, it lands within its sender's turn."""
    splits_sends = False
    """Whether a cell can send a share of its viruses."""
    new_cell: type[Cell] = Cell
    traits: Mapping[str, Trait] = {}
    """The numbers that `new_cell` takes as keywords."""
    state: tuple[str, ...] = ()
    """The keys that these rules add to a snapshot, and to a view in the bot protocol."""

    def deal(self, count: int, teams: int, seed: int, kind: str | None = None) -> list[Cell]:
        return mapgen.deal(count, teams, seed)

    def winning_lead(self, cell_count: int) -> int | None:
        """The lead in points that ends the game. None if there are no points."""
        return None

    def numbers(self) -> Json:
        """What a bot is told of the rules at the start, so that it need not copy the manual."""
        return {}

    def describe_mood(self, mood: str) -> str:
        """What a mood is good for, in the few words that fit its button."""
        return f"def {MOODS[mood].max_defense:<2} spd {MOODS[mood].speed:g}"

    def capacity(self, size: float) -> int | None:
        """The population at which a cell stops breeding, or None if it never does."""
        return None

    def attack_needed(self, mood: str, strike: int) -> int:
        """How many viruses a calm cell must send to hit a cell in `mood` with `strike`."""
        return strike

    def territory(self, cells: Sequence[Held], colour: str) -> list[int]:
        """The cells that lend their range to the whole team. Here each has only its own."""
        return []

    def reaches(self, cells: Sequence[Cell], source: int, target: int) -> bool:
        return source != target and cells[source].reaches(cells[target])

    def wounds_own(self, colour: str, target: Held) -> bool:
        return not self.reinforces and target.colour == colour

    def refusal(self, cells: Sequence[Cell], colour: str, order: Order) -> str | None:
        """Why `colour` cannot give this order, or None if it can."""
        if not 0 <= order.cell < len(cells):
            return f"there is no cell {order.cell}"
        cell = cells[order.cell]
        if cell.colour != colour:
            return f"cell {order.cell} is not yours"
        if isinstance(order, Move):
            on_field = abs(order.x) <= FARTHEST and abs(order.y) <= FARTHEST
            return None if on_field else "that point is off the field"
        if isinstance(order, SetMood):
            if order.mood not in CHOOSABLE_MOODS:
                return "a cell can only turn Busy, Angry or Stoic"
            affords = cell.viruses >= MOOD_COST
            return None if affords else f"needs {MOOD_COST} viruses, has {cell.viruses}"
        if order.target is None:
            return None
        if not 0 <= order.target < len(cells):
            return f"there is no cell {order.target}"
        if order.target == order.cell:
            return "a cell cannot send to itself"
        if isinstance(order, Supply) and self.wounds_own(colour, cells[order.target]):
            return f"in {self.name} rules that would wound your own cell"
        return None if self.reaches(cells, order.cell, order.target) else "out of range"

    def send(self, cell: Cell, target: Cell) -> str:
        """Send `cell`'s population, and return the kind of event that it made."""
        sent, cell.viruses = cell.viruses, 0
        if target.colour == cell.colour and self.reinforces:
            target.viruses += sent
            return "reinforce"
        return target.take_strike(cell.colour, sent)

    def launch(self, cell: Cell, target: Cell, order: Attack, tick: int) -> Swarm | None:
        """Returns the swarm that leaves `cell`, or None under rules whose sends land at once."""
        return None

    def has_won(self, colour: str, cells: Sequence[Held]) -> bool:
        return {cell.colour for cell in cells} - {NEUTRAL} == {colour}

    def verdict(self, cells: Sequence[Cell], standing: Standing) -> Verdict | None:
        """The winning seat and the reason, once the game is over."""
        teams, alive = standing.teams, standing.alive
        if not alive:
            return None, "No side has a cell left"
        if len(alive) == 1 and self.has_won(teams[alive[0]], cells):
            return alive[0], f"{teams[alive[0]]} {self.victory}"
        if standing.leader is not None:
            return standing.leader, f"{teams[standing.leader]} has won the tug of war"
        if not standing.at_limit:
            return None
        ranks = [
            (seat in alive, standing.points.get(team, 0), *standing.holdings[seat])
            for seat, team in enumerate(teams)
        ]
        best, second = sorted(ranks, reverse=True)[:2]
        if best == second or not self.leader_wins_at_limit:
            return None, "Nobody had won at the tick limit"
        seat = ranks.index(best)
        measures = zip(("points", "cells"), best[1:], second[1:], strict=False)
        measure = next((name for name, own, other in measures if own > other), self.last_tiebreak)
        return seat, f"{teams[seat]} has the most {measure} at the tick limit"


class Classic(RuleSet):
    """The core to the letter, as `VirusGame` deals and plays it."""

    name = "classic"
    summary = "Cells drift to the centre, and you must take them all."
    reinforces = False
    drift = (0, 0)
    leader_wins_at_limit = False
    person_ticks = None
    most_teams_dealt = 2
    victory = "holds every cell"

    def deal(self, count: int, teams: int, seed: int, kind: str | None = None) -> list[Cell]:
        return VirusGame(count, seed).cells

    def has_won(self, colour: str, cells: Sequence[Held]) -> bool:
        return all(cell.colour == colour for cell in cells)


class SwarmRules(RuleSet):
    """Viruses take time to travel, a team's whole territory has the range, and a lead wins."""

    name = "swarm"
    summary = "Viruses take time to fly: see an attack coming, and turn it."
    victory = "is the last side in the game"
    terrains = tuple(terrain.KINDS)
    last_tiebreak = "viruses in cells"  # and not those in the air
    travels = splits_sends = True
    new_cell = SwarmCell
    traits = swarm.TRAITS
    state = "points", "swarms"

    def deal(self, count: int, teams: int, seed: int, kind: str | None = None) -> list[Cell]:
        cells: list[Cell] = []
        for site in terrain.generate(kind, count, teams, seed):
            colour = NEUTRAL if site.seat is None else TEAMS[site.seat]
            cell = SwarmCell(site.x, site.y, colour, site.reach, size=site.size)
            cell.set_mood(site.mood)
            cell.viruses, cell.defense = site.garrison, site.defense
            cell.moveTo(site.x, site.y)
            cells.append(cell)
        return cells

    def winning_lead(self, cell_count: int) -> int | None:
        return swarm.LEAD_PER_CELL * cell_count

    def numbers(self) -> Json:
        return {
            "speed": swarm.SPEED,
            "angrySpeed": swarm.ANGRY_SPEED,
            "angryRange": swarm.ANGRY_RANGE,
            "angryPercent": swarm.ANGRY_PERCENT,
            "stoicPercent": swarm.STOIC_PERCENT,
            "capacity": swarm.CAPACITY,
            "moodCost": MOOD_COST,
            "moods": {
                name: {"growth": mood.growth, "speed": mood.speed, "maxDefense": mood.max_defense}
                for name, mood in MOODS.items()
            },
        }

    def describe_mood(self, mood: str) -> str:
        return {
            "Busy": "breeds most",
            "Angry": f"range {swarm.ANGRY_RANGE:g}, fast",
            "Stoic": f"hits do {swarm.STOIC_PERCENT}%",
        }[mood]

    def capacity(self, size: float) -> int | None:
        return swarm.capacity_of(size)

    def attack_needed(self, mood: str, strike: int) -> int:
        return math.ceil(strike * 100 / swarm.STOIC_PERCENT) if mood == "Stoic" else strike

    def territory(self, cells: Sequence[Held], colour: str) -> list[int]:
        return [number for number, cell in enumerate(cells) if cell.colour == colour]

    def reaches(self, cells: Sequence[Cell], source: int, target: int) -> bool:
        colour, goal = cells[source].colour, cells[target]
        if goal.colour == colour or cells[source].reaches(goal):
            return source != target
        return any(cell.colour == colour and cell.reaches(goal) for cell in cells)

    def refusal(self, cells: Sequence[Cell], colour: str, order: Order) -> str | None:
        refusal = super().refusal(cells, colour, order)
        if refusal or not isinstance(order, Attack):
            return refusal
        if isinstance(order, Send) and not 0 < order.share <= 1:
            return "a share must be above 0 and at most 1"
        return None if _amount(cells[order.cell], order) else "no viruses to send"

    def launch(self, cell: Cell, target: Cell, order: Attack, tick: int) -> Swarm | None:
        sent, angry = _amount(cell, order), cell.mood == "Angry"
        cell.viruses -= sent
        arrives = tick + swarm.flight_ticks(cell.distance(target), cell.mood)
        return Swarm(cell.colour, sent, order.cell, order.target, arrives, tick, angry)

    def has_won(self, colour: str, cells: Sequence[Held]) -> bool:
        """Whether no rival has a cell. The winner may have only a swarm in the air."""
        return {cell.colour for cell in cells} <= {NEUTRAL, colour}


def _amount(cell: Cell, order: Attack) -> int:
    return int(cell.viruses * order.share) if isinstance(order, Send) else cell.viruses


STANDARD, SWARM = RuleSet(), SwarmRules()
RULE_SETS = {rule_set.name: rule_set for rule_set in (SWARM, STANDARD, Classic())}
DEFAULT_RULES = SWARM
"""What Virus Wars is played by, unless the player or a map says otherwise."""


def rule_set_named(name: object) -> RuleSet:
    return RULE_SETS[checks.choice(name, "rule set", RULE_SETS)]


def rule_set_of_map(name: str | None) -> RuleSet:
    """A map that names no rules is standard, so that a stored map keeps its meaning."""
    return rule_set_named(name) if name else STANDARD
