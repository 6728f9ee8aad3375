"""What the player has done with the puzzles, and the streak and the line that come of it."""

from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple, Self

from sqlmodel import col, select

from vwtui.store.database import Database
from vwtui.store.records import streak_of
from vwtui.store.tables import PuzzleEventRow

MEMORY = timedelta(weeks=1)
"""How long tries and help count against a puzzle, so that looking ahead gains nothing."""


class PuzzleEvent(NamedTuple):
    number: int
    day: date
    kind: str
    """`try`, `hint`, `answer`, `solve`, or `daily` for a solve of the day's own puzzle."""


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

    def effort(self, day: date) -> tuple[int, Counter[str]] | None:
        """The number of that day's puzzle, and what its first solve took. None until then."""
        for place, solve in enumerate(self):
            if (solve.day, solve.kind) == (day, "daily"):
                before = (event for event in self[:place] if event.number == solve.number)
                return solve.number, Counter(e.kind for e in before if day - e.day <= MEMORY)
        return None

    def streak(self, day: date) -> int:
        efforts = {event.day: self.effort(event.day) for event in self if event.kind == "daily"}
        return streak_of(
            {on for on, took in efforts.items() if took and not took[1]["answer"]}, day
        )

    def line(self, day: date) -> str | None:
        """A line to paste to a friend, or None until that day's puzzle is solved."""
        if (effort := self.effort(day)) is None:
            return None
        number, took = effort
        if took["answer"]:
            return f"vwtui puzzle {number}, {day}: solved with the answer"
        how = f"on try {max(1, took['try'])}, {'one' if took['hint'] else 'no'} hint"
        return f"vwtui puzzle {number}, {day}: solved {how}, {self.streak(day)}-day streak"


def add_event(database: Database, event: PuzzleEvent) -> None:
    with database.writing() as session:
        session.add(PuzzleEventRow(number=event.number, day=str(event.day), kind=event.kind))
