"""What a step of the learning environments costs: python -m tests.benchmarks.env"""

from statistics import median
from time import process_time

import gymnasium
import numpy as np

from tests.benchmarks.virus import whole_games
from vwtui.env import parallel_env

ROUNDS, GAMES = 9, 4
TICKS = 300


def random_action(observation, rng):
    return rng.choice(np.flatnonzero(observation["action_mask"]))


def play_parallel(env, seed, rng):
    observations, _ = env.reset(seed=seed)
    while env.agents:
        actions = {agent: random_action(observations[agent], rng) for agent in env.agents}
        observations, *_ = env.step(actions)
        yield actions


def play_single(env, seed, rng):
    (observation, info) = env.reset(seed=seed)
    while "result" not in info:
        action = random_action(observation, rng)
        observation, *_, info = env.step(action)
        yield action


def step_seconds(env, games):
    """Plays recorded actions again, so that the clock counts nothing but the steps."""
    seconds = 0.0
    for seed, actions in enumerate(games):
        env.reset(seed=seed)
        began = process_time()
        for action in actions:
            env.step(action)
        seconds += process_time() - began
    return seconds / sum(map(len, games))


def tick_rate(rules):
    ticks, seconds = whole_games(rules, range(GAMES), with_dealing=False)
    return ticks / seconds


def report(name, env, play, rules):
    rng = np.random.default_rng(0)
    games = [list(play(env, seed, rng)) for seed in range(GAMES)]
    # The two are measured by turns, so that a machine whose speed drifts slows both.
    rounds = [(step_seconds(env, games), tick_rate(rules)) for _ in range(ROUNDS)]
    step, ticks = median(s for s, _ in rounds), median(s * rate for s, rate in rounds)
    print(f"  {rules}, {name}: {step * 1e6:.0f} µs, {ticks:.1f} ticks")


def main():
    print("A step on 20 cells with random actions (target: at most 3 ticks of two random bots)")
    for rules in ("swarm", "standard", "classic"):
        single = gymnasium.make("vwtui/VirusWars-v0", rules=rules, opponent="idle", ticks=TICKS)
        report("Gymnasium against idle", single, play_single, rules)
        for teams in (2,) if rules == "classic" else (2, 4):
            env = parallel_env(rules=rules, teams=teams, ticks=TICKS)
            report(f"PettingZoo with {teams} agents", env, play_parallel, rules)


if __name__ == "__main__":
    main()
