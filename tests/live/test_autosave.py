import sqlite3
import threading
import time
from contextlib import closing

import pytest

from tests.store.saving import duel, find_save, journaled, replayed, saved
from vwtui.errors import UserError
from vwtui.live import autosave as autosave_module
from vwtui.live.autosave import Autosave
from vwtui.store.names import NameInUse
from vwtui.store.saves import check_save
from vwtui.store.writer import SaveWriter


@pytest.fixture
def match():
    return journaled(duel())


@pytest.fixture
def autosave(database, match):
    return Autosave(match.journal, lambda: SaveWriter(database, match.setup, "game"))


def play(match, ticks):
    for _ in range(ticks):
        match.play_turn()


def test_play_goes_on_while_a_write_waits(database, match, autosave):
    saved(database, "other", 1)
    with closing(sqlite3.connect(database.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        play(match, 5)
        writing = autosave.save()
        play(match, 40)
        assert not writing.done()
    writing.result()
    assert find_save(database, "game").tick == 5
    autosave.close()
    assert len(replayed(database, "game")) == 46


def test_the_writer_is_made_off_the_playing_thread(database, match):
    threads = []

    def make_writer():
        threads.append(threading.current_thread())
        return SaveWriter(database, match.setup)

    Autosave(match.journal, make_writer).close()
    assert len(threads) == 1
    assert threads[0] is not threading.current_thread()


def test_a_loop_saves_at_once_and_then_at_intervals(database, match, autosave, monkeypatch):
    monkeypatch.setattr(autosave_module, "LONGEST_WAIT_SECONDS", 120)
    for interval, saved_tick in ((1000, 1), (1000, 1), (0.01, 3)):
        monkeypatch.setattr(autosave_module, "INTERVAL_SECONDS", interval)
        time.sleep(0.02)
        play(match, 1)
        autosave.save_if_due()
        assert find_save(database, "game").tick == saved_tick


def test_what_failed_to_be_saved_is_saved_later(database, match, autosave):
    database.path.mkdir()
    for _ in range(3):
        play(match, 30)
        autosave.save().result()
        assert "a folder" in str(autosave.error)
    database.path.rmdir()
    autosave.save().result()
    assert (autosave.error, autosave.name) == (None, "game")
    assert len(replayed(database, "game")) == 91


@pytest.mark.parametrize(
    ("screen", "cause"),
    [({"zoom": float("nan")}, "could not be saved"), ({"x": "x" * 16_000_000}, "too large")],
)
def test_what_could_not_be_read_back_is_not_stored(database, match, autosave, screen, cause):
    autosave.save().result()
    play(match, 1)
    with pytest.raises(UserError, match=cause):
        autosave.close(screen)
    check_save(database, "game")


def test_save_as_reports_through_its_future(database, match, autosave):
    saved(database, "taken", 1)
    play(match, 3)
    with pytest.raises(NameInUse):
        autosave.save_as("taken", replace=False).result()
    autosave.save_as("taken", replace=True).result()
    assert (autosave.name, find_save(database, "taken").tick) == ("taken", 3)
