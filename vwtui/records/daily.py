"""The player's times on the daily map. A time is in ticks, which pausing and speed leave alone."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from vwtui.match.ladder import DAILY_SEED
from vwtui.store.results import Result
from vwtui.text import counted

DAY = timedelta(days=1)


def today() -> date:
    return datetime.now(UTC).date()


def day_of(result: Result) -> date:
    return datetime.strptime(result.seed, DAILY_SEED).date()


class DailyTimes:
    def __init__(self, results: Iterable[Result]) -> None:
        self.best: dict[date, int] = {}
        """The quickest win on each day's map."""
        for result in results:
            if (result.kind, result.result) == ("daily", "win"):
                with suppress(ValueError):  # a damaged seed
                    day = day_of(result)
                    self.best[day] = min(result.ticks, self.best.get(day, result.ticks))

    def streak(self, day: date) -> int:
        """The days won in a row up to `day`, or up to the day before while `day` is still open."""
        last = first = day if day in self.best else day - DAY
        while first in self.best:
            first -= DAY
        return (last - first).days

    @property
    def longest_streak(self) -> int:
        ends = (day for day in self.best if day + DAY not in self.best)
        return max(map(self.streak, ends), default=0)

    def line(self, day: date) -> str | None:
        """To paste to a friend. None until that day's map is won."""
        if day not in self.best:
            return None
        ticks = counted(self.best[day], "tick")
        return f"vwtui daily {day}: won in {ticks}, {self.streak(day)}-day streak"
