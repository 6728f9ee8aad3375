"""Outbreak: each mission turns on the idea that it claims to."""

from itertools import pairwise

import pytest

from tests.games.virus.missions import OUTBREAK_DOCUMENTS as DOCUMENTS
from tests.games.virus.missions import Player
from tests.games.virus.search import PAUSED


def paused(key):
    """It may pause, so that what fails here does not fail for want of quick hands."""
    return Player(key, PAUSED)


def hint_of(you, *selected, action=None):
    return you.hint(*selected, action=action).text


def lay_lines(you, *route):
    for source, target in pairwise(route):
        you.supply(target, source)


def ending(you):
    you.wait()
    return you.battle.outcome.reason


def test_the_campaign_is_long_and_varied():
    assert len(DOCUMENTS) >= 12
    assert {d["objective"] for d in DOCUMENTS.values()} == {"eliminate", "capture", "survive"}
    assert list(DOCUMENTS.values())[-1]["opponent"] == {"Blue": "master"}


@pytest.mark.parametrize("dawdle", [0, 15, 60])
def test_following_the_arrows_wins_the_first_mission_in_two_minutes(dawdle):
    """Even with time running from the start, and three seconds for each order."""
    you = paused("first-contact")
    you.wait_for_tick(dawdle)
    you.relay("home", "snack")
    while not you.battle.outcome:
        target = you.hint().point
        you.wait_for_tick(you.battle.tick + 3)
        if target is not None and you[target].colour == "Blue":
            able = [cell for cell in you.battle.view(0).mine if cell.reaches(you[target])]
            biggest = max(able, key=lambda cell: cell.viruses).id
            if you.can_take(target, biggest):
                you.relay(biggest, target)
    assert you.stars and you.battle.tick < 120


def test_the_second_mission_needs_a_reinforcement_and_a_walk():
    you = paused("close-ranks")
    you.wait_for_tick(200)
    assert not you.can_take("gate", "front", "rear")
    assert "too weak" in hint_of(you)
    assert "join it" in hint_of(you, "rear")
    you.relay("rear", "front")
    assert "Reinforced" in hint_of(you)
    you.relay("front", "gate")
    assert not you["gate"].reaches(you["last"]) and "must walk" in hint_of(you)
    you.move("gate", 2, 0)
    assert "On its way" in hint_of(you)
    you.wait(lambda: "Attack!" in hint_of(you))
    you.relay("gate", "last")
    assert you.stars == 1


def test_the_third_mission_asks_for_each_mood_and_happy_will_not_do():
    you = paused("mood-swings")
    for mood, name in (("Stoic", "guard"), ("Busy", "farm"), ("Angry", "runner")):
        assert mood in hint_of(you)
        you.turn(mood, name)
    assert "cannot walk" in hint_of(you, action="rooted")
    happy = paused("mood-swings")
    happy.move("runner", 0, -4)
    happy.wait(lambda: happy.can_take("lump", "farm") or happy.can_take("stray", "runner"))
    assert "had to keep" in happy.battle.outcome.reason


@pytest.mark.parametrize("mood", ["Busy", "Angry", "Stoic"])
def test_no_one_cell_takes_the_fortress(mood):
    you = paused("the-fortress")
    you.turn(mood, "west")
    lay_lines(you, "west", "fort")
    assert "Time ran out" in ending(you)


@pytest.mark.parametrize("mood", [None, "Stoic"])
def test_only_an_angry_cell_crosses_the_gap_in_time(mood):
    you = paused("the-gap")
    if mood:
        you.turn(mood, "ship")
    you.move("ship", 6, 0)
    you.wait(lambda: you["ship"].reaches(you["shore"]))
    assert "Time ran out" in you.battle.outcome.reason


def test_an_empty_ship_crosses_the_gap_in_vain():
    you = paused("the-gap")
    you.turn("Angry", "ship")
    you.move("ship", 6, 0)
    you.strike("shore", "ship")
    lay_lines(you, "ship", "shore", "brood")
    assert you["shore"].colour == "Red" and "Time ran out" in ending(you)


def test_the_outpost_falls_with_too_short_a_lifeline():
    you = paused("lifeline")
    you.turn("Stoic", "outpost")
    lay_lines(you, "farm 6", "outpost")
    assert "had to keep" in ending(you)


def cheap_routes(battle, route, army):
    here = battle.cells[route[-1]]
    if here.id in battle.objective.capture:
        yield route
    for cell in battle.cells:
        if cell.id not in route and here.reaches(cell) and army > cell.strength:
            yield from cheap_routes(battle, [*route, cell.id], army - cell.strength)


def test_one_row_of_dominoes_falls_and_only_at_once():
    you = paused("dominoes")
    [start] = you.battle.view(0).mine
    assert len(list(cheap_routes(you.battle, [start.id], start.viruses))) == 1
    you.wait_for_tick(1)
    assert not list(cheap_routes(you.battle, [start.id], you[start.id].viruses))


def test_the_courier_escapes_a_hill_that_was_taken_late():
    you = paused("ambush")
    you.wait_for_tick(17)
    you.relay("west", "middle")
    you.relay("east", "middle", "west slope", "hilltop")
    lay_lines(you, "west", "middle")
    lay_lines(you, "east", "middle", "west slope", "hilltop", "courier")
    assert you["hilltop"].colour == "Red" and "Time ran out" in ending(you)


def test_the_long_arm_reaches_every_cell():
    you = paused("the-long-arm")
    assert len(you.battle.view(0).in_range(you["arm"])) == len(you.battle.cells) - 1


def test_force_without_bait_does_not_take_the_giants():
    you = paused("bait")
    you.turn("Busy", "knife", "north scout", "south scout")
    lay_lines(you, "north scout", "knife")
    lay_lines(you, "south scout", "knife", "west giant")
    assert "Time ran out" in ending(you) and you["west giant"].colour == "Blue"


def test_hoarding_in_the_heart_is_no_last_stand():
    you = paused("last-stand")
    for outpost in ("north-west", "north-east", "south-west", "south-east"):
        lay_lines(you, outpost, "heart")
    assert "had to keep" in ending(you)


@pytest.mark.parametrize("key", [key for key in DOCUMENTS if DOCUMENTS[key]["hints"]])
def test_the_opening_hint_stays_away_once_a_named_cell_is_taken(key):
    for name in paused(key).ids:
        you = paused(key)
        opening, cell = hint_of(you), you.battle.core.cells[you.ids[name]]
        if cell.colour != "Red":
            cell.colour, cell.viruses = "Red", 50
            you.match.play_turn()
            assert you.battle.outcome or hint_of(you) != opening, name


def test_a_step_that_is_done_is_not_asked_for_again():
    you = paused("mood-swings")
    for mood, name in (("Stoic", "guard"), ("Busy", "farm"), ("Angry", "runner")):
        you.turn(mood, name)
    asked = hint_of(you)
    you.move("runner", -0.9, -4)
    while you.battle.tick < 25:
        assert hint_of(you) != asked
        you.wait_for_tick(you.battle.tick + 1)
        if you["lump"].colour == "Blue" and you.can_take("lump", "farm"):
            you.relay("farm", "lump")
    you = paused("land-grab")
    opening = hint_of(you)
    for mood in ("Busy", "Angry", "Stoic"):
        you.turn(mood, "home")
        assert hint_of(you) != opening
