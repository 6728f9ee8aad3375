"""What clicks and keys do in the editor, without a screen."""

from tests.games.virus.editing.drafts import duel
from vwtui.games.virus.editing.work import Work
from vwtui.ui.virus.editor.controls import Controls


def test_a_supply_line_and_a_walk_are_laid_and_end_on_their_own_cell_to_be_removed():
    controls = Controls(Work(duel()))
    controls.begin_line("supply")
    controls.point_at_next(1)
    controls.point_at_next(1)
    controls.press()
    controls.begin_line("walk")
    controls.step(-2j)
    controls.press()
    cell = controls.draft.cells[-1]
    assert (cell["supply"], cell["to"]) == ("target 1", [-3, -2])
    for line in ("supply", "walk"):
        controls.begin_line(line)
        controls.press()
    assert controls.draft.cells[-1] == duel().cells[-1]


def test_the_team_goes_round_those_of_the_mirror_and_then_neutral():
    controls, teams = Controls(Work(duel())), []
    for _ in range(3):
        controls.next_team()
        teams.append(controls.draft.cells[-1].get("colour"))
    assert teams == ["Blue", None, "Red"]


def test_a_cell_never_has_fewer_than_no_viruses():
    controls = Controls(Work(duel()))
    controls.change(viruses=3)
    controls.add_viruses(-1)
    assert controls.draft.cells[-1]["viruses"] == 0
