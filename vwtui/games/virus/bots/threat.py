"""How hard a rival could hit. Orders apply in turn, so all of a side's viruses can hit at once."""

import heapq
import math

from vwtui.games.virus.api import MOODS, NEUTRAL
from vwtui.games.virus.bots.sandbox import Sandbox


def armies(sandbox: Sandbox, colour: str) -> tuple[int, int]:
    """The viruses that `colour`, and its strongest rival, will have a tick from now."""
    totals = {colour: 0, NEUTRAL: 0}
    for cell in sandbox.cells:
        totals[cell.colour] = totals.get(cell.colour, 0) + cell.viruses + MOODS[cell.mood].growth
    del totals[NEUTRAL]
    return totals.pop(colour), max(totals.values(), default=0)


def tolls(sandbox: Sandbox, colour: str) -> list[float]:
    """For each cell, what a rival must spend on neutral cells next tick to have it in range."""
    cells, reach = sandbox.cells, sandbox.links.reach
    toll = [math.inf] * len(cells)
    queue = [(0, n) for n, cell in enumerate(cells) if cell.colour not in (colour, NEUTRAL)]
    for _, number in queue:
        toll[number] = 0
    while queue:
        spent, number = heapq.heappop(queue)
        for other in reach[number]:
            if spent < toll[other]:
                toll[other] = spent
                cell = cells[other]
                if cell.colour == NEUTRAL:
                    price = cell.viruses + cell.defense + MOODS[cell.mood].growth
                    heapq.heappush(queue, (spent + price, other))
    return toll
