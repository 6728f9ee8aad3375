"""The puzzle screen. No test here depends on what a shipped puzzle holds."""

from contextlib import asynccontextmanager
from datetime import date
from types import SimpleNamespace

import pytest

from tests.mining.positions import battle_of
from tests.store.saving import sql
from tests.ui.driver import (
    SMALL,
    at_rest,
    choose,
    make_app,
    refused,
    screen_text,
    submit,
    until,
)
from tests.ui.virus.hands import click, click_on
from vwtui.games.virus.analysis.puzzles import Puzzle, puzzle, puzzle_of, puzzles, why_failed
from vwtui.games.virus.rules.orders import Attack, Send, SetMood
from vwtui.store.puzzles import PuzzleEvent, PuzzleHistory, add_event
from vwtui.store.results import list_results
from vwtui.store.saves import list_saves
from vwtui.ui.screens import challenges
from vwtui.ui.screens.guard import GuardedScreen
from vwtui.ui.virus.puzzle import screen
from vwtui.ui.virus.puzzle.answer import next_step
from vwtui.ui.virus.puzzle.screen import PuzzleScreen, play_puzzle

DAY = next(day for n in range(1, 29) if puzzle_of(day := date(2027, 1, n)).number > 3)
TODAYS = puzzle_of(DAY)


@pytest.fixture(autouse=True)
def fixed_day(monkeypatch):
    for module in (screen, challenges):
        monkeypatch.setattr(module, "today", lambda: DAY)


@asynccontextmanager
async def solving(chosen, **options):
    app = make_app(lambda app: play_puzzle(app, chosen))
    async with app.run_test(size=SMALL, **options) as pilot:
        await new_try(pilot)
        yield pilot


async def new_try(pilot, last=None):
    app = pilot.app
    await until(pilot, lambda: isinstance(app.screen, PuzzleScreen) and app.screen is not last)
    await at_rest(pilot)
    await until(pilot, "One tick")
    assert app.live.game.tick == 0 and app.live.clock.paused


def hurry(app, commands=()):
    """Play the try to its end with these commands, as fast as can be."""
    live = app.live
    while not live.game.outcome:
        for tick, orders in commands:
            if tick == live.game.tick:
                assert not live.order(0, orders)
        live.step([()] * len(live.game.seats))
    app.screen.show()


async def kept(pilot, database, kinds):
    await until(pilot, lambda: [e.kind for e in PuzzleHistory.read(database)] == kinds.split())


async def test_a_failed_try_says_why_and_a_win_leads_to_the_next_unsolved_puzzle(database):
    add_event(database, PuzzleEvent(2, DAY, "solve"))
    async with solving(None) as pilot:
        app, first = pilot.app, pilot.app.screen
        assert f"Puzzle 1 of {len(puzzles())}" in screen_text(app)
        hurry(app)
        await until(pilot, f"Not solved. {why_failed(app.live.game)[:40]}")
        await at_rest(pilot)
        assert app.screen is first
        await pilot.press("r")
        await new_try(pilot, first)
        hurry(app, puzzle(1).solution)
        await until(pilot, "Next: puzzle 3")
        await pilot.press("enter")
        await until(pilot, "Puzzle 3 of")
        await kept(pilot, database, "solve try try solve")
        await at_rest(pilot)
        await pilot.press("#")
        for typed, why in (("two", "type a number"), ("0", "there is no puzzle 0")):
            await submit(pilot, "Pick a puzzle", typed)
            await refused(pilot, why)
        await submit(pilot, "Pick a puzzle", "2")
        await until(pilot, "Puzzle 2 of")
    assert not list_saves(database) and not list_results(database)


async def test_the_answer_can_be_followed_with_the_mouse_alone_and_earns_no_streak(database):
    async with solving(TODAYS) as pilot:
        app, first = pilot.app, pilot.app.screen
        await click_on(pilot, "i Hint")
        await until(pilot, TODAYS.hint[:40])
        await at_rest(pilot)
        await click_on(pilot, "i Answer")
        await until(pilot, "does not count for your")
        await pilot.click("#yes")
        await new_try(pilot, first)
        board, app.live.clock.speed = app.screen.board, 64
        for count, (tick, orders) in enumerate(TODAYS.solution, 1):
            if tick > board.game.tick:
                await until(pilot, f"Wait until tick {tick}")
                await click_on(pilot, "Space Run")
            await until(pilot, f"Answer, {count} of {len(TODAYS.solution)}. Now")
            assert (board.game.tick, app.live.clock.paused) == (tick, True)
            assert [
                each.order for each in board.controls.drawn_orders if each.look == "suggested"
            ] == orders
            for order in orders:
                await click(pilot, board, order.cell)
                if isinstance(order, SetMood):
                    await pilot.click(f"#{order.mood.lower()}")
                else:
                    await click(pilot, board, order.target, button=1 + 2 * isinstance(order, Send))
        await until(pilot, "no more to do")
        await click_on(pilot, "Space Run")
        await until(pilot, "solved with the answer")
        await kept(pilot, database, "hint answer try daily")


