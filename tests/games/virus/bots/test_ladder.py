"""What holds for every level. How strong each one is, tests/benchmarks/ladder.py measures."""

from itertools import chain, islice, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.virus.bots.duels import dealt, orders_of, played, turns
from tests.games.virus.fields import battle_of, spot
from tests.reach import half_the_examples, must_reach, reached
from vwtui.games.virus.api import MOODS, Attack, Move, SetMood
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.core import TEAMS
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.rulesets import RULE_SETS

LEVELS = ("easy", "normal", "hard", "master")
NAMED = ("idle", "random", *LEVELS)
IDLE = BOTS["idle"]

MAPS = {
    "a gap": [spot(-9, 0, "Red"), spot(9, 0, "Blue")],
    "a gap for a Busy cell": [spot(-9, 0, "Red", mood="Busy"), spot(9, 0, "Blue")],
    "islands": [
        *[spot(-10, 0, "Red"), spot(-8, 0), spot(0, 6), spot(2, 6)],
        *[spot(10, 0, "Blue"), spot(8, 0)],
    ],
    "a short range": [spot(0, 0, "Red", attackRange=0.5), spot(4, 3, "Blue", attackRange=9)],
    "no range": [spot(0, 0, "Red", attackRange=0), spot(4, 3, "Blue")],
    "a one-way link": [
        *[spot(-6, 0, "Red", attackRange=6), spot(0, 0, "Red", attackRange=2)],
        spot(2, 0, "Blue", viruses=200),
    ],
    "a fort in the way": [
        *[spot(-5, 0, "Red"), spot(-5, 2), spot(5, 0, "Blue")],
        spot(0, 0, mood="Stoic", defense=30, viruses=150),
    ],
}


def test_the_levels_are_named_weakest_first():
    assert tuple(name for name in BOTS if ":" not in name) == (
        *NAMED,
        *(f"level{n}" for n in range(1, 11)),
    )
    assert [name for name, bot in BOTS.items() if bot.thinks_long] == ["master"]


@pytest.mark.parametrize(("lower", "upper"), list(pairwise(NAMED)))
def test_a_level_beats_the_one_below(lower, upper):
    won = 0
    for seed in range(4):
        seat = seed % 2
        bots = [BOTS[lower], BOTS[upper]] if seat else [BOTS[upper], BOTS[lower]]
        won += played(dealt(seed), bots, seed).outcome.winner == seat
    assert won >= 3


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("name", MAPS)
@pytest.mark.parametrize("level", LEVELS)
def test_it_finishes_off_an_idle_rival_on_an_awkward_map(level, name, rules):
    battle = played(battle_of(*MAPS[name], rules=rules), [BOTS[level], IDLE])
    assert battle.outcome.winner == 0
    assert battle.tick < battle.tick_limit


@pytest.mark.parametrize("level", LEVELS)
def test_it_walks_away_from_a_cell_that_it_can_never_take(level):
    battle = battle_of(spot(0, 0, "Red"), spot(-2, 0, viruses=1_000_000), spot(8, 0, "Blue"))
    assert played(battle, [BOTS[level], IDLE]).outcome.reason == "Red is the last side with a cell"


@pytest.mark.parametrize("teams", [3, 4])
@pytest.mark.parametrize("level", LEVELS)
def test_it_beats_several_idle_rivals(level, teams):
    battle = played(dealt(1, teams, cells=12), [*[IDLE] * (teams - 1), BOTS[level]])
    assert battle.to_move() == [teams - 1]


@pytest.mark.parametrize("level", ["normal", "hard", "master"])
def test_it_takes_every_cell_of_a_classic_heap(level):
    heap = [spot(n % 12 / 10, n // 12 / 10) for n in range(140)]
    starts = spot(0, -1, "Red", viruses=2_000), spot(1, -1, "Blue")
    battle = battle_of(*starts, *heap, rules="classic")
    assert played(battle, [BOTS[level], IDLE]).outcome.reason == "Red holds every cell"


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("level", (*NAMED, "level10"))
def test_its_orders_depend_on_the_view_alone(level, rules):
    battle = dealt(4, rules=rules)
    for orders in islice(turns(battle, [BOTS[level], BOTS["normal"]]), 21):
        if battle.tick % 5 == 0 and not battle.is_out(0):
            assert orders_of(BOTS[level], battle) == orders[0]


def test_easy_gives_an_order_every_few_ticks_at_most():
    battle = dealt(1, cells=40, ticks=300)
    busy = [(battle.tick, len(own)) for own, _ in turns(battle, [BOTS["easy"], IDLE]) if own]
    assert {count for _, count in busy} == {1}
    assert min(later - earlier for (earlier, _), (later, _) in pairwise(busy)) >= 5


@pytest.mark.parametrize(("level", "below"), [("hard", "normal"), ("master", "hard")])
def test_the_top_levels_use_moods_and_movement_on_dealt_maps(level, below):
    unseen = {Attack, Move, "Busy", "Angry"}
    games = (turns(dealt(seed, ticks=60), [BOTS[level], BOTS[below]], seed) for seed in range(6))
    for own, _ in chain.from_iterable(games):
        unseen -= {order.mood if isinstance(order, SetMood) else type(order) for order in own}
        if not unseen:
            break
    assert not unseen


coordinates = st.integers(-8, 8).map(lambda n: n / 2)
spots = st.fixed_dictionaries(
    {
        "x": coordinates,
        "y": coordinates,
        "colour": st.sampled_from(["None", *TEAMS]),
        "mood": st.sampled_from(list(MOODS)),
        "viruses": st.sampled_from([0, 19, 20, 45, 300, 1_000_000]),
        "defense": st.sampled_from([0, 10, 500]),
        "attackRange": st.sampled_from([0, 1, 3, 3.0, 5, 10_000]),
    }
)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("level", LEVELS)
@must_reach(ordered=0.15)
@half_the_examples
@given(cells=st.lists(spots, max_size=7))
def test_on_any_map_its_orders_are_legal_and_spare_its_own_cells(level, rules, cells):
    battle = battle_of(spot(0, 0, "Red", viruses=60), spot(3, 1, "Blue"), *cells, rules=rules)
    for tick in range(12):  # in swarm, the lower levels let their first ticks pass
        trial = Battle.load(battle.dump())
        orders = orders_of(BOTS[level], battle) if 0 in battle.to_move() else ()
        for order in orders:
            # A raid is given in the hope that the field will have changed.
            if trial.outcome or (level == "master" and trial.cells[order.cell].colour != "Red"):
                break
            if rules == "classic" and isinstance(order, Attack):
                assert trial.cells[order.target].colour != "Red"
            trial.apply(0, order)
            reached("ordered")
        battle = trial
        if battle.outcome or (tick and (orders or rules != "swarm")):
            break
        battle.step([()] * len(battle.seats))
