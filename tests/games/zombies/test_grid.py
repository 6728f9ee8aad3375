"""Each rule of a turn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.zombies.scenes import SIZE, bullets_at, drawn, play, scene
from tests.reach import must_reach, reached
from vwtui.games.zombies.grid import FIRST_TEAM, WANDER, ZOMBIE, Grid
from vwtui.games.zombies.orders import Fire, Walk
from vwtui.games.zombies.pieces import MOVES, Move, board_side, in_direction

EAST, WEST, SOUTH, NORTH = Move.EAST, Move.WEST, Move.SOUTH, Move.NORTH


def test_the_side_follows_the_number_of_teams():
    assert [board_side(teams) for teams in (1, 3, 23)] == [29, 50, 139]


@pytest.mark.parametrize("picture", [".", "#", "z", "a"])
def test_a_spawn_replaces_whatever_was_there(picture):
    game = scene(picture)
    before = game.board.last_number
    game.board.rise(0)
    assert game.board.piece(0) == ("Zombie", before + 1)
    assert bullets_at(game, 0) == 0


def test_infection_reaches_neighbours_across_the_edge_and_spreads_a_step_a_turn():
    game = scene("z.. .ab", left=-1, top=-1)
    game.board.rise(20 * SIZE)
    assert drawn(game, 3, 2, -1, -1) == "z.. .zb"
    assert bullets_at(game, 0) == 0
    assert game.board.find(2) is None
    game.board.rise(20 * SIZE)
    assert drawn(game, 3, 2, -1, -1) == "z.. .zz"


def test_a_zombie_steps_by_the_signs_of_the_offset():
    assert drawn(play(scene("z..... ...... .....a")), 6, 3) == "...... .z.... .....a"


@pytest.mark.parametrize(("gap", "move"), [(7, EAST.ordinal), (8, WANDER)])
def test_a_zombie_sees_eight_squares(gap, move):
    assert scene(f"z{'.' * gap}a").board.chase()[1].tolist() == [move]


@must_reach(chased=0.2)
@given(st.sets(st.integers(1, 20 * 20 - 1), min_size=1, max_size=12))
def test_a_zombie_prefers_the_nearest_then_the_least_dx_then_the_least_dy(players):
    board = Grid(20, ["Ash"])
    board.place(0, ZOMBIE)
    for square in players:
        board.place(square, FIRST_TEAM)
    offsets = [board.torus.offset(0, square) for square in players]
    distance, dx, dy = min((max(abs(dx), abs(dy)), dx, dy) for dx, dy in offsets)
    reached("chased", distance <= 8 and len(players) > 1)
    assert board.chase()[1][0] == (in_direction(dx, dy).ordinal if distance <= 8 else WANDER)


def test_shots_land_together_and_bodies_keep_their_bullets():
    game = play(scene("a....b"), Fire(1, 2), Fire(2, 1))
    assert drawn(game, 6) == "#....#"
    assert (bullets_at(game, 0), bullets_at(game, 5)) == (2, 2)
    assert game.board.find(1) is game.board.find(2) is None


@pytest.mark.parametrize("target", [2, 999, 0, -1, 2**53])
def test_a_miss_costs_a_bullet(target):
    game = play(scene("a.....b"), Fire(1, target))
    assert (drawn(game, 7), bullets_at(game, 0)) == ("a.....b", 2)


def test_an_empty_gun_does_nothing():
    game = play(scene("a.b", bullets=0), Fire(1, 2))
    assert (drawn(game, 3), bullets_at(game, 0)) == ("a.b", 0)


@pytest.mark.parametrize(
    ("picture", "target", "after"),
    [("a..a", 2, "a..#"), ("a..z", 2, "a..#"), ("a..#", 2, "a..#"), ("a..b", 1, "#..b")],
)
def test_any_piece_can_be_hit_and_gets_a_new_number(picture, target, after):
    game = play(scene(picture), Fire(1, target))
    assert drawn(game, 4) == after
    assert game.board.find(target) is None


def test_whoever_is_shot_stays_where_it_fell_and_contests_no_square():
    game = play(scene("a..b.c"), Fire(1, 2), Walk(2, EAST), Walk(3, WEST))
    assert drawn(game, 6) == "a..#c."


@pytest.mark.parametrize(
    ("picture", "moves", "after"),
    [
        ("a.b", [EAST, WEST], "a.b"),
        ("ab.", [EAST, WEST], "ba."),
        ("abc.", [EAST, EAST, EAST], ".abc"),
        ("abc#", [EAST, EAST, EAST], "abc#"),
        ("ab.c", [EAST, EAST, WEST], "ab.c"),
        ("ab.", [EAST, Move.STAY], "ab."),
        ("ab ca", [EAST, SOUTH, NORTH, WEST], "ca ab"),
    ],
)
def test_moves_happen_together(picture, moves, after):
    game = play(scene(picture), *(Walk(number, move) for number, move in enumerate(moves, 1)))
    rows = picture.split()
    assert drawn(game, len(rows[0]), len(rows)) == after


def test_a_step_wraps_round_the_board_with_its_bullets():
    game = play(scene("a"), Walk(1, Move.NORTHWEST))
    assert game.players(0) == {1: SIZE * SIZE - 1}
    assert bullets_at(game, -1, -1) == 3


@must_reach(contested=0.15)
@given(st.dictionaries(st.integers(0, 35), st.sampled_from(MOVES), min_size=10, max_size=30))
def test_moving_never_loses_a_piece(plan):
    board = Grid(17, ["Ash"])
    squares = [board.torus.square(*divmod(cell, 6)) for cell in plan]
    for square in squares:
        board.place(square, FIRST_TEAM)
    goals = [
        board.torus.steps[square, move.ordinal]
        for square, move in zip(squares, plan.values(), strict=True)
    ]
    reached("contested", len(set(goals)) < len(goals))
    board.move(np.array(squares, int), np.array([move.ordinal for move in plan.values()], int))
    assert board.roster.numbers == list(range(1, len(plan) + 1))


def test_looters_share_a_body_and_the_remainder_is_lost():
    game = scene("a#b.c", bullets=0)
    game.board.bullets[SIZE] = 5
    play(game)
    assert [bullets_at(game, x) for x in range(5)] == [2, 0, 2, 0, 0]


def test_a_ring_of_bodies_keeps_zombies_out():
    game = scene("zzzzz z###z z#a#z z###z zzzzz")
    for _ in range(5):
        play(game)
    assert game.alive(0) == 1
