"""A match of Virus Wars: its cells, supply lines and turn order, played by a rule set."""

from collections.abc import Sequence
from itertools import permutations
from operator import attrgetter
from typing import Self

from vwtui import checks
from vwtui.errors import Refused, UserError
from vwtui.game import Json, Outcome, Refusal
from vwtui.games.virus.core import DEFAULT_RANGE, MOODS, NEUTRAL, TEAMS, Cell, VirusGame
from vwtui.games.virus.rules.objective import PLAYER, Objective
from vwtui.games.virus.rules.orders import Attack, Move, Order, Resign, SetMood, Supply, TimedOrder
from vwtui.games.virus.rules.rulesets import DEFAULT_TICKS, RuleSet, Verdict, rule_set_named
from vwtui.games.virus.rules.standing import Holding, Standing, holdings_of, points_gained
from vwtui.games.virus.rules.stats import Event, Stats
from vwtui.games.virus.rules.swarm import Swarm, land
from vwtui.games.virus.rules.view import CellView, Points, View, cell_fields, view_cells
from vwtui.rng import Rng

_TURN_ORDERS = {seats: list(permutations(range(seats))) for seats in range(1, len(TEAMS) + 1)}


class Battle:
    """One game in progress; it fulfils `vwtui.game.Game`. A cell's id is its place in the list."""

    def __init__(
        self,
        cells: list[Cell],
        rule_set: RuleSet,
        tick_limit: int | None,
        seed: int,
        objective: Objective | None = None,
        winning_lead: int | None = None,
    ) -> None:
        """`winning_lead` replaces the rule set's own, where that has points at all."""
        self.core = VirusGame.of(cells)
        self.rule_set = rule_set
        self.tick_limit = tick_limit
        self.objective = objective
        """A mission's objective, which decides the game in place of the rule set."""
        self.rng = Rng(seed)
        self.tick = 0
        colours = {cell.colour for cell in cells}
        self.seats = tuple(team for team in TEAMS if team in colours)
        self.supply_lines: dict[int, int] = {}
        self.swarms: list[Swarm] = []
        self.timed_orders: tuple[TimedOrder, ...] = ()
        """The mission's orders that are still to come."""
        usual_lead = rule_set.winning_lead(len(cells))
        self.winning_lead = usual_lead and (winning_lead or usual_lead)
        self.points = dict.fromkeys(self.seats, 0) if usual_lead else {}
        self.stats = Stats(self.seats)
        self.holdings: list[Holding] = []
        self.standing: Standing
        self.resigned: int | None = None
        """The seat whose resignation ended the game."""
        self.outcome: Outcome | None = None
        self._cell_views: tuple[CellView, ...] | None = None
        self._update_standing()
        self.stats.note_balance(self.holdings)

    @property
    def elapsed(self) -> float:
        return self.tick

    @property
    def cells(self) -> tuple[CellView, ...]:
        if self._cell_views is None:
            self._cell_views = view_cells(self.core.cells, self.rule_set)
        return self._cell_views

    @property
    def forces(self) -> tuple[int, ...]:
        """Each seat's viruses, in its cells and in the air."""
        viruses = [holding.viruses for holding in self.holdings]
        for swarm in self.swarms:
            viruses[self.seats.index(swarm.colour)] += swarm.viruses
        return tuple(viruses)

    @property
    def scripted(self) -> set[int]:
        """The cells that a timed order still to come sends from, sends to or changes."""
        return {cell for timed in self.timed_orders for cell in timed.cells}

    def briefing(self) -> Json:
        settings: Json = {"rules": self.rule_set.name, "ticks": self.tick_limit}
        settings |= {"teams": list(self.seats), **self.rule_set.numbers()}
        return settings | self._ways_to_win()

    def _ways_to_win(self) -> Json:
        ways = {"lead": self.winning_lead, "objective": self.objective and self.objective.dump()}
        return {key: value for key, value in ways.items() if value}

    def to_move(self) -> list[int]:
        return [seat for seat, holding in enumerate(self.holdings) if holding.cells]

    def is_out(self, seat: int) -> bool:
        return seat not in self.standing.alive

    def view(self, seat: int) -> View:
        you, rules, swarms = self.seats[seat], self.rule_set.name, tuple(self.swarms)
        # This is faster than View(...), and runs for each seat in every tick.
        return tuple.__new__(View, (self.tick, you, self.cells, rules, swarms, Points(self.points)))

    def describe(self) -> Json:
        return {"rules": self.rule_set.name, **self.view(0).encode()}

    def apply(self, seat: int, order: Order | Resign) -> None:
        if self.outcome:
            raise Refused("the game is over")
        if isinstance(order, Resign):
            self._resign(seat)
        elif refusal := self.refusal(self.seats[seat], order):
            raise Refused(refusal)
        else:
            self._carry_out(order)
        self._update_standing()

    def _resign(self, seat: int) -> None:
        """If others are left to play on, the seat's cells turn neutral and its swarms vanish."""
        if self.is_out(seat):
            raise Refused("you are out of the game")
        if len(self.standing.alive) <= 2 or (self.objective and self.seats[seat] == PLAYER):
            self.resigned = seat
            return
        colour = self.seats[seat]
        self.swarms = [swarm for swarm in self.swarms if swarm.colour != colour]
        for number, cell in enumerate(self.core.cells):
            if cell.colour == colour:
                cell.colour = NEUTRAL
                self.supply_lines.pop(number, None)

    def step(self, orders: Sequence[Sequence[Order]]) -> list[Refusal]:
        # With a fixed order of seats, one of them wins only 20 to 40% of games.
        turn_orders = _TURN_ORDERS[len(self.seats)]
        return self.play_tick(turn_orders[self.rng.next64() % len(turn_orders)], orders)

    def play_tick(self, seats: Sequence[int], orders: Sequence[Sequence[Order]]) -> list[Refusal]:
        """One tick, in which the seats take their turns in the order given."""
        if self.timed_orders:
            self._give_timed_orders()
        refusals = []
        for seat in seats:
            colour = self.seats[seat]
            for order in orders[seat]:
                if why := self.refusal(colour, order):
                    refusals.append(Refusal(seat, order, why))
                else:
                    self._carry_out(order)
            if self.supply_lines:
                self._run_supply_lines(colour)
        self._tick_cells()
        self.tick += 1
        if self.swarms:
            self._land_swarms()
        self._update_standing(scoring=True)
        if self.tick % self.stats.stride == 0:
            self.stats.note_balance(self.holdings)
        return refusals

    def _give_timed_orders(self) -> None:
        for tick, colour, order in self.timed_orders:
            if tick == self.tick and not self.refusal(colour, order):
                self._carry_out(order)
        self.timed_orders = tuple(each for each in self.timed_orders if each.tick > self.tick)

    def _tick_cells(self) -> None:
        self.core.tick()

    def _count_holdings(self) -> list[Holding]:
        return holdings_of(self.seats, self.core.cells)

    def refusal(self, colour: str, order: Order) -> str | None:
        """Why `colour` cannot give this order now, or None if it can."""
        refusal = self.rule_set.refusal(self.core.cells, colour, order)
        if refusal is None and isinstance(order, Supply) and order.target is None:
            return None if order.cell in self.supply_lines else "it has no supply line"
        return refusal

    def reaches(self, source: int, target: int) -> bool:
        return self.rule_set.reaches(self.core.cells, source, target)

    def incoming(self, cell: int) -> list[Swarm]:
        return [swarm for swarm in self.swarms if swarm.target == cell]

    def _carry_out(self, order: Order) -> None:
        cell = self.core.cells[order.cell]
        if isinstance(order, Attack):
            self._send(cell, self.core.cells[order.target], order)
        elif isinstance(order, Move):
            cell.moveTo(order.x, order.y)
        elif isinstance(order, SetMood):
            cell.changeMood(order.mood)
        elif isinstance(order, Supply):
            self.supply_lines.pop(order.cell, None)
            if order.target is not None:
                self.supply_lines[order.cell] = order.target

    def _send(self, cell: Cell, target: Cell, order: Attack) -> None:
        if swarm := self.rule_set.launch(cell, target, order, self.tick):
            self.swarms.append(swarm)
            return
        amount, victim = cell.viruses, target.colour
        kind = self.rule_set.send(cell, target)
        self._note(Event(self.tick, kind, cell.colour, order.cell, order.target, amount, victim))

    def _land_swarms(self) -> None:
        arriving: dict[int, list[Swarm]] = {}
        flying = []
        for swarm in self.swarms:
            if swarm.arrives > self.tick:
                flying.append(swarm)
            else:
                arriving.setdefault(swarm.target, []).append(swarm)
        self.swarms = flying
        for target, swarms in arriving.items():
            self._land(target, swarms)

    def _land(self, target: int, swarms: Sequence[Swarm]) -> None:
        cell = self.core.cells[target]
        victim = cell.colour
        kind, colour, amount = land(cell, swarms)
        if kind != "reinforce":  # the swarm on screen has shown a reinforcement already
            self._note(Event(self.tick, kind, colour, swarms[0].source, target, amount, victim))

    def _note(self, landing: Event) -> None:
        self.stats.note(landing)
        if self.core.cells[landing.target].colour != landing.victim:
            self.supply_lines.pop(landing.target, None)

    def _run_supply_lines(self, colour: str) -> None:
        cells = self.core.cells
        for source, target in list(self.supply_lines.items()):
            cell = cells[source]
            if cell.colour != colour:
                continue
            if self.rule_set.wounds_own(colour, cells[target]):
                self.supply_lines.pop(source, None)  # an earlier line may have ended it already
            elif cell.viruses and self.reaches(source, target):
                self._carry_out(Attack(source, target))

    def _update_standing(self, *, scoring: bool = False) -> None:
        self._cell_views = None
        self.holdings = self._count_holdings()
        if scoring and self.points:
            seat, gained = points_gained(self.holdings)
            self.points[self.seats[seat]] += gained
        alive = []
        for seat, team in enumerate(self.seats):
            if self.holdings[seat].cells or team in [swarm.colour for swarm in self.swarms]:
                alive.append(seat)
        at_limit = self.tick_limit is not None and self.tick >= self.tick_limit
        self.standing = Standing(
            self.seats, self.holdings, alive, self.points, self.winning_lead, at_limit
        )
        verdict = self._verdict()
        scores = tuple(holding.viruses for holding in self.holdings) if verdict else ()
        self.outcome = Outcome(verdict[0], scores, verdict[1]) if verdict else None

    def _verdict(self) -> Verdict | None:
        """The winning seat and the reason, once the game is over."""
        cells, holdings = self.core.cells, self.holdings
        if self.resigned is not None:
            others = [seat for seat in range(len(self.seats)) if seat != self.resigned]
            winner = max(others, key=lambda seat: (not self.is_out(seat), holdings[seat]))
            return winner, f"{self.seats[self.resigned]} resigned"
        if self.objective is None:
            return self.rule_set.verdict(cells, self.standing)
        if (verdict := self.objective.verdict(cells, self.standing, self.tick)) is None:
            return None
        won, reason = verdict
        return 0 if won else max(range(1, len(self.seats)), key=holdings.__getitem__), reason

    def dump(self) -> Json:
        extra = {"swarms": list(map(list, self.swarms)), "points": dict(self.points)}
        timed = [each.dump() for each in self.timed_orders]
        return {
            "rules": self.rule_set.name,
            "tick": self.tick,
            "tick_limit": self.tick_limit,
            "teams": list(self.seats),
            "rng": self.rng.state,
            "cells": self._dump_cells(),
            "supply_lines": [list(line) for line in self.supply_lines.items()],
            "chronicle": self.stats.dump(),
            **{key: extra[key] for key in self.rule_set.state},
            **({"timed_orders": timed} if timed else {}),
            **({} if self.resigned is None else {"resigned": self.resigned}),
            **self._ways_to_win(),
        }

    def _dump_cells(self) -> list[list[object]]:
        keys = cell_fields(self.rule_set)
        rows, place = list(map(list, map(attrgetter(*keys), self.cells))), keys.index("attackRange")
        for row, cell in zip(rows, self.core.cells, strict=True):
            # Anger may have stretched the range, and will stretch it again when it is loaded.
            row[place] = getattr(cell, "calm_range", cell.attackRange)
        return rows

    @classmethod
    def load(cls, state: Json) -> Self:
        rule_set = rule_set_named(state["rules"])
        cells = [_load_cell(row, rule_set) for row in checks.array(state["cells"], "cells")]
        teams = tuple(team for team in TEAMS if team in checks.array(state["teams"], "teams"))
        if len(teams) < 2 or not cells or {cell.colour for cell in cells} - {NEUTRAL, *teams}:
            raise UserError("its cells and its teams do not agree")
        rng = checks.integer(state["rng"], "rng", high=2**64)
        battle = cls(cells, rule_set, None, rng)
        battle.seats = teams
        battle.tick = checks.integer(state["tick"], "tick")
        if state["tick_limit"] is not None:
            battle.tick_limit = checks.integer(state["tick_limit"], "tick_limit")
        for line in state["supply_lines"]:
            source, target = (checks.integer(end, "a line", high=len(cells) - 1) for end in line)
            if source == target:
                raise UserError(f"cell {source} supplies itself")
            battle.supply_lines[source] = target
        if rule_set.state:
            battle._load_swarms_and_points(state)
        if "objective" in state:
            if PLAYER not in teams:
                raise UserError(f"it has an objective but no {PLAYER} team")
            battle.objective = Objective.load(state["objective"], len(cells))
        if "resigned" in state:
            battle.resigned = checks.integer(state["resigned"], "resigned", high=len(teams) - 1)
        battle._update_standing()
        held = {team: holding.cells for team, holding in zip(teams, battle.holdings, strict=True)}
        battle.stats = Stats.load(state["chronicle"], held, len(cells))
        return battle

    @classmethod
    def seen_in(cls, view: View, settings: Json) -> Self:
        """The position in a bot's view, which shows neither supply lines nor who goes first."""
        rule_set = rule_set_named(view.rules)
        cells = list(map(_cell_seen_as, view.cells))
        goal = settings.get("objective") and Objective.load(settings["objective"], len(cells))
        battle = cls(cells, rule_set, None, view.tick, goal, settings.get("lead"))
        battle.seats = tuple(settings.get("teams") or view.points or battle.seats)
        battle.tick = view.tick
        battle.tick_limit = settings.get("ticks") or view.tick + DEFAULT_TICKS
        battle.swarms, battle.points = list(view.swarms), dict(view.points)
        battle.stats = Stats(battle.seats)
        battle._update_standing()
        return battle

    def _load_swarms_and_points(self, state: Json) -> None:
        rows = checks.array(state["swarms"], "swarms")
        self.swarms = [Swarm.load(row, self.tick, len(self.core.cells)) for row in rows]
        if not {swarm.colour for swarm in self.swarms} <= set(self.seats):
            raise UserError("its swarms and its teams do not agree")
        rows = checks.array(state.get("timed_orders", []), "timed_orders")
        self.timed_orders = tuple(TimedOrder.load(r, self.tick, len(self.core.cells)) for r in rows)
        self.points = {team: checks.integer(state["points"][team], "points") for team in self.seats}
        self.winning_lead = checks.integer(state["lead"], "lead", low=1)


def _load_cell(row: object, rule_set: RuleSet) -> Cell:
    """Loads a cell. A trait that is newer than the snapshot takes its default."""
    keys = cell_fields(rule_set)
    stored = dict(zip(keys, checks.array(row, "a cell", len(keys)), strict=False))
    for key in ("x", "y", "dx", "dy", "attackRange"):
        checks.number(stored[key], key)
    for key in ("viruses", "defense", "maxDefense"):
        stored[key] = checks.integer(stored[key], key)
    stored["colour"] = checks.choice(stored["colour"], "colour", (NEUTRAL, *TEAMS))
    stored["mood"] = checks.choice(stored["mood"], "mood", MOODS)
    for key in stored.keys() & rule_set.traits:
        stored[key] = rule_set.traits[key].check(stored[key], key)
    return CellView(**stored, rules=rule_set.name).to_cell()


def _cell_seen_as(view: CellView) -> Cell:
    """Rebuilds a cell. A view hides an Angry cell's calm range, so the usual one is assumed."""
    usual = view._replace(attackRange=DEFAULT_RANGE).to_cell()
    return usual if usual.attackRange == view.attackRange else view.to_cell()
