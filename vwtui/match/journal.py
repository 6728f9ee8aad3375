"""Writes down what happens in a match: a journal for its save, and a trace for other programs."""

from collections.abc import Sequence
from typing import Any, BinaryIO, NamedTuple

from vwtui.bots.protocol import encode_refused
from vwtui.files import compact_json
from vwtui.game import Json, Refusal
from vwtui.match.records import Moment, NoteKeeper
from vwtui.match.runner import Match

# A crowded tick is slow to replay, so a chapter also ends once its log is this long.
CHAPTER_CHARACTERS = 250_000


class Chapter(NamedTuple):
    start: Moment
    lines: list[str]


class Progress(NamedTuple):
    """All that is not saved yet. It is a copy, so another thread may write it."""

    chapters: tuple[Chapter, ...]
    present: Moment
    result: Json | None
    decided: bool
    """Whether the game is over for the person, who may be out while others play on."""
    cuts: int
    """How often orders have been taken back. The save may still hold them."""


class MatchJournal:
    """Holds a match's orders and snapshots until they are saved. `seq` counts the log's lines."""

    match: Match

    def __init__(self, seq: int = 0) -> None:
        self.seq = seq
        self._cuts = 0
        self._chapters: list[Chapter] = []
        self._keeper = NoteKeeper()

    def began(self, match: Match) -> None:
        self.match = match
        self._begin_chapter()

    def ordered(self, seat: int, order: Any) -> None:
        self._write([seat, self.match.rules.encode_order(order)])

    def stepped(self, orders: Sequence[Sequence[Any]]) -> None:
        rules = self.match.rules
        given = [[rules.encode_order(order) for order in seat] for seat in orders]
        notes = self._keeper.keep(self.match.notes)
        self._write([*given, notes] if notes else given)
        if self.match.game.tick - self._chapters[-1].start.tick >= rules.snapshot_every:
            self._begin_chapter()

    def can_cut_to(self, seq: int) -> bool:
        """A chapter that is closed may have been saved and forgotten."""
        return seq >= self._chapters[-1].start.seq

    def cut_to(self, seq: int) -> None:
        start, lines = self._chapters[-1]
        del lines[seq - start.seq :]
        self.seq, self._cuts = seq, self._cuts + 1

    def progress(self, screen: Json | None = None) -> Progress:
        """Returns what is not saved yet, with `screen`: the speed, selection and zoom."""
        present = self._now()
        if screen is not None:
            present.snapshot["screen"] = screen
        *closed, current = self._chapters
        chapters = (*closed, current._replace(lines=list(current.lines)))
        result, seat = self.match.result(), self.match.setup.person
        decided = seat is not None and (result is not None or self.match.game.is_out(seat))
        return Progress(chapters, present, result, decided, self._cuts)

    def forget(self, saved: Progress) -> None:
        """Drop the chapters that `saved` held in full."""
        still_open = saved.chapters[-1].start.seq
        self._chapters = [chapter for chapter in self._chapters if chapter.start.seq >= still_open]

    def _write(self, entry: object) -> None:
        line = compact_json(entry)
        self._chapters[-1].lines.append(line)
        self.seq += 1
        self._characters += len(line)
        if self._characters > CHAPTER_CHARACTERS:
            self._begin_chapter()

    def _begin_chapter(self) -> None:
        self._chapters.append(Chapter(self._now(), []))
        self._characters = 0

    def _now(self) -> Moment:
        return Moment(self.seq, self.match.game.tick, self.match.snapshot())


class Trace:
    """Writes `match --trace`. Call `begin`, then `tick` after each tick, and last `end`."""

    _match: Match
    _view: Json

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._failure: OSError | None = None

    def begin(self, match: Match) -> None:
        self._match, self._view = match, match.game.describe()
        setup, seats = match.setup, list(match.game.seats)
        about = {"game": setup.game, "seed": setup.seed, "seats": seats, "names": setup.names}
        self._write({"type": "start", **about, "settings": match.game.briefing() | setup.settings})

    def tick(self, orders: Sequence[Sequence[Any]], refusals: Sequence[Refusal]) -> None:
        game, encode = self._match.game, self._match.rules.encode_order
        refused = encode_refused(self._match.rules, refusals)
        given = [[encode(order) for order in seat] for seat in orders]
        played = {"view": self._view, "orders": given, "refused": refused}
        self._write({"type": "tick", "tick": game.tick - 1, **played})
        self._view = game.describe()

    def end(self) -> None:
        """Write the result, if the game has one. Raises `OSError` if any line was lost."""
        if result := self._match.result():
            self._write({"type": "end", "view": self._view, **result})
        if self._failure:
            raise self._failure

    def _write(self, line: Json) -> None:
        if self._failure is None:
            try:
                self._file.write(compact_json(line).encode() + b"\n")
            except OSError as error:
                self._failure = error
