import re

import pytest

from tests.games.virus.blunders import recorded
from tests.games.virus.bots.duels import dealt
from tests.games.virus.fields import FRONT, settings_of, spot
from vwtui.games.virus.analysis import review as reviewing
from vwtui.games.virus.analysis.chance import chance_of
from vwtui.games.virus.analysis.forecast import after
from vwtui.games.virus.analysis.reasons import Case, Turn, habits_behind
from vwtui.games.virus.analysis.review import Review
from vwtui.games.virus.bots.levels.weights import Command
from vwtui.games.virus.rules.orders import Attack, Move, Resign, SetMood
from vwtui.games.virus.setup import new_battle


def front(cells=FRONT):
    return new_battle(1, settings_of(*cells, rules="swarm"), ["a", "b"])


def scripted(red=None, blue=None, ticks=9, cells=FRONT):
    """The turns of a game on `FRONT`, from each side's orders by tick."""
    battle, turns = front(cells), []
    for tick in range(ticks):
        orders = [(red or {}).get(tick, []), (blue or {}).get(tick, [])]
        turns.append((after(battle), orders))
        battle.step(orders)
    return [*turns, (battle, [[], []])]


def searched(turns, seat=0):
    review = Review(turns, seat)
    progress = list(review.search())
    assert progress == sorted(progress) and progress[-1] == 1 > progress[-2]
    return review


@pytest.mark.parametrize("teams", [2, 3, 4])
def test_the_chances_of_all_seats_add_up_and_start_even(teams):
    game = recorded(3, ["level3"] * teams, cells=12, ticks=25)
    assert chance_of(game[0][0], 0) == pytest.approx(1 / teams)
    for battle, _ in game:
        before = battle.dump()
        assert sum(chance_of(battle, seat) for seat in range(teams)) == pytest.approx(1)
        assert battle.dump() == before
    assert chance_of(battle, battle.outcome.winner) == 1


def test_a_seat_that_is_out_has_no_chance():
    battle = dealt(1, teams=3, rules="swarm")
    battle.apply(2, Resign())
    assert chance_of(battle, 2) == 0
    assert chance_of(battle, 0) + chance_of(battle, 1) == pytest.approx(1)


def test_the_chance_counts_a_swarm_that_will_take_a_cell():
    assert chance_of(after(front(), 1, [Attack(3, 1)]), 0) < chance_of(front(), 0) - 0.1


def test_a_lead_in_points_decides_only_near_the_tick_limit():
    battle = front()
    battle.points["Blue"] = 30
    early, battle.tick = chance_of(battle, 0), battle.tick_limit - 1
    assert early > 0.3 and chance_of(battle, 0) < 0.01


def test_an_ignored_threat_is_found_and_the_better_command_saves_the_cell():
    turns = scripted(blue={0: [Attack(3, 1)]})
    moment = searched(turns).moments[0]
    falls = next(battle.tick for battle, _ in turns if battle.cells[1].colour == "Blue")
    assert re.fullmatch(
        rf"Your \d+ had 90 coming at it, and Blue took it {falls - moment.tick} ticks? later\.",
        moment.reason.text,
    )
    assert moment.played == [] and moment.cost > 0.08
    retried = scripted({moment.tick: moment.better}, {0: [Attack(3, 1)]})
    assert {battle.cells[1].colour for battle, _ in retried} == {"Red"}


def test_a_wasted_army_is_found_among_the_other_orders_of_its_tick():
    fine, refused, wasted = SetMood(1, "Busy"), Attack(3, 1), Attack(0, 4)
    review = searched(scripted({0: [fine, refused, wasted]}))
    (moment,) = (each for each in review.moments if each.tick == 0)
    assert (moment.kept, moment.played) == ([fine], [wasted])
    assert moment.reason.text == "Those 80 did not take the neutral cell: it needed 131 more."
    told = review.dump()["moments"][review.moments.index(moment)]
    assert told["played"] == [{"cell": 1, "mood": "Busy"}, {"cell": 0, "attack": 4}]
    assert told["better"][0] == told["played"][0] and told["played"][1] not in told["better"]


def test_a_suspect_is_no_mistake_unless_playing_on_from_it_goes_worse(monkeypatch):
    turns = scripted(blue={0: [Attack(3, 1)]})
    monkeypatch.setattr(Review, "_play_on", lambda *_: 0.5)
    assert searched(turns).moments == []


def test_the_top_level_is_not_blamed_for_beating_a_weak_one():
    turns = recorded(2, ["level10", "level2"], cells=10)
    assert turns[-1][0].outcome.winner == 0
    assert (review := searched(turns)).moments == [] and review.slide is None


def test_a_review_is_the_same_each_time_and_has_at_most_three_moments_worst_first(monkeypatch):
    monkeypatch.setattr(reviewing, "PAIRS", 2)
    monkeypatch.setattr(reviewing, "MOST_GAMES", 40)
    turns = recorded(6, ["level2", "level2"], cells=8, ticks=70)
    first, second = (searched(turns, 1).dump() for _ in range(2))
    costs = [moment["cost"] for moment in first["moments"]]
    assert first == second and len(first["chances"]) == len(turns)
    assert len(costs) == 3 and costs == sorted(costs, reverse=True)


