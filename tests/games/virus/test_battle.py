import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.games.virus.fields import battle_of, spot
from tests.reach import must_reach, reached
from vwtui import VirusGame
from vwtui.errors import Refused, UserError
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack, Move, SetMood, Supply
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

RED, BLUE = 0, 1
FAR_BLUE = spot(9, 9, "Blue")


def idle(battle, ticks=1):
    for _ in range(ticks):
        battle.step([[]] * len(battle.seats))
    return battle


def test_classic_is_the_core_as_it_deals_itself():
    battle = Match(Setup.for_bots("virus", 5, {"rules": "classic"}, ["idle", "idle"])).game
    core = VirusGame(20, seed=5)
    for _ in range(30):
        core.tick()
    assert [vars(cell) for cell in idle(battle, 30).core.cells] == [vars(c) for c in core.cells]


@pytest.mark.parametrize(("rules", "x"), [("standard", 4), ("classic", 3.9)])
def test_only_classic_cells_drift(rules, x):
    assert idle(battle_of(spot(4, 0, "Red"), FAR_BLUE, rules=rules)).cells[0].x == x


@pytest.mark.parametrize(("rules", "after"), [("standard", (17, 10)), ("classic", (3, 0))])
def test_sending_to_your_own_cell(rules, after):
    battle = battle_of(spot(0, 0, "Red", viruses=12), spot(3, 0, "Red"), FAR_BLUE, rules=rules)
    battle.apply(RED, Attack(0, 1))
    assert (battle.cells[1].viruses, battle.cells[1].defense) == after
    assert battle.cells[0].viruses == 0


@pytest.mark.parametrize(
    ("order", "why"),
    [
        (Attack(1, 0), "not yours"),
        (Attack(2, 0), "not yours"),
        (Attack(0, 1), "out of range"),
        (Attack(0, 3), "out of range"),
        (Attack(0, 0), "itself"),
        (Attack(0, -1), "no cell -1"),
        (Attack(-4, 2), "no cell -4"),
        (Attack(4, 2), "no cell 4"),
        (SetMood(0, "Busy"), "needs 20 viruses, has 5"),
        (SetMood(0, "Happy"), "only turn"),
        (Move(0, float("nan"), 0), "off the field"),
        (Supply(0, 1), "out of range"),
        (Supply(0, None), "no supply line"),
    ],
)
def test_a_refused_order_says_why_and_from_a_bot_is_skipped(order, why):
    cells = spot(0, 0, "Red"), FAR_BLUE, spot(2, 0), spot(-4, 0, "Red")
    battle, untouched = battle_of(*cells), battle_of(*cells)
    with pytest.raises(Refused, match=why):
        battle.apply(RED, order)
    battle.step([[order], []])
    assert battle.dump() == idle(untouched).dump()


def test_any_number_of_orders_a_tick_apply_in_the_order_given():
    battle = battle_of(spot(0, 0, "Red", viruses=70), FAR_BLUE, spot(3, 0), spot(6, 0))
    battle.step([[Attack(0, 2), Attack(2, 3), SetMood(3, "Busy")], []])
    assert [(c.colour, c.viruses) for c in battle.cells[2:]] == [("Red", 3), ("Red", 38)]


def test_the_seed_decides_who_goes_first_and_the_loser_s_order_is_skipped():
    def winner(seed):
        duel = spot(0, 0, "Red", viruses=30), spot(2, 0, "Blue"), spot(0, 9, "Red")
        battle = battle_of(*duel, spot(2, 9, "Blue", viruses=30), seed=seed)
        battle.step([[Attack(0, 1), Move(2, 5, 5)], [Attack(3, 2), Move(1, 5, 5)]])
        moved = [cell.id for cell in battle.cells if cell.dx == 5]
        assert moved in ([1], [2])
        return moved[0]

    winners = [winner(seed) for seed in range(400)]
    assert 160 < winners.count(1) < 240
    assert winners[:20] == [winner(seed) for seed in range(20)]


class TestEndings:
    def test_standard_is_won_when_no_rival_has_a_cell(self):
        battle = battle_of(spot(0, 0, "Red", viruses=40), spot(2, 0, "Blue"), spot(8, 8))
        battle.apply(RED, Attack(0, 1))
        assert (battle.outcome.winner, battle.outcome.scores) == (RED, (25, 0))
        with pytest.raises(Refused, match="over"):
            battle.apply(RED, SetMood(1, "Busy"))

    def test_classic_needs_the_neutral_cells_too(self):
        cells = spot(0, 0, "Red", viruses=40), spot(2, 0, "Blue"), spot(4, 0)
        battle = battle_of(*cells, rules="classic")
        battle.apply(RED, Attack(0, 1))
        assert battle.outcome is None and battle.is_out(BLUE) and battle.to_move() == [RED]
        battle.apply(RED, Attack(1, 2))
        assert battle.outcome.winner == RED

    def test_a_third_team_plays_on(self):
        battle = battle_of(spot(0, 0, "Red", viruses=40), spot(2, 0, "Blue"), spot(8, 8, "Green"))
        battle.apply(RED, Attack(0, 1))
        assert battle.outcome is None

    @pytest.mark.parametrize(
        ("rules", "red", "winner"),
        [
            ("standard", [0, 0], RED),
            ("standard", [49], BLUE),
            ("standard", [51], RED),
            ("standard", [50], None),
            ("classic", [90, 90], None),
        ],
    )
    def test_at_the_tick_limit_cells_count_then_viruses(self, rules, red, winner):
        reds = [spot(n, 0, "Red", viruses=viruses) for n, viruses in enumerate(red)]
        battle = idle(battle_of(*reds, spot(9, 9, "Blue", viruses=50), rules=rules, ticks=3), 2)
        assert battle.outcome is None
        assert idle(battle).outcome.winner == winner

    def test_only_classic_on_screen_has_no_limit(self):
        classic = {"rules": "classic"}
        assert Setup.for_person("virus", 1, {}).settings["ticks"] == 1000
        assert Setup.for_person("virus", 1, classic).settings["ticks"] is None
        assert Setup.for_bots("virus", 1, classic, ["idle", "idle"]).settings["ticks"] == 1000


