"""The tables. A change here needs a migration in `migrations/versions/`."""

from datetime import datetime

from sqlmodel import Field, ForeignKeyConstraint, SQLModel


class GameRow(SQLModel, table=True):
    __tablename__ = "games"
    # An id is never used again, so a program that still has a deleted game open cannot hit another.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    name: str = Field(unique=True, index=True)
    game: str
    tick: int
    seq: int
    """The length of the log. A writer that finds it changed knows that it has a competitor."""
    result: str | None = None
    """How it ended, in a few words."""
    updated: datetime = Field(index=True)
    origin_name: str | None = None
    origin_tick: int | None = None
    setup: bytes


class SnapshotRow(SQLModel, table=True):
    """One for the start of each chapter, and the two latest besides."""

    __tablename__ = "snapshots"

    game_id: int = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE")
    seq: int = Field(primary_key=True)
    tick: int
    rules_version: int
    data: bytes


class OrdersRow(SQLModel, table=True):
    """The log of the chapter that begins at the snapshot with the same `seq`."""

    __tablename__ = "orders"

    game_id: int = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE")
    seq: int = Field(primary_key=True)
    data: bytes


class CampaignRow(SQLModel, table=True):
    __tablename__ = "campaigns"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int | None = Field(default=None, primary_key=True)
    name: str = Field(unique=True, index=True)
    game: str
    title: str
    updated: datetime
    under_way: int | None = Field(default=None, foreign_key="games.id", ondelete="SET NULL")


class MissionRow(SQLModel, table=True):
    __tablename__ = "missions"

    campaign_id: int = Field(primary_key=True, foreign_key="campaigns.id", ondelete="CASCADE")
    key: str = Field(primary_key=True)
    position: int
    stars: int = 0
    best_ticks: int | None = None
    document: bytes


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
    key: str
