import pytest

from tests.games.virus.fields import battle_of, spot
from vwtui.games.virus.analysis.words import cell_in_words, command_in_words
from vwtui.games.virus.rules.objective import Objective
from vwtui.games.virus.rules.orders import Attack, Move, Send, SetMood, Supply


@pytest.fixture
def battle():
    return battle_of(
        spot(0, 0, "Red", viruses=48),
        spot(0, 3, "Red", viruses=20),
        spot(0, 6, "Red", viruses=20),
        spot(3, 3, "Blue", size=2),
        spot(6, 3, "Blue"),
        spot(9, 3, "Blue"),
        spot(9, 6),
        rules="swarm",
    )


def test_each_cell_has_words_of_its_own_and_only_yours_a_number(battle):
    assert [cell_in_words(battle, cell, "Red") for cell in range(7)] == [
        "your 48",
        "your bottom 20",
        "your top 20",
        "Blue's big cell",
        "Blue's cell on the right",
        "Blue's rightmost cell",
        "the neutral cell",
    ]
    assert cell_in_words(battle, 0, "Blue") == "Red's bottom cell"
    battle.objective = Objective("capture", (4,))
    assert cell_in_words(battle, 4, "Red") == "the marked cell"


@pytest.mark.parametrize(
    ("orders", "words"),
    [
        ([], "wait"),
        ([Attack(0, 3)], "send your 48 to Blue's big cell"),
        ([Send(0, 1, 0.5)], "send half of your 48 to your bottom 20"),
        ([Send(0, 6, 0.26)], "send 12 of your 48 to the neutral cell"),
        ([Send(3, 0, 0.25)], "send 25% of Blue's big cell to your 48"),
        ([Attack(0, 6), Attack(1, 6), Send(2, 6, 0.5)], "send 3 cells (78) to the neutral cell"),
        ([Send(0, 6, 0.5), Send(1, 6, 0.5)], "send half of 2 cells (34) to the neutral cell"),
        ([SetMood(0, "Stoic"), Move(2, 1, 1)], "turn your 48 Stoic, and walk your top 20"),
        ([Supply(0, 6)], "supply the neutral cell from your 48"),
        ([Supply(0, None)], "end the supply line of your 48"),
    ],
)
def test_a_command_in_words(battle, orders, words):
    assert command_in_words(battle, orders, "Red") == words
