"""What will happen if nobody gives another order: the engine's own ticks, played on a copy."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple, Self

from vwtui.games.virus.core import NEUTRAL, Cell, VirusGame
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack, Order
from vwtui.games.virus.rules.standing import Holding, holdings_of
from vwtui.games.virus.rules.stats import Stats
from vwtui.games.virus.rules.swarm import Swarm
from vwtui.games.virus.rules.view import has_destination
from vwtui.rng import Rng

HORIZON = 60
"""How many ticks a supply line is followed for, or more if a swarm in the air lands later."""
MOST_WORK = 20_000
"""A forecast stops after this much work, so as not to slow a click. One cell's tick is 1."""


class State(NamedTuple):
    """A cell, some ticks from now. A field is None where the draw of who goes first decides it."""

    ticks: int
    colour: str | None
    viruses: int | None


class Landing(NamedTuple):
    cell: Cell
    """The cell as it is just before the swarms land."""
    swarms: Sequence[Swarm]


class Rehearsal(Battle):
    """A copy of a battle to try orders on. It cannot tell whose orders will go first.

    A cell that neither sends nor is sent to keeps its colour, so it is not copied and is left out
    of the tick. That makes the cost depend on the fight, and hardly on the size of the map.
    """

    def __init__(self, battle: Battle, watched: Iterable[int]) -> None:
        """Only the `watched` cells are forecast, and an order may name no other."""
        vars(self).update(vars(battle))
        cells, lines = battle.core.cells, battle.supply_lines
        self.owners = {number: cells[number].colour for number in watched}
        self.landings: dict[int, dict[int, Landing]] = {number: {} for number in self.owners}
        """The landings on each watched cell, by the ticks from now."""
        self.rng, self.stats, self.began = Rng(), Stats(self.seats), self.tick
        involved = {*self.owners, *lines, *lines.values(), *(s.target for s in self.swarms)}
        involved |= self.scripted
        teams = self.seats if lines or self.timed_orders else ()
        self._lenders = [n for team in teams for n in self.rule_set.territory(cells, team)]
        # A cell that lends its range may walk, and bring a later send's target into reach.
        involved.update(n for n in self._lenders if has_destination(cells[n]))
        self._involved = sorted(involved)
        self._detach()
        counts = zip(battle.holdings, holdings_of(self.seats, self._copies), strict=True)
        self._left_out = [Holding(a.cells - b.cells, a.viruses - b.viruses) for a, b in counts]

    def _detach(self) -> None:
        cells = list(self.core.cells)
        for number in self._involved:
            cells[number] = cells[number].copy()
        self.core, self._copies = VirusGame.of(cells), [cells[n] for n in self._involved]
        self.supply_lines, self.points = dict(self.supply_lines), dict(self.points)
        self.swarms, self._cell_views = list(self.swarms), None

    def _tick_cells(self) -> None:
        for cell in self._copies:
            cell.tick()

    def _count_holdings(self) -> list[Holding]:
        counts = zip(self._left_out, holdings_of(self.seats, self._copies), strict=True)
        return [Holding(a.cells + b.cells, a.viruses + b.viruses) for a, b in counts]

    def _land(self, target: int, swarms: Sequence[Swarm]) -> None:
        if target in self.landings:
            landing = Landing(self.core.cells[target].copy(), swarms)
            self.landings[target][self.tick - self.began] = landing
        super()._land(target, swarms)

    def give(self, order: Order) -> None:
        """Carry out an order that the battle would not refuse."""
        self.stats.events.clear()
        self._carry_out(order)
        if self.stats.events:  # a cell that has changed hands may end the game
            self._update_standing()

    def give_allowed(self, seat: int, orders: Iterable[Order]) -> list[Order]:
        """Carries out those orders that the battle would not refuse, and returns them."""
        given = []
        for order in orders:
            if not self.refusal(self.seats[seat], order):
                self.give(order)
                given.append(order)
        return given

    def turn_orders(self) -> list[tuple[int, ...]]:
        """The orders of turns that could each end the next tick differently.

        Only sends that land at once can get in each other's way, and only if they share a cell.
        """
        seats = range(len(self.seats))
        if self.rule_set.travels:
            return [tuple(seats)]
        cells, lines = self.core.cells, self.supply_lines.items()
        ends = [{n for a, b in lines if cells[a].colour == t for n in (a, b)} for t in self.seats]
        racing = {a for a, b in permutations(seats, 2) if ends[a] & ends[b]}
        others = [seat for seat in seats if seat not in racing]
        return [(*order, *others) for order in permutations(racing)]

    def play_each(self, turn_orders: Sequence[Sequence[int]]) -> Iterator[Self]:
        """Yields the battle a tick later for each order of turns. The last is this one, changed."""
        for turn_order in turn_orders:
            future = self
            if turn_order is not turn_orders[-1]:
                future = copy.copy(self)
                future._detach()
            future.play_tick(turn_order, [()] * len(self.seats))
            yield future

    def work_of_a_tick(self) -> int:
        """Estimates a tick's cost. A line costs most if it must search for a cell in range."""
        cells, lines = self.core.cells, self.supply_lines
        searches = sum(cells[a].colour != cells[b].colour for a, b in lines.items())
        searched = searches * len(cells) if self._lenders else 0
        return 40 + len(self._copies) + 15 * len(lines) + (len(self.swarms) + searched) // 4

    def position(self) -> object:
        """A key that is equal for two futures of one rehearsal if they will go on alike."""
        cells = [(cell.colour, cell.viruses, cell.defense) for cell in self._copies]
        return self.tick, *cells, *self.supply_lines


