"""The tables. A change here needs a migration in `migrations/versions/`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, ClassVar, Self
from uuid import uuid4

import sqlalchemy as sa
from sqlmodel import Field, Session, SQLModel, col, delete, func, select, update

from vwtui.match.records import pack_json
from vwtui.match.setup import Setup
from vwtui.store.names import NameInUse, NoSuchName, check_name, fresh, stem_of
from vwtui.text import quoted


class _Tolerant(sa.TypeDecorator[Any]):
    """A column type that never raises on a damaged value.

    SQLite lets any value into any column, and one bad row must not hide the others. A value of the
    wrong kind reads as an empty one, which the checks on a save then report.
    """

    def __init__(self, optional: bool = False) -> None:
        super().__init__()
        self.optional = optional

    def read(self, stored: object) -> Any:
        raise NotImplementedError

    def result_processor(self, dialect: sa.Dialect, coltype: object) -> Callable[[Any], Any]:
        return lambda stored: None if stored is None and self.optional else self.read(stored)


class Count(_Tolerant):
    impl = sa.Integer
    cache_ok = True

    def read(self, stored: object) -> int:
        return stored if isinstance(stored, int) else 0


class Text(_Tolerant):
    impl = sa.String
    cache_ok = True

    def read(self, stored: object) -> str:
        return str(stored)

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        # A bot or a campaign that is named after a file may hold bytes that are not UTF-8.
        return value and value.encode(errors="backslashreplace").decode()


class Blob(_Tolerant):
    impl = sa.LargeBinary
    cache_ok = True

    def read(self, stored: object) -> bytes:
        return stored if isinstance(stored, bytes) else b""


class Time(_Tolerant):
    """A time, always in UTC."""

    impl = sa.DateTime
    cache_ok = True

    def read(self, stored: object) -> datetime:
        try:
            time = datetime.fromisoformat(str(stored)).replace(tzinfo=UTC)
            time.astimezone()  # the years at either end have no local time
        except (ValueError, OverflowError, OSError):
            return datetime.fromtimestamp(0, UTC)
        return time


class ListedRow(SQLModel):
    """What games and campaigns share: a name of their own, and a place in the list of saves."""

    NOUN: ClassVar[str]
    # An id is never used again, so a program that still has a deleted save open cannot hit another.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = Field(default=None, primary_key=True)
    name: str = Field(sa_type=Text, unique=True, index=True)
    game: str = Field(sa_type=Text)
    updated: datetime = Field(default=None, sa_type=Time)
    written: int = Field(default=0, sa_type=Count)
    """A counter that orders games and campaigns by last write, since the clock can jump."""

    @classmethod
    def named(cls, session: Session, name: str) -> Self | None:
        return session.exec(select(cls).where(cls.name == check_name(name))).first()

    @classmethod
    def find(cls, session: Session, name: str) -> Self:
        """Like `named`, but raises `NoSuchName`."""
        if row := cls.named(session, name):
            return row
        raise cls.not_found(session, name)

    @classmethod
    def not_found(cls, session: Session, name: str) -> NoSuchName:
        if CampaignRow.named(session, name):
            return NoSuchName(f"{quoted(name)} is a campaign, not a game; `vwtui resume` opens it")
        hint = "`vwtui saves list` shows them"
        return NoSuchName(f"there is no {cls.NOUN} named {quoted(name)}; {hint}")

    @classmethod
    def names_like(cls, session: Session, name: str) -> set[str]:
        """The names in use that `name`, numbered or not, could clash with."""
        alike = col(cls.name).startswith(stem_of(name), autoescape=True)
        # They are fetched as one row, since each row would wait for a busy screen to free the GIL.
        joined = session.exec(select(func.group_concat(cls.name, "\0")).where(alike)).one()
        return set(joined.split("\0")) if joined else set()

    @classmethod
    def fresh_name(cls, session: Session, wanted: str) -> str:
        """`wanted`, with a number if it is in use."""
        wanted = check_name(wanted)
        return fresh(wanted, cls.names_like(session, wanted))

    @classmethod
    def free_name(cls, session: Session, name: str, *, replace: bool = False) -> str:
        """Return `name` as it is stored. If it is in use, `replace` its row or raise NameInUse."""
        name = check_name(name)
        if not replace and cls.named(session, name):
            raise NameInUse(f"there is already a {cls.NOUN} named {quoted(name, 110)}")
        session.exec(delete(cls).where(col(cls.name) == name))
        return name

    def mark_latest(self, session: Session) -> None:
        self.written, self.updated = 1 + _last_written(session), datetime.now(UTC)

    def insert(self, session: Session) -> Self:
        """Add this row at the top of the list."""
        self.mark_latest(session)
        session.add(self)
        session.flush()
        return self


class GameRow(ListedRow, table=True):
    NOUN: ClassVar[str] = "save"
    __tablename__ = "games"

    updated: datetime = Field(default=None, sa_type=Time, index=True)
    written: int = Field(default=0, sa_type=Count, index=True)
    uid: str = Field(default_factory=lambda: uuid4().hex, sa_type=Text)
    """Identifies the save even if the database is replaced, where another save may get its `id`."""
    tick: int = Field(default=0, sa_type=Count)
    seq: int = Field(default=0, sa_type=Count)
    """The length of the log. If a writer finds it changed, another program has written the save."""
    result: str | None = Field(default=None, sa_type=Text(optional=True))
    """How it ended, in a few words."""
    origin_name: str | None = Field(default=None, sa_type=Text(optional=True))
    origin_tick: int | None = Field(default=None, sa_type=Count(optional=True))
    setup: bytes = Field(sa_type=Blob)
    begun: datetime | None = Field(default=None, sa_type=Time(optional=True))
    """When the game began here. None if it was rewound, copied or imported, and so is practice."""

    @classmethod
    def of(cls, setup: Setup, name: str) -> Self:
        return cls(name=name, game=setup.game, setup=pack_json(setup.dump()))


class SnapshotRow(SQLModel, table=True):
    """A game has a snapshot for the start of each chapter, and its two latest ones as well."""

    __tablename__ = "snapshots"

    game_id: int = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE")
    seq: int = Field(sa_type=Count, primary_key=True)
    tick: int = Field(sa_type=Count)
    rules_version: int = Field(sa_type=Count)
    data: bytes = Field(sa_type=Blob)


class OrdersRow(SQLModel, table=True):
    """The log of the chapter that begins at the snapshot with the same `seq`."""

    __tablename__ = "orders"

    game_id: int = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE")
    seq: int = Field(sa_type=Count, primary_key=True)
    data: bytes = Field(sa_type=Blob)


class CampaignRow(ListedRow, table=True):
    NOUN: ClassVar[str] = "campaign"
    __tablename__ = "campaigns"

    title: str = Field(sa_type=Text)
    under_way: int | None = Field(default=None, foreign_key="games.id", ondelete="SET NULL")
    """The try that was played last, unless it is over."""


class MissionRow(SQLModel, table=True):
    __tablename__ = "missions"

    campaign_id: int = Field(primary_key=True, foreign_key="campaigns.id", ondelete="CASCADE")
    key: str = Field(sa_type=Text, primary_key=True)
    position: int = Field(sa_type=Count)
    stars: int = Field(default=0, sa_type=Count)
    best_ticks: int | None = Field(default=None, sa_type=Count(optional=True))
    document: bytes = Field(sa_type=Blob)


class AttemptRow(SQLModel, table=True):
    """Marks a saved game as a try at a mission."""

    __tablename__ = "attempts"
    __table_args__ = (
        sa.ForeignKeyConstraint(
            ["campaign_id", "key"], ["missions.campaign_id", "missions.key"], ondelete="CASCADE"
        ),
    )

    game_id: int = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE")
    campaign_id: int
    key: str = Field(sa_type=Text)


class ResultRow(SQLModel, table=True):
    """How a game ended for the player. Triggers refuse to change or delete one."""

    __tablename__ = "results"

    id: int = Field(default=None, primary_key=True)
    uid: str = Field(sa_type=Text, unique=True, index=True)
    """The uid of the game's save, which may have been deleted since."""
    ended: datetime = Field(sa_type=Time)
    game: str = Field(sa_type=Text)
    seed: str = Field(sa_type=Text)
    """The seed is stored as text, since it may be too large for SQLite."""
    opponents: str = Field(sa_type=Text)
    """A JSON list of names."""
    result: str = Field(sa_type=Text)
    ticks: int = Field(sa_type=Count)
    kind: str = Field(sa_type=Text)
    why: str | None = Field(default=None, sa_type=Text(optional=True))
    """Why the game counted only as practice."""
    strength: int | None = Field(default=None, sa_type=Count(optional=True))
    """The level's rating at the time, in a rated game."""
    targets: str | None = Field(default=None, sa_type=Text(optional=True))
    """On a daily map, a JSON list of the ticks that its medals took at the time."""
    shape: str | None = Field(default=None, sa_type=Text(optional=True))
    """On a daily map, the course of the game in a few characters."""


