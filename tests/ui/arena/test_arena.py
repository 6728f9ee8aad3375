import asyncio
from dataclasses import replace

import pytest
from textual.screen import Screen
from textual.widgets import Input

from tests.match import children
from tests.match.children import PATIENT, alive, breeder, family, python_bot
from tests.ui.driver import LARGE, SMALL, choose, make_app, screen_text, submit, until
from tests.windows import NO_CONFINEMENT, WINDOWS, skip_on_windows
from vwtui.bots import confinement
from vwtui.tournament.plan import Plan
from vwtui.tournament.report import Table
from vwtui.ui.arena.screen import ArenaScreen
from vwtui.ui.arena.tournament import ResultTable, TournamentScreen

STARTER = "from vwtui.games.virus.starter import turn"


def app_on(make_screen):
    async def opening(app):
        await app.push_screen(make_screen())

    return make_app(opening)


def fill_in(app, **values):
    for name, value in values.items():
        app.screen.lineup.query_one(f"#field-{name} Input", Input).value = str(value)


async def add_own_bot(pilot, typed):
    pilot.app.screen.lineup.query_one(".offer").focus()
    await pilot.press("home", "enter")
    await submit(pilot, "A Python file, or exec:", typed)


async def test_the_menu_leads_to_a_match_and_back_by_keyboard():
    app = make_app()
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "More")
        await choose(pilot, "arena")
        await until(pilot, "Playing (2)")
        await pilot.press("c", "w")
        assert "Nobody is playing" in [*app._notifications][-1].message
        await pilot.press("tab", "down", "enter", "enter", "down", "enter", "tab", "home", "enter")
        assert app.screen.lineup.bots == ["idle", "random"]
        await pilot.press("w")
        await until(pilot, lambda: app.live and app.live.match.game.tick > 0)
        assert app.live.match.setup.names == ["idle", "random"]
        await pilot.press("m")
        await until(pilot, "Playing (2)")


async def test_the_levels_in_their_styles_come_last():
    app = app_on(ArenaScreen)
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Playing (2)")
        await pilot.press("tab", "end", "enter")
        await until(pilot, "Playing (3)")
        assert app.screen.lineup.bots == ["level9", "level10", "level10:magpie"]


async def test_each_game_keeps_its_own_lineup():
    app = app_on(ArenaScreen)
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Playing (2)")
        await pilot.press("c", "right")
        await until(pilot, "Playing (23)")
        await pilot.press("right")
        await until(pilot, "Stage")
        await pilot.press("right")
        await until(pilot, "Playing (0)")


@pytest.mark.parametrize(
    ("values", "cause"),
    [({"games": "many"}, "games must be a whole number"), ({"map": "no.toml"}, "cannot read it")],
)
async def test_a_bad_setting_is_named_and_starts_nothing(values, cause):
    app = app_on(ArenaScreen)
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await until(pilot, "Playing (2)")
        fill_in(app, **values)
        await pilot.click("#tournament")
        await until(pilot, cause)
        assert isinstance(app.screen, ArenaScreen)


async def test_your_own_bot_plays_a_tournament_whose_games_can_be_watched(tmp_path):
    app = app_on(ArenaScreen)
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, "Playing (2)")
        await pilot.press("c", "tab", "down", "enter")
        await add_own_bot(pilot, "missing.py")
        await submit(
            pilot,
            "there is no bot file 'missing.py'",
            f"[/b]\x07={python_bot(tmp_path, STARTER + chr(10) + '1 / 0')}",
        )
        await until(pilot, r"[/b]\x07")
        fill_in(app, games=2, ticks=3, seed=1)
        await pilot.click("#tournament")
        if WINDOWS:
            await until(pilot, "cannot confine bots")
            await pilot.press("y")
        await until(pilot, "Finished: 2 of 2 games", 90)
        await until(pilot, r"idle v [/b]\x07")
        assert "ZeroDivisionError" in app.faults[0].message
        second = app.screen.results.records[1].fixture
        await pilot.press("shift+tab", "down", "enter")
        await until(pilot, lambda: app.live)
        setup = app.live.match.setup
        assert (setup.seed, setup.names) == (second.seed, ["[/b]\x07", "idle"])
        await pilot.press("m")
        await until(pilot, "Finished")


