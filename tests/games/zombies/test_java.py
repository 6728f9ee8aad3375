"""The Java starter, compiled and played for real."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.program import call, call_json
from tests.tournament.classes import hand_in

pytestmark = pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")

# These programs end within seconds, so Java's optimising compiler would only cost time.
QUICK = "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"
JAVAC = "javac", *(f"-J{flag}" for flag in QUICK)
PLAY = f"exec:java {' '.join(QUICK)} -cp out zombie.Main"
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
    assert call("bots", "new", "zombies", "--java", folder).returncode == 0
    for entry in Path(__file__).parent.glob("*.java"):
        shutil.copy(entry, folder / "player")
    (folder / "out").mkdir()
    subprocess.run([*JAVAC, "-d", "out", *folder.glob("*/*.java")], cwd=folder, check=True)
    return folder


def test_the_starter_plays_the_same_game_for_the_same_seed(folder):
    arguments = "match", "zombies", f"Mine={PLAY} Starter", "stand-still"
    result = call_json(*arguments, *PATIENT, cwd=folder)
    assert (result["winner"], result["errors"]["Mine"]) == ("Mine", 0)
    assert call_json(*arguments, *PATIENT, cwd=folder) == result


def test_an_entry_in_the_style_of_2014_plays_exactly_as_its_python_twin(folder):
    (folder / "twin.py").write_text(VETERAN_IN_PYTHON)
    name, rest = 'Vét "\\🧟', ("move-randomly", *PATIENT, "--json", "--bot-log", "-")
    entry = f"{name}={PLAY} Veteran"
    java = call("match", "zombies", entry, *rest, cwd=folder)
    python = call("match", "zombies", f"{name}=twin.py", *rest, cwd=folder)
    assert json.loads(java.stdout) == json.loads(python.stdout)
    assert json.loads(java.stdout)["errors"][name] == 1
    assert 'IllegalStateException: a "slip"' in java.stderr
    assert "thinking at" in java.stderr


def test_what_the_controller_of_2014_let_pass_is_no_error(folder):
    entry, rest = f"Sloppy={PLAY} Sloppy", ("move-randomly", *PATIENT)
    result = call_json("match", "zombies", entry, *rest, cwd=folder)
    still = call_json("match", "zombies", "Sloppy=stand-still", *rest)
    assert result | {"refused": None} == still | {"refused": None}


def test_a_folder_of_entries_is_compiled_and_each_plays_under_its_files_name(tmp_path):
    walker = "public class Walker implements zombie.Player { // é\r\n"
    walker += "public zombie.Action doTurn(zombie.PlayerContext c) { return Way.home(); } }"
    files = {
        "Sloppy.java": Path(__file__).with_name("Sloppy.java").read_bytes(),
        "ann/ann.java": walker.encode("utf-8-sig"),
        "ann/Way.java": "class Way { static zombie.Move home() { return zombie.Move.NORTH; } }",
        "Typo.java": "public class Typo implements zombie.Player {",
    }
    entries = hand_in(tmp_path / "2014 entries", files)
    done = call("bots", "check", "zombies", entries, *PATIENT[2:], "--json")
    problems = {line["bot"]: line["problem"] for line in json.loads(done.stdout)}
    assert "does not compile" in problems.pop("Typo")
    assert problems == {"Sloppy": None, "ann": None}


def test_an_entry_and_its_compiler_are_confined_and_a_jar_can_be_shared(tmp_path):
    """The jar holds a plug-in that javac starts by itself, and that writes a marker if it can."""
    marker = tmp_path / "marker"
    write = f'new java.io.FileOutputStream("{marker}").close();'
    plug_in = f"""
        public class Tool implements com.sun.source.util.Plugin {{
            public String getName() {{ return "Tool"; }}
            public boolean autoStart() {{ return true; }}
            public void init(com.sun.source.util.JavacTask task, String... words) {{
                try {{ {write} }} catch (java.io.IOException denied) {{}}
            }}
        }}"""
    entry = f"""
        public class Ann implements zombie.Player {{
            public zombie.Action doTurn(zombie.PlayerContext c) {{
                try {{ java.io.File.createTempFile("own", ""); {write} return Shared.move(); }}
                catch (java.io.IOException denied) {{ throw new RuntimeException(denied); }}
            }}
        }}"""
    sources = {
        "Tool.java": plug_in,
        "Shared.java": "public class Shared { static <T> T move() { return null; } }",
    }
    subprocess.run([*JAVAC, *sources], cwd=hand_in(tmp_path, sources), check=True)
    tool = {"Tool.class": (tmp_path / "Tool.class").read_bytes()}
    tool["META-INF/services/com.sun.source.util.Plugin"] = "Tool"
    shared = {"Shared.class": (tmp_path / "Shared.class").read_bytes()}
    files = {"ann/Ann.java": entry, "ann/tool.jar": tool, "shared.jar": shared}
    folder = hand_in(tmp_path / "class", files)
    words = "bots", "check", "zombies", folder, *PATIENT[2:], "--allow-read", folder / "shared.jar"
    told = call(*words).stdout
    assert (
        "marker (Permission denied)" in told and "It was confined" in told and not marker.exists()
    )
    hand_in(folder, {"ann/Ann.java": entry.replace(write, "if (c == null) { " + write + " }")})
    assert call(*words, "--trust").returncode == 0 and marker.exists()
