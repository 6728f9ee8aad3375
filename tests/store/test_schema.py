import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from tests.program import VWTUI
from tests.store.saving import at_old_schema, begun_campaign, contents, replayed, saved, sql
from vwtui.match.records import Damaged, pack, pack_json
from vwtui.store.catalogue import Catalogue
from vwtui.store.database import (
    Database,
    StoreError,
    migrations_folder,
    revisions,
)
from vwtui.store.saves import check_save, list_saves
from vwtui.store.tables import GameRow


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    saved(Database(folder / "new.db"), "veteran", 60)
    at_old_schema(folder / "new.db", folder / "old.db")
    return folder


@pytest.fixture
def old(originals, db_path, tmp_path):
    """A database of the first schema. The test's own database holds the same save."""
    shutil.copy(originals / "new.db", db_path)
    (tmp_path / "old").mkdir()
    return shutil.copy(originals / "old.db", tmp_path / "old" / "saves.db")


def test_a_new_database_is_like_a_migrated_one(database, old):
    migrated = Database(old)
    with migrated.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, GameRow.metadata) == []
    # Alembic compares neither primary keys, AUTOINCREMENT nor triggers.
    for table in (*GameRow.metadata.tables, "alembic_version"):
        for query in (
            "SELECT name, pk FROM pragma_table_info(?) ORDER BY name",
            "SELECT sql LIKE '%AUTOINCREMENT%' FROM sqlite_master WHERE name = ?",
            "SELECT sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ? ORDER BY name",
        ):
            assert sql(database.path, query, table) == sql(old, query, table)
    for query in ("PRAGMA application_id", "SELECT * FROM alembic_version"):
        assert sql(database.path, query) == sql(old, query)


def test_the_file_names_give_the_order_of_the_migrations():
    scripts = ScriptDirectory(str(migrations_folder()))
    assert [script.revision for script in scripts.walk_revisions()][::-1] == revisions()
    assert all(re.fullmatch(r"\d{4}", revision) for revision in revisions())


def test_an_old_database_is_backed_up_and_then_migrated(database, old):
    before = contents(old)
    migrated = Database(old)
    assert replayed(migrated, "veteran") == replayed(database, "veteran")
    assert sql(old, "SELECT * FROM alembic_version") == [(revisions()[-1],)]
    assert sorted(file.name for file in old.parent.iterdir()) == ["saves.db", "saves.db.0001.bak"]
    assert contents(old.with_name("saves.db.0001.bak")) == before
    begun_campaign(migrated)
    check_save(migrated, "veteran")


def test_the_backup_can_take_the_place_of_the_database(old):
    list_saves(Database(old))
    old.with_name("saves.db.0001.bak").replace(old)
    check_save(Database(old), "veteran")


def test_a_new_database_needs_no_backup(database):
    saved(database, "any", 1)
    assert [file.name for file in database.path.parent.iterdir()] == ["saves.db"]


def test_a_migration_that_fails_midway_changes_nothing(old):
    sql(old, "CREATE TABLE attempts (in_the_way)")
    before = contents(old)
    with pytest.raises(StoreError):
        list_saves(Database(old))
    assert contents(old) == before


def test_no_migration_runs_without_its_backup(old):
    old.with_name("saves.db.0001.bak").mkdir()
    before = old.read_bytes()
    with pytest.raises(StoreError, match="cannot back it up"):
        list_saves(Database(old))
    assert old.read_bytes() == before


def test_programs_that_start_together_migrate_once(old):
    before = contents(old)
    command = [*VWTUI, "--db", str(old), "saves", "list"]
    programs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert all("veteran" in program.communicate(timeout=120)[0] for program in programs)
    assert contents(old.with_name("saves.db.0001.bak")) == before


def test_threads_can_migrate_side_by_side(old):
    copies = [shutil.copy(old, old.with_name(f"{n}.db")) for n in range(3)] * 2
    with ThreadPoolExecutor(6) as pool:
        lists = list(pool.map(lambda path: list_saves(Database(path)), copies))
    assert [[info.name for info in infos] for infos in lists] == [["veteran"]] * 6


def test_an_earlier_backup_is_kept(old):
    old.with_name("saves.db.0001.bak").write_text("of another database")
    before = contents(old)
    list_saves(Database(old))
    assert old.with_name("saves.db.0001.bak").read_text() == "of another database"
    assert contents(old.with_name("saves.db.0001-2.bak")) == before


def test_a_save_that_0_1_0_damaged_by_opening_it_is_mended(database, tmp_path):
    states = saved(database, "two", 60).states
    looked_at_tick_3 = saved(Database(tmp_path / "other.db"), "two", 3).match.snapshot()
    sql(database.path, "INSERT INTO snapshots VALUES (1, 3, 3, 1, ?)", pack_json(looked_at_tick_3))
    sql(database.path, "INSERT INTO orders VALUES (1, 3, ?)", pack(""))
    with pytest.raises(Damaged, match="the log after tick 3"):
        check_save(database, "two")
    at_old_schema(database.path, tmp_path / "old.db", "0002")
    migrated = Database(tmp_path / "old.db")
    check_save(migrated, "two")
    assert replayed(migrated, "two") == states


def test_migrated_saves_keep_their_order(database, tmp_path):
    first = saved(database, "oldest", 1)
    begun_campaign(database)
    first.play(1).save()
    at_old_schema(database.path, tmp_path / "old.db", "0002")
    assert Catalogue(Database(tmp_path / "old.db")).rows() == Catalogue(database).rows()
