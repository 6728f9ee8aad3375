import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.junk import mostly, spoilt
from tests.reach import must_reach, reached
from vwtui.bots import protocol
from vwtui.game import Briefing
from vwtui.games import TITLES, rules_of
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
NONSENSE = st.binary().map(b"{".__add__) | REPLIES.map(lambda reply: json.dumps(reply).encode())
ORDERS = {
    "virus": [
        *({"cell": 0, "attack": 1, "share": 0.5}, {"cell": 0, "move": [1.5, 2]}),
        *({"cell": 1, "mood": "Busy"}, {"cell": 1, "supply": 0}),
    ],
    "zombies": [{"player": 1, "move": "NORTH"}, {"player": 1, "shoot": 2}],
    "pokemon": [{"agent": 0, "place": 1}, {"agent": 0, "route": [1, 2]}, {"wait": 7.5}],
}


@pytest.mark.parametrize("game", TITLES)
@must_reach(ordered=0.12, complained=0.12)
@settings(max_examples=max(80, settings.default.max_examples))
@given(data=st.data())
def test_any_line_gives_sound_orders_or_a_printable_complaint(game, data):
    replies = spoilt({"tick": 3, "orders": ORDERS[game], "error": "Oh"})
    line = data.draw(mostly(replies.map(lambda reply: json.dumps(reply).encode()), NONSENSE))
    rules, text = rules_of(game), protocol.line_text(line)
    for reply in protocol.parse_turn(text, rules.decode_order), protocol.parse_ready(text):
        reached("complained", reply.malformed)
        assert not (reply.malformed and (reply.orders or reply.ready))
        for order in reply.orders:
            reached("ordered")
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
