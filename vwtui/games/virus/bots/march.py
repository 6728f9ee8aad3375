"""Getting to the fight when nothing is in range."""

import math

from vwtui.games.virus.bots.board import Board

# A marching cell picks the nearest of this many foes, which bounds the work on a big map.
FOES_CONSIDERED = 24


def find_ways(board: Board, colour: str, foes: list[int]) -> tuple[dict[int, int], dict[int, int]]:
    """Each cell's next hop toward a foe, and the foe to walk to for those that must walk.

    Of a group that is cut off, the cell nearest to a foe walks and the others feed it.
    """
    onward = board.routes(colour, foes)
    cells, considered = board.cells, foes[:FOES_CONSIDERED]
    trips = []
    for number in board.owned(colour):
        if number not in onward and considered:
            cell = cells[number]
            gaps = [math.hypot(cell.x - cells[foe].x, cell.y - cells[foe].y) for foe in considered]
            gap = min(gaps)
            trips.append((gap - cell.attackRange, number, considered[gaps.index(gap)]))
    walkers: dict[int, int] = {}
    for _, number, foe in sorted(trips, key=lambda trip: trip[0]):
        if number not in onward:
            walkers[number] = foe
            if board.reinforces:
                for source, hop in board.routes(colour, [number]).items():
                    if source not in walkers:
                        onward.setdefault(source, hop)
    return onward, walkers


def walk(board: Board, number: int, foe: int) -> None:
    """Head for `foe`, turning Angry for the speed."""
    if board.cells[number].mood != "Angry":
        board.set_mood(number, "Angry")
    cell, goal = board.cells[number], board.cells[foe]
    # A foe that drifts need not be aimed at anew each tick.
    if math.hypot(cell.dx - goal.x, cell.dy - goal.y) > cell.attackRange / 2:
        board.move(number, goal.x, goal.y)
