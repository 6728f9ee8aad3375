"""Holds every puzzle to the miner's standard: python -m tests.benchmarks.puzzles [NUMBER...]

It exits with 1 if a plain try or a one-move script wins one, if fewer commands than its answer's
do, or if too many first commands begin a shortest solution.
"""

import sys
from statistics import median

from tests.mining.shortcuts import plain_win, scripted_win
from tests.mining.solving import MOST_GOOD_STARTS, solve
from vwtui.games.virus.analysis.puzzles import puzzle, puzzles


def examine(each):
    """Returns what the search finds, and what is wrong with the puzzle if anything is."""
    find = solve(each)
    if shortcut := plain_win(each) or scripted_win(each):
        return find, f"it is won by {shortcut}"
    if not find or find.puzzle != each:
        return find, "the search finds another answer or theme, or none"
    if find.good_starts > MOST_GOOD_STARTS:
        return find, f"{find.good_starts:.0%} of first commands succeed"
    return find, None


def main(chosen):
    results = {each.number: examine(each) for each in chosen}
    print(
        "| difficulty | puzzles | of 1, 2, 3 commands | good starts: median, most | median odds |"
    )
    for level in sorted({each.difficulty for each in chosen}):
        finds = [find for find, _ in results.values() if find and find.puzzle.difficulty == level]
        lengths = ", ".join(str(sum(len(f.puzzle.commands) == n for f in finds)) for n in (1, 2, 3))
        starts, odds = [f.good_starts for f in finds] or [0], [f.odds for f in finds] or [0]
        shares = f"{median(starts):.1%}, {max(starts):.1%}"
        print(f"| {level} | {len(finds)} | {lengths} | {shares} | {median(odds):,.0f} |")
    faults = [f"Puzzle {number}: {fault}" for number, (_, fault) in results.items() if fault]
    print("\n".join(faults) or f"All {len(results)} meet the standard.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main([puzzle(int(number)) for number in sys.argv[1:]] or puzzles()))
