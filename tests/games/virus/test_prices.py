"""A price is checked by paying it, and one virus less, in the engine itself."""

import random

import pytest

from tests.games.virus.fields import battle_of, spot
from vwtui.games.virus.analysis.prices import prices
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Attack, Send, Supply
from vwtui.match.runner import Match
from vwtui.match.setup import Setup


def owner_after(battle, target, orders):
    """Whose the target is once these sends, and all that is in the air for it, have landed."""
    game = Battle.load(battle.dump())
    game.winning_lead = game.tick_limit = None
    for order in orders:
        game.apply(0, order)
    for _ in range(max((s.arrives - game.tick for s in game.incoming(target)), default=0)):
        game.step([(), ()])
    return game.cells[target].colour


def sent_by(battle, order):
    return int(battle.cells[order.cell].viruses * getattr(order, "share", 1))


def one_fewer(battle, orders):
    *whole, last = orders
    viruses = sent_by(battle, last) - 1
    part = Send(last.cell, last.target, (viruses + 0.5) / battle.cells[last.cell].viruses)
    return [*whole, *[part] * bool(viruses)]


@pytest.mark.parametrize("seed", range(4))
def test_in_real_fights_the_price_takes_the_cell_and_one_fewer_does_not(seed):
    rng, paid = random.Random(seed), 0
    with Match(Setup.for_bots("virus", seed, {"rules": "swarm"}, ["level7"] * 2)) as match:
        battle = match.game
        while battle.tick < 70 and len(battle.view(0).mine) > 0 and not battle.outcome:
            own = [cell.id for cell in battle.view(0).mine]
            sources = rng.sample(own, rng.randint(1, len(own)))
            targets = [n for n in range(20) if n not in sources and battle.reaches(own[0], n)]
            asked = prices(battle, sources, targets, rng.choice([1, 0.5]))
            for target, (viruses, orders) in asked.items() if battle.tick % 4 == 0 else ():
                assert (viruses == 0) == (owner_after(battle, target, ()) == "Red")
                if orders:
                    assert sum(sent_by(battle, order) for order in orders) == viruses
                    assert owner_after(battle, target, orders) == "Red"
                    assert owner_after(battle, target, one_fewer(battle, orders)) != "Red"
                    paid += 1
            match.play_turn()
    assert paid >= 10


@pytest.mark.parametrize(
    ("sender", "target", "price"),
    [
        ({}, {}, 21),
        ({}, {"colour": "Blue"}, 30),  # it breeds 3 in each of 3 ticks
        ({"mood": "Angry"}, {}, 20),
        ({}, {"mood": "Stoic", "defense": 30}, 125),
        ({"viruses": 3}, {}, 21),
    ],
)
def test_a_cell_with_ten_viruses_takes(sender, target, price):
    red = spot(0, 0, "Red", **{"viruses": 200, **sender})
    battle = battle_of(red, spot(3, 0, viruses=10, **target), spot(9, 9, "Blue"), rules="swarm")
    found = prices(battle, [0], [1])[1]
    assert (found.viruses, bool(found.orders)) == (price, red["viruses"] >= price)


def test_a_supply_line_that_feeds_the_target_raises_its_price():
    cells = spot(0, 0, "Red", viruses=300), spot(3, 0, "Blue"), spot(4, 0, "Blue", viruses=50)
    battle = battle_of(*cells, rules="swarm")
    alone = prices(battle, [0], [1])[1]
    battle.apply(1, Supply(2, 1))
    fed = prices(battle, [0], [1])[1]
    assert fed.viruses > alone.viruses + 50
    assert owner_after(battle, 1, fed.orders) == "Red"
    assert owner_after(battle, 1, one_fewer(battle, fed.orders)) != "Red"


@pytest.mark.parametrize(("viruses", "orders"), [(20, ()), (21, (Attack(0, 1),))])
def test_where_sends_land_at_once_only_the_cells_in_range_count(viruses, orders):
    cells = (
        spot(0, 0, "Red", viruses=viruses),
        spot(2, 0, viruses=10),
        spot(-5, 0, "Red", viruses=99),
    )
    battle = battle_of(*cells, spot(9, 9, "Blue"), rules="standard")
    assert prices(battle, [0, 2], [1]) == {1: (21, orders)}


def test_a_cell_whose_line_would_pass_all_help_on_has_no_price():
    reds = spot(0, 0, "Red"), spot(-1, 1, "Red", viruses=90), spot(-2, -2, "Red")
    battle = battle_of(*reds, spot(2.9, 0, "Blue", viruses=90), rules="swarm")
    battle.apply(1, Attack(3, 0))
    assert prices(battle, [1], [0])[0].orders
    battle.apply(0, Supply(0, 2))
    assert prices(battle, [1], [0]) == {}


@pytest.mark.parametrize(("lines", "is_priced"), [(1, True), (90, False)])
def test_a_price_is_never_taken_from_a_forecast_that_stopped_too_soon(lines, is_priced):
    blues = [spot(3 + n % 10, n // 10, "Blue") for n in range(lines + 1)]
    reds = spot(-30, 0, "Red", viruses=90_000), spot(1, 0, "Red")
    battle = battle_of(*reds, *blues, rules="swarm")
    for line in range(lines):
        battle.apply(1, Supply(3 + line, 2))
    found = prices(battle, [0], [2])
    assert bool(found) == is_priced
    assert all(owner_after(battle, 2, price.orders) == "Red" for price in found.values())
