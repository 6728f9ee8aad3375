import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.virus.fields import battle_of, spot
from vwtui.games.virus.preview import mood_objection, preview_send


def field(*attackers, target=None, rules="standard"):
    reds = [spot(0, n, "Red", viruses=viruses) for n, viruses in enumerate(attackers)]
    return battle_of(target or spot(2, 0, "Blue"), *reds, spot(9, 9, "Blue"), rules=rules)


@pytest.mark.parametrize(
    ("attackers", "target", "words"),
    [
        ([27], None, "captures with 12"),
        ([9], None, "falls 7 short"),
        ([15], None, "leaves it neutral"),
        ([10], spot(2, 0), "falls 1 short"),
        ([9, 9], None, "captures with 3"),
        ([0], None, "no viruses to send"),
        ([99], spot(4, 0), "out of range"),
        ([7], spot(2, 0, "Red"), "reinforces to 12"),
    ],
)
def test_words(attackers, target, words):
    battle = field(*attackers, target=target)
    before = battle.dump()
    assert preview_send(battle, range(1, len(attackers) + 1), 0).words == words
    assert battle.dump() == before


def test_in_classic_a_group_stops_once_the_cell_is_won():
    assert len(preview_send(field(20, 20, rules="classic"), [1, 2], 0).orders) == 1


@given(
    st.lists(st.integers(1, 20), min_size=1, max_size=3), st.sampled_from(["standard", "classic"])
)
def test_a_promised_capture_happens_and_no_other(attackers, rules):
    battle = field(*attackers, rules=rules)
    preview = preview_send(battle, range(1, len(attackers) + 1), 0)
    for order in preview.orders:
        battle.apply(0, order)
    assert preview.good == (battle.cells[0].colour == "Red")
    assert preview.good == (preview.words == f"captures with {battle.cells[0].viruses}")


def test_mood_objections():
    battle = field(19, 20, target=spot(2, 0, "Red", mood="Busy", viruses=50))
    objections = [mood_objection(battle, cell, "Busy") for cell in range(3)]
    assert objections == ["already Busy", "needs 20 viruses, has 19", None]
