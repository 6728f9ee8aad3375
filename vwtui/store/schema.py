"""Keeps a database at the current schema, with Alembic."""

import filecmp
import re
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, Engine

from vwtui.store.tables import GameRow

APPLICATION_ID = int.from_bytes(b"vwtu")
PRIVATE = 0o600
"""The mode of a database and of its backups."""

# Alembic keeps the migration that is running in a global.
_MIGRATING = threading.RLock()


class ForeignDatabase(Exception):
    """A file that this version must not touch."""


@cache
def migrations_folder() -> Path:
    package = Path(__file__).parents[1]
    in_wheel = package / "_migrations"
    return in_wheel if in_wheel.is_dir() else package.parent / "migrations"


@cache
def revisions() -> list[str]:
    """Oldest first. Read from the files' names, since importing Alembic would slow each start."""
    scripts = (migrations_folder() / "versions").glob("[0-9]*.py")
    return sorted(script.name.partition("_")[0] for script in scripts)


def is_current(connection: Connection, path: Path) -> bool:
    return _revision(connection, path) == revisions()[-1]


def bring_up_to_date(engine: Engine, path: Path) -> None:
    with _MIGRATING, engine.connect() as connection:
        # Foreign keys stay off here: altering a table would otherwise delete its children.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        revision = _revision(connection, path)  # another program may have got here first
        if revision == revisions()[-1]:
            return
        if revision is None:
            create(connection)
        else:
            _back_up(engine, path, revision)
            upgrade(connection)
        connection.commit()


def create(connection: Connection) -> None:
    """From the models, since loading Alembic would add a third of a second to a first save."""
    GameRow.metadata.create_all(connection, checkfirst=False)
    run = connection.exec_driver_sql
    run(f"PRAGMA application_id={APPLICATION_ID}")
    run("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    run("INSERT INTO alembic_version VALUES (?)", (revisions()[-1],))


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    with _MIGRATING:
        command.upgrade(config, revision)


def _revision(connection: Connection, path: Path) -> str | None:
    """None for an empty file."""
    tables = connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar()
    # SQLite takes a file of one byte for an empty database, and would write over it.
    if not tables and path.stat().st_size != 1:
        return None
    if connection.exec_driver_sql("PRAGMA application_id").scalar() != APPLICATION_ID:
        raise ForeignDatabase("the file is not a vwtui database, and is left as it is")
    revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if not re.fullmatch(r"\d{4}", str(revision)):
        raise ForeignDatabase("the database is damaged (it names no version), and is left as it is")
    if revision not in revisions():
        raise ForeignDatabase("the database is from a newer version of vwtui; upgrade to open it")
    return str(revision)


def _back_up(engine: Engine, path: Path, revision: str) -> None:
    """Runs under the write lock. It copies through SQLite: closing a file would drop that lock."""
    backup = path.with_name(f"{path.name}.{revision}.bak")
    unfinished = backup.with_suffix(".part")
    unfinished.unlink(missing_ok=True)
    try:
        with suppress(OSError):  # SQLite gives the cause
            unfinished.touch(PRIVATE, exist_ok=False)
        with engine.connect() as reader:
            reader.exec_driver_sql("VACUUM INTO ?", (str(unfinished),))
        copy = 1
        while backup.is_file() and not filecmp.cmp(backup, unfinished, shallow=False):
            copy += 1  # it may be all that is left of an earlier database of this name
            backup = path.with_name(f"{path.name}.{revision}-{copy}.bak")
        unfinished.replace(backup)
    except OSError as error:
        raise OSError(
            error.errno, f"cannot back it up to {backup.name}: {error.strerror}"
        ) from error
    finally:
        unfinished.unlink(missing_ok=True)
