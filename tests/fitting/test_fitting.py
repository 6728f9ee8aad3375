"""The fitter, in a few games. How far it gets, its own command shows."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.fitting.games import Play
from tests.fitting.learning import Judge, improved


def test_it_moves_a_weight_toward_the_choice_that_won_and_leaves_an_idle_one():
    def play(result):
        bold = Counter({("attack", "base"): result - 0.5, ("walk", "base"): 0})
        return Play({0: bold}, [[0.0], [2 * result - 1.0]], result)

    plays, judge = [play(1), play(0)] * 50, Judge()
    judge.learn(plays)
    weights = improved({"attack": {"base": 1}}, plays, judge, step=0.1)
    assert judge.chances([1.0]) > 0.7
    assert weights["attack"]["base"] > 2 and weights["walk"]["base"] == 0


@pytest.mark.slow
def test_a_seed_gives_the_same_weights_on_any_number_of_cores(tmp_path):
    def fit(*options):
        out = tmp_path / "weights.json"
        command = [sys.executable, "-m", "tests.fitting", out, "--rounds=1", "--games=4"]
        subprocess.run(
            [*command, "--trials=0", *options], check=True, cwd=Path(__file__).parents[2]
        )
        return json.loads(out.read_bytes())

    weights = fit("--workers=1")
    assert weights["expand"]["base"] != 0
    assert fit("--workers=2") == weights != fit("--workers=1", "--seed=2")


def test_games_that_were_all_cut_short_change_nothing():
    plays, judge = [Play({0: Counter({("walk", "base"): 1})}, [[0.5], [1.0]], None)], Judge()
    judge.learn(plays)
    assert improved({"walk": {"base": 1}}, plays, judge, step=0.1) == {"walk": {"base": 1}}
