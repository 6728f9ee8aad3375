"""Pictures of the shared screens and of Virus Wars. Update them with `--snapshot-update`."""

import sqlite3
import time
from contextlib import closing

import pytest

from tests.games.virus.fields import spot
from tests.ui.driver import (
    LARGE,
    SMALL,
    choose,
    drawing_done,
    game_app,
    make_app,
    open_saves,
    person_setup,
    settled,
    step,
    until,
)
from tests.ui.virus.hands import SIEGE, SKIRMISH, keep, map_setup
from vwtui.games.virus.rules.orders import Attack, Send
from vwtui.match.setup import Setup
from vwtui.ui.screens.replay import watch_replay

both_sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
MOODY = (
    *SKIRMISH,
    spot(3.5, -2, "Green", mood="Stoic", viruses=1500),
    spot(0, 3, "Yellow", mood="Angry", viruses=90),
    spot(-1, -3, mood="Busy"),
)


def waiting_for(text, *keys):
    async def prepare(pilot):
        await pilot.press(*keys)
        await until(pilot, text)
        await pilot.pause()

    return prepare


async def plan_an_attack(pilot):
    await settled(pilot)
    await pilot.press("tab", "l", "up", "enter", "tab", "1")
    await step(pilot, 3)
    await pilot.press("a", "right")
    await until(pilot, "captures with")


@both_sizes
def test_menu(snap_compare, size):
    assert snap_compare(make_app(), terminal_size=size)


@both_sizes
def test_new_game(snap_compare, size):
    async def prepare(pilot):
        await choose(pilot, "new:virus")
        await until(pilot, "Opponent")
        pilot.app.screen.query_one("#field-seed Input").value = "3"
        await drawing_done(pilot)

    assert snap_compare(make_app(), terminal_size=size, run_before=prepare)


@both_sizes
def test_help(snap_compare, size):
    prepare = waiting_for("Win the tug of war", "question_mark")
    assert snap_compare(make_app(), terminal_size=size, run_before=prepare)


@both_sizes
def test_game(snap_compare, size):
    assert snap_compare(game_app(map_setup(*MOODY)), terminal_size=size, run_before=plan_an_attack)


@pytest.mark.parametrize("look", ["light", "no colour"])
def test_game_in_other_looks(snap_compare, monkeypatch, look):
    if look == "no colour":
        monkeypatch.setenv("NO_COLOR", "1")
    app = game_app(map_setup(*MOODY))
    app.theme = "light" if look == "light" else "dark"
    assert snap_compare(app, terminal_size=SMALL, run_before=plan_an_attack)


async def turn_an_attack(pilot):
    await settled(pilot)
    battle = pilot.app.live.game
    battle.apply(0, Send(0, 2, 0.5))
    battle.step([[], [Attack(3, 1), Attack(5, 2)]])
    await step(pilot)
    await pilot.press("d")
    await until(pilot, "holds with")


@pytest.mark.parametrize(
    ("size", "look"),
    [(SMALL, "dark"), (LARGE, "dark"), (SMALL, "light"), (SMALL, "no colour")],
    ids=["small", "large", "light", "no colour"],
)
def test_swarm(snap_compare, monkeypatch, size, look):
    if look == "no colour":
        monkeypatch.setenv("NO_COLOR", "1")
    app = game_app(map_setup(*SIEGE, rules="swarm"))
    app.theme = "light" if look == "light" else "dark"
    assert snap_compare(app, terminal_size=size, run_before=turn_an_attack)


def test_forty_cells_with_the_panel_folded(snap_compare):
    async def fold(pilot):
        await settled(pilot)
        await waiting_for("f Panel", "f", "a")(pilot)

    setup = person_setup(opponent="idle", rules="swarm", terrain="ring", cells=40, teams=4)
    assert snap_compare(game_app(setup, ticks=3), terminal_size=SMALL, run_before=fold)


@pytest.mark.parametrize("cells", [20, 50, 2000])
def test_generated_fields(snap_compare, cells):
    app = game_app(person_setup(opponent="idle", cells=cells), ticks=20)
    assert snap_compare(app, terminal_size=SMALL, run_before=settled)


@both_sizes
@pytest.mark.parametrize(("heading", "viruses"), [("Victory", 90), ("Defeat", 1)])
def test_endings(snap_compare, size, heading, viruses):
    async def finish(pilot):
        await settled(pilot)
        await step(pilot, 2)
        await until(pilot, heading)
        await pilot.pause()

    setup = map_setup(spot(0, 0, "Red", viruses=viruses), spot(3, 1, "Blue"), ticks=2)
    assert snap_compare(game_app(setup), terminal_size=size, run_before=finish)


@pytest.fixture
def saves_in_utc(db_path, monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("cannot set the time zone here")
    keep(
        "lunch break",
        ticks=40,
        setup=Setup.for_bots("virus", 2, {"rules": "standard"}, ["idle", "idle"]),
    )
    keep("lunch break-2", ticks=12)
    with closing(sqlite3.connect(db_path)) as connection, connection:
        connection.execute("UPDATE games SET updated = '2026-03-0' || id || ' 12:30:00'")
        connection.execute("UPDATE games SET origin_name='lunch break', origin_tick=9 WHERE id=2")
    monkeypatch.setenv("TZ", "UTC")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@both_sizes
def test_saved_games(snap_compare, size, saves_in_utc):
    assert snap_compare(
        make_app(open_saves), terminal_size=size, run_before=waiting_for("branched")
    )


@both_sizes
def test_replay(snap_compare, size, saves_in_utc):
    app = make_app(lambda app: watch_replay(app, "lunch break", 15))
    assert snap_compare(app, terminal_size=size, run_before=waiting_for("Tick 15"))


@pytest.mark.parametrize("pointer", ["mouse", "finger"])
def test_a_tall_window(snap_compare, pointer):
    async def prepare(pilot):
        await pilot.app.run_action(f"use_pointer({pointer!r})")
        await settled(pilot)
        await pilot.press("tab", "n")

    app = game_app(map_setup(*SIEGE, rules="swarm"), "siege")
    assert snap_compare(app, terminal_size=(50, 48), run_before=prepare)


def test_a_window_that_is_too_small(snap_compare):
    assert snap_compare(make_app(), terminal_size=(40, 12), run_before=waiting_for("too small"))
