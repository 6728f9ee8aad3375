"""A live game with no screen: people take seats, give orders, and are told what happens."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

import pytest

from tests.games.virus.fields import settings_of, spot
from vwtui.errors import UserError
from vwtui.game import Entrant
from vwtui.games.virus.api import Attack, Move, SetMood
from vwtui.games.virus.rules.orders import Resign
from vwtui.live import news
from vwtui.live.autosave import new_save
from vwtui.live.game import LiveGame
from vwtui.match.records import Moment
from vwtui.match.setup import Setup
from vwtui.store.database import Database
from vwtui.store.saves import check_save, list_saves, open_save, read_recording
from vwtui.store.writer import SaveWriter

CELLS = (
    spot(0, 0, "Red", viruses=90),
    spot(2, 0, "Blue", viruses=30),
    spot(4, 0, "Green"),
    spot(2, 2),
)
ANN_AND_BO = Setup(
    "virus",
    1,
    settings_of(*CELLS),
    (Entrant("Ann", person=True), Entrant("Bo", person=True), Entrant("bot", "idle")),
)


class Listener:
    def __init__(self, live, seat, zoom=1):
        self.heard, self.zoom = [], zoom
        self.player = live.join(self, seat)

    def hear(self, item):
        self.heard.append(item)

    def remember(self):
        return {"zoom": self.zoom}

    async def until(self, kind):
        await until(lambda: any(isinstance(item, kind) for item in self.heard))


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


@asynccontextmanager
async def running(live):
    task = asyncio.create_task(live.run())
    try:
        yield live
    finally:
        live.close()
        await asyncio.wait_for(task, 30)


async def step(live, player):
    goal = live.game.tick + 1
    player.step()
    await until(lambda: live.game.tick == goal)


async def test_two_people_play_one_game_which_is_saved_and_resumed():
    live = LiveGame(ANN_AND_BO, new_save(None, ANN_AND_BO, "ours"))
    ann, bo = Listener(live, 0, zoom=2), Listener(live, 1, zoom=3)
    async with running(live):
        assert ann.player.order([Attack(0, 3)]) is None
        assert bo.heard == [news.Changed()]
        assert "not yours" in str(bo.player.order([SetMood(0, "Busy")]))
        assert bo.player.order([SetMood(1, "Busy")]) is None
        bo.player.change_speed(2)
        await step(live, ann.player)
        await ann.until(news.Saved)
        live.leave(bo.player)
    check_save(Database(), "ours")

    opened = open_save(Database(), "ours")
    again = LiveGame(opened.setup, partial(SaveWriter.resuming, Database(), opened), opened.moment)
    assert (again.match.snapshot(), again.clock.speed) == (live.match.snapshot(), 4)
    ann, bo = Listener(again, 0), Listener(again, 1)
    assert (ann.player.remembered, bo.player.remembered) == ({"zoom": 2}, {"zoom": 3})
    async with running(again):
        ann.player.order([Attack(3, 1)])
        assert news.KnockedOut(1) in ann.heard and news.KnockedOut(1) in bo.heard
        ann.player.order([Attack(1, 2)])
        assert news.Ended(again.game.outcome) in bo.heard
    assert [(save.name, save.result) for save in list_saves(Database())] == [("ours", "Ann won")]


async def test_anyone_can_pause_and_all_hear_who_did():
    live = LiveGame(ANN_AND_BO, paused=False)
    ann, bo = Listener(live, 0), Listener(live, 1)
    bo.player.pause(True)
    assert live.clock.paused and ann.heard == [news.ClockSet(1)]


async def test_the_clock_stops_only_while_everyone_is_away_or_out():
    live = LiveGame(ANN_AND_BO, paused=False)
    ann, bo = Listener(live, 0), Listener(live, 1)
    ann.player.hold(True)
    assert live.clock.is_running
    bo.player.hold(True)
    assert not live.clock.is_running
    ann.player.hold(False)
    ann.player.order([Attack(0, 1)])
    assert news.KnockedOut(1) in bo.heard and live.clock.is_running


def test_a_seat_is_one_persons_and_an_onlooker_has_none():
    live = LiveGame(ANN_AND_BO)
    ann, onlooker = Listener(live, 0), Listener(live, None)
    for seat, cause in (0, "taken"), (2, "not a person's"):
        with pytest.raises(UserError, match=cause):
            Listener(live, seat)
    assert "onlooker" in str(onlooker.player.order([Attack(0, 1)]))
    live.leave(ann.player)
    assert "onlooker" in str(ann.player.order([Attack(0, 1)]))
    assert Listener(live, 0).player.order([Attack(0, 3)]) is None
    live.close()
    assert "closed" in str(live.order(0, [Attack(3, 0)])[0])


async def test_a_failing_save_is_told_once_and_play_goes_on(db_path):
    db_path.mkdir()
    live = LiveGame(ANN_AND_BO, new_save(None, ANN_AND_BO))
    ann = Listener(live, 0)
    async with running(live):
        await ann.until(news.SaveFailed)
        await step(live, ann.player)
        with pytest.raises(UserError, match="a folder"):
            await live.save()
        db_path.rmdir()
    assert sum(isinstance(item, news.SaveFailed) for item in ann.heard) == 1
    assert open_save(Database(), None).moment.tick == 1


def test_the_screen_that_0_1_0_saved_comes_back():
    live = LiveGame(ANN_AND_BO)
    screen = {"speed": 2, "board": {"zoom": 5}}
    moment = Moment(0, 0, live.match.snapshot() | {"screen": screen})
    again = LiveGame(ANN_AND_BO, None, moment)
    assert (again.clock.speed, Listener(again, 0).player.remembered) == (2, {"zoom": 5})


ALONE = Setup(
    "virus",
    1,
    settings_of(*CELLS),
    (ANN_AND_BO.entrants[0], Entrant("a", "idle"), Entrant("b", "idle")),
)


@pytest.mark.parametrize("ticks", [0, 1, 25])
@pytest.mark.parametrize(
    "then", [[], [Move(0, 1, 1)], [Move(0, 1, 1), Move(0, 2, 1), Move(0, 3, 1)]]
)
async def test_orders_that_were_saved_and_taken_back_leave_no_trace(ticks, then):
    """Tick 25 begins a chapter, whose log is then empty again."""
    for name, mistakes in (("forgiven", [SetMood(0, "Busy"), Attack(0, 3)]), ("plain", [])):
        live = LiveGame(ALONE, new_save(None, ALONE, name))
        player = Listener(live, 0).player
        for _ in range(ticks):
            live.match.play_turn()
        for order in mistakes:
            assert player.order([order]) is None
            await live.save()
        while player.can_take_back:
            player.take_back()
        for order in then:
            assert player.order([order]) is None
        live.close()
        check_save(Database(), name)
    forgiven, plain = (
        read_recording(Database(), name)[1].moments for name in ("forgiven", "plain")
    )
    assert [(m.unpack(), m.lines()) for m in forgiven] == [(m.unpack(), m.lines()) for m in plain]


@pytest.mark.parametrize(
    "why", ["a friend", "running", "a later order while running", "a tick", "resigned"]
)
def test_an_order_stands(why):
    live = LiveGame(ANN_AND_BO if why == "a friend" else ALONE, paused=why != "running")
    player = Listener(live, 0).player
    assert player.order([Resign() if why == "resigned" else SetMood(0, "Stoic")]) is None
    if why == "a tick":
        live.match.play_turn()
    elif why == "a later order while running":
        player.pause(False)
        player.order([Move(0, 1, 1)])
    before = live.game.dump()
    player.take_back()
    assert not player.can_take_back and live.game.dump() == before


def test_no_copy_of_the_game_is_kept_for_a_lone_guest_who_can_never_take_an_order_back():
    guest = Entrant("Ann", person=True, remote=True)
    live = LiveGame(replace(ALONE, entrants=(guest, *ALONE.entrants[1:])))
    assert live.order(0, [SetMood(0, "Stoic")]) == []
    assert not live.can_take_back


async def open_twice_after_an_order():
    first = LiveGame(ALONE, new_save(None, ALONE, "ours"))
    player = Listener(first, 0).player
    player.order([Attack(0, 3)])
    await first.save()
    opened = open_save(Database(), "ours")
    second = LiveGame(opened.setup, partial(SaveWriter.resuming, Database(), opened), opened.moment)
    return first, player, second


async def test_an_order_that_replaced_one_taken_back_is_kept_though_another_program_played_on():
    first, player, second = await open_twice_after_an_order()
    second.match.play_turn()
    second.close()
    player.take_back()
    player.order([SetMood(0, "Busy")])
    first.close()
    assert first.autosave.name == "ours-2"
    for live in (first, second):
        check_save(Database(), live.autosave.name)
        assert open_save(Database(), live.autosave.name).moment.snapshot["game"] == live.game.dump()


async def test_another_program_does_not_write_over_an_order_that_replaced_one_taken_back():
    first, player, second = await open_twice_after_an_order()
    player.take_back()
    player.order([SetMood(0, "Busy")])
    first.close()
    second.match.play_turn()
    second.close()
    assert (first.autosave.name, second.autosave.name) == ("ours", "ours-2")
    assert open_save(Database(), "ours").moment.snapshot["game"] == first.game.dump()