def test_an_answer_that_repeats_a_send_asks_for_it_twice_and_says_when_it_is_too_late():
    cells = [[0, 0, "Red", 80, "Happy", 10, 1], [3, 0, "Blue", 35, "Happy", 10, 1]]
    twice = Puzzle(1, "half", 1, 3, 1, cells, [], [], [[0, [0], 1, 0.5]] * 2)
    battle = battle_of(twice)
    for told in ("1 of 2. Now send half of your 80", "2 of 2. Now send half of your 40"):
        assert told in next_step(twice, battle)[0]
        battle.apply(0, Send(0, 1, 0.5))
    assert next_step(twice, battle)[0].startswith("Answer: there is no more to do")
    (late := battle_of(twice)).step([[], []])
    assert next_step(twice, late)[0].startswith("The answer no longer wins")


async def test_the_daily_dialog_has_todays_puzzle_and_its_line_remembers_a_quit(
    database, monkeypatch
):
    monkeypatch.setattr(challenges.DailyDialog, "on_mount", lambda _: None)  # no bots set times
    async with solving(TODAYS) as pilot:
        await pilot.press("i", ".")
        await kept(pilot, database, "hint try")
    line = f"vwtui puzzle {TODAYS.number}, {DAY}: solved on try 2, one hint, 1-day streak"
    async with make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "daily")
        await until(pilot, "Streak: 0 days. Solved in all: 0.")
        await pilot.click("#play_todays")
        await new_try(pilot)
        hurry(pilot.app, TODAYS.solution)
        await until(pilot, line)
        await pilot.click("#copy")
        await until(pilot, lambda: pilot.app.clipboard == line and pilot.app.screen.query("#menu"))
        await kept(pilot, database, "hint try try daily")
        await pilot.click("#menu")
        await at_rest(pilot)
        await choose(pilot, "daily")
        await until(pilot, "Streak: 1 day. Solved in all: 1.")
        pilot.app.copy_to_clipboard("")
        await pilot.click("#copy_puzzle")
        await until(pilot, lambda: pilot.app.clipboard == line)
        await pilot.click("#play_puzzle")
        await until(pilot, "Puzzle 1 of")


async def test_a_double_press_gives_only_the_hint_but_another_windows_answer_counts(
    database, monkeypatch
):
    monkeypatch.setattr(GuardedScreen, "REST_SECONDS", 60)
    async with solving(TODAYS) as pilot:
        for _ in range(2):
            await pilot.press("i")
            await at_rest(pilot)
        assert not pilot.app.screen.is_modal
        await kept(pilot, database, "hint")
        add_event(database, PuzzleEvent(TODAYS.number, DAY, "answer"))
        hurry(pilot.app, TODAYS.solution)
        await until(pilot, "solved with the answer")


@pytest.mark.parametrize("trouble", ["reading", "writing"])
async def test_a_puzzle_plays_on_when_the_database_fails(database, db_path, trouble):
    if trouble == "reading":
        db_path.write_text("my diary " * 200)
    else:
        add_event(database, PuzzleEvent(9, DAY, "try"))
        refuse = "BEFORE INSERT ON puzzle_events BEGIN SELECT RAISE(ABORT, 'no'); END"
        sql(db_path, f"CREATE TRIGGER refuse {refuse}")
    async with solving(puzzle(1), notifications=True) as pilot:
        hurry(pilot.app, puzzle(1).solution)
        await until(pilot, "Next: puzzle 2")
        await until(pilot, "Your puzzles are not saved")
        assert screen_text(pilot.app).count("not saved") == 1


def test_picture_of_an_answer_beside_the_rivals_plan(snap_compare, monkeypatch):
    cells = [
        {"name": "home", "x": -4, "y": 0, "colour": "Red", "viruses": 60},
        {"name": "prize", "x": -1.5, "y": 1.5, "viruses": 12, "mark": "capture"},
        {"name": "rival", "x": 1, "y": -0.5, "colour": "Blue", "viruses": 40},
    ]
    document = {"rules": "swarm", "objective": "capture", "ticks": 8, "opponent": "idle"}
    document |= {"cells": cells, "orders": [{"tick": 2, "cell": "rival", "attack": "prize"}]}
    solution = [(0, [Send(0, 1, 0.5)]), (3, [Attack(0, 1)])]
    own = SimpleNamespace(number=1, difficulty=2, document=document, solution=solution)
    monkeypatch.setattr(screen, "puzzles", lambda: range(200))
    app = make_app(
        lambda app: screen.show_game(app, PuzzleScreen(own, screen.Progress(app), "answer"))
    )
    assert snap_compare(app, terminal_size=SMALL, run_before=new_try)


async def test_the_usual_advice_and_defence_do_not_give_a_puzzle_away():
    keeping = next(each for each in puzzles() if each.document["objective"] == "survive")
    async with solving(keeping) as pilot:
        await until(pilot, "You are Red. The rival will do")
        assert pilot.app.screen.board.controls.falling and "Defend" not in screen_text(pilot.app)
        await pilot.press("d")
        await until(pilot, "the defense is yours to find")
