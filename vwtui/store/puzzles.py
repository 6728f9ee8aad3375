"""What the player has done with the puzzles, and the streak and the line that come of it."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple, Self

from sqlmodel import col, select

from vwtui.store.database import Database
from vwtui.store.records import streak_of
from vwtui.store.tables import PuzzleEventRow


class PuzzleEvent(NamedTuple):
    number: int
    day: date
    kind: str
    """`try`, `hint`, `answer`, `solve`, or `daily` for a solve of the day's own puzzle."""


class Effort(NamedTuple):
    number: int
    tries: int
    hint: bool
    answer: bool


class PuzzleHistory(list[PuzzleEvent]):
    """The events, oldest first."""

    @classmethod
    def read(cls, database: Database) -> Self:
        history = cls()
        with database.reading() as session:
            for row in session.exec(select(PuzzleEventRow).order_by(col(PuzzleEventRow.id))):
                with suppress(ValueError):  # a damaged date
                    history.append(PuzzleEvent(row.number, date.fromisoformat(row.day), row.kind))
        return history

    @property
    def solved(self) -> set[int]:
        return {event.number for event in self if event.kind in ("solve", "daily")}

    def next_unsolved(self, total: int, after: int = 0) -> int | None:
        numbers, solved = [*range(after + 1, total + 1), *range(1, after + 1)], self.solved
        return next((number for number in numbers if number not in solved), None)

    def effort(self, day: date) -> Effort | None:
        """What it took to solve that day's puzzle, on that day. None until it is solved."""
        events = [event for event in self if event.day == day]
        for place, (number, _, kind) in enumerate(events):
            if kind == "daily":
                kinds = [event.kind for event in events[:place] if event.number == number]
                return Effort(
                    number, max(1, kinds.count("try")), "hint" in kinds, "answer" in kinds
                )
        return None

    def streak(self, day: date) -> int:
        efforts = {event.day: self.effort(event.day) for event in self if event.kind == "daily"}
        return streak_of({on for on, took in efforts.items() if took and not took.answer}, day)

    def line(self, day: date) -> str | None:
        """A line to paste to a friend, or None until that day's puzzle is solved."""
        if (took := self.effort(day)) is None:
            return None
        hint, streak = "one hint" if took.hint else "no hint", f"{self.streak(day)}-day streak"
        how = "with the answer" if took.answer else f"on try {took.tries}, {hint}, {streak}"
        return f"vwtui puzzle {took.number}, {day}: solved {how}"


def add_event(database: Database, event: PuzzleEvent) -> None:
    with database.writing() as session:
        session.add(PuzzleEventRow(number=event.number, day=str(event.day), kind=event.kind))
