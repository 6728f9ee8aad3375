"""What an order would do, found by trying it on copies of the cells."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from vwtui.games.virus.battle import Battle
from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.forecast import forecast
from vwtui.games.virus.orders import Attack, Send, SetMood
from vwtui.games.virus.swarm import flight_ticks, viruses_to_strike

MOST_GATHERED = 30


class Preview(NamedTuple):
    orders: tuple[Attack, ...]
    """The sends that are worth making; none if the whole order is refused."""
    words: str
    good: bool = False
    ticks: int = 0
    """Until the last of them lands."""
    viruses: int = 0
    saves: bool = False
    """Whether it keeps a cell that would have fallen."""


def preview_send(battle: Battle, sources: Sequence[int], target: int, share: float = 1) -> Preview:
    """`sources`, all of one colour, send to `target` one after another."""
    colour = battle.core.cells[sources[0]].colour
    orders = [Attack(n, target) if share == 1 else Send(n, target, share) for n in sources]
    refusals = [battle.refusal(colour, order) for order in orders]
    able = [order for order, refusal in zip(orders, refusals, strict=True) if refusal is None]
    if not able:
        return Preview((), str(refusals[0]))
    if battle.rule_set.travels:
        return _in_flight(battle, colour, able, target)
    preview = _at_once(battle, colour, able, target)
    return preview._replace(viruses=sum(battle.cells[o.cell].viruses for o in preview.orders))


def gather(battle: Battle, sources: Sequence[int], target: int, share: float = 1) -> list[int]:
    """The first of `sources` to land that are enough to take `target`, or to keep it.

    Failing that, those that win it back; and failing that too, none.
    """
    cells, goal = battle.core.cells, battle.core.cells[target]
    able = [cell for cell in sources if cell != target and int(cells[cell].viruses * share)]
    able.sort(
        key=lambda n: (flight_ticks(cells[n].distance(goal), cells[n].mood), -cells[n].viruses)
    )
    winning: list[int] = []
    for count in range(1, min(len(able), MOST_GATHERED) + 1):
        preview = preview_send(battle, able[:count], target, share)
        if preview.saves or (preview.good and goal.colour != cells[able[0]].colour):
            return able[:count]
        if preview.good and not winning:
            winning = able[:count]
    return winning


def cells_in_reach(battle: Battle, sources: Sequence[int]) -> set[int]:
    """Each cell that `battle.reaches` from one of `sources`, without trying every pair."""
    cells, found = battle.core.cells, set()
    if sources and battle.rule_set.travels:
        sources = [n for n, cell in enumerate(cells) if cell.colour == cells[sources[0]].colour]
        found.update(sources)
    by_x = sorted(set(range(len(cells))) - found, key=lambda number: cells[number].x)
    xs = [cells[number].x for number in by_x]
    for source in sources:
        cell, span = cells[source], cells[source].attackRange + 1
        strip = by_x[bisect_left(xs, cell.x - span) : bisect_right(xs, cell.x + span)]
        near = (n for n in strip if n not in found and abs(cells[n].y - cell.y) <= span)
        found.update([n for n in near if n != source and cell.reaches(cells[n])])
    return found


def _in_flight(battle: Battle, colour: str, able: Sequence[Attack], target: int) -> Preview:
    """As things stand once these swarms, and all that are in the air for the cell, have landed."""
    cells, now = battle.core.cells, battle.tick
    before = cells[target]
    launched = (battle.rule_set.launch(cells[o.cell].copy(), before, o, now) for o in able)
    sent = [swarm for swarm in launched if swarm]
    flying = battle.incoming(target)
    ticks = max(swarm.arrives for swarm in sent) - now
    landings = forecast(before, now, [*flying, *sent])
    ours = next(landing for landing in landings if landing.tick == now + ticks)
    end = landings[-1]
    kept = before.colour == colour and all(landing.colour == colour for landing in landings)
    saves = kept and any(landing.colour != colour for landing in forecast(before, now, flying))
    if end.colour != colour and ours.colour == colour != before.colour:
        words = "captures, then falls"
    elif end.colour != colour:
        needed = end.defense + end.viruses + 1
        words = f"falls {viruses_to_strike(before, needed)} short"
    elif before.colour != colour:
        words = f"captures with {end.viruses}"
    elif not kept:
        words = f"retakes with {end.viruses}"
    else:
        words = f"holds with {end.viruses}" if saves else f"reinforces to {end.viruses}"
    viruses = sum(swarm.viruses for swarm in sent)
    return Preview(tuple(able), words, end.colour == colour, ticks, viruses, saves)


def _at_once(battle: Battle, colour: str, able: Sequence[Attack], target: int) -> Preview:
    cells = battle.core.cells
    before = cells[target]
    after, orders = before.copy(), []
    for source in (order.cell for order in able):
        if before.colour != colour and battle.rule_set.wounds_own(colour, after):
            break  # one more would wound the cell that was just won
        if cells[source].viruses:
            battle.rule_set.send(cells[source].copy(), after)
            orders.append(Attack(source, target))
    if not orders:
        return Preview((), "no viruses to send")
    if before.colour == colour:
        if battle.rule_set.wounds_own(colour, before):
            return Preview(tuple(orders), "wounds your own cell")
        return Preview(tuple(orders), f"reinforces to {after.viruses}", good=True)
    if after.colour == colour:
        return Preview(tuple(orders), f"captures with {after.viruses}", good=True)
    if after.colour == NEUTRAL != before.colour:
        return Preview(tuple(orders), "leaves it neutral")
    return Preview(tuple(orders), f"falls {after.defense + after.viruses + 1} short")


def holds_in_mood(battle: Battle, number: int, mood: str) -> bool:
    """Whether a cell can take this mood now, and would then outlast all that is in the air."""
    if mood_objection(battle, number, mood):
        return False
    cell = battle.core.cells[number].copy()
    cell.changeMood(mood)
    inbound = battle.incoming(number)
    return all(landing.colour == cell.colour for landing in forecast(cell, battle.tick, inbound))


def mood_objection(battle: Battle, cell: int, mood: str) -> str | None:
    """Why a cell cannot take a mood, or would only waste viruses on it."""
    state = battle.core.cells[cell]
    if state.mood == mood:
        return f"already {mood}"
    return battle.refusal(state.colour, SetMood(cell, mood))
