"""What the player has done with the puzzles, and the streak and the line that come of it."""

from collections import defaultdict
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

    def efforts(self) -> dict[date, Effort]:
        """For each day whose puzzle was solved on that day, what the first solve took."""
        efforts: dict[date, Effort] = {}
        so_far: dict[tuple[date, int], list[str]] = defaultdict(list)
        for number, day, kind in self:
            kinds = so_far[day, number]
            if kind == "daily" and day not in efforts:
                tries = max(1, kinds.count("try"))
                efforts[day] = Effort(number, tries, "hint" in kinds, "answer" in kinds)
            kinds.append(kind)
        return efforts

    def streak(self, day: date) -> int:
        return streak_of({on for on, took in self.efforts().items() if not took.answer}, day)

    def line(self, day: date) -> str | None:
        """A line to paste to a friend, or None until that day's puzzle is solved."""
        if (took := self.efforts().get(day)) is None:
            return None
        hint, streak = "one hint" if took.hint else "no hint", f"{self.streak(day)}-day streak"
        how = "with the answer" if took.answer else f"on try {took.tries}, {hint}, {streak}"
        return f"vwtui puzzle {took.number}, {day}: solved {how}"


def add_event(database: Database, event: PuzzleEvent) -> None:
    with database.writing() as session:
        session.add(PuzzleEventRow(number=event.number, day=str(event.day), kind=event.kind))
