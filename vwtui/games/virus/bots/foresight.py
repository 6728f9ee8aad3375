"""Chooses among plans by playing each out against several guesses at the rival."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

from vwtui.games.virus.api import MOODS, NEUTRAL, Order
from vwtui.games.virus.bots.board import Board
from vwtui.games.virus.bots.campaign import Style, plan

# Work is counted in cells planned for, so that a game is the same on any machine.
BUDGET = 14_000
HORIZON = 6
SHORTEST_HORIZON = 2
GROWTH_WORTH = 10
"""Beyond the horizon, a cell is worth this many ticks of its growth."""
HASTE = 0.003
"""What a win is worth less, and a loss more, for each tick that it is later."""


class Line(NamedTuple):
    """A side's orders for this tick, and its style from then on."""

    colour: str
    orders: tuple[Order, ...]
    then: Style


def work_of_a_plan(board: Board) -> int:
    # A cell on a standard map has about four in range; one in a heap costs several times as much.
    return max(len(board.cells), sum(map(len, board.links.reach)) // 4)


def best_line(
    board: Board, lines: Sequence[Line], guesses: Sequence[Style], ticks_left: int | None
) -> Line:
    """The line that does best on average. The first wins a tie, or if none can be afforded."""
    you = lines[0].colour
    rivals = list(dict.fromkeys(board.cells[n].colour for n in board.ids))
    rivals = [colour for colour in rivals if colour not in (you, NEUTRAL)]
    ticks = BUDGET // (len(lines) * (1 + len(rivals)) * work_of_a_plan(board))
    if ticks < SHORTEST_HORIZON or len({line.orders for line in lines}) == 1:
        return lines[0]
    horizon = min(HORIZON, ticks, ticks_left or HORIZON)
    replies = [
        [Line(rival, tuple(plan(board, rival, guess)), guess) for rival in rivals]
        for guess in guesses[: ticks // horizon]
    ]
    futures = [(reply, first) for first in (False, True) for reply in replies][: ticks // horizon]

    def outlook(line: Line) -> float:
        return statistics.fmean(
            _play_out(board, [line, *reply], first, horizon, final=horizon == ticks_left)
            for reply, first in futures
        )

    return max(lines, key=outlook)


def _play_out(board: Board, sides: list[Line], first: bool, ticks: int, *, final: bool) -> float:
    """From -1 to 1: how it ends for `sides[0]`, whose orders go first every other tick."""
    board, you = board.fork(), sides[0].colour
    turns: list[tuple[str, Sequence[Order]]] = [(side.colour, side.orders) for side in sides]
    for tick in range(ticks):
        if tick:
            turns = [(side.colour, plan(board, side.colour, side.then)) for side in sides]
        for colour, orders in turns if first else reversed(turns):
            board.obey(colour, orders)
        first = not first
        board.tick()
        alive = {cell.colour for cell in board.cells}
        if you not in alive:
            return HASTE * tick - 1
        if alive <= ({you, NEUTRAL} if board.reinforces else {you}):
            return 1 - HASTE * tick
    own, *others = (_worth(board, side.colour, final) for side in sides)
    rival = max(others, default=GROWTH_WORTH * len(board.cells))
    return (own - rival) / (own + rival)


def _worth(board: Board, colour: str, final: bool) -> float:
    cells = [cell for cell in board.cells if cell.colour == colour]
    if final:  # the tick limit ranks by cells
        return len(cells)
    # A Happy cell is 20 viruses away from being a Busy one.
    growth = sum([5 if cell.mood == "Happy" else MOODS[cell.mood].growth for cell in cells])
    return sum([cell.viruses for cell in cells]) + GROWTH_WORTH * growth
