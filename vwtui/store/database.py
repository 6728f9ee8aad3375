"""The SQLite file: transactions, migrations with Alembic, and plain messages for its errors.

It keeps SQLite's rollback journal rather than WAL. At one write a second that costs nothing, and
the file can still be read on a full disk, in a read-only folder and on a network home.
"""

import filecmp
import glob
import os
import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, NullPool
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from vwtui.errors import UserError
from vwtui.grants import database_bytes, shown_path
from vwtui.settings import database_file
from vwtui.store.tables import GameRow
from vwtui.text import printable

APPLICATION_ID = int.from_bytes(b"vwtu")
LOCK_WAIT_SECONDS = 10.0
_OWNER_ONLY = 0o600

_DAMAGED = "the database is damaged, and is left as it is; move it away to start a new one"
_CANNOT_WRITE = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk could not be read or written; it may be full",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot open it: its folder is read-only, or it is not yours to read",
}
_CAUSES = _CANNOT_WRITE | {
    sqlite3.SQLITE_NOTADB: "the file is not a database, and is left as it is",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_BUSY: "another program keeps the database locked",
}

# Alembic keeps the running migration in a global, so only one thread may migrate at a time.
_MIGRATING = threading.RLock()


class StoreError(UserError):
    """The database as a whole cannot be used just now."""


class _NoRoomToMigrate(StoreError):
    """The file needs a migration, but its disk is full or read-only."""


class Database:
    """The file is created by the first write, and an old one is migrated on first use.

    Each transaction connects anew, so any thread may begin one.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = database_file(path)
        self._engine = create_engine(
            "sqlite://", creator=lambda: _connect(self.path), poolclass=NullPool
        )
        self._found_sound = self._made_private = False

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A transaction for reading. A missing file reads as an empty database, and is not made."""
        with self._plain_errors(), ExitStack() as stack:
            try:
                transaction = self._transaction("BEGIN") if self._exists() else _in_memory(None)
                session = stack.enter_context(transaction)
            except _NoRoomToMigrate:
                session = stack.enter_context(_in_memory(self.path))
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction that takes the write lock at its start, so two programs cannot deadlock."""
        with self._plain_errors():
            if not self._exists():
                self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                _create_private(Path(os.path.realpath(self.path)))
            elif not self._found_sound:
                self.check_file()
            with self._transaction("BEGIN IMMEDIATE") as session:
                yield session
                session.flush()
                session.connection().commit()

    def check_file(self, *, indexes_too: bool = False) -> None:
        """Raise unless SQLite finds every page in order. Nothing is written to a damaged file."""
        pragma = "PRAGMA integrity_check(1)" if indexes_too else "PRAGMA quick_check(1)"
        with self.reading() as session:
            if session.connection().exec_driver_sql(pragma).scalar() != "ok":
                raise self._error(_DAMAGED)
        self._found_sound = True

    def _exists(self) -> bool:
        exists = self.path.exists()
        if exists and not self.path.is_file():
            raise self._error(f"it is {'a folder, ' if self.path.is_dir() else ''}not a file")
        return exists

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        with self._engine.connect() as connection:
            while True:
                connection.exec_driver_sql("PRAGMA foreign_keys=ON")
                connection.exec_driver_sql(begin)
                # The revision is read inside the transaction, so that it cannot change afterwards.
                if self._revision(connection) == revisions()[-1]:
                    break
                connection.rollback()
                self._migrate()
            if not self._made_private:
                self._make_private()
            with Session(connection, expire_on_commit=False) as session:
                yield session

    def _make_private(self) -> None:
        """The file holds invitations and bots' prints, and a copied or older one may be public."""
        self._made_private = True
        with suppress(OSError):  # it is somebody else's, or the disk has no permissions
            for file in (self.path, *self.path.parent.glob(f"{glob.escape(self.path.name)}.*.bak")):
                file.chmod(file.stat().st_mode & _OWNER_ONLY)

    def _revision(self, connection: Connection) -> str | None:
        """The file's last migration, or None if it is empty. Raises if it must not be touched."""
        run = connection.exec_driver_sql
        # SQLite takes a file of one byte for an empty database, and would write over it.
        if not run("SELECT count(*) FROM sqlite_master").scalar() and self.path.stat().st_size != 1:
            return None
        if run("PRAGMA application_id").scalar() != APPLICATION_ID:
            raise self._error("the file is not a vwtui database, and is left as it is")
        revision = str(run("SELECT version_num FROM alembic_version").scalar())
        if not re.fullmatch(r"\d{4}", revision):
            raise self._error("the database is damaged (it names no version), and is left as it is")
        if revision not in revisions():
            raise self._error("the database is from a newer version of vwtui; upgrade to open it")
        return revision

    def _migrate(self) -> None:
        try:
            with _MIGRATING, self._engine.connect() as connection:
                # Foreign keys stay off here: altering a table would otherwise delete its children.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                revision = self._revision(connection)  # another program may have got here first
                if revision is None:
                    _create_tables(connection)
                elif revision != revisions()[-1]:
                    self._back_up(revision)
                    upgrade(connection)
                connection.commit()
        except DBAPIError as error:
            if cause := _CANNOT_WRITE.get(_code_of(error)):
                raise _NoRoomToMigrate(self._error(cause)) from error
            raise

    def _back_up(self, revision: str) -> None:
        """Copy the file through SQLite, since opening and closing it would drop the write lock."""
        backup = self.path.with_name(f"{self.path.name}.{revision}.bak")
        unfinished = backup.with_suffix(".part")
        unfinished.unlink(missing_ok=True)
        try:
            _create_private(unfinished)
            with self._engine.connect() as reader:
                reader.exec_driver_sql("VACUUM INTO ?", (str(unfinished),))
            copy = 1
            while backup.is_file() and not filecmp.cmp(backup, unfinished, shallow=False):
                copy += 1  # that backup may be all that is left of an earlier database
                backup = self.path.with_name(f"{self.path.name}.{revision}-{copy}.bak")
            unfinished.replace(backup)
        except OSError as error:
            raise self._error(f"cannot back it up to {backup.name}: {error.strerror}") from error
        finally:
            unfinished.unlink(missing_ok=True)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            unknown = f"{_DAMAGED} ({getattr(error, 'orig', error)})"
            raise self._error(_CAUSES.get(_code_of(error), unknown)) from error
        except UnicodeDecodeError as error:  # SQLite's own message quoted the damaged bytes
            raise self._error(_DAMAGED) from error
        except (FileExistsError, NotADirectoryError) as error:
            raise self._error("a file is in the way of its folder") from error
        except OSError as error:
            raise self._error(error.strerror or str(error)) from error

    def _error(self, cause: str) -> StoreError:
        return StoreError(printable(f"{shown_path(self.path)}: {cause}"))


