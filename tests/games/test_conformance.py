"""What the shared layers rely on, checked on every game."""

import json
import random

import pytest

from tests.games.sample import sample_of
from vwtui.errors import UserError
from vwtui.game import Briefing
from vwtui.games import TITLES, rules_of
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

TURNS = 12


def through_json(value):
    return json.loads(json.dumps(value, allow_nan=False))


@pytest.fixture(params=TITLES)
def rules(request):
    return rules_of(request.param)


def setup_for(rules, seed=7):
    return Setup.for_bots(rules.name, seed, {}, [rules.stand_in, list(rules.bots)[-1]])


def played(match, turns=TURNS):
    for _ in range(turns):
        if match.game.outcome is None:
            match.play_turn()
    return match


def test_a_seed_decides_the_game(rules):
    first, again, other = (played(Match(setup_for(rules, seed)), 4) for seed in (7, 7, 8))
    assert first.snapshot() == again.snapshot() != other.snapshot()


def test_every_bot_goes_on_from_a_snapshot_as_if_unbroken(rules):
    for bot in sample_of(rules.bots):
        setup = Setup.for_bots(rules.name, 3, {}, [bot, rules.stand_in])
        unbroken = played(Match(setup), 6)
        resumed = Match(Setup.load(through_json(setup.dump())), through_json(unbroken.snapshot()))
        assert played(resumed, 6).snapshot() == played(unbroken, 6).snapshot(), bot
        assert unbroken.errors == [0, 0], bot


def test_a_snapshot_is_not_changed_by_later_play(rules):
    match = played(Match(setup_for(rules)), 3)
    snapshot = match.snapshot()
    before = through_json(snapshot)
    played(match, 3)
    assert through_json(snapshot) == before


def test_orders_alone_replay_the_game(rules):
    match, replay = Match(setup_for(rules)), Match(setup_for(rules)).game
    for tick in range(TURNS):
        assert match.game.tick == tick
        match.ask()
        orders = match.answers()
        match.game.step(orders)
        stored = through_json([[rules.encode_order(order) for order in seat] for seat in orders])
        replay.step([[rules.decode_order(order) for order in seat] for seat in stored])
    assert replay.dump() == match.game.dump()
    assert replay.elapsed > 0


def test_a_view_survives_the_bot_protocol(rules):
    game = played(Match(setup_for(rules)), 3).game
    message = through_json({"tick": game.tick, **rules.encode_view(game.view(0))})
    view = rules.decode_view(message, Briefing(game.seats[0], 1, through_json(game.briefing())))
    assert through_json({"tick": game.tick, **rules.encode_view(view)}) == message


def test_bots_are_not_told_the_seed(rules):
    game = Match(setup_for(rules, 918273645)).game
    assert "918273645" not in json.dumps([game.briefing(), rules.encode_view(game.view(0))])


def test_bots_leave_the_global_generator_alone(rules):
    before = random.getstate()
    played(Match(setup_for(rules)), 3)
    assert random.getstate() == before


@pytest.mark.parametrize("junk", [None, 3, "attack", [], {}, {"unheard of": 1}])
def test_nonsense_is_no_order(rules, junk):
    with pytest.raises(UserError):
        rules.decode_order(junk)


def test_a_game_ends_with_a_score_for_each_seat(rules):
    weakest = next(iter(rules.bots))
    match = Match(Setup.for_bots(rules.name, 1, {}, [weakest, weakest]))
    outcome = match.play()
    assert len(outcome.scores) == 2
    assert rules.load(through_json(match.game.dump())).outcome == outcome
    assert through_json(match.game.describe())


def test_a_person_has_one_seat(rules):
    setup = Setup.for_person(rules.name, 1, {})
    assert [entrant.person for entrant in setup.entrants].count(True) == 1
    assert not played(Match(setup), 1).game.is_out(setup.person)
