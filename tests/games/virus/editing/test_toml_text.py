import difflib
import tomllib

import pytest
from hypothesis import given

from tests.games.virus.editing.drafts import INLINE, TABLES, duel, edited, edits
from tests.reach import must_reach, reached
from vwtui.games.virus.editing import cells
from vwtui.games.virus.editing.draft import Draft
from vwtui.games.virus.editing.folders import built_in_missions
from vwtui.games.virus.editing.toml_text import _rewrite, rewritten
from vwtui.games.virus.maps.mapfile import parse_map


def draft_of(text):
    return Draft.of(tomllib.loads(text))


def changes(before, after):
    lines = difflib.ndiff(before.splitlines(), after.splitlines())
    return [line.rstrip() for line in lines if line[0] in "+-"]


def test_a_file_that_is_not_changed_is_written_as_it_was():
    files = [path for paths in built_in_missions().values() for path in paths]
    for text in (TABLES, f"{INLINE}\n", *(path.read_text(encoding="utf-8") for path in files)):
        assert rewritten(text, draft_of(text)) == text


def test_a_new_map_is_in_the_documented_form():
    text = rewritten("", duel(-1.5).with_key("name", "Duel"))
    assert text == (
        'name = "Duel"\nrules = "swarm"\n\ncells = [\n'
        '  { x = -1.5, y = 0.0, colour = "Red", viruses = 30 },\n'
        '  { x = 1.5, y = 0.0, colour = "Blue", viruses = 30 },\n]\n'
    )
    assert parse_map(tomllib.loads(text)).teams == ["Red", "Blue"]


def test_only_the_changed_values_are_touched_and_their_comments_stay():
    draft = cells.change(draft_of(TABLES), 0, y=2.5, colour="Green", mood="Busy")
    draft = draft.with_key("three", 30).with_key("name", "Sortie").with_key("ticks", 90)
    assert sorted(changes(TABLES, rewritten(TABLES, draft))) == [
        '+ Color = "Green"',
        '+ Name = "Sortie"  # working title',
        '+ mood = "Busy"',
        "+ three = 30 # tight",
        "+ ticks = 90",
        "+ y = 2.5   # on the axis",
        '- Color = "red"',
        "- Name = 'Raid'  # working title",
        "- three = 25 # tight",
        "- y = 0   # on the axis",
    ]


def test_a_comment_stays_over_the_table_that_it_is_about():
    draft = cells.change(draft_of(TABLES), 0, mood="Busy").with_key("ticks", 90)
    text = rewritten(TABLES, cells.add(cells.delete(draft, 2), 3j)[0])
    assert "ticks = 90\n\n# Our side\n[[Cells]]" in text
    assert 'mood = "Busy"\n\n# Their side\n[[Cells]]' in text
    assert '"Mill"\n\n[[Cells]]\nx = 0.0\ny = 3.0\nviruses = 10\n\n# Stars\n[par]' in text


def test_a_list_of_cells_keeps_its_style():
    draft = cells.change(draft_of(INLINE), 0, viruses=9)
    text = rewritten(INLINE, cells.add(draft, 5j)[0])
    assert "  { x = -2, y = 0, color = 'Red', name = 'home', viruses = 9 }, # the start\n" in text
    assert "  {x=2,y=0,color='Blue',to=[0,0]},\n" in text
    assert "\n  { x = 0.0, y = 5.0, viruses = 10 }" in text


def test_hints_and_supply_lines_follow_a_renamed_cell():
    mission = parse_map(tomllib.loads(rewritten(TABLES, draft_of(TABLES).with_name(0, "farm"))))
    assert mission.cells[0].name == "farm"
    assert mission.hints == parse_map(tomllib.loads(TABLES)).hints
    assert mission.cells[1].supply == 0


def test_cells_and_hints_that_alternate_lose_nothing():
    text = f"{TABLES}\n# A late one\n[[Cells]]\nx = 9\ny = 9\n"
    draft = cells.change(draft_of(text), 3, viruses=1)
    result = rewritten(text, draft)
    assert draft_of(result).document == draft.document
    assert {line for line in text.splitlines() if "#" in line} <= {*result.splitlines()}


@pytest.mark.parametrize("text", [TABLES, f"{INLINE}\n", ""], ids=["tables", "inline", "new"])
@must_reach(edited=0.15)
@given(edits)
def test_any_edits_read_back_and_lose_no_line_of_comment(text, chosen):
    draft = edited(draft_of(text), chosen)
    reached("edited", draft.document != draft_of(text).document)
    result = _rewrite(text, draft)
    assert draft_of(result).document == draft.document
    comments = [line.strip() for line in text.splitlines() if line.strip().startswith("#")]
    assert [comment for comment in comments if comment not in result] == []
