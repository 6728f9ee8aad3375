"""level1 to level10. How strong each one is, tests/benchmarks/swarm.py measures."""

from itertools import islice, pairwise

import pytest

from tests.benchmarks import swarm as benchmark
from tests.games.virus.bots.duels import dealt, orders_of, played, seated, turns
from tests.games.virus.fields import battle_of, spot
from vwtui.games.virus.api import Attack, Move, Send, SetMood
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.bots.instant.casual import LEVELS, level_with
from vwtui.games.virus.bots.levels import SKILLS
from vwtui.games.virus.bots.levels.survey import WHOLE_MAP, noticed
from vwtui.games.virus.rules.objective import Objective
from vwtui.games.virus.rules.rulesets import RULE_SETS
from vwtui.rng import Rng

IDLE, TOP = BOTS["idle"], LEVELS["level10"]


def field(*cells, **options):
    return battle_of(*cells, rules="swarm", **options)


def is_one_command(orders):
    if len(orders) <= 1:
        return True
    if not all(isinstance(order, Attack) for order in orders):
        return False
    aims = {(order.target, getattr(order, "share", 1)) for order in orders}
    return len(aims) == 1 and len({order.cell for order in orders}) == len(orders)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_level_gives_one_legal_command_a_tick_at_most(rules):
    given = []
    for seed, pair in enumerate(zip(*[iter(LEVELS.values())] * 2, strict=True)):
        battle = dealt(seed, cells=12, rules=rules, ticks=60)
        for orders in turns(battle, pair, seed):
            for team, own in zip(battle.seats, orders, strict=True):
                assert is_one_command(own)
                assert not any(RULE_SETS[rules].refusal(battle.core.cells, team, o) for o in own)
                given += own
    assert {Attack, SetMood} <= set(map(type, given))
    assert {order.share for order in given if isinstance(order, Send)} <= {0.5}


def test_each_level_is_quicker_than_the_one_below_and_sees_no_less():
    for lower, upper in pairwise(SKILLS.values()):
        assert upper.pace > lower.pace
        assert upper.warning >= lower.warning
        assert upper.sources >= lower.sources
        assert upper.expects_replies >= lower.expects_replies


@pytest.mark.parametrize("level", [1, 6, 10])
def test_a_level_keeps_its_pace_on_average(level):
    bot = seated(LEVELS[f"level{level}"], dealt(1, rules="swarm"))
    ready = sum(bot.skill.is_ready(bot, tick) for tick in range(0, 200_000, 50))
    assert ready / 40 == pytest.approx(SKILLS[level].pace, rel=0.15)


@pytest.mark.parametrize(("lower", "upper"), [(1, 4), (4, 7), (7, 10)])
def test_a_level_beats_one_three_below(lower, upper):
    bots = [LEVELS[f"level{lower}"], LEVELS[f"level{upper}"]]
    games = [played(dealt(seed, cells=12, rules="swarm"), bots, seed) for seed in range(3)]
    assert sum(game.outcome.winner == 1 for game in games) >= 2


def test_a_named_opponent_plays_as_its_level():
    for name, level in {"easy": 3, "normal": 5, "hard": 7, "master": 10}.items():
        games = [
            list(turns(dealt(2, cells=10, rules="swarm", ticks=30), [BOTS[bot], IDLE]))
            for bot in (name, f"level{level}")
        ]
        assert games[0] == games[1]
        assert any(own for own, _ in games[0])


@pytest.mark.parametrize("terrain", RULE_SETS["swarm"].terrains)
def test_it_wipes_out_an_idle_rival_on_every_terrain(terrain):
    cells = RULE_SETS["swarm"].deal(20, 2, 1, terrain)
    battle = field(*(spot(c.x, c.y, c.colour, viruses=c.viruses, size=c.size) for c in cells))
    assert played(battle, [TOP, IDLE]).outcome.reason == "Red is the last side in the game"


@pytest.mark.parametrize("rules", ["standard", "classic"])
def test_it_beats_an_idle_rival_under_the_released_rules(rules):
    assert played(dealt(1, rules=rules), [LEVELS["level7"], IDLE]).outcome.winner == 0


