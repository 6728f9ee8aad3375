"""The tables. A change here needs a migration in `migrations/versions/`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from uuid import uuid4

from sqlalchemy import Connection, Table, event
from sqlmodel import Field, ForeignKeyConstraint, Session, SQLModel, col, func, select, update

from vwtui.store.columns import Blob, Count, Text, Time


class GameRow(SQLModel, table=True):
    __tablename__ = "games"
    # An id is never used again, so a program that still has a deleted game open cannot hit another.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = Field(default=None, primary_key=True)
    uid: str = Field(default_factory=lambda: uuid4().hex, sa_type=Text)
    """Identifies the save even if the database is replaced, where another save may get its `id`."""
    name: str = Field(sa_type=Text, unique=True, index=True)
    game: str = Field(sa_type=Text)
    tick: int = Field(sa_type=Count)
    seq: int = Field(sa_type=Count)
    """The length of the log. If a writer finds it changed, another program has written the save."""
    result: str | None = Field(default=None, sa_type=Text(optional=True))
    """How it ended, in a few words."""
    updated: datetime = Field(sa_type=Time, index=True)
    written: int = Field(default=0, sa_type=Count, index=True)
    """A counter that orders games and campaigns by last write, since the clock can jump."""
    origin_name: str | None = Field(default=None, sa_type=Text(optional=True))
    origin_tick: int | None = Field(default=None, sa_type=Count(optional=True))
    setup: bytes = Field(sa_type=Blob)
    begun: datetime | None = Field(default=None, sa_type=Time(optional=True))
    """When the game began here. None if it was rewound, copied or imported, and so is practice."""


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


class CampaignRow(SQLModel, table=True):
    __tablename__ = "campaigns"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = Field(default=None, primary_key=True)
    name: str = Field(sa_type=Text, unique=True, index=True)
    game: str = Field(sa_type=Text)
    title: str = Field(sa_type=Text)
    updated: datetime = Field(sa_type=Time)
    written: int = Field(default=0, sa_type=Count)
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
        ForeignKeyConstraint(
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
    """That of the save, which may be gone."""
    ended: datetime = Field(sa_type=Time)
    game: str = Field(sa_type=Text)
    seed: str = Field(sa_type=Text)
    """As text, since a seed may be too large for SQLite."""
    opponents: str = Field(sa_type=Text)
    """A JSON list of names."""
    result: str = Field(sa_type=Text)
    ticks: int = Field(sa_type=Count)
    kind: str = Field(sa_type=Text)
    why: str | None = Field(default=None, sa_type=Text(optional=True))
    """What made it practice."""
    strength: int | None = Field(default=None, sa_type=Count(optional=True))
    """The level's rating at the time, in a rated game."""


@event.listens_for(ResultRow.metadata.tables["results"], "after_create")
def _guard_results(table: Table, connection: Connection, **_: object) -> None:
    for change in ("update", "delete"):
        connection.exec_driver_sql(
            f"CREATE TRIGGER results_never_{change} BEFORE {change} ON results"
            " BEGIN SELECT RAISE(ABORT, 'results can only be added'); END"
        )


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
    """What the block adds counts as older than the save that was `written` then, and all since."""
    before = _last_written(session)
    yield
    shift = _last_written(session) + 1 - written
    for table in (GameRow, CampaignRow):
        ahead = col(table.written).between(written, before)
        session.exec(update(table).where(ahead).values(written=table.written + shift))


def mark_latest(session: Session, row: GameRow | CampaignRow) -> None:
    row.written = 1 + _last_written(session)
    row.updated = datetime.now(UTC)
