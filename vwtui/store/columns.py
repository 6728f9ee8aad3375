"""Reading columns for a list. SQLite lets any value into any column, and one bad row must not
hide the others."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa


def as_text(column: Any) -> sa.ColumnElement[str]:
    """A column as it is stored, for `time_of`."""
    return sa.type_coerce(column, sa.String)


def time_of(stored: object) -> datetime:
    try:
        return datetime.fromisoformat(str(stored)).replace(tzinfo=UTC)
    except ValueError:
        return datetime.fromtimestamp(0, UTC)


def count_of(stored: object) -> int:
    return stored if isinstance(stored, int) and stored >= 0 else 0
