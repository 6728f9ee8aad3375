"""level1 to level10. How strong each one is, tests/benchmarks/opponents.py measures."""

from itertools import combinations, islice, pairwise

import pytest

from tests.benchmarks import opponents
from tests.benchmarks import swarm as benchmark
from tests.benchmarks.one_move import Script
from tests.games.virus.bots.duels import dealt, orders_of, played, seated, turns
from tests.games.virus.fields import battle_of, spot
from vwtui.games.virus.api import Attack, Move, Send, SetMood
from vwtui.games.virus.bots import BOTS, LEVELS, level_with
from vwtui.games.virus.bots.levels import SKILLS
from vwtui.games.virus.bots.levels.styles import STYLES
from vwtui.games.virus.bots.levels.survey import WHOLE_MAP, noticed
from vwtui.games.virus.bots.levels.walks import ELBOW_ROOM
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


def test_each_level_is_quicker_than_the_one_below_and_judges_no_worse():
    for lower, upper in pairwise(SKILLS.values()):
        assert upper.pace > lower.pace
        assert upper.warning >= lower.warning
        assert upper.sources >= lower.sources
        assert upper.expects_replies >= lower.expects_replies
        assert upper.slips <= lower.slips and upper.forgets <= lower.forgets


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


def nearest_approach(battle, bots, seed=1):
    pairs = (pair for _ in turns(battle, bots, seed) for pair in combinations(battle.cells, 2))
    return min(cell.distance(other) for cell, other in pairs)


@pytest.mark.parametrize("level", ["level1", "level10"])
@pytest.mark.parametrize("place", [(2.4, 0), (2, 2), (6, 0.3)])
def test_it_walks_round_a_cell_that_is_in_its_way(level, place):
    rock, goal = spot(*place, viruses=1_000_000), spot(12, place[1] * 2, "Blue")
    battle = field(spot(0, 0, "Red"), rock, goal)
    assert nearest_approach(battle, [LEVELS[level], IDLE]) >= ELBOW_ROOM
    assert battle.outcome.reason == "Red is the last side in the game"


def test_two_cells_that_walk_at_each_other_stop_short():
    battle = field(spot(0, 0, "Red", mood="Angry"), spot(4, 0, "Blue", mood="Angry"), ticks=14)
    battle.apply(0, Move(0, 4, 0))
    battle.apply(1, Move(1, 0, 0))
    asleep = level_with(SKILLS[1]._replace(pace=0))
    assert ELBOW_ROOM <= nearest_approach(battle, [asleep, asleep]) < 2


@pytest.mark.parametrize("terrain", ["islands", "wall"])
def test_no_cell_walks_onto_another_in_a_game(terrain):
    battle = dealt(3, rules="swarm", ticks=90, terrain=terrain)
    assert ELBOW_ROOM <= nearest_approach(battle, [TOP, LEVELS["level7"]]) < 2.2


@pytest.mark.parametrize(("level", "punishes"), [(1, False), (3, False), (5, True), (7, True)])
def test_from_the_middle_up_it_punishes_an_empty_cell_between_its_turns(level, punishes):
    def attacks(viruses):
        reds, blue = spot(0, 0, "Red", viruses=90), spot(2.5, 0, "Blue", viruses=viruses)
        bot = level_with(SKILLS[level]._replace(pace=0))
        return sum(bool(orders_of(bot, field(reds, blue), seed=seed)) for seed in range(20))

    assert (attacks(0) >= 10) == punishes
    assert attacks(30) == 0


def test_a_low_level_sends_too_few_and_takes_the_wrong_mood():
    def orders(slips, *cells):
        bot = level_with(TOP.skill._replace(slips=slips))
        return {tuple(orders_of(bot, field(*cells), seed=seed)) for seed in range(20)}

    duel = spot(0, 0, "Red", viruses=70, mood="Angry"), spot(2.5, 0, "Blue", viruses=35)
    assert (orders(0, *duel), orders(1, *duel)) == ({(Attack(0, 1),)}, {(Send(0, 1, 0.5),)})
    gap = spot(0, 0, "Red", viruses=30), spot(4.5, 0, "Blue")
    assert orders(0, *gap) == {(SetMood(0, "Angry"),)}
    assert len(orders(1, *gap)) == 3


def test_the_lowest_level_spreads_and_then_attacks():
    games = [opponents.play("level1", "idle", number, last_tick=61) for number in range(9)]
    assert sorted(game.cells for game in games)[4] >= 5
    battle = played(dealt(1, cells=10, rules="swarm"), [LEVELS["level1"], IDLE])
    assert battle.holdings[1].cells == 0


def test_sending_everything_every_tick_loses_to_the_middle_of_the_ladder():
    script = Script("Angry", 1, "cheap and near", patient=True, saves_up=True)
    assert sum(opponents.play(script, "level5", number).won for number in range(8)) <= 3
    assert opponents.play(script, "level2", 0).won


@pytest.mark.parametrize(
    ("style", "habit"),
    [
        ("hornet", "cells Angry"),
        ("tortoise", "cells Stoic"),
        ("rabbit", "cells Busy"),
        ("magpie", "sends half"),
    ],
)
def test_a_style_does_what_its_line_says_more_than_the_plain_level(style, habit):
    def share(bot):
        games = [opponents.play(bot, "level6", number, last_tick=80) for number in range(3)]
        return sum(game.habits[opponents.HABITS.index(habit)] for game in games) / 3

    assert share(f"level6:{style}") > share("level6") + 0.1


def test_every_weight_and_taste_belongs_to_a_feature_and_every_feature_has_a_weight():
    seen = set()

    class Watched(TOP):
        def choose(self, options):
            seen.update((each.kind, name) for each in options for name in each.features)
            return super().choose(options)

    played(dealt(1, rules="swarm", ticks=60), [Watched, Watched])
    for weights in (BOTS[bot]().weights for bot in ("level10", *(f"level1:{s}" for s in STYLES))):
        assert {(kind, name) for kind, row in weights.items() for name in row} == seen


def test_a_gun_that_reaches_farther_than_it_looks_is_no_error():
    battle = field(spot(0, 0, "Red", attackRange=99), spot(60, 0, "Blue"), ticks=90)
    assert played(battle, [LEVELS["level2"], IDLE]).tick == 90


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
