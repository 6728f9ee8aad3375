"""Every key can be changed, a clash is named, and texts show the keys as they are bound."""

import re
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest
from textual._context import active_app
from textual.dom import DOMNode

import vwtui.ui
from tests.windows import import_all
from vwtui.games import TITLES
from vwtui.games.virus.campaigns.campaign import AIRBORNE, built_in
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.match.setup import Setup
from vwtui.ui.keys import (
    ACTIONS,
    AREAS,
    NEW_ACTIONS,
    usual_keys,
    with_keys,
)
from vwtui.ui.keys.keymap import read_keymap
from vwtui.ui.keys.names import parse_key, spell
from vwtui.ui.virus.campaign import words
from vwtui.ui.virus.editor import controls, inspector

UI = Path(vwtui.ui.__file__).parent


@pytest.fixture
def rebind():
    app = SimpleNamespace(keymap={})
    token = active_app.set(app)
    yield lambda keys: app.keymap.update({name: (key,) for name, key in keys.items()})
    active_app.reset(token)


def test_every_binding_has_an_id_that_the_settings_know():
    import_all(vwtui.ui)
    classes, bound = [DOMNode], set()
    for node in classes:
        classes += node.__subclasses__()
        if node.__module__.startswith("vwtui."):
            bound |= {(binding.id, binding.key) for binding in vars(node).get("BINDINGS", ())}
    assert bound == {(name, action.key) for name, action in ACTIONS.items()}
    assert {other for area in AREAS.values() for other in area.get("with", ())} <= {*AREAS, "lists"}


def test_every_action_that_came_after_release_0_2_0_is_marked_as_new():
    assert len(ACTIONS.keys() - NEW_ACTIONS) == 200


def test_a_new_action_gives_way_to_a_key_that_the_player_chose(monkeypatch, rebind):
    monkeypatch.setattr("vwtui.ui.keys.keymap.NEW_ACTIONS", {"virus.half", "map.left"})
    keymap, problems = read_keymap({"game": {"pause": "h", "step": "H"}})
    assert not problems
    assert keymap["game.pause"] == ("h",) and keymap["map.left"] == ("shift+left",)
    rebind({"virus.half": keymap["virus.half"][0]})
    assert with_keys("{virus.half}") == "(no key)"
    _, [problem] = read_keymap({"game": {"pause": "F1"}, "virus": {"half": "F1"}})
    assert "F1 is already the key" in problem


def test_every_text_names_an_action_that_there_is():
    sources = [path.read_text("utf-8") for path in UI.rglob("*") if path.suffix in (".py", ".md")]
    named = {name for text in sources for name in re.findall(r"""key_of\(["'](.+?)["']\)""", text)}
    assert "app.quit" in named and named <= ACTIONS.keys()
    for page in UI.rglob("*.md"):
        assert not re.search(r"\{\w+\.", with_keys(page.read_text("utf-8"))), page


def test_a_key_is_read_back_as_it_is_spelt():
    signs = {parse_key(chr(code)) for code in range(32, 127)}
    assert len(signs) == 95
    for key in signs | {key for name in ACTIONS for key in usual_keys(name)}:
        assert parse_key(spell(key)) == parse_key(key) == key


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("SPACE", "space"),
        ("shift + ctrl + Left", "ctrl+shift+left"),
        ("Shift+a", "A"),
        ("alt++", "alt+plus"),
        ("é", "é"),
        ("ALT+X", "alt+x"),
        ("Ctrl+]", "ctrl+right_square_bracket"),
    ],
)
def test_keys_as_people_write_them(typed, key):
    assert parse_key(typed) == key