@sa.event.listens_for(ResultRow.metadata.tables["results"], "after_create")
def _guard_results(table: sa.Table, connection: sa.Connection, **_: object) -> None:
    for change in ("update", "delete"):
        connection.exec_driver_sql(
            f"CREATE TRIGGER results_never_{change} BEFORE {change} ON results"
            " BEGIN SELECT RAISE(ABORT, 'results can only be added'); END"
        )


class PuzzleEventRow(SQLModel, table=True):
    """A try at a puzzle, a look at its hint or its answer, or a solve."""

    __tablename__ = "puzzle_events"

    id: int = Field(default=None, primary_key=True)
    number: int = Field(sa_type=Count)
    day: str = Field(sa_type=Text)
    kind: str = Field(sa_type=Text)


class HostingRow(SQLModel, table=True):
    """How friends get back into a hosted game. It is apart from the game, so no export has it."""

    __tablename__ = "hostings"

    game_id: int = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE")
    data: bytes = Field(sa_type=Blob)


class IdentityRow(SQLModel, table=True):
    """The one secret from which this player's keys to friends' games are made."""

    __tablename__ = "identity"

    secret: str = Field(sa_type=Text, primary_key=True)
    last_invitation: str = Field(default="", sa_type=Text)


def _last_written(session: Session) -> int:
    counts = (select(func.max(table.written)) for table in (GameRow, CampaignRow))
    return max(session.exec(count).one() or 0 for count in counts)


@contextmanager
def listed_behind(session: Session, written: int) -> Iterator[None]:
    """List what the block adds as older than every save whose `written` is at least this."""
    before = _last_written(session)
    yield
    shift = _last_written(session) + 1 - written
    for table in (GameRow, CampaignRow):
        ahead = col(table.written).between(written, before)
        session.exec(update(table).where(ahead).values(written=table.written + shift))
