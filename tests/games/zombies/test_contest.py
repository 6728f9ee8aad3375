import json
import statistics

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.games.zombies.scenes import drawn, play, scene
from tests.junk import JUNK, mostly, spoilt
from tests.reach import must_reach, reached
from vwtui import checks
from vwtui.errors import Refused, UserError
from vwtui.games.zombies.contest import Contest
from vwtui.games.zombies.orders import Fire, Steer, Walk, decode_order, encode_order
from vwtui.games.zombies.pieces import MOVES, Move
from vwtui.match.runner import Match
from vwtui.match.setup import Setup


def test_a_game_begins_with_fifty_armed_players_a_team_and_one_spawn():
    game = Contest.deal(1, ["Ash", "Birch", "Cedar"])
    pieces = game.describe()["pieces"]
    assert game.describe()["zombies"] == 1 + len(game.deaths)
    for seat, team in enumerate(game.seats):
        assert [held for *_, name, held in pieces if name == team] == [3] * game.alive(seat)
        assert game.alive(seat) + sum(death.kind - 3 == seat for death in game.deaths) == 50


def test_a_score_is_the_last_turn_on_which_a_team_had_a_player():
    game = play(scene("a..b.....c"))
    play(game, Fire(1, 2))
    play(game, Fire(3, 3))
    assert (game.outcome, game.to_move()) == (None, [0])
    play(game, Fire(1, 1))
    assert (game.outcome.scores, game.outcome.winner) == ((3, 1, 2), 0)


def test_a_player_bitten_as_a_turn_opens_does_not_score_it():
    game = play(play(scene("a..z")))
    assert (game.tick, game.outcome.scores[0]) == (2, 1)


def test_teams_that_end_together_draw():
    assert play(play(scene("a.b")), Fire(1, 2), Fire(2, 1)).outcome.winner is None


def test_only_a_players_own_first_order_counts():
    game = scene(".a..b.")
    mine = [Steer(1), Walk(1, Move.WEST), Fire(1, 2), Walk(2, Move.EAST), Walk(77, Move.EAST)]
    game.step([mine, [], []])
    assert (drawn(game, 6), game.steered) == ("a...b.", {})


def test_the_sample_entries_score_as_they_did_in_2014():
    """The margins are for 25 games. `python -m tests.benchmarks.zombies` plays 200."""
    bots = ["stand-still", "move-randomly", "gunner"]
    games = [Match(Setup.for_bots("zombies", seed, {}, bots)).play().scores for seed in range(25)]
    means = [statistics.mean(scores) for scores in zip(*games, strict=True)]
    for mean, expected, margin in zip(means, (21.7, 17.4, 155.4), (9, 7, 22), strict=True):
        assert mean == pytest.approx(expected, abs=margin)


def test_a_persons_order_overrides_the_bots_for_that_player_only():
    game = scene(".a...a.")
    game.apply(0, Walk(1, Move.WEST))
    assert drawn(game, 7) == ".a...a."
    assert drawn(play(game, Walk(1, Move.EAST), Walk(2, Move.EAST)), 7) == "a.....a"
    assert drawn(play(game, Walk(1, Move.EAST)), 7) == "a.....a"
    game.apply(0, Steer(None))
    assert drawn(play(game, Walk(1, Move.EAST)), 7) == ".a....a"


def test_steering_passes_to_the_nearest_team_mate():
    game = scene("a.......a..a")
    game.apply(0, Fire(2, 2))
    assert play(game).steered == {0: 3}


@pytest.mark.parametrize(
    ("order", "bullets", "words"),
    [
        (Fire(1, 3), 3, "out of range"),
        (Fire(1, 99), 3, "out of range"),
        (Fire(1, 2), 0, "no bullets"),
        (Walk(2, Move.EAST), 3, "no living player 2"),
    ],
)
def test_a_refused_order_changes_nothing(order, bullets, words):
    game = scene("a.b...b", bullets)
    before = game.dump()
    with pytest.raises(Refused, match=words):
        game.apply(0, order)
    assert game.dump() == before


def test_a_dump_holds_the_steering_and_the_committed_order():
    game = scene("a..b")
    game.apply(0, Fire(1, 2))
    loaded = Contest.load(json.loads(json.dumps(game.dump())))
    assert (drawn(play(loaded), 4), loaded.steered) == ("a..#", {0: 1})


@pytest.mark.parametrize("names", [["Zombie"], ["DeadBody"], ["a", "a"], [""], []])
def test_reserved_empty_and_repeated_names_are_refused(names):
    with pytest.raises(UserError):
        Contest.deal(1, names)


@must_reach(played=0.1)
@given(st.data())
def test_a_damaged_dump_is_refused_or_plays_on(data):
    game = scene("a..b.#..z c")
    game.apply(0, Fire(1, 2))
    state = data.draw(spoilt(game.dump()))
    try:
        loaded = Contest.load(state)
    except UserError:
        return
    reached("played")
    tick = loaded.tick
    assume(tick < checks.LARGEST)  # that clock cannot go on, and an import refuses far less
    assert Contest.load(play(loaded).dump()).tick == tick + 1


@pytest.mark.parametrize("order", [*(Walk(7, move) for move in MOVES), Fire(8, 812), Steer(None)])
def test_orders_survive_json(order):
    assert decode_order(encode_order(order)) == order


def test_a_target_may_come_straight_from_the_arrays_of_a_view():
    target = scene("a.z").view(0).sight().numbers.max()
    assert json.dumps(encode_order(Fire(1, target))) == '{"player": 1, "shoot": 2}'


def test_the_protocols_orders_are_read_in_any_letter_case():
    assert decode_order({"player": 7, "move": "north", "note": 1}) == Walk(7, Move.NORTH)
    assert decode_order({"player": 8, "shoot": 812}) == Fire(8, 812)


ORDERS = [{"player": 1, "move": "NORTH"}, {"player": 1, "shoot": 2}, {"steer": 1}]
ODD_ORDERS = st.dictionaries(st.sampled_from(["player", "move", "shoot", "steer"]), JUNK)


@must_reach(decoded=0.15)
@given(mostly(st.sampled_from(ORDERS).flatmap(spoilt), ODD_ORDERS))
def test_any_json_is_an_order_or_a_user_error(data):
    try:
        order = decode_order(data)
    except UserError:
        return
    reached("decoded")
    assert decode_order(encode_order(order)) == order