@pytest.mark.parametrize(
    ("table", "told"),
    [
        ({"game": {"pause": "a"}}, "keys.game.pause: a is already the key for “"),
        ({"virus": {"half": "z"}}, "z is already the key for “Zoom in” (map.zoom_in)"),
        ({"saves": {"watch": "q"}}, "(app.quit)"),
        ({"game": {"pause": "Ctrl+C"}}, "(app.interrupt)"),
        ({"menu": {"theme": "Down"}}, "↓ is needed for lists and forms"),
        ({"game": {"paws": "F1"}}, "did you mean game.pause?"),
        ({"game": {"pause": "spacebar"}}, "'spacebar' is not a key"),
        ({"game": {"pause": "決"}}, "is not a key"),
        ({"game": {"pause": ""}}, "is not a key"),
        ({"game": {"pause": []}}, "it needs a key"),
        ({"game": {"pause": True}}, "a key must be text"),
        ({"game": {"pause": "ctrl+i"}}, "cannot tell Ctrl+I from Tab"),
        ({"game": {"pause": "Ctrl+["}}, "cannot tell Ctrl+[ from Esc"),
        *(
            ({"game": {"pause": key}}, f"most terminals cannot send {key}")
            for key in ("Ctrl+1", "Ctrl+Shift+G", "Shift+Enter", "Ctrl+Tab", "Alt+[", "Alt+b")
        ),
        ({"game": {"pause": "shift+1"}}, "write the sign that it types"),
        ({"app": {"interrupt": "F1"}}, "it cannot be changed"),
        ({"app": {"commands": ":"}}, "a key that types nothing"),
    ],
)
def test_a_clash_or_a_bad_key_is_named_and_the_rest_holds(table, told):
    keymap, [problem] = read_keymap({**table, "map.fit": "F9"})
    assert told in problem
    assert keymap == {"map.fit": ("f9",)}


def test_keys_may_be_swapped_or_shared_between_screens():
    table = {"virus": {"half": "a", "select_all": "h", "busy": 7}, "saves": {"watch": "a"}}
    keymap, problems = read_keymap(table)
    assert len(keymap) == 4 and not problems


def test_a_change_that_is_taken_back_takes_back_those_that_rested_on_it():
    keymap, problems = read_keymap({"virus": {"select_all": "h", "half": "z"}})
    assert not keymap and len(problems) == 2


def test_the_editor_names_the_arrows_only_while_they_are_bound(rebind):
    texts = controls._MODES["carry"], inspector._GUIDE, (UI / "virus/editor/help.md").read_text()
    assert all("arrows" in with_keys(text) for text in texts)
    rebind({"sheet.left": "f13"})
    assert all("F13" in text and "arrows" not in text for text in map(with_keys, texts))


def test_a_key_for_an_action_that_has_gone_is_no_mistake():
    assert read_keymap({"campaign": {"update": "F13"}}) == ({}, [])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Half is {virus.half}; {virus.nothing} {x} {", "Half is F1; {virus.nothing} {x} {"),
        ("Press h, or Space. (Keys: h, →)", "Press h, or Space. (Keys: h, →)"),
    ],
)
def test_a_briefing_names_a_key_as_bound_only_by_a_placeholder(rebind, text, shown):
    document = next(iter(built_in(AIRBORNE).missions.values())) | {"briefing": text}
    rebind({"virus.half": "f1"})
    briefing = words.briefing(Mission.of(document), Setup.for_mission("virus", document))
    assert briefing.plain.startswith(shown)


# What each game calls the one thing that a shared key does.
SAME_MEANING = [
    {"next_cell", "next_player", "next_agent"},
    {"previous_cell", "previous_player", "previous_agent"},
    {"send", "shoot"},
    {"add", "queue"},
    {"move", "place"},
    {"hand_over", "steer"},
    {"briefing", "copy_invitation"},  # both only in Virus Wars, and never on one screen
    # A Pokémon's letter is a label that the map shows, and nothing that a player learns.
    {"enough", "catch_2"},
    {"undo", "catch_5"},
    {"rival", "catch_6"},
]


def test_a_key_means_one_thing_across_the_games():
    in_play = {*TITLES, "game", "play", "map", "mission", "friends", "app"}
    meanings = defaultdict(set)
    for binding_id in ACTIONS:
        area, _, name = binding_id.partition(".")
        for key in usual_keys(binding_id):
            if area in in_play and not key.isdigit():  # the number pad sends digits too
                meanings[key].add(name)
    assert {k: m for k, m in meanings.items() if len(m) > 1 and m not in SAME_MEANING} == {}
