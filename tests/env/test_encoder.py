import numpy as np
import pytest

from vwtui.errors import UserError
from vwtui.games.virus.api import Attack, Move, Send, SetMood
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.maps.map import MapCell
from vwtui.games.virus.policy import FEATURES, VERBS, Encoder
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.rulesets import RULE_SETS


def battle_of(rules, *cells):
    rule_set = RULE_SETS[rules]
    battle = Battle([cell.build(rule_set) for cell in cells], rule_set, 100, 1)
    return battle, Encoder(battle.briefing(), len(cells))


def dealt(rules, teams, cells, seed):
    battle = RULES.new(
        seed, {"rules": rules, "ticks": 99, "teams": teams, "cells": cells}, "x" * teams
    )
    return battle, Encoder(battle.briefing(), len(battle.cells))


def is_worth_giving(battle, team, order):
    """By the engine's word, less the orders that it accepts in vain."""
    cell = battle.cells[order.cell]
    if battle.refusal(team, order):
        return False
    match order:
        case Send():
            return battle.rule_set.travels
        case Attack():
            return cell.viruses > 0
        case Move():
            return cell.mood != "Busy"
        case SetMood():
            return cell.mood != order.mood


def assert_masks_agree(battle, encoder):
    for seat, team in enumerate(battle.seats):
        view = battle.view(seat)
        mask = encoder.observe(view)["action_mask"]
        assert mask[0] == 1
        for action in range(1, encoder.action_count):
            orders = encoder.orders(view, action)
            good = bool(orders) and all(is_worth_giving(battle, team, o) for o in orders)
            assert mask[action] == good, (battle.tick, team, orders)


@pytest.mark.parametrize(
    ("rules", "teams"), [("swarm", 2), ("swarm", 4), ("standard", 3), ("classic", 2)]
)
def test_the_mask_is_what_the_rules_allow_throughout_a_game(rules, teams):
    battle, encoder = dealt(rules, teams, 9, 4)
    rng, verbs = np.random.default_rng(0), set()
    while battle.outcome is None:
        if battle.tick % 3 == 0:
            assert_masks_agree(battle, encoder)
        seen = encoder.observe_all(battle.view(0))
        actions = [rng.choice(np.flatnonzero(each["action_mask"])) for each in seen]
        verbs |= {VERBS[encoder.actions[action, 0]] for action in actions}
        battle.step([encoder.orders(battle.view(n), action) for n, action in enumerate(actions)])
    assert {"send", "gather", "walk", "Angry"} <= verbs


@pytest.mark.parametrize("rules", ["standard", "swarm"])
def test_the_mask_is_right_at_the_very_edge_of_the_range(rules):
    rng, reached = np.random.default_rng(0), set()
    for angle in rng.uniform(0, 7, 150).tolist():
        x, y = 0.1 + 3 * np.cos(angle), 0.7 + 3 * np.sin(angle)
        battle, encoder = battle_of(rules, MapCell(0.1, 0.7, "Red"), MapCell(x, y, "Blue"))
        assert_masks_agree(battle, encoder)
        reached.add(battle.reaches(0, 1))
    assert reached == {True, False}


def test_actions_are_numbered_as_the_manual_says():
    red = MapCell(0, 0, "Red"), MapCell(9, 0, "Red")
    battle, encoder = battle_of("swarm", *red, MapCell(2, 1, "Blue"))
    n = 3
    for action, row, orders in [
        (0, ("wait", 0, 0), []),
        (1 + n * 1 + 2, ("send", 1, 2), [Attack(1, 2)]),
        (1 + n * n + 2, ("half", 0, 2), [Send(0, 2, 0.5)]),
        (1 + 2 * n * n + n + 2, ("walk", 1, 2), [Move(1, 2, 1)]),
        (1 + 3 * n * n + 2, ("gather", 2, 2), [Attack(0, 2), Attack(1, 2)]),
        (1 + 3 * n * n + 1, ("gather", 1, 1), [Attack(0, 1)]),
        (1 + 3 * n * n + n + 1, ("Busy", 1, 1), [SetMood(1, "Busy")]),
        (3 * n * n + 4 * n, ("Stoic", 2, 2), [SetMood(2, "Stoic")]),
    ]:
        verb, cell, target = encoder.actions[action]
        assert (VERBS[verb], cell, target) == row
        assert encoder.orders(battle.view(0), np.int64(action)) == orders
    assert encoder.action_count == 1 + 3 * n * n + 4 * n


@pytest.mark.parametrize("action", [-1, 21, 1.5, None, "send", np.zeros(2, int)])
def test_what_is_no_action_is_named(action):
    battle, encoder = battle_of("swarm", MapCell(0, 0, "Red"), MapCell(2, 1, "Blue"))
    with pytest.raises(UserError, match="an action is a whole number from 0 to 20, not"):
        encoder.orders(battle.view(0), action)


def test_a_row_holds_what_the_manual_says_from_each_side():
    battle, encoder = battle_of(
        "swarm",
        MapCell(-1, 2, "Red", 50, "Stoic", 30, traits={"size": 2}),
        MapCell(1, 2, "Blue", 40),
        MapCell(-1, 12, "Red", 70),
        MapCell(-1, 6, "Red", 20),
    )
    battle.step([[Attack(2, 0), Attack(3, 0)], [Attack(1, 0)]])
    battle.apply(0, Move(0, 5, 6))

    def row(seat):
        values = encoder.observe(battle.view(seat))["observation"][0]
        return {name: value for name, value in zip(FEATURES, values, strict=True) if value}

    both = {"Stoic": 1, "viruses": 0.62, "defense": 0.3, "size": 2, "range": 0.3, "tick": 0.001}
    place = {"x": -0.1, "y": 0.2, "dx": 0.5, "dy": 0.6}
    red = {"mine": 1, "mine_points": 2 / 160, **place}
    red |= {"foes_in_1": 0.4, "friends_in_3to4": 0.2, "friends_in_9up": 0.7}
    blue = {"rival1": 1, "rival1_points": 2 / 160, **{k: -v for k, v in place.items()}}
    blue |= {"friends_in_1": 0.4, "foes_in_3to4": 0.2, "foes_in_9up": 0.7}
    assert row(0) == pytest.approx(both | red)
    assert row(1) == pytest.approx(both | blue)


@pytest.mark.parametrize("rules", ["swarm", "standard"])
@pytest.mark.parametrize("teams", [2, 3, 4])
def test_on_a_generated_map_every_seat_sees_the_same_start(rules, teams):
    battle, encoder = dealt(rules, teams, 20, 3)
    first, *others = (each["observation"] for each in encoder.observe_all(battle.view(0)))
    for other in others:
        assert not np.allclose(first, other)
        gaps = np.abs(first[:, None] - other[None]).max(axis=2)
        assert sorted(gaps.argmin(axis=1)) == list(range(len(first)))
        assert gaps.min(axis=1).max() < 1e-6