def after(battle: Battle, seat: int = 0, orders: Iterable[Order] = ()) -> Rehearsal:
    """A whole copy to play on from, in which the seat has given those orders that it can."""
    rehearsal = Rehearsal(battle, range(len(battle.core.cells)))
    rehearsal.give_allowed(seat, orders)
    return rehearsal


def contested(battle: Battle) -> dict[int, str]:
    """The only cells that can change hands, each with a rival that sends or will send to it."""
    cells, lines = battle.core.cells, battle.supply_lines
    aims = [(o.target, colour) for _, colour, o in battle.timed_orders if isinstance(o, Attack)]
    aims += [(swarm.target, swarm.colour) for swarm in battle.swarms]
    found = {target: colour for target, colour in aims if colour != cells[target].colour}
    found |= {b: cells[a].colour for a, b in lines.items() if cells[a].colour != cells[b].colour}
    # A cell that is taken in its captor's turn may fire its old line once more, for the captor.
    for cell in () if battle.rule_set.travels else list(found):
        while cell in lines and lines[cell] not in found:
            found[lines[cell]], cell = found[cell], lines[cell]
    return found


class Forecast:
    """A rehearsal played on, under every draw, until the fate of its watched cells is known."""

    def __init__(self, rehearsal: Rehearsal, at_least: int = 0, horizon: int = HORIZON) -> None:
        """`at_least` is how many ticks to play even if nothing can change hands any more."""
        self.landings, self._owners = rehearsal.landings, rehearsal.owners
        self.states: dict[int, list[State]] = {number: [] for number in self._owners}
        """The states of each watched cell, by the ticks from now."""
        self.ticks = spent = 0
        horizon = max([horizon, *(swarm.arrives - rehearsal.tick for swarm in rehearsal.swarms)])
        futures = [rehearsal]
        while True:
            self._note(futures)
            going = [future for future in futures if not future.outcome]
            self.unsettled = {n for future in going for n in contested(future) if n in self.states}
            """The watched cells that may yet change hands after the last tick played."""
            self.game_ends = not going
            """Whether the game is over by then, whatever the draw."""
            if not going or self.ticks >= (horizon if self.unsettled else at_least):
                seats = {future.outcome.winner for future in futures if future.outcome}
                self.winners = {rehearsal.seats[seat] for seat in seats if seat is not None}
                break
            draws = [(future, future.turn_orders()) for future in going]
            work = sum(future.work_of_a_tick() * len(orders) for future, orders in draws)
            if self.ticks and spent + work > MOST_WORK:
                break
            futures = [future for future in futures if future.outcome]
            futures += [later for future, orders in draws for later in future.play_each(orders)]
            if len(futures) > 1:
                futures = list({future.position(): future for future in futures}.values())
            self.ticks, spent = self.ticks + 1, spent + work

    def _note(self, futures: Sequence[Rehearsal]) -> None:
        first, *others = (future.core.cells for future in futures)
        for number, states in self.states.items():
            state = State(self.ticks, first[number].colour, first[number].viruses)
            for cells in others:
                if cells[number].colour != state.colour:
                    state = State(self.ticks, None, None)
                elif cells[number].viruses != state.viruses:
                    state = state._replace(viruses=None)
            states.append(state)

    def changes(self, cell: int) -> list[State]:
        """Lists each time that the cell changes hands, up to the first that the draw decides."""
        found, owner = list[State](), self._owners[cell]
        for state in self.states[cell]:
            if state.colour != owner:
                found.append(state)
                if state.colour is None:
                    break
                owner = state.colour
        return found

    def outlasts(self, battle: Battle, cell: int) -> bool:
        """Whether the cell falls in `battle`, and this forecast is sure of it beyond that tick."""
        falls = forecast(battle, [cell]).changes(cell)
        is_safe = cell not in self.unsettled and not self.game_ends
        return bool(falls) and (is_safe or falls[0].ticks <= self.ticks)


