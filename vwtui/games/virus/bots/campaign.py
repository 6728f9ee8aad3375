"""One tick's orders for a side that fights as a whole."""

import heapq
import math
from typing import NamedTuple

from vwtui.games.virus.api import MOOD_COST, NEUTRAL, Order
from vwtui.games.virus.bots.board import Board
from vwtui.games.virus.bots.march import find_ways, walk
from vwtui.games.virus.bots.threat import Threat


class Style(NamedTuple):
    nerve: float = 0
    """How far it lets a rival's strike outnumber it, for the sake of growth."""
    lean: int = 1
    """1 takes the neutral cells nearest the rival first, -1 the farthest."""
    fights: bool = True
    patrols: bool = True
    hops: int = 1000
    chains: bool = True
    narrow: bool = False
    settles: str = "Busy"
    first: int | None = None


class Campaign:
    def __init__(self, board: Board, colour: str, style: Style) -> None:
        self.board = board.fork()
        self.cells = self.board.cells
        self.colour = colour
        self.style = style
        self.mine = board.owned(colour)
        self.threat = Threat(board, colour)
        toll = self.threat.toll
        self.cover = min([toll[n] for n in self.mine], default=0)
        self.lead = self.threat.army - self.threat.rival_army
        self.purse = sum([self.cells[n].viruses for n in self.mine])
        self.effort = 400 + 12 * len(self.cells)
        self.rival_cells: list[tuple[int, int, int]] = []
        self.neutrals: list[int] = []
        self.seen: set[int] = set()
        self.taken: set[int] = set()

    def orders(self) -> list[Order]:
        board, style = self.board, self.style
        for number in self.mine:
            self._look_from(number)
        if style.first is not None and style.first in self.neutrals:
            self._take(style.first)
        self._fight()
        onward, walkers = find_ways(board, self.colour, board.foes(self.colour))
        for number, foe in walkers.items():
            walk(board, number, foe)
        self._invest(walkers)
        self._regroup(walkers)
        return board.orders

    def _look_from(self, number: int) -> None:
        for other in self.board.links.reach[number]:
            cell = self.cells[other]
            if cell.colour != self.colour and other not in self.seen:
                self.seen.add(other)
                if cell.colour == NEUTRAL:
                    self.neutrals.append(other)
                else:
                    entry = cell.viruses + cell.defense, -len(self.seen), other
                    heapq.heappush(self.rival_cells, entry)

    def _fight(self) -> None:
        while self.style.fights and self.rival_cells:
            self._take(heapq.heappop(self.rival_cells)[2])

    def _invest(self, walkers) -> None:
        toll, lean = self.threat.toll, self.style.lean
        for number in self.mine:
            if number not in walkers:
                self._settle(number)
        while self.neutrals and self.purse:
            self.neutrals.sort(key=lambda n: (self.board.strength(n), lean * toll[n]))
            waiting, self.neutrals = self.neutrals, []
            for number in waiting:
                cost = self.board.strength(number)
                if self.style.narrow and toll[number] >= self.cover:
                    continue
                if self._dares(cost - 3, min(self.cover, toll[number])) and self._take(number):
                    self._fight()
                    self._settle(number)

    def _settle(self, number):
        if (
            self.cells[number].mood == "Happy"
            and self._dares(MOOD_COST - 5, self.cover)
            and self._muster(number, MOOD_COST - self.cells[number].viruses)
        ):
            self.board.set_mood(number, self.style.settles)
            self.purse -= MOOD_COST
            self.lead -= MOOD_COST - 5

    def _dares(self, cost, cover) -> bool:
        return self.lead - cost + cover + self.style.nerve >= 0

    def _take(self, number: int) -> bool:
        cell = self.cells[number]
        cost = cell.viruses + cell.defense
        loss = cost - 3 if cell.colour == NEUTRAL else cell.defense - 16
        if cell.colour == self.colour or not self._muster(number, cost + 1):
            return False
        self.purse -= cost
        self.lead -= loss
        self.cover = min(self.cover, self.threat.toll[number])
        self.mine.append(number)
        if self.style.chains:
            self._look_from(number)
        else:
            self.taken.add(number)
        return True

    def _muster(self, goal: int, need: int) -> bool:
        """Send at least `need` viruses to `goal` from the nearest cells, or send nothing."""
        board, cells, colour = self.board, self.cells, self.colour
        if need <= 0:
            return True
        if (
            need > self.purse
            or self.effort < 0
            or (cells[goal].colour == colour and not board.reinforces)
        ):
            return False
        hops = self.style.hops if board.reinforces else 1
        onward = {goal: goal}
        ring = [goal]
        reached_by = board.links.reached_by
        while ring and hops:
            hops -= 1
            outer = []
            for hop in ring:
                self.effort -= 1
                for source in reached_by[hop]:
                    if (
                        source not in onward
                        and cells[source].colour == colour
                        and source not in self.taken
                    ):
                        onward[source] = hop
                        outer.append(source)
                        need -= cells[source].viruses
                        if need <= 0:
                            del onward[goal]
                            self._relay(onward)
                            return True
            ring = outer
        return False

    def _relay(self, onward: dict[int, int]) -> None:
        for source, hop in reversed(onward.items()):
            if self.cells[source].viruses:
                self.board.send(source, hop)

    def _regroup(self, walkers) -> None:
        board, cells, colour = self.board, self.cells, self.colour
        if not board.reinforces:
            return
        if self.cover < self.threat.rival_army and self.mine:
            post = min(self.mine, key=self.threat.toll.__getitem__)
            onward = board.routes(colour, [post])
            self._relay(onward)
            if self.style.patrols:
                self._patrol(post, onward)
        elif walkers:
            self._relay(board.routes(colour, walkers))

    def _patrol(self, post, onward):
        board = self.board
        children = {}
        for source, hop in onward.items():
            if source in board.links.reach[hop]:
                children.setdefault(hop, []).append(source)
        path = [post]
        while path:
            here = path[-1]
            if children.get(here):
                path.append(children[here].pop())
                board.send(here, path[-1])
            else:
                path.pop()
                if path:
                    board.send(here, path[-1])
