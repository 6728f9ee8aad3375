"""Campaigns, their missions, and which saved games are tries at them."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "campaigns",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False, unique=True, index=True),
        sa.Column("game", sa.String, nullable=False),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("updated", sa.DateTime, nullable=False),
        sa.Column("under_way", sa.Integer, sa.ForeignKey("games.id", ondelete="SET NULL")),
        sqlite_autoincrement=True,
    )
    campaign = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    op.create_table(
        "missions",
        sa.Column("campaign_id", sa.Integer, campaign, primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("stars", sa.Integer, nullable=False),
        sa.Column("best_ticks", sa.Integer),
        sa.Column("document", sa.LargeBinary, nullable=False),
    )
    game = sa.ForeignKey("games.id", ondelete="CASCADE")
    op.create_table(
        "attempts",
        sa.Column("game_id", sa.Integer, game, primary_key=True),
        sa.Column("campaign_id", sa.Integer, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.ForeignKeyConstraint(
            ["campaign_id", "key"], ["missions.campaign_id", "missions.key"], ondelete="CASCADE"
        ),
    )
