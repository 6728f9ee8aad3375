"""What a cell costs: the fewest viruses that take it or save it, and the sends that bring them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from vwtui.games.virus.analysis.forecast import MOST_WORK, Forecast, Rehearsal
from vwtui.games.virus.core import Cell
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack, Send
from vwtui.games.virus.rules.swarm import Landings, Swarm, land, landings_of

HOPELESS = 10**12
"""If this many do not keep a cell, its own supply line sends them on before the blow."""
TRIES = 10
"""About how many numbers are tried for one price, beside one for each sender."""


class Price(NamedTuple):
    viruses: int
    orders: tuple[Attack, ...]
    """The sends that bring just that many. There are none if the senders have too few."""


def prices(
    battle: Battle, sources: Sequence[int], targets: Iterable[int], share: float = 1
) -> dict[int, Price]:
    """What `sources` must send for each target to be theirs when all now in the air has landed.

    The nearest send first, each at most `share` of its viruses. What they lack is priced as if
    the last of them sent it. A target is left out if no number is sure to do it.
    """
    cells, targets = battle.core.cells, list(targets)
    if not battle.rule_set.travels:
        return {target: _at_once(battle, sources, target) for target in targets}
    flights = {target: _flights(battle, sources, target, share) for target in targets}
    longest = max((swarms[-1].arrives for swarms in flights.values() if swarms), default=0)
    landings = _landings(battle, sources, targets, longest - battle.tick)
    for target in _too_slow(battle, sources, targets, longest):
        landings.pop(target, None)
    found = {}
    for target, swarms in flights.items():
        is_known = swarms and target in landings
        if is_known and (viruses := _fewest(battle, target, swarms, landings[target])) is not None:
            sent = _first(swarms, viruses) if viruses <= sum(s.viruses for s in swarms) else []
            orders = (_send(each, cells[each.source].viruses) for each in sent)
            found[target] = Price(viruses, tuple(orders))
    return found


def _at_once(battle: Battle, sources: Sequence[int], target: int) -> Price:
    """Where sends land at once they are also whole, so the orders may bring more than is needed."""
    cells, viruses = battle.core.cells, battle.cells[target].strength + 1
    able = [n for n in sources if battle.reaches(n, target)]
    is_met = sum(cells[n].viruses for n in able) >= viruses
    return Price(viruses, tuple(Attack(n, target) for n in able if is_met))


def _flights(battle: Battle, sources: Sequence[int], target: int, share: float) -> list[Swarm]:
    """The swarms that would leave, soonest to land first."""
    cells, launch = battle.core.cells, battle.rule_set.launch
    sends = (Send(source, target, share) for source in sources if source != target)
    launched = (launch(cells[send.cell].copy(), cells[target], send, battle.tick) for send in sends)
    swarms = [swarm for swarm in launched if swarm]
    swarms.sort(key=lambda swarm: (swarm.arrives, -swarm.viruses))
    return [swarm for swarm in swarms if swarm.viruses] or swarms[:1]


def _landings(
    battle: Battle, sources: Sequence[int], targets: Collection[int], ticks: int
) -> dict[int, Landings]:
    """What lands on each target anyway. Supply lines need a forecast, which may stop too soon."""
    found: dict[int, Landings] = {target: defaultdict(list) for target in targets}
    for swarm in battle.swarms:
        if swarm.target in found:
            found[swarm.target][swarm.arrives - battle.tick].append(swarm)
    if fed := set(battle.supply_lines.values()).intersection(targets):
        rehearsal = Rehearsal(battle, {*fed, *(n for n in sources if n in battle.supply_lines)})
        for number in rehearsal.owners.keys() & sources:
            rehearsal.core.cells[number].viruses = 0  # or the send and the line would both count
        ticks = max([ticks, *(when for target in fed for when in found[target])])
        future = Forecast(rehearsal, at_least=ticks, horizon=ticks)
        for target in fed:
            found[target] |= {
                when: list(each.swarms) for when, each in future.landings[target].items()
            }
            if future.ticks < ticks and not future.game_ends:
                del found[target]
    return found


def _too_slow(battle: Battle, sources: Sequence[int], targets: list[int], end: int) -> set[int]:
    """The targets that timed orders name, if playing whole ticks for them would slow a click."""
    if not (scripted := battle.scripted.intersection(targets)):
        return set()
    ticks = max([end, *(swarm.arrives for swarm in battle.swarms)]) - battle.tick
    work_of_a_try = ticks * Rehearsal(battle, sources).work_of_a_tick()
    tries = len(scripted) * (TRIES + len(sources))
    return scripted if tries * work_of_a_try > TRIES * MOST_WORK else set()


def _first(swarms: Sequence[Swarm], viruses: int) -> list[Swarm]:
    """The first so many viruses of these swarms. The last swarm makes up any that are lacking."""
    sent = []
    for swarm in swarms:
        if viruses > 0:
            part = viruses if swarm is swarms[-1] else min(viruses, swarm.viruses)
            sent.append(swarm._replace(viruses=part))
            viruses -= part
    return sent


def _send(swarm: Swarm, held: int) -> Attack:
    if swarm.viruses == held:
        return Attack(swarm.source, swarm.target)
    return Send(swarm.source, swarm.target, (swarm.viruses + 0.5) / held)  # a share is rounded down


def _wait(cell: Cell, ticks: int, *, is_pouring: bool) -> None:
    """Play ticks in which nothing lands on the cell."""
    for _ in range(ticks):
        before = cell.viruses, cell.defense
        if is_pouring:
            cell.viruses = 0
        cell.tick()
        if (cell.viruses, cell.defense) == before:
            break  # it stays so until the next landing


def _owner_after(battle: Battle, target: int, sent: Sequence[Swarm], at_least: int) -> str:
    """Plays whole ticks, since other cells decide what a timed order sends, and whether it can."""
    rehearsal = Rehearsal(battle, {target, *(swarm.source for swarm in sent)})
    rehearsal.swarms += sent
    for swarm in sent:
        source = rehearsal.core.cells[swarm.source]
        source.viruses = max(0, source.viruses - swarm.viruses)
    flights = (swarm.arrives - battle.tick for swarm in rehearsal.incoming(target))
    for _ in range(max([at_least, *flights])):
        rehearsal.step([()] * len(battle.seats))
    return rehearsal.core.cells[target].colour


def _fewest(battle: Battle, target: int, swarms: Sequence[Swarm], landings: Landings) -> int | None:
    """Plays the target's own ticks, by itself: a whole forecast for each try would be too slow."""
    colour, now, owner = swarms[0].colour, battle.tick, battle.core.cells[target].colour
    settled = max((swarm.arrives - now for swarm in battle.incoming(target)), default=0)
    line = battle.supply_lines.get(target)
    pours = line is not None and battle.reaches(target, line)

    def play(cell: Cell, is_pouring: bool, start: int, end: int, sent: Landings) -> bool:
        """Returns whether the cell's own supply line still drains it."""
        for stop in sorted({end, *(tick for tick in (*landings, *sent) if start < tick < end)}):
            _wait(cell, stop - start, is_pouring=is_pouring)
            if start < stop and (landing := [*landings.get(stop, ()), *sent.get(stop, ())]):
                land(cell, landing)
            start, is_pouring = stop, is_pouring and cell.colour == owner
        return is_pouring

    # Until the first swarm lands, every try goes alike.
    met, shared = battle.core.cells[target].copy(), swarms[0].arrives - now - 1
    pours = play(met, pours, 0, shared, {})

    is_scripted = target in battle.scripted

    def is_enough(viruses: int) -> bool:
        if is_scripted:
            return _owner_after(battle, target, _first(swarms, viruses), shared) == colour
        cell, sent = met.copy(), landings_of(_first(swarms, viruses), now)
        play(cell, pours, shared, max([shared, settled, *sent]), sent)
        return cell.colour == colour

    # More can be too few again, once it waits for a farther swarm. So each swarm is tried in turn.
    low = 0
    for swarm in swarms[:-1]:
        if is_enough(high := low + swarm.viruses):
            break
        low = high
    else:
        high = low + max(1, swarms[-1].viruses)
        while not is_enough(high):
            if high > HOPELESS:
                return None
            high += high - low
    return bisect_left(range(high), True, lo=low, key=is_enough)
