"""The field's temperaments, and the champion's skills."""

import json

import pytest

from tests.games.zombies.scenes import SIZE, drawn, orders_of, play, scene, seated
from vwtui.errors import UserError
from vwtui.game import Briefing
from vwtui.games.zombies.bots import BOTS
from vwtui.games.zombies.bots.knowledge import Knowledge
from vwtui.games.zombies.bots.survivor import Survivor
from vwtui.games.zombies.grid import BODY
from vwtui.games.zombies.orders import Fire, Walk
from vwtui.games.zombies.pieces import Move
from vwtui.games.zombies.view import decode_view, encode_view
from vwtui.match.runner import Match
from vwtui.match.setup import Setup


def shots(bot, picture, rival="Newcomer", bullets=3):
    game = scene(picture, bullets, teams=(bot, rival, "Cedar"))
    return [order for order in orders_of(seated(BOTS[bot], game), game) if type(order) is Fire]


def survive(game, turns, bot=None, rival_orders=()):
    bot = bot or seated(Survivor, game)
    for _ in range(turns):
        play(game, *orders_of(bot, game), *rival_orders)
    return bot


def test_a_gunner_shoots_the_least_dx_that_is_neither_friend_nor_body():
    assert shots("gunner", "#z.a.b") == [Fire(3, 2)]
    assert shots("gunner", "#.aa") == shots("gunner", "a.b", bullets=0) == []


@pytest.mark.parametrize("bot", ["drifter", "sniper", "wary", "swarm", "skittish", "berserker"])
@pytest.mark.parametrize("rival", ["Newcomer", "survivor"])
def test_the_hostile_entries_shoot_a_newcomer_and_the_champion_on_sight(bot, rival):
    assert shots(bot, "a....b", rival) == [Fire(1, 2)]


def test_entries_know_each_other_by_name_and_a_second_copy_too():
    assert shots("drifter", "a..b", "sniper") == shots("drifter", "a..b", "sniper-2") == []
    assert shots("marcher", "a..b") == []
    assert shots("marcher", "a..b", "gunner-3") == [Fire(1, 2)]


def test_a_pack_shoots_only_in_company():
    assert (shots("pack", "a..b"), shots("pack", "a......a..b")) == ([], [Fire(2, 3)])


@pytest.mark.parametrize("bot", ["drifter", "survivor"])
def test_two_shots_are_never_spent_on_one_target(bot):
    assert shots(bot, "####### #a.z.a# #######", bullets=30) in ([Fire(9, 10)], [Fire(11, 10)])


def test_a_sniper_digs_in_only_when_it_can_afford_the_wall():
    assert shots("sniper", "a.z", bullets=17) == [Fire(1, 2)]
    assert shots("sniper", "a.z", bullets=3) == []


def test_a_looter_walks_to_a_body_once():
    game = scene("a...#", teams=("scavenger", "Birch", "Cedar"))
    bot = survive(game, 3, seated(BOTS["scavenger"], game))
    assert bot.memory() == {"looted": []}
    assert survive(game, 1, bot).memory() == {"looted": [4 * SIZE + 1]}


def test_the_champion_blocks_a_last_gap_without_a_bullet():
    game = scene("###.. #a..z ###..", bullets=0)
    survive(game, 30)
    assert drawn(game, 4, 3) == "###. #a.z ###."


def test_the_champion_walls_itself_in_as_zombies_come():
    game = scene("z.......... ........... ......a..z. ........... ........... ...z....... ", 30)
    survive(game, 40)
    assert (game.alive(0), (game.board.kinds == BODY).sum()) == (1, 3)


def test_the_champion_loots():
    game = scene("a.....#", bullets=0)
    game.board.bullets[6 * SIZE] = 2
    survive(game, 5)
    assert game.view(0).bullets == [2]


def test_blame_falls_on_the_rival_who_did_not_move():
    game, knowledge = scene("a......a..b ........c.. "), Knowledge(SIZE)
    knowledge.update(game.view(0), game.view(0).sight())
    before = knowledge.hostility("Birch")
    play(game, Fire(3, 2), Walk(4, Move.WEST))
    knowledge.update(game.view(0), game.view(0).sight())
    assert knowledge.hostility("Cedar") < before < 0.9 < knowledge.hostility("Birch")


def test_the_champion_keeps_out_of_a_known_killers_range():
    game = scene("a......a..b", bullets=1)
    bot = seated(Survivor, game)
    orders_of(bot, game)
    play(game, Fire(3, 2))
    for _ in range(12):
        survive(game, 1, bot, [Walk(3, Move.WEST)])
        assert game.board.torus.distance(game.players(0)[1], game.players(1)[3]) > 5


def test_the_champion_needs_nothing_but_the_protocols_view_and_no_names():
    """A twin that gets only the protocol's messages, with every rival renamed, gives its orders."""
    match = Match(Setup.for_bots("zombies", 5, {"teams": 6}, []))
    game = match.game
    direct, twin = seated(Survivor, game), seated(Survivor, game)
    for _ in range(25):
        message = json.dumps({"tick": game.tick, **encode_view(game.view(0))})
        for seat, name in enumerate(game.seats[1:]):
            message = message.replace(f'"{name}"', f'"Team {9 - seat}"')
        view = decode_view(json.loads(message), Briefing("survivor", 1, game.briefing()))
        assert twin.play(game.tick, view) == orders_of(direct, game)
        match.play_turn()


def test_the_whole_field_resumes_exactly_from_mid_game():
    setup = Setup.for_bots("zombies", 2, {}, [])
    unbroken = Match(setup)
    for _ in range(3):
        resumed = Match(setup, json.loads(json.dumps(unbroken.snapshot())))
        for _ in range(8):
            unbroken.play_turn()
            resumed.play_turn()
        assert resumed.snapshot() == unbroken.snapshot()
    assert not any(unbroken.errors)


@pytest.mark.parametrize(
    "damage",
    [
        {"stripped": [SIZE * SIZE, 5]},
        {"hostility": {"Birch": "high"}},
        {"rivals": [[1, "Birch", -5]]},
        {"exposures": [[1, 0, False, [77]]]},
    ],
)
def test_a_damaged_memory_is_refused(damage):
    with pytest.raises(UserError):
        Knowledge(SIZE).load(Knowledge(SIZE).dump() | damage)


def test_the_champions_players_settle_apart_even_beside_one_good_corner():
    game = scene("###.. #a.a. ###..", bullets=40)
    survive(game, 12)
    first, second = game.players(0).values()
    assert game.board.torus.distance(first, second) > 4


def test_a_proven_killer_is_not_forgiven_for_running_out_of_bullets():
    game, knowledge = scene("a..........b..a", bullets=1), Knowledge(SIZE)
    for turn in range(80):
        knowledge.update(game.view(0), game.view(0).sight())
        # It kills one, and then walks up to the other and away again, over and over.
        play(game, Walk(2, Move.EAST if turn % 20 > 10 else Move.WEST) if turn else Fire(2, 3))
    assert knowledge.hostility("Birch") > 0.9
