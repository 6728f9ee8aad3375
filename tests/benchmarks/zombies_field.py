"""The champion against the field: python -m tests.benchmarks.zombies_field [SEED]"""

import sys

from tests.program import run_json

GAMES = 19
WINNER_OF_2014 = 4_298

if __name__ == "__main__":
    seed = ["--seed", sys.argv[1]] if sys.argv[1:] else []
    result = run_json("tournament", "zombies", "--games", GAMES, *seed, timeout=None)
    print(f"medians of {GAMES} games, --seed {result['seed']}; 2014's best was {WINNER_OF_2014:,}")
    for row in result["standings"]:
        print(f"{row['bot']:>15} {row['median']:>8,.0f}")
