"""The tables. A change here needs a migration in `migrations/versions/`."""

from datetime import datetime

from sqlmodel import Field, ForeignKeyConstraint, SQLModel

from vwtui.store.columns import Blob, Count, Text, Time


class GameRow(SQLModel, table=True):
    __tablename__ = "games"
    # An id is never used again, so a program that still has a deleted game open cannot hit another.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = Field(default=None, primary_key=True)
    name: str = Field(sa_type=Text, unique=True, index=True)
    game: str = Field(sa_type=Text)
    tick: int = Field(sa_type=Count)
    seq: int = Field(sa_type=Count)
    """The length of the log. A writer that finds it changed knows that it has a competitor."""
    result: str | None = Field(default=None, sa_type=Text(optional=True))
    """How it ended, in a few words."""
    updated: datetime = Field(sa_type=Time, index=True)
    origin_name: str | None = Field(default=None, sa_type=Text(optional=True))
    origin_tick: int | None = Field(default=None, sa_type=Count(optional=True))
    setup: bytes = Field(sa_type=Blob)


class SnapshotRow(SQLModel, table=True):
    """One for the start of each chapter, and the two latest besides."""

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
    under_way: int | None = Field(default=None, foreign_key="games.id", ondelete="SET NULL")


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
