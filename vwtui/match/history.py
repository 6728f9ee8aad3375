"""A game's past: chapters, each a full snapshot and the log of what followed it.

A log has one JSON line for each change: `[seat, order]` for a person's order, and
`[[orders of seat 0], [orders of seat 1], ...]` for a tick. `seq` counts the lines from the start.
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
from vwtui.text import printable

MAX_UNPACKED_BYTES = 16_000_000


class Damaged(UserError):
    """Stored data that cannot be read back."""


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Whatever goes wrong while stored data is put to use means that the data is damaged."""
    try:
        yield
    except Damaged:
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, UserError) else printable(repr(error)[:200])
        raise Damaged(f"{what} is damaged: {cause}") from error


def pack(text: str) -> bytes:
    return zlib.compress(text.encode())


def unpack(data: bytes) -> str:
    """zlib's checksum is what tells a damaged record from a whole one."""
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(data, MAX_UNPACKED_BYTES)
    except (zlib.error, TypeError):
        raise UserError("it fails its checksum") from None
    if not inflater.eof:
        raise UserError("it is too large" if inflater.unconsumed_tail else "it is cut short")
    return text.decode()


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
    data: bytes
    log: bytes | None = None
    """What followed, if this moment begins a chapter."""

    def unpack(self) -> Moment:
        return Moment(self.seq, self.tick, unpack_json(self.data))

    def lines(self) -> list[str]:
        return [] if self.log is None else unpack(self.log).splitlines()


@dataclass(frozen=True)
class Recording:
    """A whole game, still compressed. The moments are in order, and the last is the present."""

    setup: Setup
    moments: tuple[PackedMoment, ...]
