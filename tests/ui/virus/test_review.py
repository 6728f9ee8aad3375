from dataclasses import replace

import pytest

from tests.games.virus.fields import FRONT
from tests.store.finishing import against, counted, resign
from tests.store.saving import Sitting, delete_save, saved
from tests.ui.driver import (
    SMALL,
    at_rest,
    game_app,
    make_app,
    open_saves,
    screen_text,
    settled,
    step,
    until,
)
from tests.ui.virus.hands import map_setup, playing
from vwtui.game import Entrant
from vwtui.games.virus.analysis import review
from vwtui.games.virus.rules.orders import Attack, Resign
from vwtui.ui.resume import resume
from vwtui.ui.screens.replay import watch_replay
from vwtui.ui.virus.review import ChanceGraph

SETUP = map_setup(*FRONT, rules="swarm")
WASTE = "Those 80 did not take the neutral cell"


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(review, "PAIRS", 3)


def reviewing(name):
    return make_app(lambda app: watch_replay(app, name))


@pytest.fixture
def wasteful(database):
    sitting = Sitting.new(database, "wasteful", SETUP)
    sitting.match.order(0, Attack(0, 4))
    resign(sitting.play(6)).save()


async def test_a_loss_leads_to_its_mistake_and_a_second_try_that_does_better(database):
    async with playing(SETUP) as (pilot, board):
        app = pilot.app
        board.give([Attack(0, 4)])
        await step(pilot, 4)
        board.give([Resign()])
        await until(pilot, "Defeat")
        assert app.focused.label == "Review"
        app.focused.press()
        await until(pilot, "Mistakes, worst first: tick 0")
        assert "Your chance fell from" in screen_text(app)
        await pilot.press("w")
        await until(pilot, WASTE)
        assert "Played: send your 80 to the neutral cell." in screen_text(app)
        assert "(all)" in screen_text(app)
        await at_rest(pilot)
        await pilot.press("b")
        await until(pilot, "Try this: ")
        await at_rest(pilot)
        again = app.screen.board
        assert again.field.camera.focus is None and again.controls.pointed == 4
        again.give([drawn.order for drawn in again.controls.drawn_orders])
        await step(pilot, 3)
        await until(pilot, "Better so far")
        assert not again.controls.drawn_orders
        await step(pilot, 2)
        await until(pilot, "The first try ended at tick 4.")
        app.live.order(1, [Resign()])
        await until(pilot, "Better than the first try, a loss at tick 4.")
    assert [kind for _, kind in counted(database)] == ["practice"] * 2


async def test_a_second_try_that_is_resumed_is_compared_while_the_first_is_kept(database, wasteful):
    async with (app := reviewing("wasteful")).run_test(size=SMALL) as pilot:
        await until(pilot, "Mistakes, worst first")
        await at_rest(pilot)
        await pilot.press("b")
        await until(pilot, " so far: ")
        await at_rest(pilot)
        await step(pilot, 2)
        name = await app.live.save()
        app.live.close()
    for is_kept in (True, False):
        async with (app := make_app(lambda app: resume(app, name))).run_test(size=SMALL) as pilot:
            await until(pilot, "Tick")
            assert (" so far: " in screen_text(app)) is is_kept
            app.live.close()
        if is_kept:
            delete_save(database, "wasteful")


async def test_a_game_that_was_only_saved_under_another_name_is_no_second_try(database):
    async with (app := game_app(SETUP, "first", ticks=3)).run_test(size=SMALL) as pilot:
        await settled(pilot)
        await app.live.save_as("copy")
        app.live.close()
    async with (app := make_app(lambda app: resume(app, "copy"))).run_test(size=SMALL) as pilot:
        await settled(pilot)
        assert " so far: " not in screen_text(app)


async def test_a_click_on_a_number_shows_its_mistake_and_the_other_side_can_be_reviewed(wasteful):
    async with (app := reviewing("wasteful")).run_test(size=SMALL) as pilot:
        await until(pilot, "Mistakes, worst first")
        await pilot.press("end")
        graph = app.screen.query_one(ChanceGraph)
        await pilot.click(graph, (screen_text(app).split("\n")[graph.region.y].index("1") + 1, 0))
        await until(pilot, WASTE)
        await pilot.press("s")
        await until(pilot, "The graph is Blue's chance of winning.")
        assert WASTE not in (text := screen_text(app))
        assert "As Blue: " in text and "Try again" not in text


async def test_the_graph_and_the_keys_work_while_the_search_goes_on(wasteful, monkeypatch):
    def endless(self):
        while True:
            yield 0.5

    monkeypatch.setattr(review.Review, "search", endless)
    async with (app := reviewing("wasteful")).run_test(size=SMALL) as pilot:
        await until(pilot, "Looking for mistakes… 50%")
        await pilot.press("end")
        await until(pilot, " 0% ")
        await pilot.press("escape")
        await until(pilot, lambda: all(worker.group != "review" for worker in app.workers))


async def test_a_game_with_no_clear_mistake_says_so(database):
    resign(Sitting.new(database, "short", against(rated=False, cells=6)), 1).save()
    async with (app := make_app(open_saves)).run_test(size=SMALL) as pilot:
        await until(pilot, "short")
        await at_rest(pilot)
        await pilot.press("w")
        await until(pilot, "No one command was a clear mistake.")
        await pilot.press("w")
        assert "Better" not in screen_text(app)


@pytest.mark.parametrize("bot", ["idle", "mybot.py"])
async def test_a_bots_seat_is_reviewed_and_only_an_outside_bot_has_the_panel(database, bot):
    sitting = Sitting.new(
        database, "bots", replace(SETUP, entrants=(Entrant("me", "idle"), SETUP.entrants[1]))
    )
    sitting.writer.setup = replace(SETUP, entrants=(Entrant("me", bot), SETUP.entrants[1]))
    sitting.match.step([[Attack(0, 4)], []])
    sitting.play(5).save()
    async with (app := reviewing("bots")).run_test(size=SMALL) as pilot:
        await until(pilot, "As Red: Mistakes, worst first: tick 0")
        assert ("next refusal" in screen_text(app)) == (bot != "idle")
        await at_rest(pilot)
        await pilot.press("w", "b")
        await until(pilot, "Try this: ")
        assert app.screen.board.seat == 0


async def test_the_rated_game_under_way_is_replayed_without_a_review(database):
    saved(database, "rated", 3, against(cells=6))
    async with (app := reviewing("rated")).run_test(size=SMALL) as pilot:
        await until(pilot, "Replay: drag the timeline")
        assert not app.screen.query(ChanceGraph)


def test_picture_of_a_mistake(snap_compare, wasteful):
    async def prepare(pilot):
        await until(pilot, "Mistakes, worst first")
        await pilot.press("w")
        await until(pilot, WASTE)

    assert snap_compare(reviewing("wasteful"), terminal_size=SMALL, run_before=prepare)
