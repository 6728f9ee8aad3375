import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.virus.fields import battle_of, spot
from vwtui.games.virus.orders import Attack
from vwtui.games.virus.preview import cells_in_reach, gather, preview_send
from vwtui.games.virus.threats import Threat, threats


def siege(attack, *helpers):
    """Blue's swarm takes 6 ticks to Red's cell 0. Each helper is a distance and a population."""
    reds = [spot(-far, 0, "Red", viruses=viruses) for far, viruses in helpers]
    blues = spot(6, 0, "Blue", viruses=attack), spot(2, 0, "Blue")
    battle = battle_of(spot(0, 0, "Red"), *blues, *reds, rules="swarm")
    battle.apply(1, Attack(1, 0))
    return battle


@given(st.integers(1, 70))
def test_a_cell_falls_when_its_threat_says_so_and_not_otherwise(attack):
    battle = siege(attack)
    (threat,) = threats(battle).values()
    for _ in range(threat.ticks):
        assert battle.cells[0].colour == "Red"
        battle.step([[], []])
    assert threat == Threat(0, "Blue", attack, 6, battle.cells[0].colour != "Red")
    assert threats(battle) == {}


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
        assert preview.saves == saves != threats(battle)[0].falls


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
    assert cells_in_reach(battle, [0]) - {0} == accepted
