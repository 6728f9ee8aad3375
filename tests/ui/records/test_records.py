import threading
from dataclasses import replace
from datetime import date

import pytest

from tests.store.finishing import against, finished, with_friends
from tests.store.history import daily, result
from tests.store.saving import begun_campaign
from tests.ui.driver import (
    LARGE,
    SMALL,
    choose,
    game_app,
    make_app,
    person_setup,
    screen_text,
    settled,
    step,
    until,
)
from vwtui.games.virus.definition import LADDER
from vwtui.games.virus.rules.orders import Resign
from vwtui.match.ladder import today
from vwtui.store.campaigns import list_campaigns
from vwtui.store.puzzles import PuzzleEvent, PuzzleHistory
from vwtui.store.records import DAY, DailyTimes, Records
from vwtui.store.results import list_results
from vwtui.ui.screens import challenges
from vwtui.ui.screens.challenges import DailyDialog
from vwtui.ui.screens.records import RecordsScreen
from vwtui.ui.shape import LEAST_WIDE


def opponent(app):
    return app.live and LADDER.levels[app.live.setup.entrants[1].bot]


async def win(pilot):
    await settled(pilot)
    await step(pilot, 2)
    pilot.app.live.order(1, [Resign()])
    await until(pilot, "Victory")


async def test_quick_match_climbs_after_a_win_and_records_has_it_after_a_restart():
    async with make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "quick")
        await win(pilot)
        assert opponent(pilot.app) == "level2"
        await until(pilot, "Rating 1236 (+236). Your next match is against level3.")
        await pilot.press("tab", "enter")
        await until(pilot, lambda: opponent(pilot.app) == "level3")
    async with make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "records")
        await until(pilot, "rated 1236 (+236)")


async def test_resigning_asks_first_and_is_a_rated_loss(database):
    async with game_app(against("level2")).run_test(size=SMALL) as pilot:
        await settled(pilot)
        for answer, then in (("enter", "PAUSED"), ("y", "Rating 764 (-236)")):
            assert pilot.app.live.game.outcome is None
            await until(pilot, lambda: pilot.app.screen.is_idle)
            await pilot.press("ctrl+g")
            await until(pilot, "Give up")
            await pilot.press(answer)
            await until(pilot, lambda: "Give up" not in screen_text(pilot.app))
            await until(pilot, then)
        assert "Red resigned." in screen_text(pilot.app)
    assert [(each.result, each.kind) for each in list_results(database)] == [("loss", "rated")]


@pytest.mark.parametrize("button", ["#rematch", "#fresh"])
async def test_playing_again_after_a_rated_game_is_practice(button):
    async with game_app(against()).run_test(size=SMALL) as pilot:
        await win(pilot)
        first = pilot.app.live
        await pilot.click(button)
        await until(pilot, lambda: pilot.app.live not in (first, None))
        await win(pilot)
        await until(pilot, "Practice: only Quick match is rated")


async def test_a_game_that_cannot_be_resigned_says_so():
    async with game_app(person_setup("pokemon")).run_test(size=SMALL) as pilot:
        await settled(pilot)
        await pilot.press("ctrl+g")
        await until(pilot, "cannot be resigned")


@pytest.fixture
def bots_done(monkeypatch):
    """The daily map's targets are 1, 2 and 135, once this event is set."""

    def daily_map(game, day):
        assert done.wait(30)
        return replace(against(seed=int(f"{day:%Y%m%d}"), rated=False), targets=(1, 2, 135))

    done = threading.Event()
    monkeypatch.setattr(challenges, "daily_map", daily_map)
    return done


async def test_the_daily_map_waits_for_its_targets_gives_a_medal_and_copies_its_line(bots_done):
    day = today()
    async with make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "daily")
        await until(pilot, "Streak: 0 days")
        await pilot.press("enter")
        await until(pilot, "Wait…")
        bots_done.set()
        await until(pilot, "gold ≤1")
        await win(pilot)
        if today() != day:
            pytest.skip("it ran over midnight")
        await until(pilot, "Silver medal! Gold needs a win in 1 tick. Your best: 2.")
        await pilot.press("tab", "enter")
        await until(
            pilot, line := f"vwtui daily {day}: won in 2 ticks, 1-day streak, silver ▄▄▄▄▄▄▄▄"
        )
        await pilot.click("#copy")
        await until(pilot, lambda: pilot.app.clipboard == line)
        assert isinstance(pilot.app.screen, DailyDialog)


async def test_a_friends_name_is_shown_as_text(database):
    finished(database, with_friends("[b]界\x1b"))
    async with make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "records")
        await until(pilot, "against [b]界\\x1b.")


def showing(screen):
    async def opening(app):
        await app.push_screen(screen())

    return make_app(opening)


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_picture_of_records(snap_compare, database, size):
    begun_campaign(database)
    results = [daily(date(2026, 3, 14)), result("win", "Ann", kind="friend")]
    for letter in "wwlwlwwdllwww":
        verdict = {"w": "win", "d": "draw", "l": "loss"}[letter]
        results.append(result(verdict, Records(results).even_level))
    results.append(replace(results[-1], uid="", kind="practice", why="it was rewound"))
    app = showing(lambda: RecordsScreen(Records(results, list_campaigns(database))))
    assert snap_compare(app, terminal_size=size, run_before=lambda p: until(p, "it was rewound"))


def test_picture_of_no_records(snap_compare):
    app = showing(lambda: RecordsScreen(Records([])))
    assert snap_compare(app, terminal_size=SMALL, run_before=lambda p: until(p, "No game"))


@pytest.mark.parametrize("size", [LEAST_WIDE, (72, 25), (72, 26), (80, 22), SMALL])
async def test_the_fullest_daily_dialog_needs_no_scrolling(bots_done, size):
    bots_done.set()
    day = date(2027, 1, 1)  # it has the longest descriptions
    times = DailyTimes([daily(day, 183, targets=(160, 190, 235), shape="▄▃▃▄▅▆▇█")])
    solves = (PuzzleEvent(137, day, kind) for kind in ("try", "hint", "try", "daily"))
    app = showing(lambda: DailyDialog(times, PuzzleHistory(solves), day))
    async with app.run_test(size=size) as pilot:
        await until(pilot, "Win in")
        assert "Copy its line" in screen_text(app)
        assert not app.screen.query_one(".box").max_scroll_y


def test_picture_of_the_daily_map(snap_compare, bots_done, monkeypatch):
    about = ["Ring. A loop with two fronts.", "Hornet (>_<), level3. It rushes.", "Hold it off."]
    fixed = LADDER._replace(daily=lambda day: ({}, about))
    monkeypatch.setattr(challenges, "ladder_of", lambda game: fixed)
    bots_done.set()
    day, won = date(2027, 1, 1), {0: 83, 1: 52, 2: 130, 4: 181}
    times = DailyTimes(
        daily(day - back * DAY, ticks, targets=(60, 90, 135), shape="▄▃▃▄▅▆▇█")
        for back, ticks in won.items()
    )
    solves = (PuzzleEvent(137, day, kind) for kind in ("try", "hint", "try", "daily"))
    app = showing(lambda: DailyDialog(times, PuzzleHistory(solves), day))
    assert snap_compare(app, terminal_size=SMALL, run_before=lambda p: until(p, "Win in"))
