import pytest
from textual.geometry import Offset

from tests.games.virus.fields import spot
from tests.ui.driver import LARGE, SMALL, person_setup, screen_text, step, until
from tests.ui.virus.hands import SIEGE, click, drag, map_setup, place_of, playing
from vwtui.games.virus.rules.orders import Attack, TimedOrder
from vwtui.ui.virus.drawn_orders import MOST_PLANNED, rivals_plan
from vwtui.ui.widgets.map_view import MapView


def holdings(board):
    return [(cell.colour, cell.viruses) for cell in board.game.cells]


def destination(board, cell):
    return board.game.cells[cell].dx, board.game.cells[cell].dy


async def test_clicks_reinforce_attack_and_turn_busy():
    async with playing() as (pilot, board):
        await click(pilot, board, 1, 0)
        assert holdings(board)[:2] == [("Red", 52), ("Red", 0)]
        await click(pilot, board, 0)
        await pilot.hover(board.field, place_of(board, 2))
        await until(pilot, "» captures with 24")
        await click(pilot, board, 2, 2, 2)
        assert (*holdings(board)[2], board.game.cells[2].mood) == ("Red", 4, "Busy")
        assert "Events" not in screen_text(pilot.app)  # neither deed is news
        assert board.game.tick == 0


async def test_clicks_that_arrive_together_each_see_what_the_last_one_did():
    async with playing() as (pilot, board):
        for cell in (1, 0, 0, 2, 2, 2):
            board.post_message(MapView.Clicked(Offset(*place_of(board, cell)), adding=False))
        await until(pilot, lambda: board.game.cells[2].mood == "Busy")


async def test_a_click_on_the_ground_moves_there():
    async with playing() as (pilot, board):
        await click(pilot, board, 0, (30, 17))
        assert board.field.camera.to_character(*destination(board, 0)) == (30, 17)
        assert screen_text(pilot.app).splitlines()[18][30] == "×"


async def test_a_refused_order_says_why_and_keeps_the_selection():
    async with playing() as (pilot, board):
        before = holdings(board)
        for cells, why in (
            ([3], "not yours"),
            ([1, 3], "Refused: out of range"),
            ([1], "Cannot turn Busy: needs 20 viruses, has 12"),
        ):
            await click(pilot, board, *cells)
            await until(pilot, why)
        assert holdings(board) == before and board.controls.selected == [1]


async def test_a_mood_keeps_the_selection_until_an_own_cell_is_clicked():
    async with playing(map_setup(*SIEGE, rules="swarm")) as (pilot, board):
        await click(pilot, board, 0)
        await pilot.press("3")
        assert board.controls.selected == [0]
        await click(pilot, board, 4)  # the missions' hints go on with "select this one"
        assert board.controls.selected == [4] and not board.game.swarms
        await pilot.press("2")
        await click(pilot, board, 2)
        assert [(swarm.source, swarm.target) for swarm in board.game.swarms] == [(4, 2)]


async def test_a_maps_timed_orders_are_drawn_in_any_game_but_only_the_next_few():
    async with playing(map_setup(*SIEGE, rules="swarm"), size=LARGE) as (pilot, board):
        plan = [TimedOrder(tick, "Blue", Attack(5, 1)) for tick in range(20, 2, -1)]
        board.game.timed_orders = tuple(plan)
        board.show()
        await until(pilot, "(all at 3)")
        assert len(rivals_plan(board.game)) == MOST_PLANNED


async def test_the_narrowest_window_cuts_no_panel_and_wraps_no_result():
    async with playing(map_setup(*SIEGE, rules="swarm")) as (pilot, _):
        await pilot.resize_terminal(48, 40)
        await until(pilot, "the largest attack")
        assert screen_text(pilot.app).count("select a cell") == 3
        await pilot.resize_terminal(*SMALL)
        await pilot.press("ctrl+g")
        await until(pilot, "Give up")
        await pilot.press("y")
        await until(pilot, "Cells    Taken    Lost    Points")
        await pilot.resize_terminal(48, 40)
        await until(pilot, "Cells Taken Lost   Points")


async def test_the_mood_panel_gives_costs_reasons_and_buttons():
    async with playing() as (pilot, board):
        assert screen_text(pilot.app).count("select a cell") == 3
        await click(pilot, board, 1)
        assert screen_text(pilot.app).count("needs 20") == 3
        await pilot.press("escape")
        await click(pilot, board, 0)
        assert screen_text(pilot.app).count("costs 20") == 3
        await pilot.click("#stoic")
        await click(pilot, board, 0)
        assert "already Stoic" in screen_text(pilot.app)
        await pilot.press("2")
        await until(pilot, lambda: board.game.cells[0].mood == "Angry")


async def test_a_box_selects_many_and_they_attack_together():
    async with playing() as (pilot, board):
        await drag(pilot, board, (0, 0), (place_of(board, 2)[0] - 5, 20))
        assert sorted(board.controls.selected) == [0, 1]
        await click(pilot, board, 2)
        assert holdings(board)[:3] == [("Red", 0), ("Red", 0), ("Red", 24)]


