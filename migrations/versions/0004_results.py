"""The player's results, which can only be added to, and whether each save's game is unbroken."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("games", sa.Column("begun", sa.DateTime, nullable=True))
    op.create_table(
        "results",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("uid", sa.String, nullable=False),
        sa.Column("ended", sa.DateTime, nullable=False),
        sa.Column("game", sa.String, nullable=False),
        sa.Column("seed", sa.String, nullable=False),
        sa.Column("opponents", sa.String, nullable=False),
        sa.Column("result", sa.String, nullable=False),
        sa.Column("ticks", sa.Integer, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("why", sa.String, nullable=True),
        sa.Column("strength", sa.Integer, nullable=True),
    )
    op.create_index("ix_results_uid", "results", ["uid"], unique=True)
    for change in ("update", "delete"):
        op.execute(
            f"CREATE TRIGGER results_never_{change} BEFORE {change} ON results"
            " BEGIN SELECT RAISE(ABORT, 'results can only be added'); END"
        )
