import shutil
from datetime import date
from pathlib import Path

import pytest

from tests.store.saving import at_old_schema, saved, sql
from vwtui.store.database import Database
from vwtui.store.puzzles import PuzzleEvent, PuzzleHistory, add_event
from vwtui.store.records import DAY
from vwtui.store.saves import list_saves

TODAY = date(2027, 1, 10)
FIXTURES = Path(__file__).parents[1] / "fixtures"


def did(kinds, days_ago=0, number=7):
    return [PuzzleEvent(number, TODAY - days_ago * DAY, kind) for kind in kinds.split()]


@pytest.mark.parametrize(
    ("events", "told", "streak"),
    [
        (did("try daily"), "on try 1, no hint, 1-day streak", 1),
        (did("try hint try daily"), "on try 2, one hint, 1-day streak", 1),
        (did("try daily hint answer try daily"), "on try 1, no hint, 1-day streak", 1),
        (did("hint answer try daily try daily"), "with the answer", 0),
        (did("hint answer", number=8) + did("try daily"), "on try 1, no hint, 1-day streak", 1),
        (did("try hint answer", 1) + did("try daily"), "on try 1, no hint, 1-day streak", 1),
    ],
)
def test_the_line_tells_what_the_first_solve_took_on_its_day(events, told, streak):
    history = PuzzleHistory(events)
    assert history.line(TODAY) == f"vwtui puzzle 7, 2027-01-10: solved {told}"
    assert history.streak(TODAY) == streak


def test_the_streak_waits_for_today_and_counts_only_each_days_own_puzzle():
    history = PuzzleHistory(did("daily", 4, 1) + did("solve", 3, 2))
    history += did("daily", 2, 3) + did("daily", 1, 4) + did("try try")
    assert (history.streak(TODAY), history.line(TODAY)) == (2, None)
    assert history.streak(TODAY + DAY) == 0


def test_the_next_unsolved_puzzle_is_found_round_the_end():
    history = PuzzleHistory(did("solve", number=1) + did("try", number=2) + did("daily", number=4))
    assert [history.next_unsolved(4, after) for after in range(5)] == [2, 2, 3, 2, 2]
    assert history.next_unsolved(1) is None


def test_a_damaged_row_hides_no_other(database):
    for event in did("try hint daily"):
        add_event(database, event)
    sql(database.path, "UPDATE puzzle_events SET day = x'ff' WHERE kind = 'hint'")
    assert PuzzleHistory.read(database) == did("try daily")


def assert_keeps_puzzles(path):
    count = sql(path, "SELECT count(*) FROM games")[0][0]
    database = Database(path)
    assert PuzzleHistory.read(database) == []
    add_event(database, *did("solve"))
    assert PuzzleHistory.read(Database(path)).solved == {7}
    assert len(list_saves(database)) == count > 0


def test_the_schema_before_puzzles_is_migrated(database, tmp_path):
    saved(database, "veteran", 1)
    at_old_schema(database.path, tmp_path / "old.db", "0006")
    assert_keeps_puzzles(tmp_path / "old.db")


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_released_database_is_migrated(release, db_path):
    assert_keeps_puzzles(shutil.copyfile(FIXTURES / release / "saves.db", db_path))
