import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

from tests.games.sample import sample_of
from vwtui.env import parallel_env
from vwtui.errors import UserError
from vwtui.games.virus.bots import BOTS

# The conformance tests only warn of some faults.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

make = partial(gymnasium.make, "vwtui/VirusWars-v0")
LINEUPS = [("classic", 2), *((rules, n) for rules in ("standard", "swarm") for n in (2, 3, 4))]


@pytest.fixture
def row_of(tmp_path):
    """A map of cells two apart, each given as a colour and its viruses."""

    def write(*cells, heading=""):
        path = tmp_path / "row.toml"
        tables = (
            f'[[cells]]\nx = {2 * n}\ny = 0\ncolour = "{colour}"\nviruses = {viruses}\n'
            for n, (colour, viruses) in enumerate(cells)
        )
        path.write_text(heading + "\n" + "".join(tables))
        return path

    return write


def send(env, cell, target):
    return 1 + env.unwrapped.encoder.shape[0] * cell + target


@pytest.mark.parametrize(("rules", "teams"), LINEUPS)
def test_pettingzoo_accepts_it(rules, teams):
    new = partial(parallel_env, game="virus", rules=rules, teams=teams, ticks=150)
    parallel_api_test(new(), num_cycles=200)
    parallel_seed_test(new, num_cycles=20)


@pytest.mark.parametrize(("rules", "teams"), LINEUPS)
def test_gymnasium_accepts_it(rules, teams):
    check_env(make(rules=rules, teams=teams, cells=9, seat=teams - 1).unwrapped)


@pytest.mark.parametrize("rules", ["swarm", "standard", "classic"])
def test_every_built_in_bot_can_be_the_opponent(rules):
    for bot in sample_of(BOTS):
        env = make(opponent=bot, rules=rules, cells=6, ticks=4)
        env.reset(seed=1)
        assert [env.step(0)[3] for _ in range(4)] == [False, False, False, True]


@pytest.mark.parametrize(("rules", "teams"), LINEUPS)
def test_every_observation_fits_the_space_whatever_the_seed(rules, teams):
    env = parallel_env(rules=rules, teams=teams, ticks=10)
    for seed in range(6):
        seen, _ = env.reset(seed=seed)
        while env.agents:
            assert all(env.observation_space(a).contains(seen[a]) for a in env.agents)
            seen, *_ = env.step({a: np.flatnonzero(seen[a]["action_mask"])[1] for a in env.agents})


def test_vector_environments_agree_and_start_again_by_themselves():
    def run(mode, **vector_options):
        envs = gymnasium.make_vec("vwtui/VirusWars-v0", 2, mode, vector_options, ticks=5)
        envs.action_space.seed(0)
        steps = [envs.reset(seed=3)]
        for _ in range(8):
            steps.append(envs.step([np.flatnonzero(m)[-1] for m in steps[-1][0]["action_mask"]]))
        envs.close()
        return steps

    steps = run("sync")
    assert data_equivalence(steps, run("async", context="spawn"), exact=True)
    assert steps[0][0]["observation"].shape == (2, 20, 32)
    assert [step[3].all() for step in steps[1:]] == [tick == 5 for tick in range(1, 9)]
    assert len({*steps[0][1]["seed"], *steps[6][4]["seed"]}) == 4


@pytest.mark.parametrize("new", [make, parallel_env])
def test_a_seed_decides_the_later_games_too_and_each_can_be_had_again(new):
    env = new()
    first, second = ([env.reset(seed=7), env.reset(), env.reset()] for _ in range(2))
    assert data_equivalence(first, second, exact=True)
    assert not data_equivalence(first[1][0], first[2][0])
    seed = first[2][1].get("Red", first[2][1])["seed"]
    assert seed >= 2**32 and data_equivalence(env.reset(seed=seed), first[2], exact=True)


def test_a_team_that_is_out_leaves_and_the_last_one_wins(row_of):
    env = parallel_env(map=row_of(("Red", 500), ("Blue", 1), ("Green", 1)))
    env.reset()
    _, rewards, terminated, truncated, infos = env.step({"Red": send(env, 0, 1)})
    assert rewards == {"Red": 0, "Blue": -1, "Green": 0}
    assert terminated == {"Red": False, "Blue": True, "Green": False}
    assert infos["Blue"] == {"result": "loss", "reason": "Blue has nothing left"}
    assert env.agents == ["Red", "Green"] and not any(truncated.values())
    _, rewards, terminated, truncated, infos = env.step({"Red": send(env, 1, 2)})
    assert rewards == {"Red": 1, "Green": -1} and infos["Red"]["result"] == "win"
    assert all(terminated.values()) and not any(truncated.values()) and env.agents == []
    with pytest.raises(ResetNeeded, match="the episode is over"):
        env.step({})


def test_the_tick_limit_truncates_those_still_in_and_names_the_leader(row_of):
    env = parallel_env(map=row_of(("Red", 500), ("Blue", 1), ("Green", 1)), ticks=1)
    env.reset()
    _, rewards, terminated, truncated, infos = env.step({"Red": send(env, 0, 1)})
    assert rewards == {"Red": 0, "Blue": -1, "Green": 0}
    assert terminated == {"Red": False, "Blue": True, "Green": False}
    assert truncated == {"Red": True, "Blue": False, "Green": True}
    assert [info["result"] for info in infos.values()] == ["win", "loss", "loss"]


def test_a_win_on_the_last_tick_is_no_truncation(row_of):
    env = make(map=row_of(("Red", 500), ("Blue", 1)), ticks=1, opponent="idle")
    env.reset()
    assert env.step(send(env, 0, 1))[1:4] == (1, True, False)


