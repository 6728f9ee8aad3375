"""What an order would do, in words read from the forecast; and which cells to give it to."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from vwtui.games.virus.analysis.forecast import Forecast, Landing, Rehearsal, State, forecast
from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack, Order, Send, SetMood
from vwtui.games.virus.rules.swarm import flight_ticks, land

MOST_GATHERED = 30
_GROUP_SIZES = (1, 2, 4, 10, MOST_GATHERED)


class Preview(NamedTuple):
    orders: tuple[Attack, ...]
    """The sends that are worth making; none if the whole order is refused."""
    words: str
    """What becomes of the target, or why the order is refused."""
    good: bool = False
    """Whether the target is kept, or is won and then kept, whatever the draw."""
    ticks: int = 0
    """The ticks until the last of the sends lands."""
    viruses: int = 0
    saves: bool = False
    """Whether the order keeps a cell that would have fallen."""
    captures: bool = False
    """Whether the target changes hands to the sender, if only for a time."""
    exposed: tuple[int, ...] = ()
    """The senders that then fall, or whose supply lines feed a cell that does."""


def preview_send(battle: Battle, sources: Sequence[int], target: int, share: float = 1) -> Preview:
    """Forecasts what happens if `sources`, all of one colour, send to `target` one by one."""
    wanted = [Attack(n, target) if share == 1 else Send(n, target, share) for n in sources]
    return preview_orders(battle, wanted)


def preview_orders(battle: Battle, wanted: Sequence[Attack]) -> Preview:
    """The sends are all of one team, and to one target."""
    cells, target = battle.core.cells, wanted[0].target
    colour = cells[wanted[0].cell].colour
    refusals = [battle.refusal(colour, order) for order in wanted]
    able = [order for order, refusal in zip(wanted, refusals, strict=True) if refusal is None]
    if battle.outcome or not able:
        return Preview((), "the game is over" if battle.outcome else str(refusals[0]))
    fed = {order.cell: _fed_by(battle, order.cell, target) for order in able}
    trial = Rehearsal(battle, {target}.union(*fed.values()))
    goal, orders, viruses = trial.core.cells[target], [], 0
    wounds = battle.rule_set.wounds_own(colour, goal)
    for order in able:
        if trial.outcome or (not wounds and battle.rule_set.wounds_own(colour, goal)):
            break  # one more would be refused, or would wound the cell that was just won
        if held := cells[order.cell].viruses:
            trial.give(order)
            orders.append(order)
            viruses += held - trial.core.cells[order.cell].viruses
    if not orders:
        return Preview((), "no viruses to send")
    if wounds:
        return Preview(tuple(orders), "wounds your own cell", viruses=viruses)
    flights = [swarm.arrives - battle.tick for swarm in trial.incoming(target)]
    lands, last = max(flights[-len(orders) :], default=0), max(flights, default=0)
    lacking = goal.viruses + goal.defense + 1
    future = Forecast(trial, at_least=last)
    if target in battle.scripted:
        last = max([last, *future.landings[target]])  # the blow may not have left yet
    fate = _Fate(future, target, colour, lands)
    is_own = cells[target].colour == colour
    saves = is_own and fate.is_kept and future.outlasts(battle, target)
    clauses = fate.of_own(last if saves else None) if is_own else fate.of_other(lacking)
    return Preview(
        orders=tuple(orders),
        words=", ".join(clauses),
        good=fate.changes[-1] is fate.capture if fate.changes else is_own and fate.is_kept,
        ticks=lands,
        viruses=viruses,
        saves=saves,
        captures=fate.capture is not None,
        exposed=tuple(o.cell for o in orders if any(map(future.changes, fed[o.cell]))),
    )


def _fed_by(battle: Battle, source: int, target: int) -> list[int]:
    """`source`, and the cells of its team that its supply lines lead on to, short of `target`."""
    cells, chain = battle.core.cells, [source]
    while (end := battle.supply_lines.get(chain[-1], target)) not in (target, *chain):
        if cells[end].colour != cells[source].colour:
            break
        chain.append(end)
    return chain


class _Fate:
    """Puts a send's result in words. An event with no time given happens as the send lands."""

    def __init__(self, future: Forecast, target: int, colour: str, lands: int) -> None:
        self.future, self.target, self.colour, self.lands = future, target, colour, lands
        self.states, self.changes = future.states[target], future.changes(target)
        self.capture = next((state for state in self.changes if state.colour == colour), None)
        self.is_kept = not self.changes and lands <= future.ticks

    def of_own(self, siege_ends: int | None) -> tuple[str, ...]:
        """Words for a cell of ours. If it is saved, `siege_ends` is when the last swarm lands."""
        if self.capture:
            return self._told(self.changes[0]), *self._taking("retakes", self.capture)
        if self.changes:
            return (self._told(self.changes[0]),)
        if not self.is_kept:
            return self._unseen()
        if siege_ends is None:
            return f"reinforces to {self.states[self.lands].viruses}", *self._afterwards()
        state = self.states[min(siege_ends, self.future.ticks)]
        return f"holds{self._count_and_time(state)}", *self._afterwards()

    def of_other(self, lacking: int) -> tuple[str, ...]:
        """Words for another's cell. `lacking` is the shortfall of a send that landed at once."""
        if self.capture:
            return self._taking("captures", self.capture)
        if self.lands > self.future.ticks:
            return self._unseen()
        if landing := self.future.landings[self.target].get(self.lands):
            lacking = _lacking(landing, self.colour)
        later = [self._told(state) for state in self.changes if state.ticks > self.lands][:1]
        if State(self.lands, NEUTRAL, 0) in self.changes:
            return "leaves it neutral", *later
        return f"falls {lacking} short", *later

    def _taking(self, verb: str, capture: State) -> tuple[str, ...]:
        later = [self._told(state) for state in self.changes if state.ticks > capture.ticks][:1]
        return verb + self._count_and_time(capture), *(later or self._afterwards())

    def _count_and_time(self, state: State) -> str:
        return _with_count(state) + ("" if state.ticks == self.lands else f" in {state.ticks}t")

    def _told(self, change: State) -> str:
        if change.colour is None:
            return f"open to chance in {change.ticks}t"
        if change.colour == NEUTRAL:
            return f"wiped in {change.ticks}t"
        return f"goes {change.colour}{_with_count(change)} in {change.ticks}t"

    def _afterwards(self) -> tuple[str, ...]:
        unsettled = self.target in self.future.unsettled
        return (f"safe for {self.future.ticks}t",) if unsettled else ()

    def _unseen(self) -> tuple[str, ...]:
        if not self.future.game_ends:
            return ("too far off to tell",)
        is_lost = self.future.winners and self.colour not in self.future.winners
        return ("you lose first" if is_lost else "the game ends first",)


