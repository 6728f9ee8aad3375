"""The Java starter, compiled and played for real."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.program import run, run_json

pytestmark = pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")

PATIENT = "--seed", 4, "--start-limit", 60, "--turn-limit", 30
VETERAN_IN_PYTHON = """
from vwtui.games.zombies.api import *
class Veteran(Player):
    def do_turn(self, context):
        if context.game_clock == 2:
            raise ValueError
        for dx, dy, piece in context.sees() if context.bullets else ():
            if max(abs(dx), abs(dy)) <= 5 and piece.name not in (context.id.name, DEADBODYNAME):
                return Shoot(piece)
        return in_direction(context.x % 3 - 1, context.y % 3 - 1)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("java") / "my bot"
    assert run("bots", "new", "zombies", "--java", folder).returncode == 0
    shutil.copy(Path(__file__).with_name("Veteran.java"), folder / "player")
    (folder / "out").mkdir()
    subprocess.run(["javac", "-d", "out", *folder.glob("*/*.java")], cwd=folder, check=True)
    return folder


def test_the_starter_plays_the_same_game_for_the_same_seed(folder):
    arguments = "match", "zombies", "Mine=exec:java -cp out zombie.Main Starter", "stand-still"
    result = run_json(*arguments, *PATIENT, cwd=folder)
    assert (result["winner"], result["errors"]["Mine"]) == ("Mine", 0)
    assert run_json(*arguments, *PATIENT, cwd=folder) == result


def test_an_entry_in_the_style_of_2014_plays_exactly_as_its_python_twin(folder):
    (folder / "twin.py").write_text(VETERAN_IN_PYTHON)
    name, rest = 'Vét "\\🧟', ("move-randomly", *PATIENT, "--json", "--bot-log", "-")
    entry = f"{name}=exec:java -cp out zombie.Main Veteran"
    java = run("match", "zombies", entry, *rest, cwd=folder)
    python = run("match", "zombies", f"{name}=twin.py", *rest, cwd=folder)
    assert json.loads(java.stdout) == json.loads(python.stdout)
    assert json.loads(java.stdout)["errors"][name] == 1
    assert 'IllegalStateException: a "slip"' in java.stderr
    assert "thinking at" in java.stderr
