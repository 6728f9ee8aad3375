import pytest

from tests.games.virus.fields import FRONT
from tests.program import call_json, refusal
from tests.store.finishing import against, finished, resign
from tests.store.saving import Sitting, saved
from tests.ui.virus.hands import map_setup
from vwtui.games.virus.analysis import chance
from vwtui.games.virus.rules.orders import Attack
from vwtui.match.replay import Replay
from vwtui.match.setup import Setup
from vwtui.store.records import against_first_try
from vwtui.store.saves import read_recording


def test_it_reviews_the_persons_seat_or_the_one_that_is_named(database):
    sitting = Sitting.new(database, "waste", map_setup(*FRONT, rules="swarm"))
    sitting.match.order(0, Attack(0, 4))
    sitting.play(6).save()
    red, blue = call_json("review", "waste"), call_json("review", "waste", "--seat", "blue")
    assert list(red) == ["seat", "chances", "moments"] and len(red["chances"]) == 7
    assert (red["seat"], blue["seat"]) == ("Red", "Blue")
    assert [1 - each for each in blue["chances"]] == pytest.approx(red["chances"], abs=0.002)
    assert list(worst := red["moments"][0]) == ["tick", "cost", "played", "better", "why"]
    assert (worst["tick"], worst["played"]) == (0, [{"cell": 0, "attack": 4}])
    assert "use Red, Blue" in refusal("review", "waste", "--seat", "Green", "--json")


def test_it_says_why_a_game_has_no_review(database, monkeypatch):
    mission = map_setup(*FRONT, rules="swarm").settings["map"] | {"rules": "swarm", "ticks": 9}
    monkeypatch.setattr(chance, "MOST_CELL_TICKS", 39)
    for why, setup in {
        "has the standard rules": against(rated=False, rules="standard"),
        "only swarm games": Setup.for_person("zombies", 1, {}),
        "a mission is not reviewed": Setup.for_mission("virus", mission),
        "too large to review": against(rated=False, cells=20),
        "is a rated game under way": against(cells=10),
    }.items():
        saved(database, why, 2, setup)
        assert why in refusal("review", why, "--json").replace(f'"{why}"', "", "rated" in why)


def test_a_replays_turns_hold_every_order_across_chapters_and_sittings(database):
    setup = against("level5", rated=False, cells=8)
    Sitting.new(database, "long", setup).play(27, orders=True).save()
    sitting = Sitting.resume(database, "long")
    sitting.match.order(0, sitting.match.rules.decode_order({"cell": 0, "move": [0, 0]}))
    sitting.save()
    Sitting.resume(database, "long").play(26, orders=True).save()
    game = None
    for replayed, orders in Replay(read_recording(database, "long")[1]).turns():
        game = game or setup.rules.load(replayed.dump())
        assert (game.cells, game.swarms) == (replayed.cells, replayed.swarms)
        game.step(orders)
    assert replayed.tick == 53


@pytest.mark.parametrize(
    ("won", "ticks", "verdict"),
    [
        (True, 9, "Better than"),
        (False, 5, "A little better than"),
        (False, 4, "The same as"),
        (False, 3, "A little worse than"),
    ],
)
def test_a_second_try_is_compared_with_the_first(database, won, ticks, verdict):
    first = finished(database, against(rated=False), "first", won=False, ticks=4)
    assert against_first_try(database, "first", first.match.setup, first.match.game) is None
    again = resign(Sitting.branch(database, "first", 2).play(ticks - 2), int(won)).save()
    said = against_first_try(database, again.writer.name, again.match.setup, again.match.game)
    assert said == f"{verdict} the first try, a loss at tick 4."
