"""Bytes in, events out."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from textual import events

from tests.reach import must_reach, reached
from vwtui.ui.internals.reader import LONGEST_PASTE, Reader


def read(*pieces):
    reader = Reader()
    return [*(event for piece in pieces for event in reader.feed(piece)), *reader.give_up()]


def keys(*pieces):
    return [event.key for event in read(*pieces) if isinstance(event, events.Key)]


FRAGMENTS = [bytes([byte]) for byte in b"\x1b\x1b\x1b[[[<;;::uuMm~O]P\\\x07$q0129\xe9\xff\x00"]
FRAGMENTS += [b"\x1b[", b"\x1b[200~", b"\x1b[201~", b"57413", b"55296", b"9" * 30, "й".encode()]


@must_reach(sequence=0.15)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=60))
@example([b"\xe9", b"\x1b", b"\x1b"])
def test_any_bytes_are_read_the_same_however_they_are_split(pieces):
    assert keys(*pieces) == keys(b"".join(pieces))
    reached("sequence", b"\x1b[" in b"".join(pieces))
    reader = Reader()
    list(reader.feed(b"".join(pieces)))
    list(reader.give_up())
    assert [event.key for event in reader.feed(b"q")] == ["q"]


@pytest.mark.parametrize(
    "noise",
    [
        b"\x1b[1114112u",
        b"\x1b[55296;1;55296u",
        b"\x1b[113;1:3u",  # q being let go
        b"\x1b[113~",
        b"\x1b[57441;2u",  # Shift alone
        b"\x1b[" + b"9" * 9000 + b"u",
        b"\x1b[" + b"1;" * 9000 + b"q",
        b"\x1b[?62;4c",
        b"\x1b[48;0;0;0;0t",
        b"\x1b[<0;" + b"9" * 400 + b";1M",
        b"\x1b]11;rgb:0000/0000/0000\x07",
        b"\x1bP>|quirky 1.0\x1b\\",
        b"\x1b[M\xffq\xe9",
    ],
    ids=lambda noise: repr(noise[:20]),
)
def test_no_part_of_a_strange_sequence_is_taken_for_a_key(noise):
    assert keys(noise[:5000], noise[5000:], b"z") == ["z"]


@pytest.mark.parametrize("cut", [b"\x1b[", b"\x1b[<0;12", b"\x1b[Mq", b"\x1bO", b"\x1b]11;q"])
def test_a_sequence_that_is_cut_short_is_dropped(cut):
    assert keys(cut) == []
    assert keys(cut + b"\x1b[A") == ["up"]


@pytest.mark.parametrize(
    "click", [b"\x1b[M \xe9%\x1b[M#\xe9%", b"\x1b[32;201;5M\x1b[35;201;5M"], ids=["x10", "rxvt"]
)
def test_old_mouse_reports_are_clicks(click):
    assert [(type(event), event.button, event.x, event.y) for event in read(click)] == [
        (events.MouseDown, 1, 200, 4),
        (events.MouseUp, 1, 200, 4),
    ]


def test_a_paste_is_text_even_if_damaged_endless_or_huge():
    assert [e.text for e in read(b"\x1b[200~q\xe9\x1b[Aq\x1b[201~")] == ["q\ufffd[Aq"]
    assert [e.text for e in read(b"\x1b[200~quit")] == ["quit"]
    paste, key = read(b"\x1b[200~", *[b"q" * 4096] * 100, b"\x1b[2", b"01~z")
    assert len(paste.text) <= LONGEST_PASTE and key.key == "z"


def test_a_letter_may_arrive_in_two_pieces():
    assert keys(b"\xc3", b"\xa9") == ["é"]


@pytest.mark.parametrize(
    ("sent", "key", "character"),
    [
        ("", "escape", "\x1b"),
        ("q", "alt+q", None),
        ("[Z", "shift+tab", None),
        ("[1;130:2D", "shift+left", None),
        ("[57413;129;43u", "plus", "+"),
        ("[57412u", "minus", "-"),
        ("[57400;129u", "1", "1"),
        ("[57409;129;44u", "full_stop", ","),
        ("[57414;129u", "enter", None),
        ("[57419u", "up", None),
        ("Ok", "plus", "+"),
        ("O5m", "minus", "-"),
        ("OM", "enter", None),
        ("OE", "kp_begin", None),
        ("[108;65;76u", "l", "L"),  # Caps Lock
        ("[108;66;108u", "L", "l"),  # and Shift
        ("[108;2u", "L", "L"),
        ("[99;69u", "ctrl+c", None),
        ("[61:43;2u", "plus", "+"),
        ("[113;1;64u", "at", "@"),  # AltGr+Q in German
        ("[113;7;64u", "at", "@"),
        ("[0;;233u", "é", "é"),
    ],
)
def test_keys(sent, key, character):
    assert [(e.key, e.character) for e in read(f"\x1b{sent}".encode())] == [(key, character)]
