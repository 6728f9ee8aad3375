"""Each shortcut does what its name says, whatever was pointed at or pressed before."""

from collections import Counter

import pytest

from tests.games.virus.fields import battle_of, spot
from tests.games.virus.missions import Player
from tests.ui.driver import person_setup
from vwtui.games.virus.rules.objective import Objective
from vwtui.games.virus.rules.orders import Attack, Supply
from vwtui.games.virus.rules.rulesets import RULE_SETS
from vwtui.match.runner import Match
from vwtui.ui.virus.controls import Controls


def controls_of(battle):
    controls = Controls(battle, "Red")
    controls.catch_up(battle)
    return controls


def enter(controls):
    controls.catch_up(controls.battle)
    return () if controls.pointed is None else controls.pick(controls.pointed, (0, 0)).orders


@pytest.mark.parametrize("rules", RULE_SETS)
def test_select_all_next_target_and_enter_never_send_to_your_own_cell(rules):
    with Match(person_setup(opponent="level2", seed=3, rules=rules)) as match:
        controls, sends = controls_of(match.game), 0
        while match.game.tick < 120 and controls.mine and not match.game.outcome:
            if match.game.tick % 10 == 9:
                controls.select(controls.mine)
                controls.point_at_next_target(1)
                orders = enter(controls)
                assert not any(controls.owns(order.target) for order in orders)
                sends += bool(orders)
                for order in orders:
                    match.order(0, order)
            match.play_turn()
            controls.catch_up(match.game)
    assert sends >= 2


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("pointed", [None, 0, 1, 2, 3])
@pytest.mark.parametrize("selected", [[], [0], [0, 1]])
def test_the_first_target_is_never_your_own(selected, pointed, step):
    cells = spot(0, 0, "Red"), spot(1, 0, "Red"), spot(2, 0), spot(0, 2, "Blue"), spot(9, 9)
    controls = controls_of(battle_of(*cells, rules="swarm"))
    controls.select(selected)
    controls.pointed = pointed
    controls.point_at_next_target(step)
    assert controls.pointed in (2, 3)


@pytest.mark.parametrize(("rules", "visited"), [("swarm", [2, 1, 2]), ("classic", [2, 2, 2])])
def test_further_targets_are_your_own_cells_where_that_reinforces(rules, visited):
    cells = spot(0, 0, "Red"), spot(1, 0, "Red"), spot(2, 0, "Blue")
    controls = controls_of(battle_of(*cells, rules=rules))
    controls.select([0])
    for cell in visited:
        controls.point_at_next_target(1)
        assert controls.pointed == cell


def test_with_no_target_enter_does_not_fall_on_the_cell_last_pointed_at():
    controls = controls_of(battle_of(spot(0, 0, "Red", viruses=50), spot(9, 9, "Blue")))
    controls.select_next(1)
    assert controls.point_at_next_target(1).action == "out-of-range"
    assert not enter(controls)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(("mood", "advice"), [("Happy", "Walk closer"), ("Busy", "cannot walk")])
def test_with_no_target_only_a_cell_that_can_walk_is_told_to(rules, mood, advice):
    cells = spot(0, 0, "Red", mood=mood), spot(9, 9, "Blue")
    controls = controls_of(battle_of(*cells, rules=rules))
    controls.select([0])
    assert advice in controls.point_at_next_target(1).words


def test_a_target_that_becomes_yours_before_enter_is_let_go():
    cells = spot(0, 0, "Red", viruses=50), spot(1, 0), spot(9, 9, "Blue")
    battle = battle_of(*cells, rules="swarm")
    battle.apply(0, Attack(0, 1))
    controls = controls_of(battle)
    controls.select(controls.mine)
    controls.point_at_next_target(1)
    battle.step([[], []])
    assert controls.owns(1) and not enter(controls)


def test_defend_never_empties_the_cell_that_the_mission_is_lost_with():
    player, sent_by = Player("surrounded"), Counter()
    controls = controls_of(player.battle)
    while not player.battle.outcome:
        controls.catch_up(player.battle)
        if controls.falling:
            controls.defend()
            orders = enter(controls)
            sent_by.update(order.cell for order in orders if isinstance(order, Attack))
            for order in orders:
                player.match.order(0, order)
        player.match.play_turn()
    assert player.battle.objective.keep == (0,) and sent_by and 0 not in sent_by


def test_a_gathering_spares_a_cell_to_keep_and_one_that_would_then_fall():
    reds = [spot(-far, 0, "Red", viruses=60) for far in (1, 2, 3)]
    battle = battle_of(
        *reds, spot(0, 0, viruses=20), spot(-2, 3, "Blue", viruses=40), rules="swarm"
    )
    battle.objective = Objective("survive", keep=(0,))
    battle.apply(1, Attack(4, 1))
    controls = controls_of(battle)
    controls.pick(3, (0, 0))
    assert controls.selected == [2]


def test_defend_goes_first_to_the_cell_to_keep_and_spares_nothing_for_it():
    reds = spot(0, 0, "Red"), spot(0, 2, "Red", viruses=90)
    blues = spot(6, 0, "Blue", viruses=60), spot(2, 1, "Blue", viruses=200)
    battle = battle_of(*reds, *blues, rules="swarm")
    battle.objective = Objective("survive", keep=(0,))
    battle.apply(1, Attack(2, 0))
    battle.apply(1, Attack(3, 1))
    controls = controls_of(battle)
    controls.defend()
    assert enter(controls) == (Attack(1, 0),)


def test_a_supply_line_is_not_offered_as_half():
    controls = controls_of(battle_of(spot(0, 0, "Red"), spot(2, 0, "Blue"), rules="swarm"))
    controls.select([0])
    controls.toggle_amount("half")
    controls.begin_supply()
    assert controls.share == 1 and controls.pick(1, (0, 0)).orders == (Supply(0, 1),)


@pytest.mark.parametrize("tick", [0, 1, 3])
def test_defend_leaves_enough_for_the_next_cell_that_will_fall(tick):
    you = Player("incoming")
    you.wait_for_tick(tick)
    controls = controls_of(you.battle)
    for falling in 2, 1:
        assert len(controls.falling) == falling
        controls.defend()
        for order in enter(controls):
            you.battle.apply(0, order)
        controls.catch_up(you.battle)
    you.wait_for_tick(30)
    assert you["north"].colour == you["south"].colour == "Red"
