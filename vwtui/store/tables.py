"""The tables. A change here needs a migration in `migrations/versions/`."""

from datetime import datetime

from sqlmodel import Field, SQLModel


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