def test_what_is_said_of_every_suspect_happened_and_its_better_command_can_be_given():
    turns, said = recorded(8, ["level3", "level3", "level3"], cells=12, ticks=90), set()
    review = Review(turns, 0)
    for tick, (battle, _) in enumerate(turns[:-1]):
        for suspect in review._suspects(tick):
            text, cell = suspect.reason.text, suspect.reason.cell
            assert not after(battle).step([suspect.kept + suspect.better, [], []])
            if found := re.search(r"(\w+) took it (\d+) tick", text):
                owners = [
                    later.cells[cell].colour for later, _ in turns[tick:][: int(found[2]) + 1]
                ]
                assert owners == ["Red"] * int(found[2]) + [found[1]]
                said.add("fell")
            if found := re.search(r"enough to take .* in (\d+) tick", text):
                future = after(battle, 0, suspect.kept + suspect.better)
                for _ in range(int(found[1])):
                    future.step([[]] * 3)
                assert future.cells[cell].colour == "Red"
                said.add("open")
    assert said == {"fell", "open"}


@pytest.mark.parametrize(
    ("red", "blue", "better", "text"),
    [
        (
            [Attack(1, 0)],
            {1: [Attack(3, 1)]},
            None,
            "This left your 30 empty, and Blue took it 4 ticks later.",
        ),
        (
            [SetMood(1, "Busy")],
            {0: [Attack(3, 1)]},
            None,
            "Paying 20 for that left your 30 with only 10, and Blue took it 3 ticks later.",
        ),
        (
            [],
            {1: [Attack(3, 1)]},
            SetMood(1, "Stoic"),
            "You left your 30 exposed, and Blue took it 4 ticks later: "
            "as Stoic it takes a third of each hit.",
        ),
        ([], {}, SetMood(1, "Angry"), None),
        ([Attack(1, 0)], {}, None, None),
        ([Move(1, 0, 0)], {0: [Attack(3, 1)]}, None, None),
    ],
)
def test_a_reason_is_given_only_for_what_came_of_the_command(red, blue, better, text):
    story = [battle for battle, _ in scripted({0: red}, blue)]
    reason = Case(story, 0, [], red).reason_for(better and Command(better.mood, [better], {}))
    assert (reason and reason.text) == text


def test_a_game_that_was_lost_by_waiting_is_told_so():
    slide = Review(recorded(1, ["idle", "level8"], cells=12), 0).slide
    assert slide.start < 5
    assert re.search(r"fell from 50% .* you let \d+ ticks pass with a neutral cell", slide.text)


def test_a_habit_is_named_only_if_the_rival_did_not_share_it():
    def told(**orders):
        return habits_behind([Turn(*turn) for turn in scripted(**orders, ticks=20)], 0)

    assert told(red={0: [Attack(0, 4)]}, blue={0: [Attack(3, 1)]}) == (
        "Meanwhile your cells went from 2 to 1, and Blue's went from 2 to 3."
    )
    shuttle = {tick: [Attack(3, 2), Attack(2, 3)] for tick in range(20)}
    assert "full, and so not breeding, 33% of the time" in told(blue=shuttle)
    assert "still Happy, which breeds least, 100%" in told(blue={0: [SetMood(3, "Stoic")]})
    busy = {tick: [Move(2, 3.4, 0.5)] for tick in range(5)}
    assert told(blue=busy) == "Meanwhile you gave commands in 0 ticks, and Blue in 5."


def test_with_no_habit_to_blame_it_names_a_count_in_which_the_seat_fell_back():
    def told(change):
        start, end = front(), front()
        change(end)
        end.apply(0, Move(0, 0, 0))  # makes the battle count afresh
        return habits_behind([Turn(start, [[], []]), Turn(end, [[], []])], 0)

    assert told(lambda end: None) == ""
    assert told(lambda end: setattr(end.core.cells[4], "colour", "Blue")) == (
        "Meanwhile your cells stayed at 2, and Blue's went from 2 to 3."
    )
    assert re.fullmatch(
        r"Meanwhile your viruses went from \d+ to \d+, and Blue's stayed at \d+\.",
        told(lambda end: setattr(end.core.cells[1], "viruses", 1)),
    )
    assert told(lambda end: end.points.update(Blue=9)) == (
        "Meanwhile your points stayed at 0, and Blue's went from 0 to 9."
    )


def test_a_send_that_a_rival_got_ahead_of_says_so():
    cells = *FRONT[:4], spot(0, 1, viruses=5)
    story = [
        battle for battle, _ in scripted({0: [Attack(1, 4)]}, {0: [Attack(3, 4)]}, cells=cells)
    ]
    reason = Case(story, 0, [], [Attack(1, 4)]).reason_for(None)
    assert reason == ("Blue took the neutral cell, and held it against those 30.", 4, "loss")
