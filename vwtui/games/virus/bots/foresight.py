"""Chooses among plans by playing each out against several guesses at the rival."""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vwtui.games.virus.api import MOODS, NEUTRAL, Order
from vwtui.games.virus.battle import Holding
from vwtui.games.virus.bots.board import Board
from vwtui.games.virus.bots.campaign import Style, plan

# Work is counted in cells planned for, so that a game is the same on any machine.
BUDGET = 24_000
HORIZON = 6
GROWTH_WORTH = 10
"""Beyond the horizon, a cell is worth this many ticks of its growth."""
CLEAR_LEAD = 1 / 8
"""A lead of this share of all worth counts as half a win, so it is not staked on a quick one."""
FEAR = 0.35
"""The weight of a line's worst outcome, against that of its average."""
DOUBT = 0.1
"""How much better than the favourite a line must look: the guesses may all be wrong."""
HASTE = 0.003
"""What a win is worth less, and a loss more, for each tick that it is later."""


class Line(NamedTuple):
    """A side's orders for this tick, and its style from then on."""

    colour: str
    orders: tuple[Order, ...]
    then: Style


def best_line(
    board: Board, candidates: Iterator[Line], guesses: Sequence[Style], ticks_left: int | None
) -> Line:
    """Of as many candidates as the budget allows, the one with the best outlook."""
    favourite = next(candidates)
    colours = dict.fromkeys(board.cells[number].colour for number in board.ids)
    rivals = [colour for colour in colours if colour not in (favourite.colour, NEUTRAL)]
    # A cell on a standard map has about four in range; one in a heap costs several times as much.
    size = max(len(board.cells), sum(map(len, board.links.reach)) // 4)
    games = BUDGET // (HORIZON * (1 + len(rivals)) * size)

    # A line is tried against every guess in both turn orders, since a thinner look misleads.
    lines = {favourite.orders: favourite}
    while len(lines) < games // (2 * len(guesses)) and (line := next(candidates, None)):
        lines.setdefault(line.orders, line)
    if len(lines) == 1:
        return favourite

    horizon = min(HORIZON, ticks_left or HORIZON)
    replies = [
        [Line(rival, tuple(plan(board, rival, guess)), guess) for rival in rivals]
        for guess in guesses
    ]
    futures = [(reply, first) for first in (False, True) for reply in replies]

    def outlook(line: Line) -> float:
        ends = [
            _play_out(board, [line, *reply], first, horizon, final=horizon == ticks_left)
            for reply, first in futures
        ]
        return FEAR * min(ends) + (1 - FEAR) * statistics.fmean(ends) + DOUBT * (line is favourite)

    return max(lines.values(), key=outlook)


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
    if final:
        held, *held_by_others = (_holding(board, side.colour) for side in sides)
        return 1 if all(held > other for other in held_by_others) else -1
    own, *others = (_worth(board, side.colour) for side in sides)
    rival = max(others, default=GROWTH_WORTH * len(board.cells))
    lead = (own - rival) / (own + rival)
    return lead / (abs(lead) + CLEAR_LEAD)


def _holding(board: Board, colour: str) -> Holding:
    held = [cell.viruses for cell in board.cells if cell.colour == colour]
    return Holding(len(held), sum(held))


def _worth(board: Board, colour: str) -> float:
    cells = [cell for cell in board.cells if cell.colour == colour]
    # A Happy cell is 20 viruses away from being a Busy one.
    growth = sum([5 if cell.mood == "Happy" else MOODS[cell.mood].growth for cell in cells])
    return sum([cell.viruses for cell in cells]) + GROWTH_WORTH * growth
