"""Looks for shortcuts through the built-in missions: python -m tests.benchmarks.missions [NAME...]

It exits with 1 if one is won in under half its three-star time, or without the thing it needs,
or if a script of one repeated move earns three stars in Airborne.
"""

import sys

from tests.benchmarks.one_move import SCRIPTS
from tests.games.virus.missions import (
    AIRBORNE_DOCUMENTS,
    DOCUMENTS,
    PAUSE_PUZZLE,
    TUTORIALS,
    Player,
    read_solutions,
)
from tests.games.virus.needs import DENIED, wins
from tests.games.virus.search import PAUSED, Search, best_bots_win, script_stars, three_star_time

TRIES, BOT_SEEDS = 200, 5


def main(keys):
    solutions, faults = read_solutions(), []
    print("| mission | opponent | three stars | recorded | paused search | strongest bot |")
    for key in keys:
        you = Player(key).follow(solutions[key])
        allowed = three_star_time(you.mission)
        found = Search(key, PAUSED, advised=0.1).best(TRIES, allowed)
        searched = found.battle.tick if found.stars else None
        bots = [best_bots_win(key, you.mission.ticks, seed) for seed in range(1, BOT_SEEDS + 1)]
        bot = min((tick for tick in bots if tick is not None), default=None)
        opponent = ", ".join(sorted(set(you.mission.opponent.values())))
        ticks = ["none" if tick is None else tick for tick in (searched, bot)]
        row = you.mission.name, opponent, allowed, you.battle.tick, *ticks
        print("|", " | ".join(map(str, row)), "|", flush=True)
        if any(tick is not None and tick < allowed / 2 for tick in (searched, bot)):
            faults.append(f"{key} has a shortcut")
        if key in AIRBORNE_DOCUMENTS:
            faults += [f"{key} falls to {s}" for s in SCRIPTS if script_stars(key, s) == 3][:1]
    for need, search in DENIED.items():
        if search.key in keys:
            won = wins(search, TRIES)
            print(f"{search.key} without {need}: {'won' if won else 'no win'}", flush=True)
            faults += [f"{search.key} does not need {need}"] * won
    sys.exit("; ".join(faults) or None)


if __name__ == "__main__":
    main(sys.argv[1:] or [key for key in DOCUMENTS if key not in (*TUTORIALS, PAUSE_PUZZLE)])
