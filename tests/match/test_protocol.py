import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vwtui.game import Briefing
from vwtui.games import TITLES, rules_of
from vwtui.match.processes import protocol
from vwtui.text import printable

KEYS = st.sampled_from(
    [
        *("orders", "tick", "error", "ready", "memory"),
        *("cell", "attack", "move", "mood", "supply", "player", "shoot", "agent", "to"),
    ]
)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters())
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)
)
OBJECTS = st.dictionaries(KEYS, VALUES, max_size=3)
REPLIES = OBJECTS | st.fixed_dictionaries({"orders": st.lists(OBJECTS, max_size=3)})
LINES = st.binary().map(b"{".__add__) | REPLIES.map(lambda reply: json.dumps(reply).encode())


@pytest.mark.parametrize("game", TITLES)
@settings(max_examples=max(150, settings.default.max_examples))
@given(line=LINES)
def test_any_line_gives_sound_orders_or_a_printable_complaint(game, line):
    rules, text = rules_of(game), protocol.line_text(line)
    for reply in protocol.parse_turn(text, rules.decode_order), protocol.parse_ready(text):
        assert not (reply.malformed and (reply.orders or reply.ready))
        for order in reply.orders:
            assert rules.decode_order(rules.encode_order(order)) == order
        for said in f"{reply.malformed}\n{reply.error}".split("\n"):
            assert printable(said) == said


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"orders":' + "[" * 100_000, "nested more than 32"),
        ('{"orders":' + "[" * 40 + "]" * 40 + "}", "nested more than 32"),
        ('{"orders":[],"tick":' + "9" * 100_000 + "}", "not valid JSON"),
        ('{"orders":[],"tick":"7"}', "tick must be a whole number"),
        ('{"orders":[]}{"orders":[]}', "not valid JSON"),
        ('{"orders":null}', "orders must be a list"),
    ],
    ids=range(6),
)
def test_a_complaint_names_the_cause_and_stays_short(text, cause):
    complaint = protocol.parse_turn(text, rules_of("virus").decode_order).malformed
    assert cause in complaint
    assert len(complaint) < 600


def test_a_setting_cannot_displace_a_key_of_the_protocol():
    briefing = Briefing("Red", 5, {"size": 9, "seed": 123, "memory": {}})
    start = json.loads(protocol.start_message("virus", briefing, None))
    assert protocol.read_briefing(start) == Briefing("Red", 5, {"size": 9})
    assert "memory" not in start
