"""Airborne: its tutorials lead a newcomer through, and its puzzles turn on what they claim to."""

import random

import pytest

from tests.benchmarks.one_move import Script
from tests.games.virus.missions import AIRBORNE_DOCUMENTS, HALF, Player, read_solutions
from tests.games.virus.needs import DENIED, wins
from tests.games.virus.schemer import Schemer
from tests.games.virus.search import PAUSED, Search, script_stars
from vwtui.games.virus.analysis.hints import Situation
from vwtui.games.virus.analysis.preview import preview_send
from vwtui.games.virus.bots.levels.styles import STYLES
from vwtui.games.virus.core import CHOOSABLE_MOODS


def hint_of(you, *selected, action=None):
    return you.hint(*selected, action=action).text


def test_it_is_long_and_its_opponents_climb_the_whole_ladder():
    documents = AIRBORNE_DOCUMENTS.values()
    assert len(documents) >= 18 and {document["rules"] for document in documents} == {"swarm"}
    assert {d["objective"] for d in documents} == {"eliminate", "capture", "survive", "lead"}
    opponents = [document["opponent"]["Blue"] for document in documents]
    levels, _, styles = zip(
        *(bot.partition(":") for bot in opponents if bot != "idle"), strict=True
    )
    assert levels == tuple(f"level{n}" for n in range(1, 11))
    assert set(styles) == {"", *STYLES}


@pytest.mark.parametrize("key", list(AIRBORNE_DOCUMENTS)[3:])
def test_no_one_move_earns_three_stars_past_the_tutorials(key):
    # The quickest scripts are the likeliest to. The benchmark tries them all.
    scripts = [Script(mood, 1, "not yet covered", True, False) for mood in CHOOSABLE_MOODS]
    scripts += [Script("Angry", 1, "cheapest", False, False)]
    assert max(script_stars(key, script) for script in scripts) < 3


def test_one_move_does_earn_three_stars_in_the_first_mission():
    assert script_stars("first-flight", Script(None, 1, "cheapest", True, False)) == 3


@pytest.mark.parametrize("need", DENIED)
def test_a_search_that_wins_a_puzzle_cannot_without_what_it_needs(need):
    denied = DENIED[need]._replace(advised=0)
    # With these seeds one try is enough. The benchmark searches for much longer.
    seed = {"half sends": 12, "walking": 2, "Stoic": 4, "defending": 15, "Busy": 26}.get(need, 1)
    assert wins(Search(denied.key, PAUSED, advised=0), 1, seed)
    assert not wins(denied, 1, seed)


def test_help_that_comes_late_saves_no_tower():
    late = {tick + 6: orders for tick, orders in read_solutions()["night-watch"].items()}
    assert "had to keep" in Player("night-watch").follow(late).battle.outcome.reason


@pytest.mark.parametrize("dawdle", [0, 20, 200])
def test_the_first_missions_hints_lead_to_a_win(dawdle):
    you = Player("first-flight")
    you.wait_for_tick(dawdle)
    assert "Click your cell" in hint_of(you)
    for target, asked, flying in (("near", "light up", "in the air"), ("far", "Any cell", "later")):
        assert asked in hint_of(you, "home") and you.hint("home").point == you[target].id
        you.send(target, "home")
        assert flying in hint_of(you)
        you.wait(lambda target=target: you[target].colour == "Red")
    for target in ("nest", "last"):
        you.wait(lambda: "{virus.select_all}, " in hint_of(you) and "time run" not in hint_of(you))
        assert you.hint().point == you[target].id
        you.send(target)
        you.wait(lambda target=target: you[target].colour == "Red")
    assert you.stars


def test_the_second_mission_teaches_half_defending_anger_and_walking():
    you = Player("incoming")
    assert "pause" in hint_of(you)
    you.wait_for_tick(3)
    assert "send half" in hint_of(you, "store")
    you.send("north", "store", share=HALF)
    assert you.hint().point == you["south"].id
    you.send("south", "store")
    assert "will hold" in hint_of(you)
    you.wait(lambda: "Angry" in hint_of(you) and you["north"].viruses >= 20)
    you.turn("Angry", "north")
    assert "reaches 5" in hint_of(you)
    you.take("island")
    assert "must walk" in hint_of(you)
    you.wait(lambda: you["island"].viruses >= 20)
    you.turn("Angry", "island")
    assert "click the ground" in hint_of(you)
    you.move("island", 3, 0)
    for _ in range(2):
        you.wait(lambda: "this gun" in hint_of(you))
        you.strike(you.hint().point, "island")
    you.wait()
    assert you.stars == 3


def test_a_newcomer_who_ignores_the_attack_is_offered_a_retry_and_not_left_stuck():
    you = Player("incoming")
    you.wait()
    assert "had to keep" in you.battle.outcome.reason and you.battle.tick < 15


def test_the_third_mission_teaches_busy_sizes_stoic_lines_and_the_tug_of_war():
    you = Player("tug-of-war")
    assert "Busy" in hint_of(you)
    you.turn("Busy", "home")
    assert "twice the size" in hint_of(you)
    you.take("big", "home")
    you.turn("Busy", "big")
    assert "your front" in hint_of(you)
    you.take("front")
    assert "Stoic" in hint_of(you)
    you.wait(lambda: you["front"].viruses >= 20)
    you.turn("Stoic", "front")
    assert "supply line" in hint_of(you)
    you.supply("front", "home")
    assert "tug of war" in hint_of(you)
    while not you.battle.outcome:  # one capture every eight seconds
        you.wait_for_tick(you.battle.tick + 8)
        now = Situation(you.battle)
        if targets := [cell.id for cell in you.battle.cells if now.outnumbered(cell.id)]:
            you.send(targets[0])
    assert you.stars >= 2


@pytest.mark.parametrize("seed", range(3))
def test_no_fumbling_makes_the_first_mission_unwinnable(seed):
    you, rng = Player("first-flight"), random.Random(seed)
    for _ in range(15):
        if rng.random() < 0.3:
            you.turn(rng.choice(["Busy", "Angry", "Stoic"]), rng.choice(you.mine))
        else:
            you.send(rng.randrange(len(you.battle.cells)), rng.choice(you.mine))
    for _ in range(100):
        for command in Schemer(rng, you.battle).commands():
            you.command(command)
            break
        you.wait_for_tick(you.battle.tick + 5)
    assert you.stars


def test_a_send_that_empties_the_cell_to_keep_says_that_it_loses():
    you = Player("small-change")
    you.send(1, "home")
    you.wait_for_tick(4)
    you.turn("Stoic", "home")
    you.wait_for_tick(26)
    assert "you lose first" in preview_send(you.battle, [you["home"].id], 4).words
