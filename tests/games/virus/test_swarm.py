"""The swarm rules, one at a time."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.virus.fields import battle_of, spot
from tests.match.children import PATIENT_FLAGS
from tests.program import refusal, run_json
from vwtui.errors import Refused
from vwtui.games.virus.api import Attack, Move, Send, SetMood, Supply
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.rules import swarm
from vwtui.games.virus.rules.battle import Battle
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

FAR_BLUE = spot(40, 0, "Blue")


def field(*cells):
    return battle_of(*cells, rules="swarm")


def wait(battle, ticks):
    for _ in range(ticks):
        battle.step([[]] * len(battle.seats))
    return battle


def state(battle, cell):
    view = battle.cells[cell]
    return view.colour, view.viruses, view.defense


@pytest.mark.parametrize(("distance", "ticks"), [(0, 1), (1, 1), (2, 2), (2.01, 3), (3, 3)])
def test_a_swarm_lands_at_the_tick_that_it_names(distance, ticks):
    battle = field(spot(0, 0, "Red", viruses=30), spot(distance, 0, viruses=5), FAR_BLUE)
    battle.step([[Attack(0, 1)], []])
    if ticks > 1:
        assert battle.describe()["swarms"] == [
            {"colour": "Red", "viruses": 30, "source": 0, "target": 1, "arrives": ticks}
            | {"departed": 0, "angry": False}
        ]
        assert state(wait(battle, ticks - 2), 1) == ("None", 5, 10)
        wait(battle, 1)
    assert (battle.tick, battle.swarms, state(battle, 1)) == (ticks, [], ("Red", 15, 0))


def test_a_share_is_rounded_down_and_must_be_something():
    battle = field(spot(0, 0, "Red", viruses=31), spot(2, 0), FAR_BLUE)
    battle.apply(0, RULES.decode_order({"cell": 0, "attack": 1, "share": 0.5}))
    assert (battle.swarms[0].viruses, battle.cells[0].viruses) == (15, 16)
    for share, cause in (0, "above 0"), (1.5, "at most 1"), (0.01, "no viruses"):
        with pytest.raises(Refused, match=cause):
            battle.apply(0, Send(0, 1, share))


def test_the_released_rules_pass_over_a_share():
    battle = battle_of(spot(0, 0, "Red", viruses=31), spot(2, 0), FAR_BLUE)
    battle.apply(0, Send(0, 1, 0.5))
    assert battle.cells[0].viruses == 0


def test_the_whole_territory_has_the_range():
    battle = field(spot(0, 0, "Red"), spot(9, 0, "Red"), spot(12, 0), spot(15, 0), FAR_BLUE)
    view = battle.view(0)
    assert [cell.id for cell in view.in_range(view.cells[0])] == [1, 2]
    with pytest.raises(Refused, match="out of range"):
        battle.apply(0, Attack(0, 3))
    battle.apply(0, Attack(0, 2))
    assert battle.swarms[0].arrives == 12


@pytest.mark.parametrize(
    ("owner", "sent", "after"),
    [
        ("None", (50, 20, 0), ("Red", 15, 0)),
        ("None", (30, 30, 0), ("None", 5, 10)),
        ("None", (20, 50, 30), ("Blue", 5, 0)),
        ("Red", (20, 30, 0), ("Red", 8, 0)),
        ("Red", (40, 30, 0), ("Red", 18, 10)),
        ("Red", (2, 50, 20), ("Blue", 10, 0)),
        ("Red", (0, 18, 0), ("None", 0, 0)),
    ],
)
def test_what_lands_together_cancels_first(owner, sent, after):
    places = {"Red": (1, 0), "Blue": (-1, 0), "Green": (0, 1)}
    senders = [spot(*places[team], team, viruses=n) for team, n in zip(places, sent, strict=True)]
    battle = field(*senders, spot(0, 0, owner, viruses=5))
    battle.step([[Attack(seat, 3)] for seat in range(3)])
    assert state(battle, 3) == after


def test_a_teams_forces_count_its_swarms():
    battle = field(spot(0, 0, "Red", viruses=90), spot(0, 3), FAR_BLUE)
    battle.step([[Attack(0, 1)], []])
    assert battle.holdings[0].viruses == 3
    assert battle.forces == (93, 8)


def test_a_team_with_only_a_swarm_is_still_in_the_game():
    battle = field(spot(0, 0, "Red", viruses=90), spot(1, 0, "Blue", viruses=50), spot(0, 3))
    battle.step([[Attack(0, 2)], [Attack(1, 0)]])
    assert (battle.holdings[0].cells, battle.is_out(0), battle.outcome) == (0, False, None)
    assert battle.to_move() == [1]
    assert state(wait(battle, 2), 2) == ("Red", 80, 0)


def test_only_a_teams_cell_breeds_and_only_to_its_capacity():
    cells = spot(0, 0, "Red"), spot(0, 5, "Red", size=2), spot(5, 0, "Red", viruses=150)
    battle = field(*cells, spot(9, 9, viruses=7), FAR_BLUE)
    assert [cell.viruses for cell in wait(battle, 1).cells[:4]] == [8, 11, 150, 7]
    assert [cell.viruses for cell in wait(battle, 40).cells[:4]] == [100, 200, 150, 7]


def test_an_angry_cell_reaches_far_and_its_swarms_are_fast_and_hard():
    battle = field(spot(0, 0, "Red", viruses=120), spot(5, 0), FAR_BLUE)
    battle.step([[SetMood(0, "Angry"), Attack(0, 1)], []])
    assert battle.cells[0].attackRange == 5
    assert state(wait(battle, 3), 1) == ("Red", swarm.ANGRY_PERCENT - 10, 0)
    reloaded = Battle.load(wait(battle, 1).dump())
    reloaded.apply(0, SetMood(0, "Busy"))
    assert reloaded.cells[0].attackRange == 3


def test_a_strike_on_a_stoic_cell_counts_for_less():
    stoic = spot(1, 0, viruses=80, defense=30, mood="Stoic")
    battle = field(spot(0, 0, "Red", viruses=100), stoic, FAR_BLUE)
    battle.step([[Attack(0, 1)], []])
    assert sum(state(battle, 1)[1:]) == 110 - swarm.STOIC_PERCENT


def test_the_side_with_most_cells_gains_its_lead_until_it_wins():
    battle = field(*(spot(0, 3 * n, "Red") for n in range(3)), FAR_BLUE)
    assert wait(battle, 10).describe()["points"] == {"Red": 20, "Blue": 0}
    wait(battle, 4 * swarm.LEAD_PER_CELL // 2 - 11)
    assert battle.outcome is None
    assert wait(battle, 1).outcome.reason == "Red has won the tug of war"


def test_points_decide_at_the_tick_limit():
    cells = spot(0, 0, "Red"), spot(0, 9, "Red"), spot(1, 0, "Blue", viruses=90)
    battle = wait(battle_of(*cells, rules="swarm", ticks=6), 5)
    battle.step([[], [Attack(2, 0)]])
    assert (battle.holdings[1].cells, battle.outcome.winner) == (2, 0)


def test_a_supply_line_sends_a_swarm_each_tick_and_ends_with_its_cell():
    battle = field(spot(0, 0, "Red"), spot(9, 0, "Red"), spot(-3, 0, "Blue", viruses=50))
    battle.step([[Supply(0, 1)], [Attack(2, 0)]])
    assert [each.viruses for each in wait(battle, 5).swarms] == [5, 3, 3]
    assert not battle.supply_lines


def test_a_bot_is_told_the_growth_and_the_lead():
    battle = field(spot(0, 0, "Red", size=2), spot(2, 0), FAR_BLUE)
    assert (battle.view(0).cells[0].growth, battle.view(0).cells[0].capacity) == (6, 200)
    assert battle.briefing()["lead"] == 3 * swarm.LEAD_PER_CELL


ORDERS = st.one_of(
    st.builds(Send, st.integers(0, 3), st.integers(0, 3), st.sampled_from([0.5, 1])),
    st.builds(SetMood, st.integers(0, 3), st.sampled_from(["Busy", "Angry", "Stoic"])),
    st.builds(Move, st.integers(0, 3), st.integers(-2, 2), st.integers(-2, 2)),
)


def skirmish(ticks):
    reds = spot(0, 0, "Red", viruses=70), spot(-4, 0, "Red", viruses=45, size=2)
    battle = field(*reds, spot(2.5, 0, viruses=20), spot(2, 2, "Blue", viruses=99), FAR_BLUE)
    for orders in ticks:
        battle.step([orders, orders])
    return battle


@given(st.lists(st.lists(ORDERS, max_size=4), max_size=6))
def test_a_loaded_game_goes_on_as_the_unbroken_one(ticks):
    battle = skirmish(ticks)
    loaded = Battle.load(json.loads(json.dumps(battle.dump())))
    assert wait(loaded, 9).dump() == wait(battle, 9).dump()


@pytest.mark.parametrize("teams", [2, 3, 4])
def test_random_bots_play_a_generated_map_to_its_end(teams):
    with Match(Setup.for_bots("virus", teams, {"rules": "swarm"}, ["random"] * teams)) as match:
        assert [cell.viruses for cell in match.game.cells[:teams]] == [40] * teams
        match.play()
    assert not any(match.errors)


def test_a_map_names_its_rules_and_the_command_line_overrules_it(tmp_path):
    file, bot = tmp_path / "map.toml", tmp_path / "bot.py"
    file.write_text(
        'rules = "Swarm"\nlead = 6\n'
        'cells = [{x=0, y=0, colour="Red", viruses=50, size=2},'
        '{x=2, y=0}, {x=9, y=0, colour="Blue"}]'
    )
    bot.write_text(
        "from vwtui.games.virus.api import Send\n"
        "def turn(view):\n"
        "    if view.cells[0].size == 2 and not view.swarms: yield Send(0, 1, 0.5)\n"
    )
    words = "match", "virus", bot, "idle", "--map", file, "--ticks", 20, *PATIENT_FLAGS
    assert run_json(*words)["ticks"] == 7
    assert run_json(*words, "--rules", "standard")["ticks"] == 20
    assert run_json("maps", "check", file)["cells"][0]["size"] == 2
    assert "only the swarm rules" in refusal(
        "match", "virus", "idle", "idle", "--terrain", "ring", "--rules", "standard"
    )


@pytest.mark.parametrize("mood", ["Happy", "Stoic"])
@pytest.mark.parametrize(("viruses", "defense"), [(0, 0), (12, 20), (33, 30), (98, 0)])
def test_strength_is_the_largest_attack_that_does_not_take_a_cell(mood, viruses, defense):
    blue = spot(0, 0, "Blue", mood=mood, viruses=viruses, defense=defense)
    view = battle_of(blue, spot(1, 0, "Red"), rules="swarm").cells[0]
    for attack in (view.strength, view.strength + 1):
        cell = view.to_cell()
        swarm.land(cell, [swarm.Swarm("Red", attack, 1, 0, 1, 0, angry=False)])
        assert (cell.colour == "Red") == (attack > view.strength)
