"""From the environment to `match` and `tournament`, and docs/learning.md as a reader runs it."""

import re
import runpy
import subprocess
import sys

import gymnasium
import pytest

from tests.env.manual import OPENING, PAGE, save_example
from tests.program import call_json
from vwtui.env import parallel_env
from vwtui.games.virus.policy import FEATURES, VERBS

PATIENCE = "--turn-limit", 60, "--start-limit", 60
# Its choice hangs on every byte that it sees, so one wrong bit gives another game.
WITNESS = """
import zlib
from vwtui.games.virus.policy import PolicyBot

def fingerprint(observation):
    return zlib.crc32(observation["observation"].tobytes() + observation["action_mask"].tobytes())

def choose(observation):
    allowed = observation["action_mask"].nonzero()[0]
    return allowed[fingerprint(observation) % len(allowed)]

class Witness(PolicyBot):
    def act(self, observation):
        with open(f"{self.briefing.you}.seen", "a") as file:
            print(fingerprint(observation), file=file)
        return choose(observation)
"""


@pytest.fixture
def witness(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "witness.py").write_text(WITNESS)
    names = runpy.run_path("witness.py")
    return names["fingerprint"], names["choose"]


def seen_by(team, folder):
    return [int(line) for line in (folder / f"{team}.seen").read_text().split()]


@pytest.mark.parametrize("rules", ["swarm", "standard", "classic"])
def test_a_bot_in_a_match_sees_exactly_what_gymnasium_showed(rules, witness, tmp_path):
    fingerprint, choose = witness
    env = gymnasium.make("vwtui/VirusWars-v0", rules=rules, opponent="level3", seat=1, ticks=80)
    (observation, info), shown = env.reset(seed=5), []
    while "result" not in info:
        shown.append(fingerprint(observation))
        observation, *_, info = env.step(choose(observation))
    options = "--rules", rules, "--ticks", 80, "--seed", 5, *PATIENCE
    result = call_json("match", "virus", "level3", "witness.py", *options)
    assert seen_by("Blue", tmp_path) == shown and len(set(shown)) > 30
    assert result["errors"]["witness"] == 0


def test_bots_in_a_match_see_exactly_what_pettingzoo_showed(witness, tmp_path):
    fingerprint, choose = witness
    env = parallel_env(teams=3, ticks=40)
    (seen, _), shown = env.reset(seed=6), []
    while env.agents:
        shown.append({agent: fingerprint(seen[agent]) for agent in env.agents})
        seen, *_ = env.step({agent: choose(seen[agent]) for agent in env.agents})
    options = "--rules", "swarm", "--ticks", 40, "--seed", 6, *PATIENCE
    call_json("match", "virus", *["witness.py"] * 3, *options)
    for team in env.possible_agents:
        assert seen_by(team, tmp_path) == [tick[team] for tick in shown]


def test_the_manuals_opening_runs(capsys):
    exec(OPENING, {})
    assert capsys.readouterr().out.startswith("Tick 1\n")


def test_the_manual_names_every_feature_and_verb():
    assert {*FEATURES, *VERBS} <= set(re.findall(r"`(\w+)`", PAGE))


def test_the_manuals_example_learns_and_enters_a_tournament(tmp_path):
    save_example(tmp_path)
    command = [sys.executable, "train.py", "2"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert re.fullmatch(r"(won \d+ of 10\n){2}", printed)
    options = "--rules", "swarm", "--games", 2, "--seed", 1, "--jobs", 1, *PATIENCE
    result = call_json("tournament", "virus", tmp_path / "agent.py", "level2", *options)
    best = result["standings"][0]
    assert (best["bot"], best["wins"]) == ("agent", 2)
