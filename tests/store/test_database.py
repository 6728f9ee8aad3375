"""The file as a whole: where it is, and what may be wrong with it."""

import os
import random
import sqlite3
from contextlib import closing, suppress

import pytest

from tests.store.saving import Sitting, begun_campaign, delete_save, saved, sql
from tests.windows import NO_MODES, NO_SUCH_NAME, WINDOWS, skip_on_windows
from vwtui.errors import UserError
from vwtui.settings import database_file
from vwtui.store import database as database_module
from vwtui.store.catalogue import Catalogue
from vwtui.store.database import Database, StoreError
from vwtui.store.saves import check_save, list_saves, open_save

PAGE = 4096


def test_the_flag_beats_the_variable_which_beats_the_data_folder(tmp_path, db_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert database_file(tmp_path / "chosen.db") == tmp_path / "chosen.db"
    assert database_file() == db_path
    monkeypatch.setenv("VWTUI_DB", "")
    assert database_file() == tmp_path / "data" / "vwtui" / "saves.db"


@pytest.mark.parametrize("folder", ["my saves", "zapisy gry ż 游戏", "100%?mode=ro#", "\udcff"])
def test_any_path_will_do(tmp_path, folder):
    skip_on_windows("Wine cannot keep half of a surrogate pair in a name", when=folder == "\udcff")
    skip_on_windows(NO_SUCH_NAME, when="?" in folder)
    database = Database(tmp_path / folder / "deeper" / "a b.db")
    saved(database, "game")
    assert database.path.is_file()
    assert open_save(Database(database.path), "game").moment.tick == 30


@pytest.fixture
def lax_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(*paths):
    return [path.name for path in paths if path.stat().st_mode & 0o077]


def test_a_new_database_is_its_owners_alone_from_the_start(tmp_path, lax_umask, monkeypatch):
    skip_on_windows(NO_MODES)
    monkeypatch.setattr(Database, "_make_private", lambda self: None)
    database = Database(tmp_path / "data" / "saves.db")
    with database.writing() as session:
        session.connection().exec_driver_sql("CREATE TABLE makes_a_journal (x)")
        files = [*database.path.parent.iterdir()]
        assert len(files) == 2 and open_to_others(database.path.parent, *files) == []


def test_an_old_database_and_its_backups_are_closed_to_others_but_a_foreign_file_is_left(
    released_database, db_path, lax_umask
):
    skip_on_windows(NO_MODES)
    (earlier := db_path.with_name(f"{db_path.name}.0001.bak")).touch(0o644)
    db_path.chmod(0o666)
    list_saves(Database(db_path))
    files = [*db_path.parent.glob(f"{db_path.name}*")]
    assert len(files) == 3 and earlier in files and open_to_others(*files) == []
    sql(foreign := db_path.with_name("foreign.db"), "CREATE TABLE theirs (x)")
    with pytest.raises(StoreError):
        list_saves(Database(foreign))
    assert open_to_others(foreign) == ["foreign.db"]


def test_reading_makes_no_file_and_no_folder(tmp_path):
    database = Database(tmp_path / "nowhere" / "saves.db")
    assert list_saves(database) == []
    with pytest.raises(UserError, match="no saved game yet"):
        open_save(database, None)
    assert list(tmp_path.iterdir()) == []


def test_an_empty_file_is_a_new_database(database):
    database.path.touch()
    saved(database, "game")
    check_save(database, "game")


def _foreign(path):
    path.unlink()
    sql(path, "CREATE TABLE games (title)")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("my shopping list\n" * 99), "not a database"),
        (
            lambda path: path.write_bytes(b"\n"),
            "not a (vwtui )?database" if WINDOWS else "not a vwtui database",
        ),
        (_foreign, "not a vwtui database"),
        (lambda path: sql(path, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
        (lambda path: sql(path, "UPDATE alembic_version SET version_num = 'x\x1b'"), "damaged"),
        (lambda path: sql(path, "DELETE FROM alembic_version"), "damaged"),
        (lambda path: sql(path, "DROP TABLE games"), "damaged"),
        (lambda path: os.truncate(path, 2 * PAGE + 100), "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(database, spoil, cause):
    saved(database, "game")
    spoil(database.path)
    before = database.path.read_bytes()
    for use in (list_saves, lambda again: saved(again, "new"), lambda d: delete_save(d, "game")):
        with pytest.raises(StoreError, match=cause) as raised:
            use(Database(database.path))
        assert str(database.path) in str(raised.value)
    assert database.path.read_bytes() == before
    assert list(database.path.parent.iterdir()) == [database.path]


def test_a_newer_version_that_migrates_during_a_game_is_not_written_over(database):
    sitting = saved(database, "game")
    sql(database.path, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer version"):
        sitting.play(1).save()


def test_what_is_not_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    causes = {"": "a folder", "file/x.db": "in the way"}
    if not WINDOWS:
        os.mkfifo(tmp_path / "pipe")
        causes["pipe"] = "not a file"
    for name, cause in causes.items():
        with pytest.raises(StoreError, match=cause):
            saved(Database(tmp_path / name), "game", 1)


def test_a_damaged_page_stops_all_writing_and_spares_the_other_saves(database):
    saved(database, "whole")
    saved(database, "hit", 300)
    data = bytearray(database.path.read_bytes())
    [(record,)] = sql(database.path, "SELECT data FROM snapshots WHERE game_id = 2 AND tick = 200")
    page = data.index(record[-200:]) // PAGE * PAGE
    data[page : page + PAGE] = bytes(PAGE)
    database.path.write_bytes(data)
    database = Database(database.path)
    check_save(database, "whole")
    with pytest.raises(StoreError, match="damaged"):
        saved(database, "new")
    assert [problem["kind"] for problem in Catalogue(database).check()[1]] == ["database", "game"]
    assert database.path.read_bytes() == data


def test_random_damage_never_gives_a_traceback(database, tmp_path):
    begun_campaign(database)
    whole = database.path.read_bytes()
    used = [place for place, byte in enumerate(whole) if byte]
    noticed = 0
    for seed in range(int(os.environ.get("VWTUI_FUZZ", 25))):
        rng, data = random.Random(seed), bytearray(whole)
        for place in rng.sample(used, 3):
            data[place] = rng.randrange(256)
        path = tmp_path / f"{seed}.db"
        path.write_bytes(data)
        catalogue = Catalogue(Database(path))
        noticed += bool(catalogue.check()[1])
        for name in ("Tour", "second"):
            with suppress(UserError):
                catalogue.details(name, campaign=False)
        with suppress(UserError):
            Sitting.resume(catalogue.database, "second").play(1).save()
        path.unlink()
    assert noticed > 15


def test_a_lock_that_is_never_released_is_reported(database, monkeypatch):
    monkeypatch.setattr(database_module, "LOCK_WAIT_SECONDS", 0.05)
    sitting = saved(database, "game")
    with closing(sqlite3.connect(database.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreError, match="another program keeps the database locked"):
            sitting.play(5).save()
    sitting.save()
    assert open_save(database, "game").moment.tick == 35
