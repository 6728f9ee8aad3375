"""Pictures of the campaign. Update them with `--snapshot-update`."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from tests.ui.driver import LARGE, SMALL, make_app, step, until
from tests.ui.virus.campaign.journey import DRILLS, answer, begin, on_path, start
from vwtui.ui.virus.campaign.screen import show_latest

STARS = (3, 3, 2, 1, 3, 2)


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
def test_path(snap_compare, size):
    begin(stars=STARS)
    assert snap_compare(make_app(show_latest), terminal_size=size, run_before=on_path)


def test_path_of_a_new_player(snap_compare):
    assert snap_compare(make_app(show_latest), terminal_size=SMALL, run_before=on_path)


def test_briefing(snap_compare):
    async def read(pilot):
        await on_path(pilot)
        await pilot.press("enter")
        await answer(pilot, "Start")

    begin(stars=STARS)
    assert snap_compare(make_app(show_latest), terminal_size=SMALL, run_before=read)


def test_mission_with_a_hint_and_marks(snap_compare):
    begin(stars=STARS)
    assert snap_compare(make_app(show_latest), terminal_size=SMALL, run_before=start)


def test_result(snap_compare):
    async def win(pilot):
        await start(pilot)
        await step(pilot, 2)
        await pilot.press("tab", "n", "enter")
        await answer(pilot, "Mission complete")

    begin(DRILLS)
    assert snap_compare(make_app(show_latest), terminal_size=SMALL, run_before=win)


def test_list_of_campaigns(snap_compare, db_path):
    async def browse(pilot):
        await on_path(pilot)
        await pilot.press("c")
        await until(pilot, "Rename")

    begin(DRILLS, stars=[2])
    begin(stars=STARS)
    noon_here = datetime(2026, 3, 1, 12).astimezone(UTC)
    with closing(sqlite3.connect(db_path)) as connection, connection:
        connection.execute("UPDATE campaigns SET updated = ?", [f"{noon_here:%Y-%m-%d %H:%M:%S}"])
    assert snap_compare(make_app(show_latest), terminal_size=SMALL, run_before=browse)
