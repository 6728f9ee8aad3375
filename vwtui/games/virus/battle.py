"""A match of Virus Wars: the classic and standard rule sets over the core."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple, Self

from vwtui import checks
from vwtui.errors import Refused, UserError
from vwtui.game import Json, Outcome
from vwtui.games.virus.chronicle import Chronicle, Event
from vwtui.games.virus.core import CHOOSABLE_MOODS, MOOD_COST, NEUTRAL, Cell, VirusGame
from vwtui.games.virus.objective import PLAYER, Objective
from vwtui.games.virus.orders import FARTHEST, Attack, Move, Order, SetMood, Supply
from vwtui.games.virus.view import TEAMS, CellView, View, encode_cells, load_cell, view_cells
from vwtui.rng import Rng

RULE_SETS = ("standard", "classic")

_TURN_ORDERS = {seats: list(permutations(range(seats))) for seats in range(1, len(TEAMS) + 1)}


class Holding(NamedTuple):
    """What a team has. Holdings compare as the tick limit ranks them."""

    cells: int
    viruses: int


class Battle:
    """One game in progress; it fulfils `vwtui.game.Game`. A cell's id is its place in the list."""

    def __init__(
        self,
        core: VirusGame,
        rules: str,
        tick_limit: int | None,
        seed: int,
        objective: Objective | None = None,
    ) -> None:
        self.core = core
        self.rules = rules
        self.tick_limit = tick_limit
        self.objective = objective
        """In a mission it decides the game, in place of the rule set."""
        self.rng = Rng(seed)
        self.tick = 0
        colours = {cell.colour for cell in core.cells}
        self.seats = tuple(team for team in TEAMS if team in colours)
        self.supply_lines: dict[int, int] = {}
        self.chronicle = Chronicle(self.seats)
        self.holdings: list[Holding] = []
        self.outcome: Outcome | None = None
        self._cell_views: tuple[CellView, ...] | None = None
        self._take_stock()
        self._note_balance()

    @property
    def elapsed(self) -> float:
        return self.tick

    @property
    def cells(self) -> tuple[CellView, ...]:
        if self._cell_views is None:
            self._cell_views = view_cells(self.core.cells)
        return self._cell_views

    def briefing(self) -> Json:
        settings = {"rules": self.rules, "ticks": self.tick_limit, "teams": list(self.seats)}
        return settings | self._objective_key()

    def _objective_key(self) -> Json:
        return {"objective": self.objective.dump()} if self.objective else {}

    def to_move(self) -> list[int]:
        return [seat for seat, holding in enumerate(self.holdings) if holding.cells]

    def is_out(self, seat: int) -> bool:
        return not self.holdings[seat].cells

    def view(self, seat: int) -> View:
        return View(self.tick, self.seats[seat], self.cells, self.rules)

    def describe(self) -> Json:
        return {"rules": self.rules, "cells": encode_cells(self.cells)}

    def apply(self, seat: int, order: Order) -> None:
        refusal = "the game is over" if self.outcome else self.refusal(self.seats[seat], order)
        if refusal:
            raise Refused(refusal)
        self._carry_out(order)
        self._take_stock()

    def step(self, orders: Sequence[Sequence[Order]]) -> None:
        # With a fixed order of seats, one of them wins only 20 to 40% of games.
        turn_orders = _TURN_ORDERS[len(self.seats)]
        for seat in turn_orders[self.rng.next64() % len(turn_orders)]:
            colour = self.seats[seat]
            for order in orders[seat]:
                if self.refusal(colour, order) is None:
                    self._carry_out(order)
            if self.supply_lines:
                self._run_supply_lines(colour)
        self.core.tick()
        self.tick += 1
        self._take_stock()
        if self.tick % self.chronicle.stride == 0:
            self._note_balance()

    def refusal(self, colour: str, order: Order) -> str | None:
        """Why `colour` cannot give this order now, or None if it can."""
        cells = self.core.cells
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
            return None if order.cell in self.supply_lines else "it has no supply line"
        if not 0 <= order.target < len(cells):
            return f"there is no cell {order.target}"
        target = cells[order.target]
        if target is cell:
            return "a cell cannot send to itself"
        if isinstance(order, Supply) and self._wounds_own(cell, target):
            return "in classic rules that would wound your own cell"
        return None if cell.reaches(target) else "out of range"

    def send(self, cell: Cell, target: Cell) -> str:
        """Send `cell`'s population by this rule set, and name the kind of event that it was."""
        victim = target.colour
        if victim == cell.colour and self.rules == "standard":
            cell.reinforce(target)
            return "reinforce"
        cell.attack(target)
        if target.colour == victim:
            return "attack"
        return "wipe" if target.colour == NEUTRAL else "capture"

    def _wounds_own(self, cell: Cell, target: Cell) -> bool:
        return self.rules == "classic" and target.colour == cell.colour

    def _carry_out(self, order: Order) -> None:
        cell = self.core.cells[order.cell]
        if isinstance(order, Attack):
            target = self.core.cells[order.target]
            amount, victim = cell.viruses, target.colour
            kind = self.send(cell, target)
            if target.colour != victim:
                self.supply_lines.pop(order.target, None)
            self.chronicle.note_send(
                Event(self.tick, kind, cell.colour, order.cell, order.target, amount, victim)
            )
        elif isinstance(order, Move):
            cell.moveTo(order.x, order.y)
        elif isinstance(order, SetMood):
            cell.changeMood(order.mood)
            colour, number = cell.colour, order.cell
            self.chronicle.events.append(
                Event(self.tick, order.mood, colour, number, number, MOOD_COST, colour)
            )
        elif isinstance(order, Supply):
            self.supply_lines.pop(order.cell, None)
            if order.target is not None:
                self.supply_lines[order.cell] = order.target

    def _run_supply_lines(self, colour: str) -> None:
        cells = self.core.cells
        for source, target in list(self.supply_lines.items()):
            cell = cells[source]
            if cell.colour != colour:
                continue
            if self._wounds_own(cell, cells[target]):
                del self.supply_lines[source]
            elif cell.viruses and cell.reaches(cells[target]):
                self._carry_out(Attack(source, target))

    def _take_stock(self) -> None:
        self._cell_views = None
        self.holdings = []
        for team in self.seats:
            held = [cell.viruses for cell in self.core.cells if cell.colour == team]
            self.holdings.append(Holding(len(held), sum(held)))
        verdict = self._mission_verdict(self.objective) if self.objective else self._verdict()
        scores = tuple(holding.viruses for holding in self.holdings) if verdict else ()
        self.outcome = Outcome(verdict[0], scores, verdict[1]) if verdict else None

    def _note_balance(self) -> None:
        self.chronicle.note_balance(tuple(holding.viruses for holding in self.holdings))

    def _verdict(self) -> tuple[int | None, str] | None:
        """The winning seat and the reason, once the game is over."""
        alive = self.to_move()
        if not alive:
            return None, "No side has a cell left"
        if len(alive) == 1:
            team = self.seats[alive[0]]
            if self.rules == "standard":
                return alive[0], f"{team} is the last side with a cell"
            if self.core.checkVictory() == team:
                return alive[0], f"{team} holds every cell"
        if self.tick_limit is None or self.tick < self.tick_limit:
            return None
        best, second = sorted(self.holdings, reverse=True)[:2]
        if self.rules == "classic" or best == second:
            return None, "Nobody had won at the tick limit"
        seat = self.holdings.index(best)
        measure = "cells" if best.cells > second.cells else "viruses"
        return seat, f"{self.seats[seat]} has the most {measure} at the tick limit"

    def _mission_verdict(self, objective: Objective) -> tuple[int, str] | None:
        verdict = objective.verdict(self.core.cells, self.tick, self.tick_limit)
        if verdict is None:
            return None
        won, reason = verdict
        return 0 if won else max(range(1, len(self.seats)), key=self.holdings.__getitem__), reason

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.core = self.core.copy()
        twin.rng = Rng(self.rng.state)
        twin.supply_lines = self.supply_lines.copy()
        twin.chronicle = self.chronicle.copy()
        return twin

    def dump(self) -> Json:
        return {
            "rules": self.rules,
            "tick": self.tick,
            "tick_limit": self.tick_limit,
            "teams": list(self.seats),
            "rng": self.rng.state,
            "cells": [list(cell) for cell in self.cells],
            "supply_lines": [list(line) for line in self.supply_lines.items()],
            "chronicle": self.chronicle.dump(),
            **self._objective_key(),
        }

    @classmethod
    def load(cls, state: Json) -> Self:
        cells = [load_cell(row) for row in checks.array(state["cells"], "cells")]
        teams = tuple(team for team in TEAMS if team in checks.array(state["teams"], "teams"))
        if len(teams) < 2 or not cells or {cell.colour for cell in cells} - {NEUTRAL, *teams}:
            raise UserError("its cells and its teams do not agree")
        rules = checks.choice(state["rules"], "rule set", RULE_SETS)
        rng = checks.integer(state["rng"], "rng", high=2**64)
        battle = cls(VirusGame.of(cells), rules, None, rng)
        battle.seats = teams
        battle.tick = checks.integer(state["tick"], "tick")
        if state["tick_limit"] is not None:
            battle.tick_limit = checks.integer(state["tick_limit"], "tick_limit")
        for line in state["supply_lines"]:
            source, target = (checks.integer(end, "a line", high=len(cells) - 1) for end in line)
            if source == target:
                raise UserError(f"cell {source} supplies itself")
            battle.supply_lines[source] = target
        if "objective" in state:
            if PLAYER not in teams:
                raise UserError(f"it has an objective but no {PLAYER} team")
            battle.objective = Objective.load(state["objective"], len(cells))
        battle.chronicle = Chronicle.load(state["chronicle"], teams, len(cells))
        battle._take_stock()
        return battle
