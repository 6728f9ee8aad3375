"""A whole tournament command on two cores against one: python -m tests.benchmarks.tournament

The target is 1.7 times. It is wall-clock time, so run it on an idle machine.
"""

import time
from statistics import median

from tests.program import run_json

TOURNAMENT = "tournament", "virus", "easy", "normal", "--rules", "standard"
GAMES = "--games", 2000, "--seed", 1
ROUNDS = 5


def timed(jobs):
    started = time.perf_counter()
    standings = run_json(*TOURNAMENT, *GAMES, "--jobs", jobs, timeout=None)["standings"]
    return time.perf_counter() - started, standings


def main():
    print(f"vwtui {' '.join(map(str, TOURNAMENT))}")
    gains = []
    for _ in range(ROUNDS):
        (one, standings), (two, same) = timed(1), timed(2)
        assert standings == same
        gains.append(one / two)
        print(f"  1 core {one:.1f} s, 2 cores {two:.1f} s", flush=True)
    print(f"{median(gains):.2f} times ({min(gains):.2f} to {max(gains):.2f}; target 1.7)")


if __name__ == "__main__":
    main()
