"""What an order would do, found by trying it on copies of the cells."""

from collections.abc import Sequence
from typing import NamedTuple

from vwtui.games.virus.battle import Battle
from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.orders import Attack, SetMood


class Preview(NamedTuple):
    orders: tuple[Attack, ...]
    """The sends that are worth making; none if the whole order is refused."""
    words: str
    good: bool = False


def preview_send(battle: Battle, sources: Sequence[int], target: int) -> Preview:
    """`sources`, all of one colour, send to `target` one after another."""
    cells = battle.core.cells
    colour, before = cells[sources[0]].colour, cells[target]
    refusals = {source: battle.refusal(colour, Attack(source, target)) for source in sources}
    able = [source for source, refusal in refusals.items() if refusal is None]
    if not able:
        return Preview((), str(refusals[sources[0]]))
    after, orders = before.copy(), []
    for source in able:
        if battle.rules == "classic" and after.colour == colour != before.colour:
            break  # one more would wound the cell that was just won
        if cells[source].viruses:
            battle.send(cells[source].copy(), after)
            orders.append(Attack(source, target))
    if not orders:
        return Preview((), "no viruses to send")
    if before.colour == colour:
        if battle.rules == "classic":
            return Preview(tuple(orders), "wounds your own cell")
        return Preview(tuple(orders), f"reinforces to {after.viruses}", good=True)
    if after.colour == colour:
        return Preview(tuple(orders), f"captures with {after.viruses}", good=True)
    if after.colour == NEUTRAL != before.colour:
        return Preview(tuple(orders), "leaves it neutral")
    return Preview(tuple(orders), f"falls {after.defense + after.viruses + 1} short")


def mood_objection(battle: Battle, cell: int, mood: str) -> str | None:
    """Why a cell cannot take a mood, or would only waste viruses on it."""
    state = battle.core.cells[cell]
    if state.mood == mood:
        return f"already {mood}"
    return battle.refusal(state.colour, SetMood(cell, mood))
