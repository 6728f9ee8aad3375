"""Writes down what happens in a match, and holds it only until it has been saved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from vwtui.files import compact_json
from vwtui.game import Json
from vwtui.match.history import Moment
from vwtui.match.runner import Match

# A crowded tick is slow to replay, so a chapter also ends once its log is this long.
CHAPTER_CHARACTERS = 250_000


@dataclass(frozen=True)
class Chapter:
    start: Moment
    lines: list[str]


@dataclass(frozen=True)
class Progress:
    """All that a save lacks. It shares nothing with the match, so another thread may write it."""

    chapters: tuple[Chapter, ...]
    present: Moment
    result: Json | None


class MatchJournal:
    def __init__(self, match: Match, seq: int = 0) -> None:
        self.match = match
        self.seq = seq
        self._chapters: list[Chapter] = []
        self._begin_chapter()
        match.journal = self

    def ordered(self, seat: int, order: Any) -> None:
        self._write([seat, self.match.rules.encode_order(order)])

    def stepped(self, orders: Sequence[Sequence[Any]]) -> None:
        rules = self.match.rules
        self._write([[rules.encode_order(order) for order in seat] for seat in orders])
        if self.match.game.tick - self._chapters[-1].start.tick >= rules.snapshot_every:
            self._begin_chapter()

    def progress(self, screen: Json | None = None) -> Progress:
        """`screen` is how the player left the screen: speed, selection, zoom."""
        present = self._now()
        if screen is not None:
            present.snapshot["screen"] = screen
        *closed, current = self._chapters
        chapters = (*closed, replace(current, lines=list(current.lines)))
        return Progress(chapters, present, self.match.result())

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
