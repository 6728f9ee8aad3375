"""Records a three-star solution to each built-in mission, in `solutions.jsonl`.

Run it after changing a mission, a rule or a built-in bot. Recordings that still work are kept.

    python -m tests.games.virus.record_solutions
"""

import sys

from tests.games.virus.missions import (
    DOCUMENTS,
    PACE,
    PAUSE_PUZZLE,
    Player,
    keeps_pace,
    read_solutions,
    write_solutions,
)
from tests.games.virus.plans import PLANS
from tests.games.virus.search import PAUSED, Search, three_star_time

ROUNDS, TRIES_A_ROUND = 10, 100


def solve(key, recorded):
    """The first try that earns three stars at a person's pace, or else the best one."""
    pace = PAUSED if key == PAUSE_PUZZLE else PACE
    you = Player(key, pace).follow(recorded)
    if you.stars == 3 and you.given == recorded and (pace == PAUSED or keeps_pace(recorded)):
        return you
    you = Player(key, pace)
    if key in PLANS:
        PLANS[key](you)
    you.wait()
    last_tick = min(you.mission.ticks, 2 * three_star_time(you.mission))
    for seed in range(ROUNDS):
        search = Search(key, advised=0.6, enough=lambda found: found.stars == 3)
        you = search.best(TRIES_A_ROUND, last_tick, seed, start=you)
    return you


def main():
    solutions, unsolved = read_solutions(), []
    for key in DOCUMENTS:
        you = solve(key, solutions.get(key, {}))
        print(
            f"{key:<14} {'*' * you.stars:<3} tick {you.battle.tick:>3}, "
            f"{len(you.given):>2} commands; three stars {you.mission.needed_for(3)}",
            flush=True,
        )
        if you.stars == 3:
            solutions[key] = you.given
            write_solutions(solutions)
        else:
            unsolved.append(key)
    if unsolved:
        sys.exit(f"No three stars at a person's pace in {', '.join(unsolved)}: ease its par.")


if __name__ == "__main__":
    main()
