import json
import tomllib

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from tests.junk import mostly, spoilt_table
from tests.reach import must_reach, reached
from vwtui.errors import UserError
from vwtui.games.virus.maps.mapfile import mistakes_in, parse_map, read_map
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.rulesets import STANDARD
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

RED = '[[cells]]\nx = -1.0\ny = 0\ncolour = "Red"\nviruses = 40\n'
BLUE = '[[cells]]\nx = 1\ny = 0\ncolour = "Blue"\n'
DUEL = f'name = "Duél"\n{RED}{BLUE}'


def build_cells(game_map):
    return [cell.build(STANDARD) for cell in game_map.cells]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "duel.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_map(path)

    return read


def test_every_key_and_every_default(read):
    more = '[[cells]]\nx = 5\ny = 6\nmood = "Stoic"\ndefense = 25\nattackRange = 4.5\n'
    red, blue, fort = build_cells(read(DUEL + more))
    assert (red.x, red.colour, red.viruses) == (-1, "Red", 40)
    assert (blue.viruses, blue.defense, blue.mood, blue.attackRange) == (5, 10, "Happy", 3)
    assert (fort.colour, fort.viruses, fort.defense, fort.attackRange) == ("None", 0, 25, 4.5)
    assert (fort.mood, fort.maxDefense, fort.speed) == ("Stoic", 30, 0.05)


