"""What the results add up to: the rating, the daily map's times, and the tallies."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple, Self

from openskill.models import BradleyTerryFull

from vwtui.errors import UserError
from vwtui.game import AnyGame
from vwtui.games import HEADLINE
from vwtui.match.ladder import DAILY_SEED, even_level, ladder_of
from vwtui.match.setup import Setup
from vwtui.store.campaigns import MAX_STARS, CampaignInfo, list_campaigns
from vwtui.store.database import Database
from vwtui.store.results import Result, Verdict, list_results, verdict_of
from vwtui.store.saves import info_of, open_in
from vwtui.text import counted, printable

DAY = timedelta(days=1)
# With this `beta` a lead of 400 points wins ten games to one, between ratings that are certain.
# `tau` keeps a veteran's rating from freezing, so that it follows a player who gets better.
_MODEL = BradleyTerryFull(beta=400 / math.log(10) / math.sqrt(2), tau=20)
_LEVEL_UNCERTAINTY = 1
MOST_LEAD = 400
"""How far above its own rating a level can lift the player's, so that easy wins stop paying."""
_RANKS: dict[Verdict, list[float]] = {"win": [0, 1], "draw": [0, 0], "loss": [1, 0]}

Tally = Counter[Verdict]


class Rating(NamedTuple):
    """The player's rating. The defaults are a newcomer's."""

    mean: float = 1000
    uncertainty: float = 500

    @property
    def shown(self) -> int:
        return round(self.mean)

    def after(self, verdict: Verdict, strength: int) -> Self:
        """The rating after a game against a level whose own, fixed rating is `strength`."""
        sides = [[_MODEL.rating(*self)], [_MODEL.rating(strength, _LEVEL_UNCERTAINTY)]]
        (player,), _ = _MODEL.rate(sides, ranks=list(_RANKS[verdict]))
        return type(self)(min(player.mu, max(self.mean, strength + MOST_LEAD)), player.sigma)


def day_of(result: Result) -> date:
    return datetime.strptime(result.seed, DAILY_SEED).date()


def _rank(win: Result) -> tuple[int, bool, int]:
    """The medal comes first, since on the day of an upgrade the wins may be on two maps."""
    return win.missed, not win.targets, win.ticks


def streak_of(won: Container[date], day: date) -> int:
    """The days won in a row up to `day`, or up to the day before while `day` is still open."""
    last = first = day if day in won else day - DAY
    while first in won:
        first -= DAY
    return (last - first).days


class DailyTimes:
    """The player's wins on the daily maps."""

    def __init__(self, results: Iterable[Result]) -> None:
        self.best: dict[date, Result] = {}
        """The best win of each day."""
        for result in results:
            if (result.kind, result.result) == ("daily", "win"):
                with suppress(ValueError):  # a damaged seed
                    if date.min < (day := day_of(result)) < date.max:  # streaks look a day further
                        self.best[day] = min(self.best.get(day, result), result, key=_rank)

    def streak(self, day: date) -> int:
        return streak_of(self.best, day)

    @property
    def longest_streak(self) -> int:
        ends = (day for day in self.best if day + DAY not in self.best)
        return max(map(self.streak, ends), default=0)

    def line(self, day: date) -> str | None:
        """A line to paste to a friend, or None until that day's map is won."""
        if (win := self.best.get(day)) is None:
            return None
        ticks = counted(win.ticks, "tick")
        line = f"vwtui daily {day}: won in {ticks}, {self.streak(day)}-day streak"
        more = " ".join(filter(None, [win.medal, win.shape]))
        return printable(f"{line}, {more}") if more else line


class Records:
    """All that the Records screen and `vwtui records` show, worked out from the results."""

    def __init__(self, results: Sequence[Result], campaigns: Sequence[CampaignInfo] = ()) -> None:
        self.results = results
        """The results, oldest first."""
        self.stars = {info.name: (info.stars, MAX_STARS * info.mission_count) for info in campaigns}
        """The stars earned and the stars there are, by campaign."""
        self.daily = DailyTimes(results)
        self.rating = Rating()
        self.curve = [self.rating.shown]
        """The rating at the start, and after each rated game."""
        self.moves: dict[str, tuple[int, int]] = {}
        """The rating before and after each rated game, by its uid."""
        self.streak = self.longest_streak = 0
        """The streaks count rated wins in a row."""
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
        """Returns words such as `rated 1157 (+157)`, `daily, gold` or `practice`."""
        if result.uid not in self.moves:
            return f"{result.kind}, {result.medal}" if result.medal else result.kind
        before, after = self.moves[result.uid]
        return f"rated {after} ({after - before:+})"


def result_of_save(database: Database, name: str) -> tuple[Records, Result | None]:
    """The records, and the result among them of the save `name`, if it has one."""
    with database.reading() as session:
        uid = info_of(session, name).uid
    records = Records.read(database)
    return records, next((result for result in records.results if result.uid == uid), None)


def against_first_try(database: Database, name: str, setup: Setup, game: AnyGame) -> str | None:
    """Says whether a game that was played on from another has ended better than that one did."""
    with database.reading() as session, suppress(UserError):  # the other may be gone
        if (origin := info_of(session, name).origin_name) is None:
            return None
        first = open_in(session, origin)
        if first.setup.seed != setup.seed:
            return None
        tries = game, setup.rules.load(first.moment.snapshot["game"])
        if all(verdicts := [verdict_of(setup, each) for each in tries]):
            # A sooner win is better, and so is a later loss.
            signs = [(verdict == "win") - (verdict == "loss") for verdict in verdicts]
            now, then = ((sign, -sign * each.tick) for sign, each in zip(signs, tries, strict=True))
            how = "Better than" if now > then else "Worse than" if now < then else "The same as"
            how = f"A little {how.lower()}" if now != then and signs[0] == signs[1] else how
            return f"{how} the first try, a {verdicts[1]} at tick {tries[1].tick}."
    return None
