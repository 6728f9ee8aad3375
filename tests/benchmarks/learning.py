"""The learning curve of the manual's example: python -m tests.benchmarks.learning [SEED...]"""

import random
import sys
from importlib import import_module
from tempfile import TemporaryDirectory
from time import process_time

import gymnasium

from tests.env.manual import save_example

ROUNDS = (1, 2, 3, 5, 10, 20)
MAPS = 50


def wins(example, weights):
    """Whole games from both seats, on seeds that training never draws."""
    won = 0
    for seat in (0, 1):
        env = gymnasium.make("vwtui/VirusWars-v0", opponent="level2", seat=seat)
        won += sum(example.play(env, weights, random.Random(n), 1000 + n)[2] for n in range(MAPS))
    return won


def main(seeds):
    with TemporaryDirectory() as folder:
        save_example(folder)
        sys.path.insert(0, folder)
        example = import_module("train")
    print(f"Wins of {2 * MAPS} games against level2 (target: 80%, within ten minutes of training)")
    print(f"  untrained: {wins(example, [0] * example.WEIGHT_COUNT)}", flush=True)
    for seed in seeds:
        began = process_time()
        rounds = example.train(max(ROUNDS), seed)
        history = [(weights, process_time() - began) for weights, _ in rounds]
        for done in ROUNDS:
            weights, seconds = history[done - 1]
            figures = f"{wins(example, weights)}, after {seconds:.0f} s of CPU"
            print(f"  seed {seed}, round {done}: {figures}", flush=True)


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]] or [0, 1, 2])
