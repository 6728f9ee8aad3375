"""The question that stands between the player and dropping or copying the rated game."""

import pytest

from tests.store.finishing import LOST, against, counted
from tests.store.saving import Sitting, saved
from tests.ui.driver import (
    SMALL,
    at_rest,
    choose,
    game_app,
    make_app,
    open_saves,
    refused,
    settled,
    submit,
    until,
)
from vwtui.store.rated import rated_under_way
from vwtui.store.saves import list_saves


async def answer(pilot, button):
    await until(pilot, "you must resign it")
    await pilot.click(f"#{button}")


async def test_quick_match_asks_to_go_on_or_to_resign(database):
    saved(database, "quick", 7, against())
    async with make_app().run_test(size=SMALL, notifications=True) as pilot:
        await until(pilot, "Quick match    A rated game is under way")
        for button in ("cancel", "resume"):
            await at_rest(pilot)
            await choose(pilot, "quick")
            await answer(pilot, button)
        await settled(pilot)
        assert (pilot.app.live.game.tick, counted(database)) == (7, [])
        await at_rest(pilot)
        await pilot.press("m")
        await until(pilot, "Daily map")
        await at_rest(pilot)
        await choose(pilot, "quick")
        await answer(pilot, "resign")
        await settled(pilot)
        assert pilot.app.live.game.tick == 0
        await until(pilot, "Resigned: rated ")
    assert counted(database) == LOST
    assert rated_under_way(database).info.name == "virus-1"


@pytest.mark.parametrize(
    ("button", "tick", "results", "saves"), [("resume", 12, [], 1), ("resign", 2, LOST, 2)]
)
async def test_a_rewind_is_free_but_taking_over_asks(database, button, tick, results, saves):
    async with game_app(against(), ticks=12).run_test(size=SMALL, notifications=True) as pilot:
        await settled(pilot)
        first = pilot.app.live
        await pilot.press("r")
        await until(pilot, "Watching is free")
        await pilot.press("b")
        await answer(pilot, button)
        await until(pilot, lambda: pilot.app.live not in (first, None))
        await settled(pilot)
        assert pilot.app.live.game.tick == tick
        await until(pilot, " unrated \n" if results else " rated \n")
    assert (counted(database), len(list_saves(database))) == (results, saves)


async def test_the_saves_screen_asks_before_an_export_or_a_deletion(database):
    saved(database, "quick", 7, against())
    async with make_app(open_saves).run_test(size=SMALL) as pilot:
        await until(pilot, "quick")
        for key, button in (("e", "cancel"), ("d", "cancel"), ("d", "resign")):
            await at_rest(pilot)
            assert counted(database) == []
            await pilot.press(key)
            await answer(pilot, button)
        await until(pilot, "Nothing is saved yet")
    assert counted(database) == LOST


async def test_its_name_is_refused_to_another_game(database):
    saved(database, "quick", 7, against())
    saved(database, "other", 1)
    async with make_app(open_saves).run_test(size=SMALL) as pilot:
        await until(pilot, "other")
        await pilot.press("r")
        await submit(pilot, "new name", "quick")
        await refused(pilot, "choose another name")


async def test_a_window_that_has_been_overtaken_closes_the_game(database):
    async with game_app(against(), "quick").run_test(size=SMALL, notifications=True) as pilot:
        await settled(pilot)
        Sitting.resume(database, "quick").play(5).save()
        await pilot.press(".")
        await until(pilot, "has gone on in another window")
        await until(pilot, "tick 5: quick")
    assert len(list_saves(database)) == 1 and rated_under_way(database)


def test_picture_of_the_question(snap_compare, database):
    saved(database, "virus-4", 7, against("level3:hornet"))

    async def ask(pilot):
        await until(pilot, "is under way")
        await choose(pilot, "quick")
        await until(pilot, "Go on with it")

    assert snap_compare(make_app(), terminal_size=SMALL, run_before=ask)
