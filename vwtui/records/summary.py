"""All that the Records screen and `vwtui records` show, worked out afresh from the results."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Self

from vwtui.games import HEADLINE
from vwtui.match.ladder import even_level, ladder_of
from vwtui.records.daily import DailyTimes
from vwtui.records.rating import Rating
from vwtui.store.campaigns import MAX_STARS, CampaignInfo, list_campaigns
from vwtui.store.database import Database
from vwtui.store.results import Result, Verdict, list_results
from vwtui.store.saves import info_of

Tally = Counter[Verdict]


class Records:
    def __init__(self, results: Sequence[Result], campaigns: Sequence[CampaignInfo] = ()) -> None:
        self.results = results
        """Oldest first."""
        self.stars = {info.name: (info.stars, MAX_STARS * info.mission_count) for info in campaigns}
        """Each campaign's, and the most that it has to give."""
        self.daily = DailyTimes(results)
        self.rating = Rating()
        self.curve = [self.rating.shown]
        """The rating at the start, and after each rated game."""
        self.moves: dict[str, tuple[int, int]] = {}
        """The rating before and after each rated game, by its uid."""
        self.streak = self.longest_streak = 0
        """Of rated wins."""
        self.levels = {level: Tally() for level in ladder_of(HEADLINE).ratings}
        self.friends: dict[str, Tally] = defaultdict(Tally)
        for result in results:
            if result.kind == "rated" and result.strength is not None:
                self._rate(result, result.strength)
            elif result.kind == "friend":
                for name in result.opponents:
                    self.friends[name][result.result] += 1

    @classmethod
    def read(cls, database: Database) -> Self:
        return cls(list_results(database), list_campaigns(database))

    @property
    def even_level(self) -> str:
        return even_level(HEADLINE, self.rating.mean)

    def _rate(self, result: Result, strength: int) -> None:
        self.rating = self.rating.after(result.result, strength)
        self.moves[result.uid] = self.curve[-1], self.rating.shown
        self.curve.append(self.rating.shown)
        self.levels.setdefault(result.opponent, Tally())[result.result] += 1
        self.streak = self.streak + 1 if result.result == "win" else 0
        self.longest_streak = max(self.longest_streak, self.streak)

    def counts_as(self, result: Result) -> str:
        """`rated 1157 (+157)`, or only the kind of game."""
        if result.uid not in self.moves:
            return result.kind
        before, after = self.moves[result.uid]
        return f"rated {after} ({after - before:+})"


def result_of_save(database: Database, name: str) -> tuple[Records, Result | None]:
    with database.reading() as session:
        uid = info_of(session, name).uid
    records = Records.read(database)
    return records, next((result for result in records.results if result.uid == uid), None)
