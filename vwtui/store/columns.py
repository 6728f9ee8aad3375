"""Column types that never raise on a damaged value.

SQLite lets any value into any column, and one bad row must not hide the others. A value of the
wrong kind reads as an empty one, which the checks on a save then report.
"""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa


class _Tolerant(sa.TypeDecorator[Any]):
    def __init__(self, optional: bool = False) -> None:
        super().__init__()
        self.optional = optional

    def read(self, stored: object) -> Any:
        raise NotImplementedError

    def result_processor(self, dialect: sa.Dialect, coltype: object) -> Callable[[Any], Any]:
        return lambda stored: None if stored is None and self.optional else self.read(stored)


class Count(_Tolerant):
    impl = sa.Integer
    cache_ok = True

    def read(self, stored: object) -> int:
        return stored if isinstance(stored, int) else 0


class Text(_Tolerant):
    impl = sa.String
    cache_ok = True

    def read(self, stored: object) -> str:
        return str(stored)

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        # A bot or a campaign that is named after a file may hold bytes that are not UTF-8.
        return value and value.encode(errors="backslashreplace").decode()


class Blob(_Tolerant):
    impl = sa.LargeBinary
    cache_ok = True

    def read(self, stored: object) -> bytes:
        return stored if isinstance(stored, bytes) else b""


class Time(_Tolerant):
    """Always in UTC."""

    impl = sa.DateTime
    cache_ok = True

    def read(self, stored: object) -> datetime:
        try:
            time = datetime.fromisoformat(str(stored)).replace(tzinfo=UTC)
            time.astimezone()  # the years at either end have no local time
        except (ValueError, OverflowError, OSError):
            return datetime.fromtimestamp(0, UTC)
        return time
