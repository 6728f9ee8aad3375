"""The middle of the ladder: bots that look at one cell at a time, as a person does."""

from vwtui.games.virus.api import MOOD_COST, Order, View, VirusBot
from vwtui.games.virus.bots.board import Board
from vwtui.games.virus.bots.march import find_ways, walk


class Easy(VirusBot):
    """Gives one order every few seconds, as a newcomer does."""

    PACE = ((700, 1), (500, 2), (120, 5), (0, 10))
    """From a tick on, the ticks between orders. A newcomer's mistakes cost most in the opening,
    and a game that is won must still be finished by the tick limit."""

    def turn(self, view: View) -> list[Order]:
        if view.tick % next(ticks for start, ticks in self.PACE if view.tick >= start):
            return []
        board = Board.of(view, self.rng)
        chores = Chores(board, view.you)
        # A big number catches the eye, though not always the biggest.
        appeal = {n: view.cells[n].viruses * self.rng.random() for n in board.owned(view.you)}
        for number in sorted(appeal, key=lambda number: -appeal[number]):
            chores.tend(number)
            if board.orders:
                break
        return board.orders[:1]


class Normal(VirusBot):
    """Grows, takes what one cell can take, and passes viruses to the front."""

    ATTENTION = 0.4
    """The share of its cells that it looks at in a tick."""

    def turn(self, view: View) -> list[Order]:
        chores = Chores(Board.of(view, self.rng), view.you)
        for number in chores.board.owned(view.you):
            if self.rng.random() < self.ATTENTION:
                chores.tend(number)
        return chores.board.orders


class Chores:
    """The obvious thing to do with each cell, with no thought for the reply."""

    def __init__(self, board: Board, colour: str) -> None:
        self.board = board
        self.colour = colour
        self.onward, self.walkers = find_ways(board, colour)

    def tend(self, number: int) -> None:
        board, cell = self.board, self.board.cells[number]
        weakest = min(board.targets(number), key=board.strength, default=None)
        if weakest is not None and cell.viruses > board.strength(weakest):
            board.send(number, weakest)
        elif number in self.walkers:
            walk(board, number, self.walkers[number])
        elif cell.mood == "Happy":
            board.set_mood(number, "Busy")
        elif board.reinforces and cell.viruses >= MOOD_COST:
            self._pass_on(number)

    def _pass_on(self, number: int) -> None:
        """Toward the front, or along it to a cell that is nearer to a capture."""
        board, cells = self.board, self.board.cells
        if number not in self.onward:  # every cell is ours
            return
        if not self._is_at_front(number):
            board.send(number, self.onward[number])
            return
        for other in board.links.reach[number]:
            if cells[other].viruses > cells[number].viruses and self._is_at_front(other):
                board.send(number, other)
                return

    def _is_at_front(self, number: int) -> bool:
        return number in self.onward and self.board.cells[self.onward[number]].colour != self.colour
