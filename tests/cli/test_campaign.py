"""`maps check`, and what `campaign` says before it takes the terminal."""

from tests.program import refusal, run, run_json
from vwtui.games.virus.mission import BUILT_IN
from vwtui.games.virus.view import CellView

DUEL = '[[cells]]\nx = -1.0\ny = 0\ncolor = "red"\n[[cells]]\nx = 1\ny = 0\ncolour = "Blue"\n'


def test_maps_check_gives_the_cells_as_a_bot_sees_them(tmp_path):
    path = tmp_path / "duel é.toml"
    path.write_text('name = "\\u001b[2J[b]"\n' + DUEL)
    red, _ = run_json("maps", "check", path)["cells"]
    assert red == CellView(0, -1, 0, -1, 0, "Red", 5, 10, 10, "Happy", 3)._asdict()
    assert run("maps", "check", path).stdout.startswith("\\x1b[2J[b]: a valid map\n  2 cells")


def test_maps_check_sums_a_mission_up():
    path = BUILT_IN / "06-the-gap.toml"
    assert "Objective: Capture the marked cell by tick 32" in run("maps", "check", path).stdout
    checked = run_json("maps", "check", path)
    assert (checked["objective"], checked["ticks"]) == ("capture", 32)


def test_a_mission_that_names_a_command_is_refused_and_runs_nothing(tmp_path, db_path):
    (tmp_path / "1.toml").write_text('opponent = "exec:touch ran"\n' + DUEL)
    for command in (("maps", "check", "1.toml"), ("campaign", ".")):
        assert "1.toml: opponent: unknown built-in bot" in refusal(*command, cwd=tmp_path)
    assert not (tmp_path / "ran").exists() and not db_path.exists()


def test_campaign_says_what_is_wrong_with_its_folder(tmp_path):
    assert "1 to 200 .toml files, not 0" in refusal("campaign", tmp_path)
    assert "cannot read it" in refusal("campaign", tmp_path / "gone")
    assert "not a folder" in refusal("campaign", BUILT_IN / "06-the-gap.toml")
    assert "needs a terminal" in refusal("campaign")