class TestSupplyLines:
    def line(self, **options):
        cells = spot(0, 0, "Red"), spot(3, 0, defense=0), spot(-2, 0, "Blue", viruses=90)
        battle = battle_of(*cells, spot(9, 9, "Red"), **options)
        battle.apply(RED, Supply(0, 1))
        return battle

    def test_repeats_each_tick_until_cancelled(self):
        battle = idle(self.line(), 3)
        assert [(c.colour, c.viruses) for c in battle.cells[:2]] == [("Red", 3), ("Red", 20)]
        battle.apply(RED, Supply(0, None))
        assert idle(battle).cells[0].viruses == 6

    def test_ends_when_its_sender_is_lost(self):
        battle = self.line()
        battle.apply(BLUE, Attack(2, 0))
        assert battle.supply_lines == {}

    def test_waits_while_out_of_range(self):
        battle = self.line()
        battle.apply(RED, Move(0, -1, 0))
        assert idle(battle, 3).cells[0].viruses == 9
        assert battle.supply_lines == {0: 1}

    def test_never_wounds_your_own_cell_in_classic(self):
        battle = idle(self.line(rules="classic"), 2)
        assert battle.supply_lines == {} and battle.cells[1].viruses == 11
        with pytest.raises(Refused, match="wound"):
            battle.apply(RED, Supply(0, 1))


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"cells": 3, "teams": 4}, "at least 4 cells"),
        ({"cells": 2001}, "at most 2,000"),
        ({"rules": "classic", "teams": 3}, "only Red and Blue"),
        ({"opponent": "nromal"}, "did you mean normal"),
    ],
)
def test_impossible_settings_are_named(options, why):
    with pytest.raises(UserError, match=why):
        Setup.for_person("virus", 1, options)


IDS = st.integers(0, 5)
ORDERS = st.one_of(
    st.builds(Attack, IDS, IDS),
    st.builds(Supply, IDS, st.none() | IDS),
    st.builds(Move, IDS, st.floats(-4, 4), st.floats(-4, 4)),
    st.builds(SetMood, IDS, st.sampled_from(["Busy", "Angry", "Stoic"])),
)
TICKS = st.lists(st.tuples(*[st.lists(ORDERS, max_size=4)] * 2), min_size=5, max_size=30)


@must_reach(captured=0.2)
@given(TICKS, st.integers(0, 4), st.sampled_from(["standard", "classic"]))
@example(  # one line takes a cell whose own line then leads to a friend
    [*[([], [])] * 3, ([Supply(0, 1)], []), ([], [Attack(1, 2), Supply(1, 0)])], 0, "classic"
)
def test_no_count_goes_negative_and_a_dump_changes_nothing(ticks, cut, rules):
    colours = ["Red", "Blue", "None"] * 2
    cells = [spot(n % 3, n // 3, colour, viruses=12 * n) for n, colour in enumerate(colours)]
    games = [battle_of(*cells, rules=rules)]
    for tick, orders in enumerate(ticks):
        if tick == cut:
            games += [Battle.load(json.loads(json.dumps(games[0].dump())))]
        for game in games:
            game.step(orders)
            assert game.cells == games[0].cells and game.outcome == games[0].outcome
        assert all(cell.viruses >= 0 and cell.defense >= 0 for cell in games[0].cells)
    reached("captured", [cell.colour for cell in games[0].cells] != colours)
    assert games[0].dump() == games[1].dump()


def test_the_stats_stay_small_and_span_the_game():
    battle = idle(battle_of(spot(0, 0, "Red"), spot(2, 0, viruses=0), FAR_BLUE), 500)
    battle.core.cells[1].colour = "Red"
    stats = idle(battle, 499).stats
    assert len(stats.balance) <= 128
    assert stats.balance == [(1 + (tick > 500), 1) for tick in range(0, 1000, stats.stride)]


@pytest.mark.parametrize("ticks", [25, 120])
def test_a_save_that_charted_viruses_charts_cells_as_far_back_as_its_events_go(ticks):
    with Match(Setup.for_bots("virus", 11, {"rules": "swarm"}, ["level7"] * 2)) as match:
        while match.game.tick < ticks and not match.game.outcome:
            match.play_turn()
    stats, state = match.game.stats, match.game.dump()
    state["chronicle"]["balance"] = [[900, 5] for _ in state["chronicle"].pop("cells")]
    unknown = stats.events[0].tick if ticks > 25 else 0
    assert len(stats.events) == 30 or not unknown
    assert Battle.load(state).stats.balance == [(0, 0)] * unknown + stats.balance[unknown:]
