"""Games, their snapshots and their orders."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "games",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False, unique=True, index=True),
        sa.Column("game", sa.String, nullable=False),
        sa.Column("tick", sa.Integer, nullable=False),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("result", sa.String),
        sa.Column("updated", sa.DateTime, nullable=False, index=True),
        sa.Column("origin_name", sa.String),
        sa.Column("origin_tick", sa.Integer),
        sa.Column("setup", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "snapshots",
        *_place_in_a_game(),
        sa.Column("tick", sa.Integer, nullable=False),
        sa.Column("rules_version", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "orders", *_place_in_a_game(), sa.Column("data", sa.LargeBinary, nullable=False)
    )


def _place_in_a_game() -> list[sa.Column[int]]:
    game = sa.ForeignKey("games.id", ondelete="CASCADE")
    return [
        sa.Column("game_id", sa.Integer, game, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True),
    ]
