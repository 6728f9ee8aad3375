"""The shell around a game: menu, forms, saves, replay, and what goes wrong in them."""

import asyncio
import sqlite3
import sys
from contextlib import asynccontextmanager, closing

import pytest
from rich.cells import cell_len
from textual import events

from tests.games.virus.fields import spot
from tests.store.saving import journaled
from tests.ui.driver import (
    SMALL,
    at_rest,
    choose,
    make_app,
    open_saves,
    person_setup,
    screen_text,
    settled,
    step,
    submit,
    until,
)
from tests.ui.virus.hands import click, keep, map_setup, playing
from tests.windows import NO_LINKS, skip_on_windows
from vwtui.games import TITLES
from vwtui.match.setup import Setup
from vwtui.store.database import Database
from vwtui.store.saves import list_saves, open_save
from vwtui.store.writer import SaveWriter
from vwtui.text import printable
from vwtui.ui.resume import resume
from vwtui.ui.running import CRASHED
from vwtui.ui.screens.replay import ReplayScreen, Timeline, watch_replay
from vwtui.ui.screens.saves import SavesScreen


def ticks_saved():
    return {save.name: save.tick for save in list_saves(Database())}


@asynccontextmanager
async def running(opening=None):
    async with make_app(opening).run_test(size=SMALL, notifications=True) as pilot:
        await pilot.pause()
        yield pilot


async def test_a_game_from_the_menu_has_the_chosen_settings_and_waits():
    async with running() as pilot:
        assert "Continue" not in screen_text(pilot.app)
        await choose(pilot, "new:virus")
        await until(pilot, "Opponent")
        await pilot.press(*["up"] * 8, "right", "down", "down", "left", "down", *"1x", "enter")
        await until(pilot, "cells must be a whole number, not '1x'")
        await pilot.press("backspace", "2", *["down"] * 3, "7", "enter")
        await settled(pilot)
        setup = pilot.app.live.match.setup
        assert (setup.seed, setup.settings["cells"], setup.settings["rules"]) == (7, 12, "classic")
        assert setup.entrants[1].bot == "level4"
        assert "PAUSED  Tick 0" in screen_text(pilot.app)
        await pilot.press("space")
        await until(pilot, lambda: pilot.app.live.match.game.tick > 0)


@pytest.mark.parametrize("game", TITLES)
async def test_the_same_keys_step_help_rewind_and_branch_in_every_game(game):
    async with playing(person_setup(game), name="first") as (pilot, _):
        await step(pilot, 2)
        await pilot.press("plus", "z", "x", "0", "tab", "escape", "question_mark")
        await until(pilot, "Keys in every game")
        await pilot.press("escape")
        await until(pilot, "Tick 2 2×")
        await pilot.press("r")
        await until(pilot, lambda: isinstance(pilot.app.screen, ReplayScreen))
        await at_rest(pilot)
        await pilot.press("home", "full_stop")
        replay = pilot.app.screen
        replay.action_take_over()
        replay.action_take_over()  # a bouncing key makes one branch
        await until(pilot, lambda: pilot.app.live.autosave.name == "first-2")
    assert ticks_saved() == {"first": 2, "first-2": 1}


async def test_continue_comes_back_to_the_same_game_and_the_same_screen():
    async with playing(map_setup(opponent="normal")) as (pilot, board):
        await pilot.press("tab", "l", "up", "enter")
        await step(pilot, 2)
        await pilot.press("plus", "z", "tab")
        left, match = screen_text(pilot.app).splitlines(), pilot.app.live.match
        await pilot.press("m")
        await until(pilot, "tick 2: virus-1")
    async with running() as pilot:
        await pilot.press("enter")
        await settled(pilot)
        assert screen_text(pilot.app).splitlines()[0] == left[0]
        assert pilot.app.screen.board.remember() == board.remember()
        await step(pilot, 5)
        for _ in range(5):
            match.play_turn()
        assert pilot.app.live.match.snapshot() == match.snapshot()


