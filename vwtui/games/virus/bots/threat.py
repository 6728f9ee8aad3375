"""How hard a rival could hit. Orders apply in turn, so a side's viruses can all strike at once."""

import heapq
import math

from vwtui.games.virus.api import MOODS, NEUTRAL
from vwtui.games.virus.bots.board import Board


class Threat:
    def __init__(self, board: Board, colour: str) -> None:
        self.board = board
        self.colour = colour
        armies: dict[str, int] = {}
        for cell in board.cells:
            armies[cell.colour] = armies.get(cell.colour, 0) + cell.viruses + MOODS[cell.mood][0]
        armies.pop(NEUTRAL, None)
        self.army = armies.pop(colour, 0)
        """Our viruses a tick from now."""
        self.rival_army = max(armies.values(), default=0)
        self.toll = self._tolls()
        """For each cell, what a rival must spend on neutral cells to get it in range."""

    def _tolls(self) -> list[float]:
        cells, reach, colour = self.board.cells, self.board.links.reach, self.colour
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
                        heapq.heappush(queue, (spent + cell.viruses + cell.defense + 3, other))
        return toll