@pytest.mark.parametrize(
    "saved",
    [
        DUEL.encode("utf-8-sig"),
        DUEL.replace("\n", "\r\n\r\n"),
        DUEL.replace("\n", "\r"),
        DUEL.replace("colour", "Color").replace("Red", " rED").replace("cells", "CELLS"),
        DUEL.replace("40", "40.0"),
    ],
    ids=range(5),
)
def test_it_reads_the_same_however_it_was_saved(read, saved):
    assert read(saved) == read(DUEL)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (DUEL.replace("x = 1", "x = nan"), "cell 1: x must be a finite number, not NaN"),
        (DUEL.replace("x = 1", "x = -inf"), "cell 1: x must be a finite number"),
        (DUEL.replace("x = 1", "x = 1e9"), "cell 1: x must be at most 10,000"),
        (DUEL.replace("x = 1", 'x = "1"'), "cell 1: x must be a number"),
        (DUEL.replace("x = 1\n", ""), "cell 1: x is missing"),
        (DUEL + 'mood = "Sad"', "cell 1: unknown mood 'Sad'"),
        (DUEL + "virusses = 3", "cell 1: unknown key 'virusses' (did you mean viruses?"),
        (DUEL + 'color = "Red"', "cell 1: colour is given twice"),
        (DUEL.replace("40", "-1"), "cell 0: viruses must be at least 0"),
        (DUEL.replace("40", "true"), "cell 0: viruses must be a whole number"),
        (DUEL.replace("Blue", "Bleu"), "cell 1: unknown colour 'Bleu' (did you mean Blue?"),
        (DUEL.replace("Blue", "Red"), "there is no rival: only Red has a cell"),
        ("", "it has no cells"),
        ("cells = [1]", "cell 0: a cell must be a table"),
        ("[[cells]\n", "it is not valid TOML"),
        (b"PK\3\4\0\0", "it is not UTF-8 text"),
        (RED * 2001, "cells has 2,001 entries, and the limit is 2,000"),
        ("#" * 1_000_001, "it is too large"),
        ("a = " + "[" * 50_000, "it is nested more than 32 levels deep"),
        ("a." * 200_000 + "a = 1", "it is nested more than 32 levels deep"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_map_names_its_file_cell_and_cause(read, content, message):
    with pytest.raises(UserError) as refusal:
        read(content)
    assert f"duel.toml: {message}" in str(refusal.value)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(UserError, match=r"gone\.toml: cannot read it: No such file"):
        read_map(tmp_path / "gone.toml")
    with pytest.raises(UserError, match="is a folder"):
        read_map(tmp_path)


EVERY_KEY = {
    **{"name": "Duél", "rules": "swarm", "lead": 50},
    "cells": [
        {"x": -1.0, "y": 0.0, "colour": "Red", "viruses": 40, "name": "home", "supply": "fort"},
        {"x": 1.0, "y": 0.5, "colour": "Blue", "viruses": 30, "mood": "Angry", "to": [0.0, 2.0]},
        {"x": 0.0, "y": 2.0, "name": "fort", "defense": 5, "attackRange": 4.5, "size": 2.0},
    ],
}
SCRAPS = [b"[]", b"{}", b"\n", b"=", b"1979-05-27", b"true", b"9" * 5000, b'""', b"."]


@st.composite
def cut_and_patched(draw, clean):
    start, length = draw(st.integers(0, len(clean))), draw(st.integers(0, 6))
    patch = draw(st.binary(max_size=4) | st.sampled_from(SCRAPS))
    return clean[:start] + patch + clean[start + length :]


@must_reach(played=0.1)
@given(mostly(spoilt_table(EVERY_KEY).map(tomlkit.dumps), cut_and_patched(DUEL.encode())))
def test_a_mangled_map_is_refused_or_playable(read, tmp_path, content):
    try:
        game_map = read(content)
        options = {"map": str(tmp_path / "duel.toml"), "ticks": 8}
        setup = Setup.for_bots("virus", 1, options, ["hard", "normal"])
    except UserError:
        return
    reached("played")
    assert {"Red", "Blue"} <= {cell.colour for cell in build_cells(game_map)}
    assert parse_map(game_map.dump()) == game_map
    match = Match(setup)
    match.play()
    assert not any(match.errors)
    state = json.loads(json.dumps(match.game.dump(), allow_nan=False))
    assert Battle.load(state).dump() == match.game.dump()


def test_every_mistake_is_reported_together_and_once():
    cells = [
        {"y": "0", "colour": "Red", "name": "home", "supply": "nowhere"},
        {"x": 1, "y": 0, "colour": "Bleu", "viruses": -1, "mark": "captur"},
        7,
    ]
    hints = [{"text": "a", "mine": "hom"}, {"after": "shot"}]
    keys = {"objective": "capture", "ticks": 0, "par": {"three": 9, "two": 5}, "opponent": "x"}
    with pytest.raises(UserError) as refusal:
        parse_map({"cells": cells, "hints": hints, **keys})
    heading, *problems = str(refusal.value).split("\n  ")
    expected = [
        "ticks must be at least 1",
        "cell 0: y must be a number",
        "cell 0: x is missing",
        "cell 1: unknown colour 'Bleu'",
        "cell 1: viruses must be at least 0",
        "cell 1: unknown mark 'captur'",
        "cell 2: a cell must be a table",
        "opponent: unknown built-in bot 'x'",
        "hint 2: unknown action 'shot'",
        "hint 2: text is missing",
        "cell 0: no cell has name = 'nowhere'",
        "par: it counts ticks",
        "hint 1: no cell has name = 'hom'",
    ]
    assert heading == "13 problems:"
    assert [
        found[: len(start)] for found, start in zip(problems, expected, strict=True)
    ] == expected


def test_a_flood_of_mistakes_is_cut_short():
    with pytest.raises(UserError, match=r"^its first 200 problems:") as refusal:
        parse_map({"cells": [{"z": 0}] * 2000})
    assert len(str(refusal.value).splitlines()) == 201


def test_the_stored_form_has_the_keys_that_were_given_and_the_defaults_of_0_1_0():
    red = {"x": 0, "y": 1, "color": "red", "name": " Home ", "to": [1, 2], "supply": "FOE"}
    blue = {"x": 2, "y": 1, "colour": "Blue", "name": "foe", "viruses": 0}
    hint = {"text": "a\n b", "tick": 0, "mine": "home", "after": "SHORT", "point": "HOME"}
    defaults = {"mood": "Happy", "attackRange": 3}
    assert parse_map({"cells": [red, blue], "hints": [hint]}, as_mission=True).dump() == {
        "name": "",
        "cells": [
            {"x": 0, "y": 1, "colour": "Red", "name": "Home", "to": [1, 2], "supply": "foe"}
            | defaults,
            blue | defaults,
        ],
        "objective": "eliminate",
        "briefing": "",
        "opponent": {},
        "hints": [
            {"text": "a b", "tick": 0, "mine": ["Home"], "after": ["short"], "point": "Home"}
        ],
    }


def test_a_keys_name_counts_as_one_character_of_a_hint_but_cannot_make_it_endless():
    def with_hint(text):
        return parse_map(tomllib.loads(DUEL) | {"hints": [{"text": text}]})

    assert with_hint("x" * 139 + "{game.pause}").hints
    for too_long in ("x" * 140 + "{game.pause}", "{game.pause}" * 24):
        with pytest.raises(UserError, match="hint 1: text is longer than"):
            with_hint(too_long)


def test_a_mistake_carries_its_cell():
    document = tomllib.loads(DUEL + 'supply = "cell 0"\n') | {"ticks": 0}
    assert [problem.cells for problem in mistakes_in(document)] == [(), (1,)]
