"""An identity for each save, and an order of writing that does not depend on the clock."""

import zlib

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("games", sa.Column("uid", sa.String, nullable=False, server_default=""))
    op.execute("UPDATE games SET uid = lower(hex(randomblob(16)))")
    for table in ("games", "campaigns"):
        op.add_column(table, sa.Column("written", sa.Integer, nullable=False, server_default="0"))
    op.create_index("ix_games_written", "games", ["written"])
    _number_by_time()
    _drop_empty_chapters()


def _number_by_time() -> None:
    connection = op.get_bind()
    everything = connection.exec_driver_sql(
        "SELECT 'games', id, updated FROM games"
        " UNION ALL SELECT 'campaigns', id, updated FROM campaigns ORDER BY 3"
    )
    for place, (table, row, _) in enumerate(everything.all(), 1):
        connection.exec_driver_sql(f"UPDATE {table} SET written = ? WHERE id = ?", (place, row))


def _drop_empty_chapters() -> None:
    """Release 0.1.0 began a chapter whenever a save was opened, even in another program's game.

    The chapter before such an empty one holds the whole log, so this mends those saves.
    """
    op.get_bind().exec_driver_sql(
        "DELETE FROM orders WHERE data = ? AND seq >"
        " (SELECT min(seq) FROM orders AS own WHERE own.game_id = orders.game_id)",
        (zlib.compress(b""),),
    )
