"""Standings and head-to-head results. Neither depends on the order in which games ended."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from itertools import permutations
from typing import NamedTuple

from vwtui.match.runner import Fault
from vwtui.tournament.intervals import median_interval, share_interval
from vwtui.tournament.plan import Plan
from vwtui.tournament.record import Record


class Tally(NamedTuple):
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class Standing:
    """A bot's line of the table. Before its first game, its scores are given as 0."""

    bot: str
    games: int
    wins: int
    draws: int
    losses: int
    share: float
    """Of wins, a draw counting half."""
    median: float
    mean: float
    interval: tuple[float, float]
    """On the figure that ranks: `share` in duels, else `median`."""
    errors: int


@dataclass
class _Career:
    scores: list[float] = field(default_factory=list)
    wins: int = 0
    draws: int = 0
    errors: int = 0


class Results:
    """The games that a tournament has finished so far."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._records: list[Record] = []
        self._careers: dict[str, _Career] = {name: _Career() for name in plan.setup.names}
        self._beaten: Counter[tuple[str, str]] = Counter()
        self._met: Counter[tuple[str, str]] = Counter()
        self._faulty: set[str] = set()

    def __len__(self) -> int:
        return len(self._records)

    @property
    def records(self) -> list[Record]:
        return sorted(self._records, key=lambda record: record.fixture.number)

    def add(self, record: Record) -> list[Fault]:
        """Count a game. Returns the faults of those bots that had none before it."""
        names = self.plan.setup_of(record.fixture).names
        winner, scores = record.outcome.winner, record.outcome.scores
        # A duel may be drawn at unequal scores, or won with the lower one.
        marks = [seat == winner for seat in range(2)] if self.plan.is_duel else scores
        best = max(marks)
        for seat, name in enumerate(names):
            career = self._careers[name]
            career.scores.append(scores[seat])
            career.wins += seat == winner
            career.draws += winner is None and marks[seat] == best
            career.errors += record.errors[seat]
        for (one, mark), (other, rival_mark) in permutations(zip(names, marks, strict=True), 2):
            self._met[one, other] += 1
            self._beaten[one, other] += mark > rival_mark
        self._records.append(record)
        news = [fault for fault in record.faults if fault.bot not in self._faulty]
        self._faulty.update(fault.bot for fault in news)
        return news

    def standings(self) -> list[Standing]:
        """Best first. Ties go to the higher mean score, then to the earlier entrant."""
        duel = self.plan.is_duel
        lines = [self._standing(name, career) for name, career in self._careers.items()]
        return sorted(lines, key=lambda s: (not s.games, -(s.share if duel else s.median), -s.mean))

    def _standing(self, name: str, career: _Career) -> Standing:
        games, scores = len(career.scores), career.scores or [0]
        points = career.wins + career.draws / 2
        duel = self.plan.is_duel
        return Standing(
            bot=name,
            games=games,
            wins=career.wins,
            draws=career.draws,
            losses=games - career.wins - career.draws,
            share=points / max(games, 1),
            median=statistics.median(scores),
            mean=statistics.fmean(scores),
            interval=share_interval(points, games) if duel else median_interval(scores),
            errors=career.errors,
        )

    def head_to_head(self, bot: str, rival: str) -> Tally:
        """In a whole-field contest, a win is a game in which `bot` outscored `rival`."""
        wins, losses = self._beaten[bot, rival], self._beaten[rival, bot]
        return Tally(wins, self._met[bot, rival] - wins - losses, losses)
