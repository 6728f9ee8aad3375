"""The calls that training libraries make, without those libraries."""

import copy
import pickle
import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo import ParallelEnv
from pettingzoo.test import api_test, render_test
from pettingzoo.utils import parallel_to_aec

from tests.env.manual import BASELINES
from tests.games.sample import sample_of
from vwtui.env import parallel_env
from vwtui.errors import UserError
from vwtui.games.virus.bots import BOTS

ID = "vwtui/VirusWars-v0"
make = partial(gymnasium.make, ID)
RED, BLUE = (255, 84, 104), (61, 155, 255)
# Its order hangs on every turn that it has seen, and on the seeded generator of its process.
REMEMBERS = """
import random
from vwtui.games.virus.api import Move
seen = 0
def turn(view):
    global seen
    seen += sum(cell.viruses for cell in view.cells) + random.randrange(99)
    return [Move(cell.id, seen % 7, seen % 5) for cell in view.mine]
"""


def pickled(env):
    return pickle.loads(pickle.dumps(env))


def choice(observation):
    allowed = np.flatnonzero(observation["action_mask"])
    return allowed[int(abs(observation["observation"]).sum() * 100) % len(allowed)]


def play(env, seen, steps):
    """Returns what each call gave, starting with the observation. A game that ends is reset."""
    told = []
    for _ in range(steps):
        if isinstance(env, ParallelEnv):
            told.append(env.step({agent: choice(seen[agent]) for agent in env.agents}))
            over = not env.agents
        else:
            told.append(env.step(choice(seen)))
            over = any(told[-1][2:4])
        if over:
            told.append(env.reset())
        seen = told[-1][0]
    return told


def assert_a_copy_goes_on_alike(env, duplicate, steps=12):
    seen = play(env, env.reset(seed=2)[0], steps)[-1][0]
    twin = duplicate(duplicate(env))
    assert data_equivalence(twin.render(), env.render(), exact=True)
    expected = play(env, seen, 8)
    later = duplicate(twin)
    for each in twin, later:
        assert data_equivalence(play(each, seen, 8), expected, exact=True)
    for each in env, twin, later:
        each.close()


@pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy])
@pytest.mark.parametrize("rules", ["swarm", "standard", "classic"])
@pytest.mark.parametrize("new", [make, parallel_env])
def test_a_copy_goes_on_as_the_original_into_the_next_game(new, rules, duplicate):
    env = new(rules=rules, cells=9, ticks=16, shaping=1, render_mode="rgb_array")
    assert_a_copy_goes_on_alike(env, duplicate)


@pytest.mark.parametrize("bot", sample_of(BOTS))
def test_a_built_in_opponent_keeps_its_memory_in_a_copy(bot):
    assert_a_copy_goes_on_alike(make(opponent=bot, cells=8, render_mode="ansi"), pickled, 20)


def test_an_outside_opponent_keeps_its_memory_and_starts_only_when_needed(tmp_path):
    def running():
        return {p for p in psutil.Process().children(recursive=True) if str(bot) in p.cmdline()}

    (bot := tmp_path / "remembers.py").write_text(REMEMBERS)
    env = make(opponent=bot, cells=6, render_mode="ansi")
    env.reset(seed=1)
    env.step(0)
    before, unused = running(), pickled(env)
    assert before and running() == before
    unused.close()
    assert_a_copy_goes_on_alike(env, pickled)


@pytest.mark.parametrize("new", [make, parallel_env])
def test_a_copy_needs_a_reset_just_when_the_original_does(new):
    env = new(ticks=1, render_mode="ansi").unwrapped
    wait = {} if new is parallel_env else 0
    with pytest.raises(ResetNeeded, match="no game"):
        pickled(env).step(wait)
    env.reset(seed=1)
    env.step(wait)
    assert pickled(env).render() == env.render()
    with pytest.raises(ResetNeeded, match="is over"):
        pickled(env).step(wait)
    env.close()
    assert data_equivalence(pickled(env).reset(), env.reset(), exact=True)


def test_a_new_process_finds_the_manuals_id_and_goes_on_with_a_game(tmp_path):
    (name,) = (word for word in BASELINES.split('"') if word.endswith(ID))
    env = make(opponent="level6")
    play(env, env.reset(seed=1)[0], 20)
    code = (
        f"import gymnasium, pickle, sys; gymnasium.make({name!r}, render_mode='rgb_array');"
        "env = pickle.load(sys.stdin.buffer);"
        "pickle.dump([env.step(0) for _ in range(9)], sys.stdout.buffer)"
    )
    told = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(env))
    assert data_equivalence(pickle.loads(told), [env.step(0) for _ in range(9)], exact=True)


def test_the_mask_is_found_through_wrappers_and_survives_a_pipe():
    env = gymnasium.wrappers.RecordEpisodeStatistics(make(seat=1))
    seen = play(env, env.reset(seed=1)[0], 5)[-1][0]
    method = env.get_wrapper_attr("action_masks")
    for mask in method(), pickled(method)():
        assert mask.dtype == bool and mask.tolist() == seen["action_mask"].tolist()


def test_a_vector_environment_gives_masks_and_frames():
    envs = gymnasium.make_vec(ID, 2, "sync", render_mode="rgb_array")
    seen, _ = envs.reset(seed=1)
    assert np.array_equal(envs.call("action_masks"), seen["action_mask"])
    first, second = envs.render()
    assert first.shape == second.shape == (480, 640, 3) and (first != second).any()


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice on names, and on images
def test_pettingzoo_accepts_it_turn_by_turn_and_in_every_render_mode():
    def new(**options):
        return parallel_to_aec(parallel_env(teams=3, cells=6, ticks=20, **options))

    api_test(new(), num_cycles=30)
    render_test(new)


@pytest.mark.parametrize("new", [make, parallel_env])
def test_a_seed_is_any_whole_number_from_zero_up(new):
    env = new().unwrapped
    for seed in np.uint32(7), np.array(7), 2**127:  # Gymnasium's own seeds have 128 bits
        assert data_equivalence(env.reset(seed=seed), env.reset(seed=int(seed)), exact=True)
    for seed in -1, 1.5, "7":
        with pytest.raises(UserError, match="a seed is a whole number from 0 up"):
            env.reset(seed=seed)


def test_a_frame_has_each_cell_in_its_place_and_a_swarm_on_its_way(tmp_path):
    def middle(image, colour):
        return np.argwhere((image[30:] == colour).all(axis=2)).mean(axis=0)

    cell = '[[cells]]\nx = {}\ny = {}\ncolour = "{}"\nviruses = 88\nattackRange = 20\n'
    (path := tmp_path / "duel.toml").write_text(
        cell.format(0, 0, "Red") + cell.format(16, 8, "Blue")
    )
    env = parallel_env(map=path, rules="swarm", render_mode="rgb_array")
    env.reset()
    first = env.render()
    assert first.dtype == np.uint8
    down, right = middle(first, BLUE) - middle(first, RED)
    assert right > 400 and right == pytest.approx(-2 * down, rel=0.01)

    def swarm_column():
        return middle(env.render()[:, 120:520], RED)[1]

    env.step({"Red": 2})  # all of cell 0 to cell 1
    env.step({})
    env.step({})
    before = swarm_column()
    env.step({})
    assert swarm_column() > before + 10
