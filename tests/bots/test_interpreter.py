"""Which Python runs a bot's file, with real virtual environments that hold no vwtui."""

import os
import re
import sys
import venv
from pathlib import Path

import pytest

from tests.match.children import play, python_bot
from tests.windows import NO_MODES, WINDOWS, skip_on_windows
from vwtui.bots.python import interpreter
from vwtui.errors import UserError

PYTHON = Path("Scripts/python.exe" if WINDOWS else "bin/python")
BOT = """\
from vwtui.games.virus.api import SetMood
import own_library
def turn(view):
    yield SetMood(own_library.NUMBER, "Busy")
"""


@pytest.fixture(autouse=True)
def nothing_chosen(monkeypatch):
    monkeypatch.delenv("VWTUI_PYTHON", raising=False)
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)


def environment(folder, number=0, version=None):
    """Its library's number tells which one ran. `version` is what it claims to be."""
    venv.create(folder, symlinks=not WINDOWS)
    python_bot(next(folder.glob("**/site-packages")), f"NUMBER = {number}", "own_library")
    if version:
        settings = folder / "pyvenv.cfg"
        settings.write_text(re.sub("version = .*", f"version = {version}", settings.read_text()))
    return folder


def first_turn(bot):
    played = play(bot, ticks=1)
    assert played.errors == 0, played.told
    return played.orders[0]


def test_each_way_of_choosing_outranks_the_one_before(tmp_path, monkeypatch):
    home = tmp_path / "my project" / "bots"
    home.mkdir(parents=True)
    bot = python_bot(home, BOT)
    environment(home.parent / "venv", 1)
    assert first_turn(bot) == [1]
    monkeypatch.setenv("VIRTUAL_ENV", str(environment(tmp_path / "active", 2)))
    assert first_turn(bot) == [2]
    environment(home / ".venv", 3)
    assert first_turn(bot) == [3]
    python_bot(home, f"#!{environment(tmp_path / 'shebang', 4)}/bin/python3\n{BOT}")
    assert first_turn(bot) == [4]
    environment(tmp_path / "named", 5)
    monkeypatch.chdir(tmp_path)
    for spelling in "named", f"named/{PYTHON}":
        monkeypatch.setenv("VWTUI_PYTHON", spelling)
        assert first_turn(bot) == [5]


def test_the_bot_and_its_pool_have_our_libraries_too(tmp_path):
    environment(tmp_path / ".venv", 6)
    source = BOT.replace("own_library.NUMBER", "pooled()")
    source += """
import multiprocessing, psutil
def number():
    return own_library.NUMBER
def pooled():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(number)
"""
    assert first_turn(python_bot(tmp_path, source)) == [6]


def test_another_version_is_used_unless_only_ours_has_what_the_bot_imports(tmp_path):
    environment(tmp_path / ".venv", 7, version="3.99.0")
    assert first_turn(python_bot(tmp_path, BOT)) == [7]
    python_bot(tmp_path, "import psutil", "sibling")
    source = f"def turn(view):\n    import sibling, sys\n    assert sys.prefix == {sys.prefix!r}"
    assert first_turn(python_bot(tmp_path, source)) == []


def test_an_environment_that_cannot_serve_is_passed_over_and_named(tmp_path):
    folder = environment(tmp_path / ".venv", version="3.9.2")
    bot = python_bot(tmp_path, BOT)
    assert f"vwtui's own; {folder} has Python 3.9, which is too old" in play(bot).told
    (folder / PYTHON).unlink()
    assert f"vwtui's own; {folder} has no working Python" in play(bot).told


def test_another_systems_environment_is_passed_over(tmp_path):
    folder = environment(tmp_path / ".venv")
    foreign = folder / ("bin/python" if WINDOWS else "Scripts/python.exe")
    foreign.parent.mkdir()
    (folder / PYTHON).rename(foreign)
    assert f"{folder} has no working Python" in play(python_bot(tmp_path, BOT)).told


def test_a_strangers_environment_is_not_run(tmp_path):
    skip_on_windows(NO_MODES)
    if os.getuid():
        pytest.skip("only root can give a folder away")
    os.chown(environment(tmp_path / ".venv"), 12_345, -1)
    python_bot(tmp_path, BOT)
    assert interpreter.likeliest_venv(tmp_path / "bot.py") != tmp_path / ".venv"


@pytest.mark.parametrize("source", ["import absent", "def turn(view):\n    import absent"])
def test_a_failed_import_names_the_python_and_how_to_choose_another(tmp_path, source):
    folder = environment(tmp_path / ".venv")
    told = play(python_bot(tmp_path, source)).told
    assert "No module named 'absent'" in told
    assert f"run by {folder / PYTHON} (Python 3." in told
    assert "VWTUI_PYTHON" in told


def test_a_wrong_choice_is_refused_before_the_game(tmp_path, monkeypatch):
    monkeypatch.setenv("VWTUI_PYTHON", str(tmp_path))
    with pytest.raises(UserError, match=r"VWTUI_PYTHON is .* no Python there"):
        play(python_bot(tmp_path, BOT))
