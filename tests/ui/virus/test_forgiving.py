"""Taking an order back, and sending just enough."""

from dataclasses import replace

import pytest

from tests.ui.driver import make_app, screen_text, settled, step, until
from tests.ui.virus.hands import blue_sends, click, click_on, in_the_air, playing, siege
from vwtui.match.ladder import quick_match
from vwtui.store.database import Database
from vwtui.store.results import list_results
from vwtui.ui.resume import resume


@pytest.mark.parametrize("hands", ["key", "button"])
async def test_paused_orders_are_taken_back_latest_first(hands):
    async with siege() as (pilot, board):
        states = [board.game.dump()]
        for cells in ((0, 2), (4, 1)):
            await click(pilot, board, *cells)
            states.append(board.game.dump())
        for before in states[1::-1]:
            await (pilot.press("u") if hands == "key" else click_on(pilot, "Undo"))
            await until(pilot, lambda before=before: board.game.dump() == before)
        assert "Undo" not in screen_text(pilot.app)
        await click(pilot, board, 0, 2)
        await step(pilot)
        await pilot.press("u")
        await until(pilot, "Nothing to undo")
        assert in_the_air(board) == [(0, 2, 90)]


async def test_a_quick_match_says_rated_all_through_and_an_undo_leaves_it_so():
    async with playing(quick_match("virus", 0), name="quick") as (pilot, _):
        await pilot.press("tab", "1", "u")
        await until(pilot, "taken back")
        await step(pilot)
        assert screen_text(pilot.app).split("\n")[0].endswith(" rated ")
        pilot.app.live.close()
    async with make_app(lambda app: resume(app, "quick")).run_test() as pilot:
        await settled(pilot)
        await until(pilot, " rated \n")
        await pilot.press("ctrl+g")
        await until(pilot, "Give up")
        await pilot.press("y")
        await until(pilot, "Your next match")
    assert [result.kind for result in list_results(Database())] == ["rated"]


async def test_any_other_game_says_unrated():
    async with playing(replace(quick_match("virus", 0), rated=False)) as (pilot, _):
        await until(pilot, " unrated \n")


@pytest.mark.parametrize("hands", ["key", "button"])
async def test_just_enough_takes_the_cell_with_one_virus_and_holds_for_one_order(hands):
    async with siege() as (pilot, board):
        await pilot.press("a")
        await (pilot.press("e") if hands == "key" else click_on(pilot, "Enough"))
        await until(pilot, "✓ Enough")
        await click(pilot, board, 2)
        # It holds 12 behind 10, and its defense gains 1 between the two landings.
        assert in_the_air(board) == [(1, 2, 5), (0, 2, 19)] and board.controls.amount == "all"
        await step(pilot, 4)
        assert board.game.cells[2].viruses == 1
        assert board.game.cells[2].colour == "Red"


async def test_just_enough_sends_nothing_if_it_is_too_few_or_not_needed():
    async with siege() as (pilot, board):
        await click(pilot, board, 1)
        await pilot.press("e")
        for target, why in ((2, "it takes 23, and the selection has 5"), (0, "it needs no help")):
            await click(pilot, board, target)
            await until(pilot, why)
        assert not board.game.swarms


async def test_just_enough_holds_a_cell_of_your_own():
    async with siege() as (pilot, board):
        await blue_sends(pilot, board, (3, 1))
        await pilot.press("e", "d", "enter")
        await step(pilot, 8)
        assert (board.game.cells[1].colour, board.game.cells[1].viruses) == ("Red", 1)
