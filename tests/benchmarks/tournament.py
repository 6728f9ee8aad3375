"""A whole tournament command on two cores against one: python -m tests.benchmarks.tournament

The target is 1.7 times. It is wall-clock time, so run it on an idle machine.
"""

import time

from tests.program import run_json

TOURNAMENT = "tournament", "virus", "easy", "normal", "--rules", "standard"
GAMES = "--games", 2000, "--seed", 1


def timed(jobs):
    started = time.perf_counter()
    standings = run_json(*TOURNAMENT, *GAMES, "--jobs", jobs, timeout=None)["standings"]
    return time.perf_counter() - started, standings


def main():
    (one, standings), (two, same) = timed(1), timed(2)
    assert standings == same
    print(f"vwtui {' '.join(map(str, TOURNAMENT))}")
    print(f"1 core {one:.1f} s, 2 cores {two:.1f} s: {one / two:.2f} times (target 1.7)")


if __name__ == "__main__":
    main()
