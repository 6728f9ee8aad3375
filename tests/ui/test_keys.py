"""Every key can be changed, a clash is named, and texts show the keys as they are bound."""

import importlib
import pkgutil
import re
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest
from textual._context import active_app
from textual.dom import DOMNode

import vwtui.ui
from vwtui.games import TITLES
from vwtui.games.virus.campaigns.campaign import AIRBORNE, OUTBREAK
from vwtui.games.virus.maps.mapfile import read_map
from vwtui.ui.keys import with_keys
from vwtui.ui.keys.areas import HEADINGS
from vwtui.ui.keys.catalogue import actions, area_of
from vwtui.ui.keys.keymap import read_keymap
from vwtui.ui.keys.names import parse_key, spell
from vwtui.ui.virus.campaign import updates
from vwtui.ui.virus.editor import advice, inspector
from vwtui.ui.virus.mission_keys import with_own_keys

UI = Path(vwtui.ui.__file__).parent


@pytest.fixture
def rebind():
    app = SimpleNamespace(keymap={})
    token = active_app.set(app)
    yield lambda keys: app.keymap.update({name: (key,) for name, key in keys.items()})
    active_app.reset(token)


def test_every_binding_has_an_id_that_the_settings_know():
    for module in pkgutil.walk_packages(vwtui.ui.__path__, "vwtui.ui."):
        importlib.import_module(module.name)
    classes, bound = [DOMNode], set()
    for node in classes:
        classes += node.__subclasses__()
        if node.__module__.startswith("vwtui."):
            bound |= {(binding.id, binding.key) for binding in vars(node).get("BINDINGS", ())}
    assert bound == {(name, ",".join(action.keys)) for name, action in actions().items()}
    assert set(map(area_of, actions())) == HEADINGS.keys()


def test_every_text_names_an_action_that_there_is():
    sources = [path.read_text("utf-8") for path in UI.rglob("*") if path.suffix in (".py", ".md")]
    named = {name for text in sources for name in re.findall(r"""key_of\(["'](.+?)["']\)""", text)}
    assert "app.quit" in named and named <= actions().keys()
    for page in UI.rglob("*.md"):
        assert not re.search(r"\{\w+\.", with_keys(page.read_text("utf-8"))), page


def test_a_key_is_read_back_as_it_is_spelt():
    signs = {parse_key(chr(code)) for code in range(32, 127)}
    assert len(signs) == 95
    for key in signs | {key for action in actions().values() for key in action.keys}:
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
    texts = advice._MODES["carry"], inspector._GUIDE, (UI / "virus/editor/help.md").read_text()
    assert all("arrows" in with_keys(text) for text in texts)
    rebind({"sheet.left": "f13"})
    assert all("F13" in text and "arrows" not in text for text in map(with_keys, texts))


def test_the_offer_of_an_update_names_its_key_as_bound(rebind, monkeypatch):
    monkeypatch.setattr(updates, "Report", lambda heading, words, **choices: words.plain)
    campaign = SimpleNamespace(info=SimpleNamespace(name="mine", title="Outbreak"))
    assert "but u on the path" in updates._question(campaign, [4])
    rebind({"campaign.update": "f13"})
    assert "but F13 on the path" in updates._question(campaign, [4])


def test_the_built_in_missions_name_no_usual_key_once_all_are_changed(rebind):
    maps = [read_map(path) for folder in (AIRBORNE, OUTBREAK) for path in folder.glob("*.toml")]
    texts = [hint.text for each in maps for hint in each.hints] + [each.briefing for each in maps]
    assert list(map(with_own_keys, texts)) == texts
    rebind(dict.fromkeys(actions(), "f13"))
    usual = r"Space|Tab|Enter|Esc\b|→|\+|, arrows|\(\d\)|ress \w\b|(?<![\w'])[b-z]\b|\ba[,.]"
    for text in texts:
        changed = with_own_keys(text)
        assert not re.search(usual, changed), changed
        # Nothing but single keys has gone.
        kept = map(re.escape, re.split("F13 F13 F13 F13|F13", changed))
        assert re.fullmatch(r"(?:Space|Tab|Enter|Esc|arrows|\S)".join(kept), text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("press space, then press a to select", "press p, then press h to select"),
        ("Press h. (Keys: h, a, → a few times)", "Press a. (Keys: a, h, → a few times)"),
        ("Half is {virus.half}; {virus.nothing} {x}", "Half is a; {virus.nothing} {x}"),
        ("Space is tight. Enter the ring with a bang, and press a cell.", None),
        ("(1) Take 1 cell, or 1 more, with 1 to spare. Press 10.", None),
    ],
)
def test_only_what_reads_as_a_key_is_changed_in_a_mission(rebind, text, shown):
    rebind({"game.pause": "p", "virus.half": "a", "virus.select_all": "h"})
    rebind({"virus.send": "f1", "virus.busy": "f2"})
    assert with_own_keys(text) == (shown or text)


# What each game calls the one thing that a shared key does.
SAME_MEANING = [
    {"next_cell", "next_player", "next_agent"},
    {"previous_cell", "previous_player", "previous_agent"},
    {"send", "shoot"},
    {"add", "queue"},
    {"move", "place"},
    {"hand_over", "steer"},
    {"briefing", "copy_invitation"},  # both only in Virus Wars, and never on one screen
]


def test_a_key_means_one_thing_across_the_games():
    in_play = {*TITLES, "game", "play", "map", "mission", "friends", "app"}
    meanings = defaultdict(set)
    for binding_id, action in actions().items():
        area, _, name = binding_id.partition(".")
        for key in action.keys:
            if area in in_play and not key.isdigit():  # the number pad sends digits too
                meanings[key].add(name)
    assert {k: m for k, m in meanings.items() if len(m) > 1 and m not in SAME_MEANING} == {}
