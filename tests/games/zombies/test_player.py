"""The entry API, in this process and through the real program."""

import json

import pytest

from tests.games.zombies.scenes import SIZE, orders_of, scene, seated
from tests.program import call, call_json, refusal
from vwtui.game import Briefing
from vwtui.games.zombies.api import (
    Fire,
    Move,
    Player,
    PlayerId,
    Shoot,
    Walk,
    in_direction,
    random_move,
)
from vwtui.games.zombies.definition import FIELD
from vwtui.games.zombies.starter import Starter
from vwtui.games.zombies.view import decode_view, encode_view
from vwtui.match.setup import Setup

PATIENT = "--turn-limit", 30, "--seed", 1
PICTURE = "#....a....z.bb.c"


@pytest.fixture(params=["direct", "through the protocol"])
def context(request):
    view = scene(PICTURE, left=-2, top=4).view(0)
    if request.param != "direct":
        message = json.loads(json.dumps({"tick": 0, **encode_view(view)}))
        view = decode_view(message, Briefing("Ash", 1, {"size": SIZE}))
    return view.players[0]


def test_a_context_knows_its_player(context):
    assert (context.id, context.bullets, context.game_clock) == (PlayerId("Ash", 2), 3, 0)
    assert (context.x, context.y, context.board_size) == (3, 4, SIZE)


def test_the_field_is_17_by_17_and_indexed_by_x_first(context):
    field = context.play_field
    assert [len(column) for column in field] == [17] * 17
    seen = {(x, y): field[x][y].number for x in range(17) for y in range(17) if field[x][y]}
    assert seen == {(3, 8): 1, (8, 8): 2, (13, 8): 3, (15, 8): 4, (16, 8): 5}


def test_shootable_players_include_bodies_and_oneself(context):
    assert context.shootable_players() == {("DeadBody", 1), ("Ash", 2), ("Zombie", 3)}


def test_look_around_stops_at_the_edge_of_sight(context):
    assert context.look_around(8, 0) == ("Birch", 5)
    assert context.look_around(10, 0) is context.look_around(0, 1) is None
    assert context.look_around(SIZE, 0) is None


def test_the_protocol_shows_only_what_is_in_sight():
    sees = [[-5, 0, "DeadBody", 1], [5, 0, "Zombie", 3], [7, 0, "Birch", 4], [8, 0, "Birch", 5]]
    assert encode_view(scene(PICTURE).view(0)) == {
        "size": SIZE,
        "players": [{"id": 2, "x": 5, "y": 0, "bullets": 3, "sees": sees}],
    }


def test_moves_are_in_the_contests_order():
    names = "NORTHEAST NORTH NORTHWEST EAST STAY WEST SOUTHEAST SOUTH SOUTHWEST"
    assert " ".join(move.name for move in Move) == names
    assert (Move.NORTH.x, Move.NORTH.y) == (0, -1)
    assert all(in_direction(7 * move.x, 2 * move.y) is move for move in Move)


def test_a_bot_cannot_change_the_game_through_its_view():
    game = scene(PICTURE)
    before, view = game.dump(), game.view(0)
    view.players[0].play_field[8][8] = None
    view.players[0].bullets = 99
    view.numbers.clear()
    view.sight().kinds[:] = 0
    assert (game.dump(), game.view(0).numbers) == (before, [2])


def test_a_player_that_throws_or_answers_nonsense_stands_still_while_the_rest_play():
    class Clumsy(Player):
        def do_turn(self, context):
            answers = {1: Move.EAST, 2: "north", 3: Shoot(None), 4: Shoot(context.id), 5: None}
            return answers[context.id.number]

    game = scene("aaaaaa")
    bot = seated(Clumsy, game)
    assert sorted(orders_of(bot, game)) == [Walk(1, Move.EAST), Fire(4, 4)]
    assert len(bot.slips) == 3  # None is a way to stand still


def test_random_moves_and_the_order_of_asking_follow_the_seed():
    class Drunk(Player):
        def do_turn(self, context):
            return random_move()

    game = scene("a" * 20)
    orders = orders_of(seated(Drunk, game), game)
    assert orders == orders_of(seated(Drunk, game), game) != sorted(orders)
    assert len({order.move for order in orders}) > 4


def test_the_python_starter_plays(tmp_path):
    assert call("bots", "new", "zombies", "mine.py", cwd=tmp_path).returncode == 0
    result = call_json("match", "zombies", "mine.py", "--teams", 1, *PATIENT, cwd=tmp_path)
    assert result["errors"] == {"mine": 0}


def test_empty_seats_are_filled_from_the_field():
    setup = Setup.for_bots("zombies", 1, {"teams": 3}, ["gunner", "stand-still"])
    assert setup.names == ["gunner", "stand-still", "survivor"]


@pytest.mark.parametrize(("picture", "order"), [("a.z", Fire(1, 2)), ("a..z", Walk(1, Move.WEST))])
def test_the_starter_runs_from_a_zombie_and_shoots_a_close_one(picture, order):
    game = scene(picture)
    assert orders_of(seated(Starter, game), game) == [order]


def test_a_bot_file_that_throws_is_counted_and_the_game_goes_on(tmp_path):
    bot = tmp_path / "broken.py"
    bot.write_text(
        "from vwtui.games.zombies.api import Player\n"
        "class Broken(Player):\n"
        "    def do_turn(self, context): return 1 / 0\n"
    )
    done = call("match", "zombies", bot, "stand-still", *PATIENT, "--json")
    result = json.loads(done.stdout)
    assert result["errors"]["broken"] == result["scores"]["broken"] + 1
    assert done.stderr.count("ZeroDivisionError") == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["Zombie=gunner", "gunner"], "'Zombie' is reserved"),
        (["DeadBody=gunner"], "'DeadBody' is reserved"),
        (["A=gunner", "A=sniper"], "'A' is given twice"),
        (["gunner", "sniper", "--teams", "1"], "2 bots are too many"),
    ],
)
def test_a_bad_field_is_refused_before_the_game(arguments, words):
    assert words in refusal("match", "zombies", *arguments)


def test_the_default_field_has_23_different_teams():
    assert len(set(FIELD)) == len(FIELD) == 23
    assert {"survivor", "stand-still", "move-randomly", "gunner"} < set(FIELD)
