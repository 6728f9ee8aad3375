import math
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.virus.editing.drafts import duel, edited, edits
from tests.reach import must_reach, reached
from vwtui.errors import UserError
from vwtui.games.virus.editing import cells
from vwtui.games.virus.editing.draft import Draft, place_of, team_of
from vwtui.games.virus.editing.folders import built_in_missions
from vwtui.games.virus.editing.problems import problems_of
from vwtui.games.virus.editing.work import Work, empty_draft, generated_draft
from vwtui.games.virus.maps.terrain import KINDS
from vwtui.games.virus.rules.rulesets import SWARM


def layout(draft):
    return [(team_of(cell), place_of(cell)) for cell in draft.cells.values()]


def texts(draft):
    return [problem.text for problem in problems_of(draft)]


def test_the_first_cells_are_the_homes():
    assert layout(duel(-3, 2j)) == [("Red", -3), ("Blue", 3), ("None", 2j), ("None", -2j)]
    draft = replace(empty_draft(), mirror=1)
    for point in (-3, 1, 2j):
        draft, _ = cells.add(draft, point)
    assert layout(draft) == [("Red", -3), ("Blue", 1), ("None", 2j)]


def test_twins_move_change_and_go_together_but_keep_their_own_names():
    draft = duel(-3, 2j).with_name(-2, "camp")
    draft = cells.change(draft, -1, y=1, viruses=7, to=[0, 2])
    assert draft.cells[-2] == {
        "x": 3, "y": -1, "colour": "Blue", "viruses": 7, "to": [0, -2], "name": "camp",
    }  # fmt: skip
    assert layout(cells.delete(draft, -4)) == [("Red", -3 + 1j), ("Blue", 3 - 1j)]


def test_a_supply_line_is_mirrored_and_goes_with_its_target():
    draft = cells.supply(duel(-3, 2j), -1, -3)
    assert [draft.named(draft.cells[home]["supply"]) for home in (-1, -2)] == [-3, -4]
    assert not any("supply" in cell for cell in cells.delete(draft, -3).cells.values())


def test_the_centre_has_one_cell_and_no_team():
    draft = cells.change(duel(-3, 2j), -3, y=0)
    assert layout(draft)[2:] == [("None", 0)]
    assert layout(cells.change(draft, -3, y=2))[2:] == [("None", 2j), ("None", -2j)]
    with pytest.raises(UserError, match="must be neutral"):
        cells.change(draft, -1, x=0)


def test_mirroring_copies_reds_side_over_the_other():
    lopsided = Draft.of({
        "cells": [
            {"x": -5, "y": 0, "colour": "Red"}, {"x": -3, "y": 1, "viruses": 4},
            {"x": 6, "y": 2, "colour": "Blue"}, {"x": 4, "y": 4},
        ]
    })  # fmt: skip
    assert cells.own_mirror(lopsided) == 1
    assert layout(cells.mirrored(lopsided, 2)) == [
        ("Red", -5), ("None", -3 + 1j), ("Blue", 5), ("None", 3 - 1j),
    ]  # fmt: skip
    assert cells.mirrored(lopsided, 4).teams == ["Red", "Blue", "Green", "Yellow"]


@must_reach(edited=0.25)
@given(st.integers(2, 4), edits)
def test_a_mirrored_map_stays_symmetric(teams, chosen):
    draft = edited(cells.mirrored(duel(), teams), chosen)
    reached("edited", draft.cells != cells.mirrored(duel(), teams).cells)
    assert cells.is_symmetric(draft, draft.mirror)


def test_three_teams_have_the_same_flights_though_their_coordinates_are_rounded():
    draft = replace(empty_draft(), mirror=3)
    for point in (-7, -4, -4 + 3j, -7 + 4j, -1 + 3j):  # whole distances apart
        draft, _ = cells.add(draft, cells.snapped(point, 0.5, 3))
    built = draft.built()
    flights = [
        [math.ceil(a.distance(b)) for a, b in combinations(built[n::3], 2)] for n in range(3)
    ]
    assert flights[0] == flights[1] == flights[2]


@pytest.mark.parametrize("teams", [2, 3, 4])
def test_a_generated_map_opens_mirrored_and_sound(teams):
    for kind in KINDS:
        draft = generated_draft(kind, 20, teams, seed=1)
        assert (draft.mirror, texts(draft)) == (teams, [])


@pytest.mark.parametrize("kind", ["guns", "wall", "forts"])
def test_a_generated_map_keeps_its_special_cells(kind):
    built = generated_draft(kind, 20, 2, seed=1).built()
    assert list(map(vars, built)) == list(map(vars, SWARM.deal(20, 2, 1, kind)))


def test_no_built_in_mission_is_refused_or_overlaps():
    drafts = [Work.open(path).draft for paths in built_in_missions().values() for path in paths]
    problems = [problem for draft in drafts for problem in problems_of(draft)]
    assert drafts
    assert all("walks" in problem.text for problem in problems)


def test_problems_are_named_with_their_cells():
    alone = cells.add(replace(empty_draft(), mirror=1), 0j)[0]
    assert texts(alone) == ["There is no rival: only Red has a cell, and a game needs two teams."]
    assert texts(duel()) == []
    assert texts(duel(-7)) == [
        "Red starts with nothing in range.",
        "Blue starts with nothing in range.",
        "Red reaches no rival unless a cell walks.",
        "Blue reaches no rival unless a cell walks.",
    ]
    loose = replace(duel(), mirror=1)
    assert problems_of(cells.add(loose, 20j)[0]) == [
        ("Nobody reaches cell 4 unless a cell walks.", (4,), False)
    ]
    assert problems_of(cells.add(loose, -3.5)[0]) == [("Cell 4 overlaps cell 0.", (4, 0), False)]
    assert problems_of(loose.with_mark(-2, "keep")) == [
        ("Cell 1: only a Red cell can be marked keep.", (1,), True)
    ]


def test_only_the_swarm_rules_let_an_angry_cell_cross_a_gap():
    draft = duel(-4.5, -2)
    assert texts(draft) == []
    assert "Red reaches no rival unless a cell walks." in texts(draft.with_key("rules", "standard"))


def test_a_missions_key_makes_a_map_a_mission_and_no_objective_undoes_that():
    plain = duel()
    mission = plain.with_key("Blue", "level4")
    assert mission.keys == {"rules": "swarm", "objective": "lead", "opponent": "level4"}
    assert mission.with_mark(-2, "capture").objective == "capture"
    assert mission.with_mark(-2, "capture").with_key("objective", None) == plain


def test_each_rival_has_its_own_bot_for_as_long_as_it_has_a_cell():
    draft = cells.mirrored(duel(), 3).with_key("Blue", "hard").with_key("Green", "idle")
    assert draft.keys["opponent"] == {"Blue": "hard", "Green": "idle"}
    assert cells.mirrored(draft, 2).keys["opponent"] == {"Blue": "hard"}


def test_a_bad_value_is_refused_in_the_words_of_maps_check():
    draft = duel().with_name(-1, "home")
    with pytest.raises(UserError, match="viruses must be at least 0"):
        cells.change(draft, -1, viruses=-1)
    with pytest.raises(UserError, match="another cell is named"):
        draft.with_name(-2, "HOME")
    with pytest.raises(UserError, match="needs this cell to have a name"):
        cells.supply(draft, -2, -1).with_name(-1, "")