async def test_stopping_keeps_the_standings_and_a_small_window_shows_a_table_at_a_time():
    plan = Plan.make("virus", ["idle"] * 8, 1000, 1, {"ticks": 50})
    app = app_on(lambda: TournamentScreen(plan))
    async with app.run_test(size=SMALL) as pilot:
        await until(pilot, lambda: len(getattr(app.screen, "results", ())) > 0, 90)
        await pilot.press("s")
        await until(pilot, "Stopped: ")
        assert "95% interval" in screen_text(app)
        await pilot.press("tab")
        await until(pilot, "#8")
        assert "95% interval" not in screen_text(app)
        await pilot.click("#to-games")
        await until(pilot, " v idle-")
        await pilot.resize_terminal(*LARGE)
        await until(pilot, lambda: all(s in screen_text(app) for s in ("95%", "#8", "seats")))


async def enter_a_bot_that_writes(pilot, marker):
    await until(pilot, "Playing (2)")
    await add_own_bot(
        pilot, python_bot(marker.parent, f"def turn(view): open({str(marker)!r}, 'w')")
    )
    await until(pilot, "Playing (3)")
    fill_in(pilot.app, games=1, ticks=5)


async def test_its_bots_are_confined_in_the_tournament_and_when_a_game_is_played_again(tmp_path):
    skip_on_windows(NO_CONFINEMENT)
    marker = tmp_path / "marker"
    async with (app := app_on(ArenaScreen)).run_test(size=LARGE) as pilot:
        await enter_a_bot_that_writes(pilot, marker)
        await pilot.press("t")
        await until(pilot, "Finished: 3 of 3", 90)
        assert "It was confined" in app.faults[0].message
        await pilot.press("tab", "tab", "down", "enter")
        await until(pilot, lambda: app.live and any(app.live.match.errors), 60)
    assert not marker.exists()


async def test_where_bots_cannot_be_confined_they_run_only_on_a_yes(tmp_path, monkeypatch):
    monkeypatch.setattr(confinement, "obstacle", lambda: "that needs Linux")
    marker = tmp_path / "marker"
    async with (app := app_on(ArenaScreen)).run_test(size=SMALL) as pilot:
        await enter_a_bot_that_writes(pilot, marker)
        for answer, outcome in ("n", "Playing (3)"), ("y", "Finished: 3 of 3"):
            assert not marker.exists()
            await pilot.press("t")
            await until(pilot, "cannot confine bots")
            await pilot.press(answer)
            await until(pilot, lambda: "cannot confine" not in screen_text(app))
            await until(pilot, outcome, 90)
    assert marker.exists()


@pytest.mark.parametrize("keys", [("escape", "y"), ("q",)])
async def test_leaving_ends_the_games_under_way(tmp_path, keys):
    limits = replace(PATIENT, log_file=str(tmp_path / "pids"))
    plan = Plan.make("virus", [breeder(tmp_path, "time.sleep(600)"), "idle"], limits=limits)
    async with app_on(lambda: TournamentScreen(plan)).run_test(size=SMALL) as pilot:
        await until(pilot, (tmp_path / "pids").exists, 90)
        await pilot.press(*keys)
        await until(pilot, lambda: pilot.app.return_code == 0 or not alive(family(tmp_path)))
    await asyncio.to_thread(children.until, lambda: not alive(family(tmp_path)), 30)


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_how_the_arena_looks(snap_compare, size):
    async def pick(pilot):
        await until(pilot, "Playing (2)")
        await pilot.press("tab", "down", "enter")

    assert snap_compare(app_on(ArenaScreen), terminal_size=size, run_before=pick)


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_how_a_tournament_looks(snap_compare, tmp_path, size):
    bots = ["idle", python_bot(tmp_path, STARTER, "starter"), "idle"]
    plan = Plan.make("virus", bots, 2, 1, {"cells": 8, "ticks": 200, "rules": "standard"}, PATIENT)

    async def finish(pilot):
        await until(pilot, "Finished", 90)
        await pilot.pause()

    app = app_on(lambda: TournamentScreen(plan))
    assert snap_compare(app, terminal_size=size, run_before=finish)


async def test_a_table_that_is_drawn_before_it_is_measured_is_drawn_again():
    table = ResultTable("standings", "Standings")
    async with make_app().run_test(size=SMALL) as pilot:
        await until(pilot, "More")
        await pilot.app.push_screen(Screen())
        await pilot.app.screen.mount(table)
        table.styles.height = 5
        await pilot.pause()
        table.show(Table(["#", "bot"], [[1, "a longer name"]]), name_width=20)
        table.render_line(1)
        await until(pilot, "a longer name", seconds=5)