async def test_a_small_window_gets_a_notice_and_holds_the_game():
    async with playing(paused=False) as (pilot, board):
        await pilot.resize_terminal(40, 10)
        await until(pilot, "too small")
        assert not pilot.app.screen.clock.is_running
        tick = board.game.tick
        await pilot.press("tab", "space")
        assert not board.controls.selected
        await pilot.resize_terminal(*SMALL)
        await until(pilot, lambda: board.game.tick > tick)
        assert "too small" not in screen_text(pilot.app)


async def test_being_knocked_out_is_a_defeat_that_can_be_watched_on():
    cells = spot(0, 0, "Red"), spot(2, 0, "Blue", viruses=500), spot(20, 9, "Green")
    async with playing(map_setup(*cells, opponent="normal")) as (pilot, board):
        await pilot.press("plus", "plus", "plus", "space")
        await until(pilot, "Defeat")
        tick = board.game.tick
        await pilot.click("#watch")
        await until(pilot, lambda: board.game.tick > tick)


async def test_saving_under_a_name_in_use_asks_first():
    keep("old", ticks=9)
    async with playing() as (pilot, _):
        for reply, expected in (("enter", {"old": 9, "virus-1": 0}), ("y", {"old": 0})):
            await pilot.press("s")
            await submit(pilot, "under this name", "old")
            await until(pilot, "Replace it for good?")
            await pilot.press(reply)
            await until(pilot, lambda expected=expected: ticks_saved() == expected)


async def test_rename_export_delete_and_import(tmp_path):
    keep("old", ticks=3)
    file = str(tmp_path / "my game.json")
    async with running(open_saves) as pilot:
        await until(pilot, "old")
        await pilot.press("r")
        await submit(pilot, "new name", "new")
        await until(pilot, lambda: not pilot.app.screen.is_modal)  # its prompt says "new" too
        await until(pilot, " new ")
        await at_rest(pilot)
        await pilot.press("e")
        await submit(pilot, "The file to write", file)
        await until(pilot, "Exported")
        for reply, left in (("enter", {"new": 3}), ("y", {})):
            await at_rest(pilot)
            await pilot.press("d")
            await until(pilot, "Delete 'new' for good?")
            await pilot.press(reply)
            await until(pilot, lambda left=left: ticks_saved() == left)
        await at_rest(pilot)
        await pilot.press("i")
        await submit(pilot, "to read", file)
        await until(pilot, "Virus Wars")
        await at_rest(pilot)
        await pilot.press("enter")
        await until(pilot, "Tick 3")


@pytest.mark.parametrize("name", ["[/red]x", "$a '\" [b", "病🦠\x1b[31m\a\n!"])
async def test_odd_names_are_shown_as_text(name):
    keep(name)

    async def shown(width=80):
        await until(pilot, printable(name)[:8])
        lines = screen_text(pilot.app).split("\n")
        assert [cell_len(line) for line in lines] == [width] * 24
        assert "\x1b" not in "".join(lines)

    async with running() as pilot:
        await shown()
        await choose(pilot, "saves")
        await until(pilot, "Result")
        await shown()
        await pilot.press("d")
        await until(pilot, "for good?")
        await pilot.press("escape", "enter")
        await settled(pilot)
        await pilot.resize_terminal(160, 24)  # the top line has room for the name
        await shown(160)


async def test_a_failed_save_is_reported_and_play_goes_on(db_path):
    skip_on_windows(NO_LINKS)
    async with playing(notifications=True) as (pilot, board):
        await step(pilot)
        await until(pilot, lambda: ticks_saved() == {"virus-1": 1})
        journal = db_path.with_name(f"{db_path.name}-journal")
        journal.symlink_to(db_path.parent / "nowhere" / "journal")  # no write works, even for root
        await click(pilot, board, 0, 2)
        await until(pilot, "NOT SAVED")
        await step(pilot)
        await pilot.press("q")
        await until(pilot, "Leave anyway")
        assert ticks_saved() == {"virus-1": 1}
        journal.unlink()
        await pilot.press("n", "m")
        await until(pilot, "tick 2: virus-1")


