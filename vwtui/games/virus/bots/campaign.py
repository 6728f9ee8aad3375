"""One tick's orders for a side that fights as a whole, in a given style."""

import heapq
import math
from collections.abc import Container
from typing import NamedTuple

from vwtui.games.virus.api import MOOD_COST, MOODS, NEUTRAL, Order
from vwtui.games.virus.bots.army import Army
from vwtui.games.virus.bots.board import Board
from vwtui.games.virus.bots.march import Shortcut, find_shortcut, find_ways, is_within, walk
from vwtui.games.virus.bots.threat import armies, tolls

ALWAYS = -math.inf
NEVER = math.inf

POUNCING_LEAD = 20
LAST_STEP = 0.3
WALKERS_WATCHED = 10
# Taking a rival's cell turns its next tick of growth from theirs into ours.
SWING = 2 * MOODS["Busy"].growth


class Style(NamedTuple):
    """The first four fields are the least lead over the strongest rival at which it does so."""

    spends: float
    """On neutral cells and moods. This lead is after paying, plus the rival's toll."""
    fights: float = ALWAYS
    breaks_through: float = NEVER
    """Takes only the neutral cells on the road to the rival. This lead is after paying for them."""
    stalks: float = NEVER
    """Saves up, and walks a cell past the neutral ones."""
    forward: bool = False
    """Whether it takes the neutral cells nearest the rival first, rather than the safest."""
    mood: str = "Busy"
    front_mood: str = "Busy"
    hops: float = math.inf
    """How far viruses travel to join an attack."""
    sweeps: bool = True
    """Whether it strikes on from the cells that it has just taken, and takes back its losses."""
    raids: bool = False
    trusts_toll: bool = True
    """Whether it counts on neutral cells to keep the rival out."""
    halts: bool = False
    """Whether it stops a cell that is about to walk into range of an army that it cannot beat."""


def plan(board: Board, colour: str, style: Style) -> list[Order]:
    """`board` is left as it is."""
    return _Campaign(board.fork(), colour, style).orders()


class _Campaign:
    def __init__(self, board: Board, colour: str, style: Style) -> None:
        self.board = board
        self.colour = colour
        self.style = style
        self.army = Army(board, colour, style.hops)
        own, self.rival_army = armies(board, colour)
        self.lead = own - self.rival_army
        self.toll = tolls(board, colour)
        self.cover = min([self.toll[number] for number in self.army.cells], default=0)
        """The rival's toll to get at any cell of ours; 0 once it is in range."""
        self.sighted: set[int] = set()
        self.neutrals: list[int] = []
        self.rivals: list[tuple[int, int, int]] = []
        """A heap: the weakest first, then the latest sighted, which keeps a sweep moving on."""

    def orders(self) -> list[Order]:
        for number in self.army.cells:
            self._look_from(number)
        self._fight()
        walkers = find_ways(self.board, self.colour).walkers
        for number, foe in walkers.items():
            self._make_angry(number)
            walk(self.board, number, foe)
        shortcut = self._shortcut()
        if shortcut:
            self._stalk(shortcut)
        for number in self.army.cells:
            if number not in walkers:
                self._settle(number)
        if not shortcut:
            self._expand()
        if self.board.reinforces:
            if self.style.halts and self.cover and self.lead < POUNCING_LEAD:
                # Those that have nothing else to do go on into an even fight.
                self._halt(sparing=walkers if self.lead >= 0 else ())
            self._regroup(list(walkers))
        return self.board.orders

    def _look_from(self, number: int) -> None:
        for other in self.board.links.reach[number]:
            cell = self.board.cells[other]
            if cell.colour != self.colour and other not in self.sighted:
                self.sighted.add(other)
                if cell.colour == NEUTRAL:
                    self.neutrals.append(other)
                else:
                    entry = cell.viruses + cell.defense, -len(self.sighted), other
                    heapq.heappush(self.rivals, entry)

    def _fight(self) -> None:
        # Holding back pays only where a tour can take losses back.
        while self.rivals and (self.lead >= self.style.fights or not self.board.reinforces):
            *_, target = heapq.heappop(self.rivals)
            self._capture(target, self.board.cells[target].defense - SWING)

    def _expand(self) -> None:
        board, toll = self.board, self.toll
        has_road = any(toll[number] < self.cover for number in self.neutrals)
        breaking = has_road and self.lead - self.cover >= self.style.breaks_through
        lean = 1 if breaking or self.style.forward else -1
        while self.neutrals:
            choices, self.neutrals = self.neutrals, []
            for number in sorted(choices, key=lambda n: (board.strength(n), lean * toll[n])):
                if breaking and 0 < self.cover <= toll[number]:
                    continue
                cost = board.strength(number) - MOODS[board.cells[number].mood].growth
                if self._dares(cost, min(self.cover, toll[number])) and self._capture(number, cost):
                    self._fight()
                    self._settle(number)

    def _capture(self, target: int, cost: int) -> bool:
        if not self.army.capture(target):
            return False
        self.lead -= cost
        self.cover = min(self.cover, self.toll[target])
        if self.style.sweeps:
            self._look_from(target)
        else:
            self.army.resting.add(target)
        return True

    def _settle(self, number: int) -> None:
        if self.board.cells[number].mood == "Happy":
            mood = self.style.mood if self.toll[number] else self.style.front_mood
            cost = MOOD_COST - MOODS[mood].growth + MOODS["Happy"].growth
            if self._dares(cost, self.cover) and self.army.set_mood(number, mood):
                self.lead -= cost

    def _dares(self, cost: int, cover: float) -> bool:
        shelter = cover if self.style.trusts_toll else 0
        return self.style.spends != NEVER and self.lead - cost + shelter >= self.style.spends

    def _make_angry(self, number: int) -> None:
        if self.board.cells[number].mood != "Angry" and self.army.set_mood(number, "Angry"):
            self.lead -= MOOD_COST

    def _shortcut(self) -> Shortcut | None:
        wanted = self.board.reinforces and self.cover > 0 and self.lead >= self.style.stalks
        return find_shortcut(self.board, self.colour) if wanted else None

    def _stalk(self, way: Shortcut) -> None:
        """Wait a step out of range until the rival has spent its viruses on something else."""
        cell = self.board.cells[way.cell]
        self._make_angry(way.cell)
        if way.length < LAST_STEP and self.lead < POUNCING_LEAD:
            self.board.move(way.cell, cell.x, cell.y)
        elif math.hypot(cell.dx - way.x, cell.dy - way.y) > 0.01:
            self.board.move(way.cell, way.x, way.y)

    def _halt(self, sparing: Container[int]) -> None:
        cells = ((n, self.board.cells[n]) for n in self.army.cells if n not in sparing)
        moving = [(n, cell) for n, cell in cells if (cell.x, cell.y) != (cell.dx, cell.dy)]
        for number, cell in moving[:WALKERS_WATCHED]:
            if is_within(self.board, number, LAST_STEP):
                self.board.move(number, cell.x, cell.y)

    def _regroup(self, walkers: list[int]) -> None:
        board, army = self.board, self.army
        if army.cells and self.cover < self.rival_army:
            post = min(army.cells, key=self.toll.__getitem__)
            army.relay(board.routes(self.colour, [post]))
            if self.style.sweeps:
                army.tour(post, raiding=False)
            if self.style.raids and not self.cover:
                army.tour(post, raiding=True)
        elif army.hops < len(army.cells):
            front = [number for number in army.cells if board.targets(number)]
            army.relay(board.routes(self.colour, front))
        army.relay(board.routes(self.colour, walkers))
