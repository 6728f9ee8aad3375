"""What clicks and keys do in Zombies, without a screen."""

from tests.games.zombies.scenes import drawn, scene
from vwtui.games.zombies.pieces import Move
from vwtui.ui.zombies.controls import Controls


def controls_of(picture):
    return Controls(scene(picture), seat=0, own=0)


def give(controls, reply):
    for order in reply.orders:
        controls.game.apply(0, order)
    controls.catch_up(controls.game)


def turn(controls, reply=None):
    """Give the reply's orders and play a turn. Returns any news of the followed player."""
    if reply:
        give(controls, reply)
    controls.game.step([[], [], []])
    return controls.catch_up(controls.game)


def square(controls, x):
    return controls.game.board.torus.square(x, 0)


def test_the_aim_is_the_nearest_target_until_another_is_picked():
    controls = controls_of("b..a.c.b")
    controls.aim_next(1)
    turn(controls, controls.shoot(controls.aim()))
    assert drawn(controls.game, 8) == "#..a.c.b"
    turn(controls, controls.shoot(controls.aim()))
    assert drawn(controls.game, 8) == "#..a.#.b"


def test_a_zombie_with_a_clear_way_is_the_first_target_and_the_only_alarm():
    controls = controls_of("z#a...z")
    turn(controls, controls.walk(Move.STAY))
    assert "about to bite" not in controls.advice().words
    turn(controls, controls.walk(Move.STAY))
    assert "about to bite" in controls.advice().words
    turn(controls, controls.shoot(controls.aim()))
    assert drawn(controls.game, 5) == "z#a.#"


def test_a_walk_goes_round_a_body_and_ends_where_it_was_sent():
    controls = controls_of("a.#..")
    turn(controls, controls.pick(square(controls, 4)))
    for _ in range(5):
        turn(controls, controls.walk_on())
    assert (drawn(controls.game, 5), controls.destination) == ("..#.a", None)


def test_a_death_passes_the_person_to_a_team_mate():
    controls = controls_of("a......a...b")
    news = turn(controls, controls.shoot(controls.square))
    assert news.words == "Player 1 was shot by its own team. Now with player 2."
