"""How a game is stored: in chapters, each a full snapshot and the log of what followed it.

A log has one JSON line for each change: `[seat, order]` for a person's order, and
`[[orders of seat 0], [orders of seat 1], ...]` for a tick, which may end with the bots' notes.
`seq` counts the lines from the start.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import compact_json, parse_json
from vwtui.game import Json
from vwtui.match.setup import Setup
from vwtui.text import printable, quoted

MAX_UNPACKED_BYTES = 16_000_000
MAX_VALUES = 1_000_000
EMPTY_LOG = zlib.compress(b"")


class Damaged(UserError):
    """Stored data that cannot be read back."""


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn any error inside into `Damaged`. Wrap it round code that uses stored data."""
    try:
        yield
    except Damaged:
        raise
    except KeyError as error:
        raise Damaged(f"{what} is damaged: it lacks {quoted(error.args[0])}") from error
    except Exception as error:
        cause = str(error) if isinstance(error, UserError) else printable(repr(error)[:200])
        raise Damaged(f"{what} is damaged: {cause}") from error


def pack(text: str) -> bytes:
    """Compress text. It has `unpack`'s limits, so all that is stored can be read back."""
    if len(text) > MAX_UNPACKED_BYTES:
        raise UserError(f"it is too large to store: the limit is {MAX_UNPACKED_BYTES:,} bytes")
    return zlib.compress(within_limits(text.encode()))


def unpack(data: bytes) -> str:
    """Decompress a record. zlib's checksum detects a damaged one."""
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(data, MAX_UNPACKED_BYTES)
    except zlib.error:
        raise UserError("it fails its checksum") from None
    if not inflater.eof:
        too_large = f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes"
        raise UserError(too_large if len(text) == MAX_UNPACKED_BYTES else "it is cut short")
    if not text.isascii():
        raise UserError("it is not a record")
    return within_limits(text).decode()


def within_limits(data: bytes) -> bytes:
    """Refuse JSON with too many values: parsing one takes 30 times its length in memory."""
    if sum(map(data.count, b",[{\n")) > MAX_VALUES:
        raise UserError(f"it holds more than the limit of {MAX_VALUES:,} values")
    return data


def pack_json(document: Json) -> bytes:
    return pack(compact_json(document))


def unpack_json(data: bytes) -> Json:
    return checks.table(parse_json(unpack(data)), "a record")


@dataclass(frozen=True)
class Moment:
    """A point in a game, with `Match.snapshot()` as it was there."""

    seq: int
    tick: int
    snapshot: Json


@dataclass(frozen=True)
class PackedMoment:
    seq: int
    tick: int
    rules_version: int
    data: bytes
    log: bytes | None = None
    """The compressed log of what followed, if this moment begins a chapter."""

    def unpack(self) -> Moment:
        return Moment(self.seq, self.tick, unpack_json(self.data))

    def lines(self) -> list[str]:
        text = "" if self.log is None else unpack(self.log)
        return text.split("\n") if text else []


@dataclass(frozen=True)
class Recording:
    """A whole game, still compressed. The moments are in order, and the last is the present."""

    setup: Setup
    moments: tuple[PackedMoment, ...]

    @property
    def chapters(self) -> list[PackedMoment]:
        """The moments that begin a chapter."""
        return [moment for moment in self.moments[:-1] if moment.log is not None]
