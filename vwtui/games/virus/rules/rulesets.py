"""The rule sets. Whatever differs between them is decided here, and everything else asks."""

from collections.abc import Mapping, Sequence

from vwtui import checks
from vwtui.game import Briefing, Json
from vwtui.games.virus.core import (
    CHOOSABLE_MOODS,
    DEFAULT_RANGE,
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
from vwtui.games.virus.rules.standing import Standing
from vwtui.games.virus.rules.swarm import Swarm, SwarmCell, check_size
from vwtui.games.virus.rules.view import (
    AnyCell,
    CellView,
    SwarmCellView,
    SwarmView,
    View,
    copy_state,
    decode_cells,
    load_cell,
    view_cells,
)

DEFAULT_TICKS = 1_000


Verdict = tuple[int | None, str]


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
    terrains: tuple[str, ...] = ()
    """The kinds of map that it can be asked to deal."""
    travels = False
    """Whether a send flies as a swarm, and may be a share. If not, it lands whole and at once."""

    def deal(self, count: int, teams: int, seed: int, kind: str | None = None) -> list[Cell]:
        return mapgen.deal(count, teams, seed)

    def new_cell(self, x: float, y: float, colour: str, reach: float, size: float) -> Cell:
        return Cell(x, y, colour, reach)

    def winning_lead(self, cell_count: int) -> int | None:
        """The lead in points that ends the game. None if there are no points."""
        return None

    def numbers(self) -> Json:
        """What a bot is told of the rules, beside their name."""
        return {}

    def can_walk(self, cell: AnyCell) -> bool:
        """A cell that cannot still accepts a destination, and sets off once its mood changes."""
        return MOODS[cell.mood].speed > 0

    def reaches(self, cells: Sequence[Cell], source: int, target: int) -> bool:
        return source != target and cells[source].reaches(cells[target])

    def wounds_own(self, colour: str, target: AnyCell) -> bool:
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
        """Take the viruses out of `cell`, if they travel. If not, use `send`."""
        return None

    def tick(self, cells: Sequence[Cell]) -> None:
        """Let the cells breed, mend their defense and walk."""
        for cell in cells:
            cell.tick()

    def has_won(self, colour: str, cells: Sequence[AnyCell]) -> bool:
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
        measure = "points" if best[1] > second[1] else "cells" if best[2] > second[2] else "viruses"
        if measure == "viruses" and self.travels:  # the figure on screen counts swarms too
            measure = "viruses in cells"
        return seat, f"{teams[seat]} has the most {measure} at the tick limit"

    def view_cells(self, cells: Sequence[Cell]) -> tuple[CellView, ...]:
        return view_cells(cells)

    def view(
        self,
        tick: int,
        you: str,
        cells: tuple[CellView, ...],
        swarms: Sequence[Swarm],
        points: Mapping[str, int],
    ) -> View:
        return View(tick, you, cells, self.name)

    def decode_view(self, message: Json, you: str) -> View:
        return View(message["tick"], you, decode_cells(message), self.name)

    def dump_cell(self, cell: Cell, view: CellView) -> list[object]:
        return list(view)

    def load_cell(self, row: object) -> Cell:
        return load_cell(row).to_cell()

    def cell_seen_as(self, view: CellView) -> Cell:
        return view.to_cell()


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

    def has_won(self, colour: str, cells: Sequence[AnyCell]) -> bool:
        return all(cell.colour == colour for cell in cells)


class SwarmRules(RuleSet):
    """Viruses take time to travel, a team's whole territory has the range, and a lead wins."""

    name = "swarm"
    summary = "Viruses take time to fly: see an attack coming, and turn it."
    victory = "is the last side in the game"
    terrains = tuple(terrain.KINDS)
    travels = True

    def deal(self, count: int, teams: int, seed: int, kind: str | None = None) -> list[Cell]:
        cells = []
        for site in terrain.generate(kind, count, teams, seed):
            colour = NEUTRAL if site.seat is None else TEAMS[site.seat]
            cell = self.new_cell(site.x, site.y, colour, DEFAULT_RANGE, site.size)
            cell.viruses = site.garrison
            cell.moveTo(site.x, site.y)
            cells.append(cell)
        return cells

    def new_cell(self, x: float, y: float, colour: str, reach: float, size: float) -> Cell:
        return SwarmCell(x, y, colour, reach, size)

    def winning_lead(self, cell_count: int) -> int | None:
        return swarm.LEAD_PER_CELL * cell_count

    def numbers(self) -> Json:
        return swarm.numbers()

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

    def has_won(self, colour: str, cells: Sequence[AnyCell]) -> bool:
        """The last side may have nothing but a swarm in the air."""
        return {cell.colour for cell in cells} <= {NEUTRAL, colour}

    def view_cells(self, cells: Sequence[Cell]) -> tuple[CellView, ...]:
        views = view_cells(cells, SwarmCellView)
        for number, cell in enumerate(cells):
            if cell.size != 1:
                vars(views[number])["size"] = cell.size
        return views

    def view(
        self,
        tick: int,
        you: str,
        cells: tuple[CellView, ...],
        swarms: Sequence[Swarm],
        points: Mapping[str, int],
    ) -> View:
        return SwarmView.of((tick, you, cells, self.name), swarms, points)

    def decode_view(self, message: Json, you: str) -> View:
        cells = decode_cells(message, SwarmCellView)
        for entry, view in zip(message["cells"], cells, strict=True):
            vars(view)["size"] = entry["size"]
        swarms = [Swarm(*[entry[key] for key in Swarm._fields]) for entry in message["swarms"]]
        return self.view(message["tick"], you, cells, swarms, message["points"])

    def dump_cell(self, cell: Cell, view: CellView) -> list[object]:
        """With the range that it has when it is not Angry, and then its size."""
        assert isinstance(cell, SwarmCell)
        return [*view._replace(attackRange=cell.calm_range), cell.size]

    def load_cell(self, row: object) -> Cell:
        *fields, size = checks.array(row, "a cell")
        stored = load_cell(fields)
        cell = self.new_cell(
            stored.x, stored.y, stored.colour, stored.attackRange, check_size(size)
        )
        copy_state(stored, cell)
        return cell

    def cell_seen_as(self, view: CellView) -> Cell:
        """A view hides the range that an Angry cell will go back to, so it gets the usual one."""
        is_stretched = (view.mood, view.attackRange) == ("Angry", swarm.ANGRY_RANGE)
        return (view._replace(attackRange=DEFAULT_RANGE) if is_stretched else view).to_cell()


def _amount(cell: Cell, order: Attack) -> int:
    return int(cell.viruses * order.share) if isinstance(order, Send) else cell.viruses


STANDARD, SWARM = RuleSet(), SwarmRules()
RULE_SETS = {rule_set.name: rule_set for rule_set in (STANDARD, Classic(), SWARM)}


def rule_set_named(name: object) -> RuleSet:
    return RULE_SETS[checks.choice(name, "rule set", RULE_SETS)]


def decode_view(message: Json, briefing: Briefing) -> View:
    return rule_set_named(briefing.settings["rules"]).decode_view(message, briefing.you)
