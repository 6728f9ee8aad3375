"""A save means the same bot from any folder, or else the question says what would run."""

import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.match.children import PATIENT, PRELUDE, python_bot, take_turn
from tests.reach import must_reach, reached
from vwtui.bots.entrants import as_typed, relocate
from vwtui.game import Entrant
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

COMMAND = f"exec:{shlex.quote(sys.executable)} bot.py"


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """Two folders whose bots name different cells. The first is the current one."""
    made = tmp_path / "it's && home", tmp_path / "elsewhere"
    for cell, folder in enumerate(made, 1):
        folder.mkdir()
        python_bot(folder, f"{PRELUDE}for tick in ticks(): answer({cell})")
    monkeypatch.chdir(made[0])
    return made


def setup_with(bot):
    return Setup.for_bots("virus", 1, {}, [bot, "idle"])


def first_turn(setup, on_fault=None):
    with Match(setup, limits=PATIENT, on_fault=on_fault) as match:
        return take_turn(match)


def test_a_stored_or_printed_command_runs_in_its_own_folder(folders, monkeypatch):
    setup = setup_with(COMMAND)
    stored, printed = setup.dump(), as_typed(setup.entrants[0])
    monkeypatch.chdir(folders[1])
    assert first_turn(Setup.load(stored)) == [1]
    assert setup_with(printed) == setup
    assert relocate(setup.entrants[0]) == (setup.entrants[0], "")


def test_a_command_that_names_only_whole_paths_is_printed_as_typed(folders):
    typed = "exec:" + shlex.join([sys.executable, "-u", str(folders[1] / "bot.py")])
    assert as_typed(setup_with(typed).entrants[0]) == typed


def test_a_python_file_reads_the_data_of_its_own_folder(folders, monkeypatch):
    (folders[0] / "data").write_text("9")
    source = "def turn(view): yield {'cell': int(open('data').read()), 'mood': 'Busy'}"
    setup = setup_with(python_bot(folders[1], source))
    monkeypatch.chdir(folders[1])
    assert first_turn(setup) == [9]


def test_a_set_up_without_folders_loads_and_dumps_as_it_was(folders):
    stored = setup_with(COMMAND).dump()
    assert "folder" not in stored["entrants"][1]
    del stored["entrants"][0]["folder"]
    assert Setup.load(stored).dump() == stored
    found, remark = relocate(Setup.load(stored).entrants[0])
    assert found.folder == str(folders[0])
    assert "names no folder" in remark


def test_a_folder_that_has_gone_is_never_swapped_in_silence(folders, monkeypatch):
    setup, faults = setup_with(COMMAND), []
    monkeypatch.chdir(folders[1])
    shutil.rmtree(folders[0])
    assert first_turn(setup, faults.append) == []
    assert "has gone" in faults[0].message
    found, remark = relocate(setup.entrants[0])
    assert found.folder == str(folders[1])
    assert f"It ran in {folders[0]}" in remark


@pytest.mark.parametrize("bot", [COMMAND, "bot.py"])
def test_a_file_that_has_moved_is_missed_or_offered_from_here(folders, monkeypatch, bot):
    entrant = setup_with(bot).entrants[0]
    (folders[0] / "bot.py").unlink()
    assert "bot.py is missing" in relocate(entrant)[1]
    monkeypatch.chdir(folders[1])
    found, remark = relocate(entrant)
    assert found == setup_with(bot).entrants[0]
    assert str(folders[0]) in remark


def test_a_command_that_spells_no_file_follows_its_files_too(folders, monkeypatch):
    entrant = setup_with(COMMAND.replace("bot.py", "-m bot")).entrants[0]
    monkeypatch.chdir(folders[1])
    assert relocate(entrant) == (entrant, "")
    (folders[0] / "bot.py").unlink()
    assert relocate(entrant)[0].folder == str(folders[1])


def test_a_stand_in_or_a_person_keeps_no_folder(folders):
    setup = setup_with(COMMAND)
    assert setup.without_outside_bots().entrants[0].folder is None
    assert setup.taken_over(0).entrants[0] == replace(Entrant("bot"), person=True)


ODD = st.lists(st.sampled_from(["exec:", "/", ".py", "\0", "'", " ", "x" * 300, "\udcff", ".."]))


@must_reach(command=0.1, file=0.12)
@given(
    st.builds(str.format, st.sampled_from(["exec:{}", "{}.py", "{}"]), ODD.map("".join)),
    st.none() | ODD.map("".join),
)
def test_whatever_a_save_holds_gets_a_whole_folder(bot, folder):
    reached("command" if bot.startswith("exec:") else "file")
    assert Path(relocate(Entrant("name", bot, folder=folder))[0].folder).is_absolute()
