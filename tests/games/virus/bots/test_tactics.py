"""The moves that set `hard` and `master` apart where sends land at once, on small fields."""

import pytest

from tests.games.virus.bots.duels import dealt, orders_of, played
from tests.games.virus.fields import battle_of, spot
from vwtui.games.virus.api import Attack
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.bots.instant import expert
from vwtui.games.virus.bots.instant.expert import Hard, Master
from vwtui.games.virus.bots.instant.planner import NEVER, Stance, plan
from vwtui.games.virus.bots.instant.sandbox import Sandbox
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.rulesets import RULE_SETS
from vwtui.rng import Rng

INSTANT_RULES = [name for name, rule_set in RULE_SETS.items() if not rule_set.travels]


def busy(x, y, colour, viruses=0):
    return spot(x, y, colour, viruses=viruses, mood="Busy", defense=5)


def colours_after(bot_class, battle):
    battle.step([orders_of(bot_class, battle), ()])
    return [cell.colour for cell in battle.cells]


@pytest.mark.parametrize("rules", INSTANT_RULES)
@pytest.mark.parametrize("bot_class", [Hard, Master])
def test_cells_that_are_too_weak_alone_attack_together(bot_class, rules):
    attackers = [busy(-2, 0, "Red", 40), busy(2, 0, "Red", 40), busy(0, 2, "Red", 40)]
    battle = battle_of(*attackers, busy(0, 0, "Blue", 100), rules=rules)
    assert colours_after(bot_class, battle) == ["Red"] * 4


@pytest.mark.parametrize(("bot_class", "taken"), [(Hard, 1), (Master, 3)])
def test_viruses_come_from_the_rear_and_only_master_sweeps_on(bot_class, taken):
    own = [busy(-7.5, 0, "Red", 200), busy(-5, 0, "Red"), busy(-2.5, 0, "Red")]
    battle = battle_of(*own, *[busy(2.5 * n, 0, "Blue", 8) for n in range(3)])
    assert colours_after(bot_class, battle).count("Red") == 3 + taken


def test_a_tour_takes_back_a_cell_that_was_lost_earlier_in_the_tick():
    own = [busy(0, 0, "Red", 100), busy(0, 2.5, "Red"), busy(0, 5, "Red")]
    battle = battle_of(*own, busy(2.9, 0, "Blue", 500), busy(2.9, 5, "Blue", 20))
    for shuffle in range(4):
        sandbox, trial = Sandbox.of(battle.view(0), Rng(shuffle)), Battle.load(battle.dump())
        orders = plan(sandbox, "Red", Stance(spends=NEVER, fights=NEVER))
        trial.apply(1, Attack(4, 2))
        assert trial.cells[2].colour == "Blue"
        trial.step([orders, ()])
        assert trial.cells[2].colour == "Red"


@pytest.mark.parametrize(("ticks", "colour"), [(1_000, "None"), (1, "Red")])
def test_master_leaves_a_cell_that_would_cost_it_the_game_until_the_last_tick(ticks, colour):
    front = busy(0, 0, "Red", 300), spot(2.9, 0, viruses=250), busy(5.8, 0, "Blue", 310)
    reds = [busy(-2.5 * n, 0, "Red") for n in range(1, 9)]
    blues = [busy(5.8 + 2.5 * n, 0, "Blue") for n in range(1, 9)]
    assert colours_after(Master, battle_of(*front, *reds, *blues, ticks=ticks))[1] == colour


@pytest.mark.parametrize(("mood", "colour"), [("Busy", "Red"), ("Angry", "None")])
def test_master_stops_spending_when_a_rival_could_walk_up(mood, colour):
    neutrals = spot(-2.5, 0, viruses=70), spot(3, 0, viruses=900)
    rival = spot(6, 0, "Blue", viruses=100, mood=mood)
    battle = battle_of(busy(0, 0, "Red", 110), *neutrals, rival)
    assert colours_after(Master, battle)[1] == colour


def test_a_stalker_walks_into_range_past_a_neutral_cell():
    own = [busy(0, 0, "Red", 50), busy(0.5, 2, "Red", 50)]
    battle = battle_of(*own, spot(2, -1, viruses=500), busy(4, 0, "Blue"), ticks=12)
    assert played(battle, [Hard, BOTS["idle"]]).to_move() == [0]
    assert battle.cells[2].colour == "None"


@pytest.mark.parametrize("rules", INSTANT_RULES)
def test_a_sandbox_plays_orders_as_the_game_does(rules):
    battle = dealt(5, rules=rules, ticks=60)
    sandbox = Sandbox.of(battle.view(0), Rng(1))
    while battle.outcome is None:
        orders = plan(sandbox, "Red", Stance(spends=0, stalks=0, raids=True))
        battle.step([orders, ()])
        sandbox.obey("Red", orders)
        sandbox.tick()
        assert sandbox.cells == battle.core.cells
        assert [cell.colour for cell in sandbox.cells] == [cell.colour for cell in battle.cells]
    assert battle.holdings[0].cells > 1


@pytest.mark.parametrize(("cells", "teams"), [(20, 2), (20, 4), (120, 2), (2_000, 2)])
def test_masters_work_stays_within_its_budget(cells, teams, monkeypatch):
    battle = played(dealt(2, teams, cells, ticks=21), [Hard] * teams)
    battle.tick_limit = 1_000
    simulated = []

    def counted(sandbox, colour, stance):
        simulated.append(len(sandbox.cells))
        return plan(sandbox, colour, stance)

    monkeypatch.setattr(expert, "plan", counted)
    assert orders_of(Master, battle)
    assert sum(simulated) <= expert.BUDGET
    assert simulated or cells == 2_000


@pytest.mark.parametrize(("viruses", "arrives"), [(50, False), (500, True)])
def test_master_walks_into_range_only_of_an_army_that_it_can_beat(viruses, arrives):
    battle = battle_of(spot(0, 0, "Red", viruses=viruses, mood="Angry"), busy(3.1, 0, "Blue", 200))
    battle.step([orders_of(Master, battle), ()])
    assert (battle.cells[0].distance(battle.cells[1]) <= 3) == arrives


@pytest.mark.parametrize(("tick", "colour"), [(101, "None"), (301, "Red")])
def test_master_risks_more_as_a_stand_off_drags_on(tick, colour):
    neutrals = spot(-2.5, 0, viruses=930), spot(2.9, 0, viruses=900)
    battle = battle_of(busy(0, 0, "Red", 2_000), *neutrals, busy(5.8, 0, "Blue", 2_000))
    battle.tick = tick
    assert colours_after(Master, battle)[1] == colour
