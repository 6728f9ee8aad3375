"""How a game is stored: in chapters, each a full snapshot and the log of what followed it.

A log has one JSON line for each change: `[seat, order]` for a person's order, and
`[[orders of seat 0], [orders of seat 1], ...]` for a tick, which may end with the bots' notes.
`seq` counts the lines from the start.
"""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import compact_json, parse_json
from vwtui.game import Json
from vwtui.match.seats import Note
from vwtui.match.setup import Setup
from vwtui.text import printable, quoted, shortened

MAX_UNPACKED_BYTES = 16_000_000
MAX_VALUES = 1_000_000
EMPTY_LOG = zlib.compress(b"")

ROOM_FOR_PRINTS = 500_000
ROOM_FOR_ERRORS = 200_000
"""The bytes that each bot may store, counted from when its game was started or resumed."""
_LONGEST_ERROR, _LONGEST_BRIEF_ERROR = 4_000, 100
_LONGEST_STORED = 10_000
_NO_MORE_PRINTS = f"(a save keeps the first {ROOM_FOR_PRINTS:,} bytes; --bot-log FILE keeps more)"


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


class Moment(NamedTuple):
    """A point in a game, with `Match.snapshot()` as it was there."""

    seq: int
    tick: int
    snapshot: Json


class PackedMoment(NamedTuple):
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


class Recording(NamedTuple):
    """A whole game, still compressed. The moments are in order, and the last is the present."""

    setup: Setup
    moments: tuple[PackedMoment, ...]

    @property
    def chapters(self) -> list[PackedMoment]:
        """The moments that begin a chapter."""
        return [moment for moment in self.moments[:-1] if moment.log is not None]


class NoteKeeper:
    """Decides how much of each note is stored, so that no bot can fill a save."""

    def __init__(self) -> None:
        self._print_bytes: Counter[int] = Counter()
        self._error_bytes: Counter[int] = Counter()

    def keep(self, notes: Mapping[int, Note]) -> Json:
        kept = {}
        for seat, (printed, error) in notes.items():
            parts = {"printed": self._printed(seat, printed), "error": self._error(seat, error)}
            if note := {key: text for key, text in parts.items() if text}:
                kept[str(seat)] = note
        return kept

    def _printed(self, seat: int, text: str) -> str:
        if self._print_bytes[seat] > ROOM_FOR_PRINTS:
            return ""
        self._print_bytes[seat] += _size(text)
        return text if self._print_bytes[seat] <= ROOM_FOR_PRINTS else _NO_MORE_PRINTS

    def _error(self, seat: int, text: str) -> str:
        """Shortens an error. Once the room is used up, only its last line is kept."""
        if len(text) > _LONGEST_ERROR:
            text = f"{text[: _LONGEST_ERROR // 4]}\n…\n{text[-_LONGEST_ERROR * 3 // 4 :]}"
        self._error_bytes[seat] += _size(text)
        if self._error_bytes[seat] <= ROOM_FOR_ERRORS:
            return text
        return shortened(text.rpartition("\n")[2], _LONGEST_BRIEF_ERROR)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def split_tick(entry: list[Any]) -> tuple[list[Any], dict[int, Note]]:
    """Splits a tick's line into each seat's encoded orders, and the notes by seat."""
    if not isinstance(entry[-1], dict):
        return entry, {}
    *orders, stored = entry
    notes = {}
    for seat, note in stored.items():
        texts = (
            checks.string(note.get(key, ""), "a note", _LONGEST_STORED) for key in Note._fields
        )
        notes[checks.integer(int(seat), "a seat", high=len(orders) - 1)] = Note(*texts)
    return orders, notes


def without_notes(recording: Recording) -> Recording:
    """Removes the bots' prints and tracebacks, which can hold paths, code and secrets."""
    return recording._replace(moments=tuple(map(_without_notes, recording.moments)))


def _without_notes(moment: PackedMoment) -> PackedMoment:
    lines = moment.lines()
    bare = [
        compact_json(json.loads(line)[:-1]) if line.startswith("[[") and line[-2] == "}" else line
        for line in lines
    ]
    return moment if bare == lines else moment._replace(log=pack("\n".join(bare)))
