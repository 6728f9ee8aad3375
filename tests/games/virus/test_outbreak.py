"""The shipped campaign: each mission can be won, and turns on the idea that it claims to."""

from itertools import combinations

import pytest

from tests.games.virus import record_solutions
from tests.games.virus.missions import DOCUMENTS, Player, is_humane, solution_of
from vwtui.games.virus.hints import Scene, choose_hint

every_mission = pytest.mark.parametrize("key", DOCUMENTS)


def hint_of(you, *selected, deed=None):
    scene = Scene(you.battle, [you[name].id for name in selected], deed)
    return choose_hint(you.mission.hints, scene).text


def ending(you):
    you.wait()
    return you.battle.outcome.reason


def test_the_campaign_is_long_and_varied():
    assert len(DOCUMENTS) >= 12
    assert {d["objective"] for d in DOCUMENTS.values()} == {"eliminate", "capture", "survive"}
    assert all(document["briefing"] and document["par"] for document in DOCUMENTS.values())
    assert list(DOCUMENTS.values())[-1]["opponent"] == {"Blue": "master"}


@every_mission
def test_the_recorded_solution_earns_three_stars_at_a_persons_pace(key):
    you, pauses = Player(key), solution_of(key)
    you.follow(pauses)
    assert you.stars == 3, "run python -m tests.games.virus.record_solutions"
    assert is_humane(pauses, you.battle.tick)


@every_mission
def test_doing_nothing_loses(key):
    you = Player(key)
    you.wait()
    assert you.battle.outcome.winner != 0 and you.stars == 0


@every_mission
def test_no_cell_starts_on_top_of_another(key):
    assert min(a.distance(b) for a, b in combinations(Player(key).battle.cells, 2)) > 2.3


@pytest.mark.parametrize("dawdle", [0, 15, 60])
def test_following_the_arrows_wins_the_first_mission_in_two_minutes(dawdle):
    """Even with time running from the start, and three seconds for each order."""
    you = Player("first-contact")
    you.wait_for_tick(dawdle)
    you.send("home", "snack")
    while not you.battle.outcome:
        target = choose_hint(you.mission.hints, Scene(you.battle)).point
        you.wait_for_tick(you.battle.tick + 3)
        if target is not None and you[target].colour == "Blue":
            able = [cell for cell in you.battle.view(0).mine if cell.reaches(you[target])]
            biggest = max(able, key=lambda cell: cell.viruses).id
            if you.can_take(target, biggest):
                you.send(biggest, target)
    assert you.stars and you.battle.tick < 120


def test_the_second_mission_needs_a_reinforcement_and_a_walk():
    you = Player("close-ranks")
    you.wait_for_tick(200)
    assert not you.can_take("gate", "front", "rear")
    assert "too weak" in hint_of(you)
    assert "join it" in hint_of(you, "rear")
    you.send("rear", "front")
    assert "Reinforced" in hint_of(you)
    you.send("front", "gate")
    assert not you["gate"].reaches(you["last"]) and "must walk" in hint_of(you)
    you.move("gate", 2, 0)
    assert "On its way" in hint_of(you)
    you.wait(lambda: "Attack!" in hint_of(you))
    you.send("gate", "last")
    assert you.stars == 1


def test_the_third_mission_asks_for_each_mood_and_happy_will_not_do():
    you = Player("mood-swings")
    for mood, name in (("Stoic", "guard"), ("Busy", "farm"), ("Angry", "runner")):
        assert mood in hint_of(you)
        you.turn(mood, name)
    assert "cannot walk" in hint_of(you, deed="rooted")
    happy = Player("mood-swings")
    happy.move("runner", 0, -4)
    happy.wait(lambda: happy.can_take("lump", "farm") or happy.can_take("stray", "runner"))
    assert "had to keep" in happy.battle.outcome.reason


@pytest.mark.parametrize("mood", ["Busy", "Angry", "Stoic"])
def test_no_one_cell_takes_the_fortress(mood):
    you = Player("the-fortress")
    you.turn(mood, "west")
    you.supply("west", "fort")
    assert "Time ran out" in ending(you)


@pytest.mark.parametrize("mood", [None, "Stoic"])
def test_only_an_angry_cell_crosses_the_gap_in_time(mood):
    you = Player("the-gap")
    if mood:
        you.turn(mood, "ship")
    you.move("ship", 6, 0)
    you.wait(lambda: you["ship"].reaches(you["shore"]))
    assert "Time ran out" in you.battle.outcome.reason


def test_an_empty_ship_crosses_the_gap_in_vain():
    you = Player("the-gap")
    you.turn("Angry", "ship")
    you.move("ship", 6, 0)
    you.strike("shore", "ship")
    you.supply("ship", "shore", "brood")
    assert you["shore"].colour == "Red" and "Time ran out" in ending(you)


def test_the_outpost_falls_with_too_short_a_lifeline():
    you = Player("lifeline")
    you.turn("Stoic", "outpost")
    you.supply("farm 6", "outpost")
    assert "had to keep" in ending(you)


def cheap_routes(battle, route, army):
    here = battle.cells[route[-1]]
    if here.id in battle.objective.capture:
        yield route
    for cell in battle.cells:
        if cell.id not in route and here.reaches(cell) and army > cell.strength:
            yield from cheap_routes(battle, [*route, cell.id], army - cell.strength)


def test_one_row_of_dominoes_falls_and_only_at_once():
    you = Player("dominoes")
    [start] = you.battle.view(0).mine
    assert len(list(cheap_routes(you.battle, [start.id], start.viruses))) == 1
    you.wait_for_tick(1)
    assert not list(cheap_routes(you.battle, [start.id], you[start.id].viruses))


def test_the_courier_escapes_a_hill_that_was_taken_late():
    you = Player("ambush")
    you.wait_for_tick(17)
    you.send("west", "middle")
    you.send("east", "middle", "west slope", "hilltop")
    you.supply("west", "middle")
    you.supply("east", "middle", "west slope", "hilltop", "courier")
    assert you["hilltop"].colour == "Red" and "Time ran out" in ending(you)


def test_the_long_arm_reaches_every_cell():
    you = Player("the-long-arm")
    assert len(you.battle.view(0).in_range(you["arm"])) == len(you.battle.cells) - 1


def test_force_without_bait_does_not_take_the_giants():
    you = Player("bait")
    you.turn("Busy", "knife", "north scout", "south scout")
    you.supply("north scout", "knife")
    you.supply("south scout", "knife", "west giant")
    assert "Time ran out" in ending(you) and you["west giant"].colour == "Blue"


def test_hoarding_in_the_heart_is_no_last_stand():
    you = Player("last-stand")
    for outpost in ("north-west", "north-east", "south-west", "south-east"):
        you.supply(outpost, "heart")
    assert "had to keep" in ending(you)


@pytest.mark.parametrize("key", record_solutions.PLANS)
def test_the_recording_is_what_its_plan_gives(key):
    assert record_solutions.solve(key).pauses == solution_of(key)