@pytest.mark.parametrize("cancel", ["escape", "right click"])
async def test_a_supply_line_runs_until_cancelled(cancel):
    async with playing() as (pilot, board):

        async def cancel_at(cell):
            if cancel == "escape":
                await pilot.hover(board.field, place_of(board, cell))
                await pilot.press("escape")
            else:
                await click(pilot, board, cell, button=3)
            await pilot.pause()

        await drag(pilot, board, place_of(board, 1), place_of(board, 0))
        await step(pilot, 2)
        assert holdings(board)[:2] == [("Red", 61), ("Red", 3)]
        await click(pilot, board, 1)
        await cancel_at(1)
        assert board.controls.selected == [] and board.game.supply_lines == {1: 0}
        await cancel_at(1)
        assert board.game.supply_lines == {}


async def test_every_order_can_be_given_by_keys_alone():
    async with playing() as (pilot, board):
        await pilot.press("tab", "l", "up", "enter")
        await until(pilot, lambda: board.game.supply_lines == {1: 0})
        await pilot.press("down", "c")
        await until(pilot, lambda: not board.game.supply_lines)
        await pilot.press("v", "up", "v", "g", "up", "up", "enter")
        await until(pilot, "2 cells on the move")
        (x0, y0), (x1, y1) = destination(board, 0), destination(board, 1)
        assert (x0, x1) == (-4, -4) and y0 > 1.25 and y0 - y1 == pytest.approx(2.5)
        await pilot.press("a", "right", "enter", "enter", "3")
        await until(pilot, lambda: board.game.cells[2].mood == "Stoic")


async def test_tab_goes_on_with_the_cell_that_was_sent_to():
    async with playing() as (pilot, board):
        await pilot.press("tab", "up", "enter", "tab")
        assert board.controls.selected == [0]
        await pilot.press("1", "tab")
        assert board.controls.selected == [1]


async def test_the_keys_reach_every_cell_of_a_heap():
    heap = spot(0, 0, "Red"), spot(0, 0, "Blue"), spot(0, 0), spot(0, 0)
    async with playing(map_setup(*heap, rules="classic")) as (pilot, board):
        await pilot.press("tab")
        reached = set()
        for _ in range(3):
            await pilot.press("n")
            reached.add(board.controls.pointed)
        assert reached == {1, 2, 3}


async def test_a_click_lands_on_the_cell_that_is_drawn_under_it():
    """Each cell's count is its own, and is looked for on the screen itself."""
    places = [(-5, 0), (0, 3), (0.9, 2.4), (5, -2), (2, -3)]
    cells = [spot(x, y, "Red", viruses=111 * n) for n, (x, y) in enumerate(places, 1)]
    async with playing(map_setup(*cells, spot(-2, -3, "Blue"))) as (pilot, board):
        for change in ((), ("z", "z"), ("shift+right", "K"), LARGE, ("x", "x", "x"), SMALL, ("0",)):
            await (pilot.resize_terminal if change in (LARGE, SMALL) else pilot.press)(*change)
            await pilot.pause()
            width, hits = board.field.size.width, 0
            for cell in range(len(cells)):
                for y, line in enumerate(screen_text(pilot.app).splitlines()[1:-2], 1):
                    if (x := line.find(str(111 * (cell + 1)), 0, width)) >= 0:
                        await pilot.click(offset=(x + 1, y))
                        await until(pilot, lambda: board.controls.selected)
                        assert board.controls.selected == [cell], change
                        await pilot.press("escape")
                        hits += 1
            assert hits, change


@pytest.mark.parametrize("options", [{"cells": 2000}, {"teams": 4}, {"rules": "classic"}])
async def test_the_whole_field_fits_by_default(options):
    async with playing(person_setup(opponent="idle", **options)) as (_, board):
        area = board.field.size.region
        assert all(area.contains(*place_of(board, cell.id)) for cell in board.game.cells)


async def test_an_attack_flies_and_then_the_map_rests():
    async with playing() as (pilot, board):
        pilot.app.animation_level = "full"
        painted = []
        paint = board.field.paint

        def watch(canvas):
            paint(canvas)
            painted.append("●" in "".join(map("".join, canvas.chars)))

        board.field.paint = watch
        await click(pilot, board, 0, 2)
        await until(pilot, lambda: True in painted and not painted[-1])


def next_move(game):
    """A simple plan: turn Busy, else capture, else pass everything toward the rival."""
    view = game.view(0)
    for cell in view.mine:
        if cell.mood == "Happy" and cell.viruses >= 20:
            return cell.id, cell.id
        for target in sorted(view.targets(cell), key=lambda c: c.distance(view.rivals[0])):
            if cell.viruses > target.strength + 20:
                return cell.id, target.id
    return None


@pytest.mark.parametrize("hands", ["mouse", "keys"])
async def test_a_whole_game_to_victory_and_a_rematch(hands):
    async with playing(person_setup(opponent="idle", cells=4)) as (pilot, board):
        controls = board.controls
        while board.game.outcome is None:
            move = next_move(board.game)
            if move is None:
                await step(pilot, 4)
            elif hands == "mouse":
                await click(pilot, board, *move)
            else:
                while controls.selected != [move[0]]:
                    await pilot.press("tab")
                while controls.pointed != move[1]:
                    await pilot.press("n")
                await pilot.press("enter")
                await pilot.pause()
        await until(pilot, "Victory")
        assert "Red is the last side with a cell" in screen_text(pilot.app)
        await pilot.press("enter")
        await until(pilot, "Tick 0")
        assert pilot.app.screen.board.setup == board.setup
