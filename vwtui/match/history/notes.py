"""What the bots printed and did wrong, as a log holds it: `{seat: {printed, error}}`.

It follows a tick's orders on their line, and only if there is any.
"""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from vwtui import checks
from vwtui.files import compact_json
from vwtui.game import Json
from vwtui.match.history.records import PackedMoment, Recording, pack
from vwtui.match.seats import Note
from vwtui.text import shortened

ROOM_FOR_PRINTS = 500_000
ROOM_FOR_ERRORS = 200_000
"""The bytes that each bot may store, counted from when its game was started or resumed."""
_LONGEST_ERROR, _LONGEST_BRIEF_ERROR = 4_000, 100
_LONGEST_STORED = 10_000
_NO_MORE_PRINTS = f"(a save keeps the first {ROOM_FOR_PRINTS:,} bytes; --bot-log FILE keeps more)"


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
        """Once the room is used up, only its last line is kept, so that a replay still finds it."""
        if len(text) > _LONGEST_ERROR:
            text = f"{text[: _LONGEST_ERROR // 4]}\n…\n{text[-_LONGEST_ERROR * 3 // 4 :]}"
        self._error_bytes[seat] += _size(text)
        if self._error_bytes[seat] <= ROOM_FOR_ERRORS:
            return text
        return shortened(text.rpartition("\n")[2], _LONGEST_BRIEF_ERROR)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def split_tick(entry: list[Any]) -> tuple[list[Any], dict[int, Note]]:
    """A tick's line as each seat's encoded orders, and the notes by seat."""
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
    """A recording that is safe to share: prints and tracebacks can hold paths, code and secrets."""
    return replace(recording, moments=tuple(map(_without_notes, recording.moments)))


def _without_notes(moment: PackedMoment) -> PackedMoment:
    lines = moment.lines()
    bare = [
        compact_json(json.loads(line)[:-1]) if line.startswith("[[") and line[-2] == "}" else line
        for line in lines
    ]
    return moment if bare == lines else replace(moment, log=pack("\n".join(bare)))
