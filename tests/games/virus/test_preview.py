import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.virus.fields import battle_of, spot
from vwtui.games.virus.analysis.forecast import threats
from vwtui.games.virus.analysis.preview import gather, mood_objection, preview_send
from vwtui.games.virus.rules.orders import Attack
from vwtui.games.virus.rules.view import cells_in_reach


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


def test_mood_objections():
    battle = field(19, 20, target=spot(2, 0, "Red", mood="Busy", viruses=50))
    objections = [mood_objection(battle, cell, "Busy") for cell in range(3)]
    assert objections == ["already Busy", "needs 20 viruses, has 19", None]


def siege(attack, *helpers):
    """Blue's swarm takes 6 ticks to Red's cell 0. Each helper is a distance and a population."""
    reds = [spot(-far, 0, "Red", viruses=viruses) for far, viruses in helpers]
    blues = spot(6, 0, "Blue", viruses=attack), spot(2, 0, "Blue")
    battle = battle_of(spot(0, 0, "Red"), *blues, *reds, rules="swarm")
    battle.apply(1, Attack(1, 0))
    return battle


@pytest.mark.parametrize(
    ("helpers", "picked", "saves"),
    [
        ([(4, 90), (2, 90)], [4], True),
        ([(2, 20), (3, 20), (4, 90)], [3, 4], True),
        ([(9, 200)], [3], False),
        ([(2, 3)], [], False),
    ],
)
def test_help_is_the_nearest_that_is_enough(helpers, picked, saves):
    battle = siege(60, *helpers)
    assert gather(battle, [cell.id for cell in battle.view(0).mine], 0) == picked
    if picked:
        preview = preview_send(battle, picked, 0)
        for order in preview.orders:
            battle.apply(0, order)
        assert preview.saves == saves != bool(threats(battle)[0].fall)


@given(
    st.lists(st.tuples(st.integers(-6, 6), st.integers(-6, 6)), min_size=2, max_size=12),
    st.sampled_from(["standard", "classic", "swarm"]),
)
def test_the_cells_in_reach_are_those_that_the_rules_accept(places, rules):
    teams = ["Red", "Blue", "None"]
    cells = [
        spot(x, y, teams[n % 3], mood="Angry" if n % 2 else "Happy")
        for n, (x, y) in enumerate(places)
    ]
    battle = battle_of(*cells, rules=rules)
    accepted = {cell.id for cell in battle.cells if battle.reaches(0, cell.id)}
    assert cells_in_reach(battle.cells, battle.cells[:1]) - {0} == accepted