def forecast(battle: Battle, watched: Iterable[int], *orders: Order) -> Forecast:
    rehearsal = Rehearsal(battle, watched)
    for order in orders:
        rehearsal.give(order)
    return Forecast(rehearsal)


class Threat(NamedTuple):
    cell: int
    colour: str
    """The team that takes the cell, or else the attacker that sends most."""
    viruses: int
    """That team's swarms: all that land until it falls, or else those now in the air.

    It is 0 where sends land at once, since the threat is then a supply line.
    """
    ticks: int
    """The ticks until the cell falls, or else until the first of those swarms lands."""
    fall: State | None
    """The cell as it changes hands."""
    holds_for: int | None = None
    """If the cell is still under attack when the forecast ends, the ticks until then."""

    @property
    def is_open(self) -> bool:
        """Whether the draw of who goes first decides who takes the cell."""
        return self.fall is not None and self.fall.colour is None


def threats(battle: Battle) -> dict[int, Threat]:
    """The cells that will change hands or that a rival's swarm will strike, the soonest first."""
    if not (rivals := contested(battle)):
        return {}
    future, found = forecast(battle, rivals), []
    inbound: dict[int, list[Swarm]] = {cell: [] for cell in rivals}
    for swarm in battle.swarms:
        lands = not future.game_ends or swarm.arrives <= battle.tick + future.ticks
        if lands and swarm.colour != battle.core.cells[swarm.target].colour:
            inbound[swarm.target].append(swarm)
    for cell, swarms in sorted(inbound.items()):
        if changes := future.changes(cell):
            fall, landings = changes[0], future.landings[cell].items()
            sent = _totals(s for when, each in landings if when <= fall.ticks for s in each.swarms)
            del sent[battle.core.cells[cell].colour]
            colour = max(sent, key=sent.__getitem__, default=rivals[cell])
            colour = fall.colour if fall.colour and fall.colour != NEUTRAL else colour
            found.append(Threat(cell, colour, sent[colour], fall.ticks, fall))
        elif swarms:
            ((colour, viruses),) = _totals(swarms).most_common(1)
            first = min(swarm.arrives for swarm in swarms if swarm.colour == colour) - battle.tick
            holds_for = future.ticks if cell in future.unsettled else None
            found.append(Threat(cell, colour, viruses, first, None, holds_for))
    return {threat.cell: threat for threat in sorted(found, key=lambda threat: threat.ticks)}


def _totals(swarms: Iterable[Swarm]) -> Counter[str]:
    totals = Counter[str]()
    for swarm in swarms:
        totals[swarm.colour] += swarm.viruses
    return totals
