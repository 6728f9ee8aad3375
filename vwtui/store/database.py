"""Transactions on the SQLite file, with its errors turned into plain messages.

It keeps SQLite's rollback journal rather than WAL. At one write a second that costs nothing, and
the file can still be read on a full disk, in a read-only folder and on a network home.
"""

import glob
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, NullPool
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from vwtui.errors import UserError
from vwtui.grants import shown_path
from vwtui.store import schema
from vwtui.store.location import locate
from vwtui.text import printable

LOCK_WAIT_SECONDS = 10.0

_DAMAGED = "the database is damaged, and is left as it is; move it away to start a new one"
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "the file is not a database, and is left as it is",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk could not be read or written; it may be full",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot open it: its folder is read-only, or it is not yours to read",
    sqlite3.SQLITE_BUSY: "another program keeps the database locked",
}
_CANNOT_WRITE = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
)


class StoreError(UserError):
    """The database as a whole cannot be used just now."""


class _NoRoomToMigrate(StoreError):
    """The file needs a migration, but its disk is full or read-only."""


class Database:
    """The file is created by the first write, and an old one is migrated on first use.

    Each transaction connects anew, so any thread may begin one.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = locate(path)
        self._engine = create_engine(
            "sqlite://", creator=lambda: _connect(self.path), poolclass=NullPool
        )
        self._found_sound = self._made_private = False

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """A file that does not exist yet reads as an empty database, and is not made."""
        with self._plain_errors(), ExitStack() as stack:
            try:
                transaction = self._transaction("BEGIN") if self._exists() else _empty_database()
                session = stack.enter_context(transaction)
            except _NoRoomToMigrate:
                session = stack.enter_context(self._migrated_copy())
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction. It takes the lock at the start, so two programs cannot deadlock."""
        if not self._found_sound:
            self.check_file()
        with self._plain_errors():
            if not self._exists():
                self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                with suppress(OSError):  # SQLite gives the cause, unless another program made it
                    Path(os.path.realpath(self.path)).touch(schema.PRIVATE, exist_ok=False)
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
        if self.path.is_file():
            return True
        if self.path.exists() and not self.path.is_file():  # another program may just have made it
            raise self._error(f"it is {'a folder, ' if self.path.is_dir() else ''}not a file")
        return False

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        with self._engine.connect() as connection:
            while not self._begin(connection, begin):
                connection.rollback()
                self._migrate()
            if not self._made_private:
                self._make_private()
            with Session(connection, expire_on_commit=False) as session:
                yield session

    def _make_private(self) -> None:
        """It holds invitations and bots' prints, and a copied or older file may be open to all."""
        self._made_private = True
        with suppress(OSError):  # it is somebody else's, or the disk has no such rights
            for file in (self.path, *self.path.parent.glob(f"{glob.escape(self.path.name)}.*.bak")):
                file.chmod(file.stat().st_mode & schema.PRIVATE)

    def _migrate(self) -> None:
        try:
            schema.bring_up_to_date(self._engine, self.path)
        except DBAPIError as error:
            if _code_of(error) not in _CANNOT_WRITE:
                raise
            raise _NoRoomToMigrate(self._error(_CAUSES[_code_of(error)])) from error

    @contextmanager
    def _migrated_copy(self) -> Iterator[Session]:
        """Migrate a copy in memory, so that an old file can be read where it is not writable."""
        with closing(_connect(self.path)) as file, closing(_connect(":memory:")) as copy:
            file.backup(copy)
            engine = create_engine("sqlite://", creator=lambda: copy, poolclass=NullPool)
            with engine.connect() as connection:
                schema.upgrade(connection)
                with Session(connection) as session:
                    yield session

    def _begin(self, connection: Connection, begin: str) -> bool:
        """The version is read inside the transaction, so no other program can change it after."""
        connection.exec_driver_sql("PRAGMA foreign_keys=ON")
        connection.exec_driver_sql(begin)
        return schema.is_current(connection, self.path)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except schema.ForeignDatabase as error:
            raise self._error(str(error)) from None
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


def _connect(file: Path | str) -> sqlite3.Connection:
    # Python's own BEGIN comes too late for DDL and for the lock, so it is switched off.
    connection = sqlite3.connect(file, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


def _code_of(error: Exception) -> int:
    code: int = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)
    return code & 0xFF


@contextmanager
def _empty_database() -> Iterator[Session]:
    with create_engine("sqlite://", poolclass=NullPool).connect() as connection:
        schema.create(connection)
        with Session(connection) as session:
            yield session
