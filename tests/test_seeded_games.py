"""One seed gives one game. The expected values are those of release 0.1.0 on Python 3.11."""

import builtins
import hashlib
import json
import math
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vwtui.arithmetic import dist, float_sum, hypot, hypot_as_on_3_11
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

GAMES = [
    ("virus random easy", 1, {"cells": 12, "ticks": 200}, (200, [2469, 928], "e5e6940f")),
    ("virus hard easy normal", 2, {"cells": 18}, (39, [255, 0, 0], "96bcd4a5")),
    ("virus normal hard random easy", 3, {"cells": 41}, (62, [0, 618, 0, 0], "58624474")),
    ("virus master hard", 4, {"cells": 10, "ticks": 30}, (30, [31, 19], "ab285016")),
    ("zombies", 1, {"teams": 4}, (922, [921, 416, 352, 191], "16c9883e")),
    ("zombies", 2, {"teams": 8}, (1482, [1481, 612, 494, 16, 5, 206, 577, 166], "7863ce48")),
    ("pokemon planner nearest", 13, {"stage": 11}, (2268, [3155, 1884], "e5e81f19")),
    ("pokemon planner nearest", 31, {"stage": 14}, (924, [545, 280], "765bf2b6")),
    ("pokemon planner", 3331, {"stage": 4}, (711, [451], "d45514cf")),
]


def play(command, seed, options):
    """The ticks, the scores, and a digest of every order, down to each float's last digit."""
    game, *bots = command.split()
    options = {"rules": "standard"} | options if game == "virus" else options
    digest = hashlib.sha256()
    with Match(Setup.for_bots(game, seed, options, bots)) as match:
        while match.game.outcome is None:
            match.ask()
            orders = match.answers()
            encoded = [[match.rules.encode_order(order) for order in given] for given in orders]
            digest.update(json.dumps(encoded).encode())
            match.game.step(orders)
    return match.game.tick, list(match.game.outcome.scores), digest.hexdigest()[:8]


@pytest.fixture
def sum_refuses_fractions(monkeypatch):
    """Makes a `sum` that would differ on another Python fail on this one."""

    def whole_sum(values, start=0, builtin_sum=sum):
        total = builtin_sum(values, start)
        assert not isinstance(total, float) or total.is_integer(), "use arithmetic.float_sum"
        return total

    monkeypatch.setattr(builtins, "sum", whole_sum)


@pytest.mark.usefixtures("sum_refuses_fractions")
@pytest.mark.parametrize(("command", "seed", "options", "expected"), GAMES)
def test_a_seed_gives_the_released_game(command, seed, options, expected):
    assert play(command, seed, options) == expected


def test_a_sum_rounds_at_each_step():
    assert float_sum([0.1] * 10) == 0.9999999999999999
    assert float_sum([]) == 0


def test_a_length_halfway_between_two_floats_rounds_as_on_3_11():
    assert hypot(3.69, 4.92) == dist((3.69, 0, 1), (0, 4.92, 1)) == 6.1499999999999995
    assert hypot(-12.99, 17.32) == 21.65


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="compares with Python 3.11 itself")
@given(st.lists(st.floats(-1e300, 1e300), min_size=2, max_size=3), st.floats(-9, 9))
def test_the_copy_of_hypot_is_exact(sides, size):
    for triangle in (sides, (3 * size, 4 * size), (size * 1e-310, 2e-310), (size, math.inf)):
        assert hypot_as_on_3_11(*triangle) == math.hypot(*triangle)