def test_a_game_with_no_side_left_is_a_draw(row_of):
    env = parallel_env(map=row_of(("Red", 16), ("Blue", 16)), rules="swarm")
    env.reset()
    env.step({"Red": send(env, 0, 1), "Blue": send(env, 1, 0)})
    _, rewards, terminated, _, infos = env.step({})
    assert rewards == {"Red": 0, "Blue": 0} and all(terminated.values())
    assert infos["Red"]["result"] == "draw"


def test_a_missions_time_limit_terminates(row_of):
    mission = row_of(
        ("Red", 9), ("Blue", 9), heading='name = "Hold"\nobjective = "survive"\nticks = 1'
    )
    env = make(map=mission, opponent="idle")
    env.reset()
    assert env.step(0)[1:4] == (1, True, False)


def test_shaping_pays_for_the_change_in_the_lead(row_of):
    cells = ("Red", 500), ("Blue", 1), ("None", 1), ("Blue", 1)
    env = parallel_env(map=row_of(*cells), shaping=2)
    env.reset()
    assert env.step({"Red": send(env, 0, 1)})[1] == {"Red": 1, "Blue": -1}
    assert env.step({"Red": send(env, 1, 2)})[1] == {"Red": 0.5, "Blue": -0.5}
    assert env.step({})[1] == {"Red": 0, "Blue": 0}


def test_a_refused_action_is_explained_and_a_bad_one_plays_no_tick(row_of):
    env = parallel_env(map=row_of(("Red", 9), ("None", 9), ("Blue", 9)), render_mode="ansi")
    with pytest.raises(ResetNeeded):
        env.step({})
    env.reset()
    mistakes = ({"Red": 9999}, "from 0 to 39"), ({"red": 0}, "use Red, Blue"), ([0, 0], "by agent")
    for actions, message in mistakes:
        with pytest.raises(UserError, match=message):
            env.step(actions)
    assert env.render().startswith("Tick 0\n")
    assert env.step({"Red": send(env, 0, 2)})[4] == {"Red": {"refused": "out of range"}, "Blue": {}}
    assert env.step({})[4] == {"Red": {}, "Blue": {}}


def test_the_picture_shows_the_map_the_cells_and_the_swarms(row_of, capsys):
    path = row_of(("Red", 30), ("None", 7), ("Blue", 9))
    ansi, human = (parallel_env(map=path, rules="swarm", render_mode=m) for m in ("ansi", "human"))
    for env in (ansi, human):
        env.reset()
        env.step({"Red": send(env, 0, 1)})
    assert ansi.render().splitlines() == [
        "Tick 1",
        "Red: cells 1, viruses 3, points 0",
        "Blue: cells 1, viruses 12, points 0",
        "",
        f"{'R0':36}{'.1':36}B2",
        "",
        "cell  team    viruses  defense  size  mood   incoming",
        "   0  Red           3       10     1  Happy",
        "   1  -             7       10     1  Happy  Red 30 in 1t",
        "   2  Blue         12       10     1  Happy",
    ]
    printed = capsys.readouterr().out
    assert printed.startswith("Tick 0\n") and printed.endswith(ansi.render() + "\n")


@pytest.mark.parametrize(
    ("new", "options", "message"),
    [
        (parallel_env, {"game": "zombies"}, "unknown game to learn 'zombies' .use virus"),
        (parallel_env, {"opponent": "easy"}, "every team is an agent"),
        (parallel_env, {"team": 3}, "did you mean teams"),
        (parallel_env, {"teams": 5}, "teams must be at most 4"),
        (parallel_env, {"ticks": 0}, "ticks must be at least 1"),
        (parallel_env, {"rules": "classic", "teams": 3}, "only Red and Blue"),
        (parallel_env, {"map": "nowhere.toml"}, "nowhere.toml"),
        (parallel_env, {"render_mode": "video"}, "use ansi, human, rgb_array"),
        (parallel_env, {"shaping": float("nan")}, "shaping must be a finite number"),
        (make, {"opponent": "level11"}, "did you mean level1"),
        (make, {"seat": 2}, "seat must be at most 1"),
        (make, {"seat": None}, "seat must be a whole number"),
    ],
)
def test_a_bad_option_is_named(new, options, message):
    with pytest.raises(UserError, match=message):
        new(**options)


def test_options_may_be_numpys_numbers():
    env = make(cells=np.int64(8), seat=np.int64(1), shaping=np.float32(1))
    assert env.reset(seed=1)[0]["observation"].shape == (8, 32)


def test_an_outside_opponent_warns_of_its_errors_and_ends_with_the_environment(tmp_path):
    bot = tmp_path / "faulty.py"
    bot.write_text("def turn(view):\n    1 / 0\n")
    env = make(opponent=bot)
    env.reset(seed=1)
    with pytest.warns(UserWarning, match="faulty failed at tick 0"):
        env.step(0)
    running = [p for p in psutil.Process().children(recursive=True) if str(bot) in p.cmdline()]
    env.close()
    assert running and not psutil.wait_procs(running, timeout=60)[1]


@pytest.mark.parametrize("missing", ["gymnasium", "pettingzoo"])
def test_without_the_extra_the_encoder_works_and_the_environments_say_how_to_add_it(missing):
    code = (
        f"import sys; sys.modules[{missing!r}] = None; import vwtui.games.virus.policy;"
        "print(*filter(sys.modules.get, ['gymnasium', 'pettingzoo', 'numpy'])); import vwtui.env"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "numpy\n"
    assert f"vwtui.env needs {missing}" in done.stderr and "pip install '.[learn]'" in done.stderr
