import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vwtui.errors import UserError
from vwtui.games.virus.mapfile import build_cells, read_map

RED = '[[cells]]\nx = -1.0\ny = 0\ncolour = "Red"\nviruses = 40\n'
BLUE = '[[cells]]\nx = 1\ny = 0\ncolour = "Blue"\n'
DUEL = f'name = "Duél"\n{RED}{BLUE}'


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
        DUEL.encode("utf-16"),
        DUEL.encode("utf-16-be"),
        DUEL.encode("cp1252"),
        DUEL.replace("\n", "\r\n\r\n"),
        DUEL.replace("\n", "\r"),
        DUEL.replace("colour", "Color").replace("Red", " rED").replace("cells", "CELLS"),
        DUEL.replace("40", "40.0"),
    ],
    ids=range(8),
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
        (b"PK\3\4\0\0", "it is not a text file"),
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


@given(st.integers(0, len(DUEL)), st.integers(0, 6), st.binary(max_size=4) | st.sampled_from(
    [b"[]", b"{}", b"\n", b"=", b"1979-05-27", b"true", b"9" * 5000, b'""', b"."]
))  # fmt: skip
def test_a_mangled_map_is_refused_or_playable(read, start, length, junk):
    clean = DUEL.encode()
    with contextlib.suppress(UserError):
        cells = build_cells(read(clean[:start] + junk + clean[start + length :]))
        assert {"Red", "Blue"} <= {cell.colour for cell in cells}