def _with_count(state: State) -> str:
    return "" if state.viruses is None else f" with {state.viruses}"


def _lacking(landing: Landing, colour: str) -> int:
    """How many more viruses, from a cell that is not Angry, would take the cell in this landing."""

    def takes(more: int) -> bool:
        cell, extra = landing.cell.copy(), landing.swarms[0]._replace(colour=colour, angry=False)
        land(cell, [*landing.swarms, extra._replace(viruses=more)])
        return cell.colour == colour

    enough = 1
    while not takes(enough):
        enough *= 2
    return bisect_left(range(enough), True, key=takes)


def gather(battle: Battle, sources: Sequence[int], target: int, share: float = 1) -> list[int]:
    """The first of `sources` to land that can be spared, and are enough to take or keep `target`.

    Failing that, those that win it back, or win it for a time; and failing that too, none. A cell
    cannot be spared if the mission is lost with it, or if a cell would fall for want of it. To
    save a cell that the mission is lost with, any other can.
    """
    cells, goal = battle.core.cells, battle.core.cells[target]
    kept = battle.objective.keep if battle.objective else ()
    able = [n for n in sources if n not in kept and int(cells[n].viruses * share)]
    able = [n for n in able if n != target and battle.reaches(n, target)]
    able.sort(
        key=lambda n: (flight_ticks(cells[n].distance(goal), cells[n].mood), -cells[n].viruses)
    )
    preview = cache(lambda senders: preview_send(battle, senders, target, share))

    def fewest(is_enough: Callable[[Preview], bool]) -> list[int]:
        spare = able
        while True:
            groups = [tuple(spare[: n + 1]) for n in range(min(len(spare), MOST_GATHERED))]
            # Small groups first: they are the usual answer, and the quickest to forecast.
            most = next(
                (n for n in _GROUP_SIZES if groups and is_enough(preview(groups[:n][-1]))), 0
            )
            groups = groups[:most]
            if not groups:
                return []
            group = groups[bisect_left(groups, True, key=lambda each: is_enough(preview(each)))]
            if target in kept or not preview(group).exposed:
                return list(group)
            spare = [n for n in spare if n not in preview(group).exposed]

    if able and goal.colour == cells[able[0]].colour:
        return fewest(lambda send: send.saves) or fewest(lambda send: send.captures and send.good)
    return fewest(lambda send: send.good) or fewest(lambda send: send.captures)


def holds_after(battle: Battle, order: Order) -> bool:
    """Whether a cell can obey this order now, and would then not change hands."""
    if battle.refusal(battle.core.cells[order.cell].colour, order):
        return False
    future = forecast(battle, [order.cell], order)
    return not future.changes(order.cell) and future.outlasts(battle, order.cell)


def mood_objection(battle: Battle, cell: int, mood: str) -> str | None:
    """Why a cell cannot take a mood, or would only waste viruses on it."""
    state = battle.core.cells[cell]
    if state.mood == mood:
        return f"already {mood}"
    return battle.refusal(state.colour, SetMood(cell, mood))
