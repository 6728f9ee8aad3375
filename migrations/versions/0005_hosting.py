"""How friends get back into a hosted game: the host's side of it, and the guest's."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    game = sa.ForeignKey("games.id", ondelete="CASCADE")
    op.create_table(
        "hostings",
        sa.Column("game_id", sa.Integer, game, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "identity",
        sa.Column("secret", sa.String, primary_key=True),
        sa.Column("last_invitation", sa.String, nullable=False),
    )
