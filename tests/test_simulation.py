import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.match.children import PATIENT_FLAGS
from tests.program import run_json
from vwtui.errors import UserError
from vwtui.game import Bot, Briefing
from vwtui.games import rules_of
from vwtui.games.virus.api import Attack, SetMood
from vwtui.games.zombies.api import Player
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.simulation import Simulation

PAGE = (Path(__file__).parents[1] / "docs" / "debugging.md").read_text(encoding="utf-8")
UNIT_TESTS, LOOKS_AHEAD = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
GAMES = [
    ("virus", ["normal", "normal"], {"ticks": 60}),
    ("virus", ["level4", "level3", "random"], {"rules": "swarm"}),
    ("zombies", ["survivor", "gunner", "gunner"], {}),
    ("pokemon", ["planner", "nearest"], {"stage": 11}),
]


def seen(simulation, game):
    encode = rules_of(game).encode_view
    return json.dumps([encode(simulation.view(seat)) for seat in simulation.seats])


@pytest.mark.parametrize(("game", "bots", "options"), GAMES)
def test_it_plays_the_game_of_a_match_and_so_does_its_copy(game, bots, options):
    simulation = Simulation(game, bots, seed=4, **options)
    simulation.run(ticks=15)
    twin, before = simulation.copy(), seen(simulation, game)
    twin.run(ticks=25)
    assert seen(simulation, game) == before != seen(twin, game)
    simulation.run(ticks=25)
    with Match(Setup.for_bots(game, 4, options, bots)) as match:
        while match.game.tick < 40 and not match.game.outcome:
            match.play_turn()
    assert simulation._game.dump() == twin._game.dump() == match.game.dump()


def test_a_bot_hears_of_its_refusals_and_its_copy_has_a_memory_of_its_own():
    class Stubborn(Bot):
        def start(self):
            self.heard = []

        def turn(self, view):
            self.heard += [refusal.why for refusal in self.refused]
            yield Attack(view.rivals[0].id, 0)

    bot = Stubborn()
    game = Simulation("virus", [bot, "idle"])
    (refusal,) = game.step()
    game.copy().run(ticks=5)
    assert game.step({"red": []}) == [] and bot.heard == []
    game = Simulation("virus", {"me": bot, "it": None})
    game.run(ticks=2)
    assert bot.heard == [refusal.why] and "not yours" in refusal.why


def test_a_bots_exception_reaches_the_caller_even_if_a_match_would_play_on():
    class Clumsy(Player):
        def do_turn(self, context):
            raise KeyError("oops")

    with pytest.raises(KeyError, match="oops"):
        Simulation("zombies", [Clumsy, "gunner"]).step()


@pytest.mark.parametrize("rules", ["standard", "classic", "swarm"])
def test_a_game_made_of_a_view_has_the_future_of_the_real_one(rules):
    real = Simulation("virus", [None, None], rules=rules, ticks=30)
    real.run(ticks=12)
    home = real.view().mine[0].id
    real.step({0: [SetMood(home, "Angry")]})
    real.step({0: [Attack(home, target.id) for target in real.view().targets(real.view().mine[0])]})
    briefing = Briefing("Red", 1, real._game.briefing())
    imagined = Simulation.from_view("virus", real.view(), briefing=briefing)
    for game in real, imagined:
        game.run(ticks=6)
        game.step({0: [SetMood(home, "Stoic")]})
        game.run()
    assert (seen(imagined, "virus"), imagined.outcome) == (seen(real, "virus"), real.outcome)


def test_built_in_bots_play_on_from_a_view():
    view = Simulation("virus", [None, None], rules="swarm").view()
    future = Simulation.from_view("virus", view, {"Blue": "level3"})
    assert future.seats[future.run().winner] == "Blue"


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Simulation("chess", []), "game"),
        (lambda: Simulation("virus", "easy"), "a list of players"),
        (lambda: Simulation("virus", ["easy"]), "2 to 4"),
        (lambda: Simulation("virus", ["mybot.py", "easy"]), "built-in virus bot"),
        (lambda: Simulation("virus", [3, "easy"]), "is no bot"),
        (lambda: Simulation("virus", [None, None], cels=3), "no option 'cels'"),
        (lambda: Simulation("virus", [None, None], ticks=0), "ticks"),
        (lambda: Simulation("virus", [None, None]).view(2), "seat"),
        (lambda: Simulation("virus", [None, None]).step([Attack(0, 1)]), "by seat"),
        (lambda: Simulation("virus", [None, None]).step({0: Attack(0, 1)}), "as in"),
        (lambda: Simulation("virus", [None, None]).step({0: ["attack"]}), "order"),
        (lambda: Simulation.from_view("zombies", None), "hides too much"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises(UserError, match=words):
        mistake()


def test_the_manuals_unit_tests_pass_beside_the_starter(tmp_path):
    (tmp_path / "mybot.py").write_text(rules_of("virus").starter.read_text())
    (tmp_path / "checks.py").write_text(UNIT_TESTS)
    calls = "".join(f"; checks.{name}()" for name in re.findall(r"def (test_\w+)", UNIT_TESTS))
    light = "; import sys; assert not {'psutil', 'rich', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", f"import checks{calls}{light}"], cwd=tmp_path, check=True)


def test_the_manuals_bot_that_looks_ahead_wins(tmp_path):
    (bot := tmp_path / "seer.py").write_text(LOOKS_AHEAD)
    game = "--rules", "swarm", "--seed", 1, "--ticks", 50
    result = run_json("match", "virus", bot, "idle", *game, *PATIENT_FLAGS)
    assert (result["winner"], result["errors"]["seer"], result["refused"]["seer"]) == (
        "seer",
        0,
        [],
    )