def _connect(file: Path) -> sqlite3.Connection:
    # Python's own BEGIN comes too late for DDL and for the lock, so it is switched off.
    connection = sqlite3.connect(file, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
    connection.text_factory = lambda data: data.decode(errors="replace")
    if most := database_bytes():
        connection.execute(f"PRAGMA max_page_count={most // 4096}")  # SQLite's size of a page
    return connection


def _create_private(file: Path) -> None:
    with suppress(OSError):  # either it exists by now, or SQLite will fail too and name the cause
        file.touch(_OWNER_ONLY, exist_ok=False)


def _code_of(error: Exception) -> int:
    code: int = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)
    return code & 0xFF


@contextmanager
def _in_memory(old_file: Path | None) -> Iterator[Session]:
    """An empty database, or a migrated copy of an old file that cannot be written."""
    with closing(_connect(Path(":memory:"))) as memory:
        engine = create_engine("sqlite://", creator=lambda: memory, poolclass=NullPool)
        with engine.connect() as connection:
            if old_file:
                with closing(_connect(old_file)) as file:
                    file.backup(memory)
                upgrade(connection)
            else:
                _create_tables(connection)
            with Session(connection) as session:
                yield session


def migrations_folder() -> Path:
    package = Path(__file__).parents[1]
    in_wheel = package / "_migrations"
    return in_wheel if in_wheel.is_dir() else package.parent / "migrations"


@cache
def revisions() -> list[str]:
    """Oldest first. They are read from the files' names, since Alembic is slow to import."""
    scripts = (migrations_folder() / "versions").glob("[0-9]*.py")
    return sorted(script.name.partition("_")[0] for script in scripts)


def _create_tables(connection: Connection) -> None:
    """Use the models, since loading Alembic would add a third of a second to a first save."""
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
