"""The mission format: objectives, stars, hints, folders, and what is refused."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.virus.fields import spot
from tests.games.virus.missions import DOCUMENTS
from tests.junk import spoilt
from tests.reach import must_reach, reached
from vwtui.errors import UserError
from vwtui.games.virus.analysis.hints import ACTIONS, CELL_TESTS, Situation, choose_hint
from vwtui.games.virus.analysis.puzzles import puzzles
from vwtui.games.virus.campaigns.campaign import OUTBREAK, read_missions
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

HOME = spot(0, 0, "Red", viruses=60, name="home")
NEAR = spot(2, 0, name="near")
RIVAL = spot(0, 2, "Blue", name="rival")
MANUAL = Path(__file__).parents[3] / "docs/campaigns.md"
DUEL = 'cells = [{x = 0, y = 0, colour = "Red"}, {x = 2, y = 0, colour = "Blue"}]\n'


def document(*cells, **keys):
    return {"cells": list(cells or (HOME, NEAR, RIVAL)), "opponent": "idle", **keys}


def begin(*cells, **keys):
    return Mission.of(document(*cells, **keys)), Match(
        Setup.for_mission("virus", document(*cells, **keys))
    )


def test_every_marked_cell_must_be_held_even_with_no_rival_left():
    _, match = begin(HOME, NEAR | {"mark": "capture"}, RIVAL | {"mark": "capture"})
    match.order(0, Attack(0, 2))
    assert match.game.outcome is None
    match.order(0, Attack(2, 1))
    assert match.result()["winner"] == "You"


@pytest.mark.parametrize(("objective", "winner"), [("survive", "You"), ("eliminate", "idle")])
def test_the_tick_limit_wins_a_survival_and_loses_anything_else(objective, winner):
    _, match = begin(objective=objective, ticks=7)
    match.play()
    assert (match.result()["winner"], match.game.tick) == (winner, 7)


def test_a_scripted_raider_walks_in_and_takes_the_cell_that_had_to_be_kept():
    raider = spot(3.45, 0, "Blue", viruses=500, to=[0, 0], supply="HOME")
    _, match = begin(
        HOME | {"mark": "keep"}, spot(-9, 0, "Red"), raider, objective="survive", ticks=50
    )
    outcome = match.play()
    assert (outcome.winner, match.game.tick) == (1, 6) and "had to keep" in outcome.reason


@pytest.mark.parametrize(("tick", "stars"), [(0, 3), (2, 3), (3, 2), (4, 2), (5, 1)])
def test_stars_go_by_the_tick_of_the_win(tick, stars):
    mission, match = begin(par={"three": 2, "two": 4})
    for _ in range(tick):
        match.play_turn()
    assert mission.stars(match.game) == 0
    match.order(0, Attack(0, 2))
    assert mission.stars(match.game) == stars


@pytest.mark.parametrize(("three", "two", "stars"), [(2, 1, 3), (3, 2, 2), (3, 3, 1)])
def test_stars_for_surviving_go_by_the_cells_held(three, two, stars):
    mission, match = begin(objective="survive", ticks=3, par={"three": three, "two": two})
    match.order(0, Attack(0, 1))
    match.play()
    assert mission.stars(match.game) == stars


def test_a_snapshot_carries_the_objective_and_bots_are_told_it():
    _, match = begin(HOME | {"mark": "keep"}, NEAR | {"mark": "capture"}, RIVAL)
    state = json.loads(json.dumps(match.game.dump()))
    loaded = Battle.load(state)
    assert loaded.briefing()["objective"] == {"kind": "capture", "capture": [1], "keep": [0]}
    loaded.apply(0, Attack(0, 1))
    assert loaded.outcome.winner == 0
    state["objective"]["keep"] = [3]
    with pytest.raises(UserError, match="at most 2"):
        Battle.load(state)


def test_the_command_line_overrules_a_missions_opponent_and_limit(tmp_path):
    path = tmp_path / "mission.toml"
    path.write_text(DUEL + 'opponent = {blue = "HARD"}\nticks = 30')
    own = Setup.for_person("virus", 1, {"map": path, "opponent": None})
    other = Setup.for_person("virus", 1, {"map": path, "opponent": "easy", "ticks": 90})
    assert (own.entrants[1].bot, own.settings["ticks"]) == ("hard", 30)
    assert (other.entrants[1].bot, other.settings["ticks"]) == ("easy", 90)


def test_the_last_hint_that_fits_is_shown():
    hints = [
        {"text": "first"},
        {"text": "wrapped\n  in the file", "selected": "Home", "point": "rival"},
        {"text": "late", "tick": 2},
        {"text": "mistake", "after": ["short", "ROOTED"]},
    ]
    mission, match = begin(hints=hints)

    def shown(*situation):
        hint = choose_hint(mission.hints, Situation(match.game, *situation))
        return hint.text, hint.point

    assert shown() == shown([], "select") == ("first", None)
    assert shown([0]) == ("wrapped in the file", 2)
    assert shown([0], "rooted") == ("mistake", None)
    match.play_turn()
    match.play_turn()
    assert shown([0]) == ("late", None)


def test_a_hint_about_a_cell_that_a_forged_save_lacks_is_passed_over():
    mission, _ = begin(hints=[{"text": "x", "drained": "rival"}])
    _, smaller = begin(HOME, RIVAL)
    assert choose_hint(mission.hints, Situation(smaller.game)) is None


@pytest.mark.parametrize(
    ("test", "cells"),
    {
        "mine": [0, 3],
        "theirs": [1, 2, 4],
        "selected": [3],
        "moving": [3],
        "supplying": [3],
        "drained": [1, 3, 4],
        "reachable": [1, 2],
        "beatable": [1],
        "outnumbered": [1],
        "secured": [0, 3],
        "full": [],
        "busy": [0],
        "angry": [3],
        "stoic": [2],
    }.items(),
)
def test_what_a_hint_can_ask_of_a_cell(test, cells):
    _, match = begin(
        HOME | {"mood": "Busy", "to": [5, 5]},
        NEAR,
        RIVAL | {"viruses": 50, "mood": "Stoic"},
        spot(9, 0, "Red", mood="Angry", to=[0, 0], supply="home"),
        spot(-9, 0),
    )
    assert [n for n in range(5) if CELL_TESTS[test](Situation(match.game, [3]), n)] == cells


@pytest.mark.parametrize(
    ("test", "cells"),
    {
        "targeted": [3],
        "threatened": [0, 1],
        "secured": [1, 2, 3, 6],
        "falling": [0],
        "full": [1, 7],
        "beatable": [3, 4, 5],
        "outnumbered": [3, 4, 5, 7],
    }.items(),
)
def test_what_a_hint_can_ask_of_swarms(test, cells):
    _, match = begin(
        spot(0, 0, "Red", viruses=0),
        spot(1, 0, "Red", viruses=100),
        spot(2, 0, "Red", viruses=30),
        spot(0, 1),
        spot(0, 2, "Blue", viruses=50),
        spot(1, 2, "Blue", viruses=50),
        spot(2, 1, "Red", viruses=100, size=2),
        spot(2, 2, viruses=120),
        rules="swarm",
    )
    for seat, source, target in ((0, 2, 3), (1, 4, 0), (1, 5, 1)):
        match.order(seat, Attack(source, target))
    assert [n for n in range(8) if CELL_TESTS[test](Situation(match.game), n)] == cells


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (document(opponent="exec:touch x"), "unknown built-in bot"),
        (document(opponent={"Blue": "mine.py"}), "unknown built-in bot"),
        (document(opponent={"Green": "easy"}), "opponent: unknown key 'Green'"),
        (document(objective="captur"), "did you mean capture"),
        (document(objective="capture"), 'needs a cell with mark = "capture"'),
        (document(HOME | {"mark": "capture"}, RIVAL), "not Red already"),
        (
            document(HOME, RIVAL | {"mark": "capture"}, objective="eliminate"),
            "cell 1: it is marked",
        ),
        (document(HOME, RIVAL | {"mark": "keep"}), "only a Red cell"),
        (document(RIVAL, spot(5, 5, "Green")), "Red has no cell"),
        (document(objective="survive"), "survive needs ticks"),
        (document(ticks=0), "ticks must be at least 1"),
        (document(par=30), "par: it must be a table"),
        (document(par={"three": 3}), "give both"),
        (document(par={"three": 9, "two": 5}), "counts ticks"),
        (document(objective="survive", ticks=9, par={"three": 1, "two": 2}), "counts the cells"),
        (document(objective="survive", ticks=9, par={"three": 4, "two": 2}), "at most 3"),
        (document(briefing="x" * 501), "longer than 500"),
        (document(hints=[{"text": "x"}] * 101), "limit is 100"),
        (document(hints=[{"text": "x"}, {"mine": "home"}]), "hint 2: text is missing"),
        (document(hints=[{"text": "x" * 141}]), "longer than 140"),
        (document(hints=[{"text": "x", "mine": "hom"}]), "no cell has name = 'hom'"),
        (document(hints=[{"text": "x", "after": "shot"}]), "did you mean short"),
        (document(HOME, RIVAL | {"name": "Home"}), "two cells are named"),
        (document(HOME | {"supply": "home"}, RIVAL), "cell 0: a supply line"),
        (document(HOME, NEAR | {"supply": "home"}, RIVAL), "cell 1: a supply line"),
        (document(HOME | {"to": [1]}, RIVAL), "to must be"),
    ],
)
def test_a_mistake_is_named(broken, message):
    with pytest.raises(UserError, match=message):
        parse_map(broken)


@must_reach(played=0.12)
@given(
    st.sampled_from([*DOCUMENTS.values(), *(p.document for p in puzzles()[::12])]).flatmap(spoilt)
)
def test_a_mangled_mission_is_refused_or_plays(mangled):
    try:
        mission = Mission.of(mangled)
    except UserError:
        return
    match = Match(Setup.for_mission("virus", mangled))
    match.play_turn()
    choose_hint(mission.hints, Situation(match.game))
    reached("played")
    assert parse_map(parse_map(mangled).dump()) == parse_map(mangled)


def test_a_folder_is_played_in_the_order_that_a_person_would_sort_it(tmp_path):
    for name in ("10 end.toml", "2 middle.TOML", "1 start.toml"):
        (tmp_path / name).write_text(DUEL)
    for name in ("._1 start.toml", "notes.txt"):
        (tmp_path / name).write_bytes(b"\0\5")
    title, missions, warning = read_missions(tmp_path)
    assert (title, warning) == (tmp_path.name, None)
    assert [m["name"] for m in missions.values()] == ["1 start", "2 middle", "10 end"]
    assert {m["objective"] for m in missions.values()} == {"eliminate"}


def test_a_mission_saved_on_windows_reads_the_same(tmp_path):
    text = (OUTBREAK / "03-mood-swings.toml").read_text(encoding="utf-8")
    (tmp_path / "a.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_missions(tmp_path).missions["a.toml"] == DOCUMENTS["mood-swings"]


def test_the_manual_has_working_examples_and_every_word_of_a_hint():
    manual = MANUAL.read_text(encoding="utf-8")
    examples = [parse_map(tomllib.loads(t)) for t in re.findall(r"(?s)```toml\n(.*?)```", manual)]
    assert [example.objective is not None for example in examples] == [False, True, True]
    assert not [word for word in (*ACTIONS, *CELL_TESTS) if f"`{word}`" not in manual]


@pytest.mark.parametrize(
    ("file", "options", "goal", "three_stars"),
    [
        ("14-last-stand", {"ticks": 5}, "Survive for 5 ticks", "with 9 cells"),
        ("06-the-gap", {"ticks": 5}, "Capture the marked cell by tick 5", "by tick 5"),
        ("01-first-contact", {}, "Take every rival cell", "by tick 40"),
        ("01-first-contact", {"rules": "classic"}, "Take every rival cell", "by tick 40"),
    ],
)
def test_the_goal_states_the_limit_of_the_game_being_played(file, options, goal, three_stars):
    setup = Setup.for_person("virus", 1, {"map": OUTBREAK / f"{file}.toml", **options})
    mission = Mission.played_with(setup.settings)
    assert (mission.goal, mission.needed_for(3)) == (goal, three_stars)
    assert mission.ticks == Match(setup).game.tick_limit


def test_a_mission_without_ticks_is_lost_at_the_usual_limit_which_its_goal_leaves_out():
    mission, match = begin()
    match.play()
    assert match.game.tick == 1_000 and "tick" not in mission.goal


@pytest.mark.parametrize(
    "name",
    ["2.toml.txt", "3.tml", "4.TOML.bak", "5.toml~", "6.tmol", "7.txt", "8", ".9.toml", "act 2"],
)
def test_a_skipped_file_that_looks_like_a_mission_is_named(tmp_path, name):
    path = tmp_path / name / "1.toml" if name == "act 2" else tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(DUEL if name in ("7.txt", "8") else "", encoding="utf-8-sig")
    with pytest.raises(UserError, match=re.escape(f"not 0. Skipped '{name}':")):
        read_missions(tmp_path)
    for other in ("1.toml", "README.md", ".1.toml.swp"):
        (tmp_path / other).write_text(DUEL)
    (tmp_path / "page.html").write_text("cells")
    assert read_missions(tmp_path).warning.startswith(f"Skipped '{name}':")