def test_it_walks_a_gap_if_it_may_not_turn_angry():
    battle = field(spot(0, 0, "Red", mood="Busy"), spot(5, 0), spot(40, 0, "Blue"), ticks=120)
    orders = [o for own, _ in turns(battle, [benchmark.without("Angry"), IDLE]) for o in own]
    assert battle.cells[1].colour == "Red"
    assert Move in map(type, orders)
    assert "Angry" not in {order.mood for order in orders if isinstance(order, SetMood)}


def test_it_leaves_a_cell_that_it_can_never_take():
    battle = field(spot(0, 0, "Red"), spot(-2, 0, viruses=1_000_000), spot(12, 0, "Blue"))
    assert played(battle, [TOP, IDLE]).outcome.reason == "Red is the last side in the game"


@pytest.mark.parametrize("level", ["level1", "level10"])
def test_it_storms_a_last_stronghold_where_a_lead_does_not_win(level):
    reds = [spot(-2.5 * n, 0, "Red") for n in range(4)]
    battle = field(*reds, spot(2.5, 0, "Blue", viruses=600, mood="Stoic"))
    battle.objective = Objective("eliminate")
    assert played(battle, [LEVELS[level], IDLE]).outcome.winner == 0


@pytest.mark.parametrize(("warning", "holder"), [(20, "Red"), (0, "Blue")])
def test_it_turns_an_attack_only_if_it_sees_it_coming(warning, holder):
    reds = spot(0, 0, "Red", viruses=0, mood="Busy"), spot(-3, 0, "Red", viruses=0, mood="Busy")
    battle = field(*reds, spot(3, 0, "Blue", viruses=0), spot(9, 0, "Blue", viruses=110), ticks=9)
    battle.apply(1, Attack(3, 0))
    bot = seated(level_with(TOP.skill._replace(warning=warning)), battle)
    while battle.outcome is None:
        orders = bot.play(battle.tick, battle.view(0))
        # Only the defence is on trial: it is not let off to take the cell next door.
        battle.step([[o for o in orders if getattr(o, "target", 0) != 2], []])
    assert battle.cells[0].colour == holder


@pytest.mark.parametrize("kept", [1, 2])
def test_in_a_mission_it_goes_for_the_cell_that_red_must_keep(kept):
    reds = spot(2.5, 0, "Red"), spot(-2.5, 0, "Red")
    battle = field(spot(0, 0, "Blue", viruses=45, mood="Angry"), *reds)
    battle.objective = Objective("survive", keep=(kept,))
    assert [order.target for order in orders_of(TOP, battle, seat=1)] == [kept]


def test_in_a_mission_it_holds_the_cell_that_red_must_capture():
    def garrison(marked):
        blues = [spot(0, y, "Blue", viruses=60, mood="Stoic") for y in (-2, 2)]
        rear = [spot(3, y, "Blue", mood="Busy") for y in (-2, 2)]
        red = spot(-2, 0, "Red", viruses=900, mood="Stoic")
        battle = field(*blues, *rear, red, ticks=15)
        battle.objective = Objective("capture", capture=(marked,))
        return [cell.viruses for cell in played(battle, [IDLE, TOP]).cells[:2]]

    (held, other), (another, also_held) = garrison(0), garrison(1)
    assert held > other
    assert also_held > another


def test_on_a_big_map_it_thinks_about_few_cells_and_still_spreads():
    battle = dealt(1, teams=4, cells=400, rules="swarm")
    list(islice(turns(battle, [TOP, IDLE, IDLE, IDLE]), 40))
    assert battle.holdings[0].cells >= 8
    assert len(noticed(battle.view(0), TOP.skill, set(range(99)), Rng(1))) <= WHOLE_MAP


def test_the_benchmark_reads_a_game_rightly():
    game = benchmark.play(1, "half-pace", "idle")
    assert (game.winner, game.first_takers, game.came_back) == (0, {0}, False)
    assert game.moods.total() > 0