async def test_a_file_that_is_no_database_is_named_and_left_alone(db_path):
    db_path.write_text("my diary " * 200)
    async with running() as pilot:
        await until(pilot, "Saves cannot be opened")
        await choose(pilot, "new:virus")
        await pilot.press("enter")
        await until(pilot, "Not saved")
        pilot.app.clear_notifications()  # with a long path they reach the status line
        await until(pilot, "NOT SAVED")
    assert db_path.read_text() == "my diary " * 200


async def test_a_damaged_latest_snapshot_falls_back_and_says_so(db_path):
    keep("hurt", ticks=30)
    with closing(sqlite3.connect(db_path)) as connection, connection:
        connection.execute("UPDATE snapshots SET data = x'00' WHERE tick = 30")
    async with running(lambda app: resume(app, "hurt")) as pilot:
        await until(pilot, "Tick 25")
        await until(pilot, "damaged")


@pytest.mark.parametrize(("reply", "runs"), [("enter", False), ("y", True)])
async def test_a_save_runs_an_outside_bot_only_on_a_yes(tmp_path, reply, runs):
    proof = tmp_path / "ran"
    command = f"exec:{sys.executable} -c \"open(r'{proof}', 'w')\""
    SaveWriter(Database(), map_setup(opponent=command), "theirs").write(
        journaled(map_setup()).journal.progress()
    )
    async with running(lambda app: resume(app)) as pilot:
        await until(pilot, "Run an outside bot?")
        assert not proof.exists()
        await pilot.press(reply)
        await settled(pilot)
        await step(pilot)
    assert proof.exists() == runs


async def test_scrubbing_a_replay_of_bots_and_taking_over_a_seat():
    keep("bots", ticks=60, setup=Setup.for_bots("virus", 1, {}, ["idle", "random"]))
    original = open_save(Database(), "bots")
    async with running(lambda app: watch_replay(app, "bots", 0)) as pilot:
        await until(pilot, "Take over")
        await pilot.click(Timeline, (79, 0))
        await until(pilot, "Tick 60")
        await pilot.mouse_down(Timeline, (5, 0))
        await pilot.hover(Timeline, (39, 0))
        await pilot.mouse_up(Timeline, (39, 0))
        await until(pilot, "Tick 30")
        await pilot.press("comma", "comma", "full_stop", "b")
        await until(pilot, "Play as")
        await pilot.press("down", "enter")
        await settled(pilot)
        assert pilot.app.screen.board.controls.colour == "Blue"
        await pilot.press("m")
        await until(pilot, "Saved games")
        await choose(pilot, "saves")
        await until(pilot, "bots-2 ↳ bots @29")
    assert open_save(Database(), "bots") == original


async def test_an_impatient_enter_opens_one_campaign():
    async with running() as pilot:
        menu = pilot.app.screen.query_one("OptionList")
        for _ in range(3):
            menu.action_select()
        await until(pilot, "Airborne")
        await pilot.app.workers.wait_for_complete()
        await pilot.press("escape")
        await until(pilot, "Saved games")


async def test_the_theme_is_kept():
    async with running() as pilot:
        await pilot.press("t")
    assert make_app().theme == "light"


@pytest.mark.parametrize("turns_of_the_loop", range(1, 40, 3))
async def test_quitting_while_help_opens_is_no_crash(turns_of_the_loop):
    async with running() as pilot:
        pilot.app.screen.action_help("zombies")
        for _ in range(turns_of_the_loop):
            await asyncio.sleep(0)
        pilot.app.exit()
    assert pilot.app.return_code == 0


async def test_a_key_that_is_still_on_its_way_as_the_app_ends_is_dropped():
    app, late = make_app(), events.Key("x", "x")
    late._set_forwarded()
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "More")
        await app._close_all()  # the first step of Textual's ending
        app.post_message(late)
    assert app.return_code != CRASHED


async def test_a_click_on_the_list_of_saves_before_it_has_been_read_does_nothing():
    keep("slow")
    async with running() as pilot:
        saves = SavesScreen()
        async with saves._reloading:
            await pilot.app.push_screen(saves)
            await until(pilot, lambda: saves._table.size)
            await pilot.click(saves._table, (5, 0))
        await until(pilot, "Result")
