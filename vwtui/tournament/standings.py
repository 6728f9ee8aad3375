"""Standings with their 95% intervals, and head-to-head results, in whatever order games end."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from statistics import NormalDist
from typing import NamedTuple

from vwtui.bots.students import Skipped
from vwtui.match.runner import Fault
from vwtui.tournament.plan import Plan
from vwtui.tournament.playing import Record

_TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - _TAIL)


class Tally(NamedTuple):
    wins: int
    draws: int
    losses: int

    @property
    def share(self) -> float | None:
        """The share of games won, with a draw as half a win. None before the first game."""
        return (self.wins + self.draws / 2) / sum(self) if any(self) else None


class SetAside(NamedTuple):
    bot: str
    problem: str


@dataclass(frozen=True)
class Standing:
    """A bot's line of the table. Before its first game, its scores are given as 0."""

    bot: str
    games: int
    wins: int
    draws: int
    losses: int
    share: float
    """The share of games won, with a draw as half a win."""
    median: float
    mean: float
    interval: tuple[float, float]
    """The 95% interval of the figure that ranks the bots: `share` in duels, else `median`."""
    errors: int


@dataclass
class _Totals:
    scores: list[float] = field(default_factory=list)
    wins: int = 0
    draws: int = 0
    errors: int = 0


class Results:
    """The games that a tournament has finished so far."""

    def __init__(
        self, plan: Plan, set_aside: Iterable[SetAside] = (), skipped: Iterable[Skipped] = ()
    ) -> None:
        self.plan = plan
        self.skipped = list(skipped)
        self.set_aside = sorted(set_aside, key=lambda each: each.bot.casefold())
        self.games = 0
        """The games that count. Where bots play `alone`, one counts once all have played it."""
        self._parts: dict[int, list[Record]] = defaultdict(list)
        self._records: list[Record] = []
        self._totals: dict[str, _Totals] = {name: _Totals() for name in plan.setup.names}
        self._beaten: Counter[tuple[str, str]] = Counter()
        self._met: Counter[tuple[str, str]] = Counter()
        self._both_lost: Counter[frozenset[str]] = Counter()
        """Duels in which neither bot started."""
        self._faulty: set[str] = set()

    def __len__(self) -> int:
        """The fixtures played. Where bots play `alone`, that is more than `games`."""
        return len(self._records) + sum(map(len, self._parts.values()))

    @property
    def records(self) -> list[Record]:
        records = [*self._records, *(part for parts in self._parts.values() for part in parts)]
        return sorted(records, key=lambda record: (record.fixture.number, record.fixture.seats))

    @property
    def confined(self) -> bool:
        """Whether outside bots were confined in every game, kept ones included."""
        plan = self.plan
        fixtures = (r.fixture for r in self.records if plan.setup_of(r.fixture).outside_bots)
        return bool(plan.limits.confine) and all(
            (f.limits or plan.limits).confine for f in fixtures
        )

    def add(self, record: Record) -> list[Fault]:
        """Count a game. Returns the faults of those bots that had none before it."""
        if not self.plan.alone:
            self._count([record], record.outcome.winner)
            self._records.append(record)
        else:
            self._add_part(record)
        news = [fault for fault in record.faults if fault.bot not in self._faulty]
        self._faulty.update(fault.bot for fault in news)
        return news

    def _add_part(self, record: Record) -> None:
        parts = self._parts[record.fixture.number]
        parts.append(_with_winner(record, None))
        if len(parts) == len(self._totals):
            scores = [part.outcome.scores[0] for part in parts]
            winner = scores.index(max(scores)) if scores.count(max(scores)) == 1 else None
            self._count(parts, winner)
            if winner is not None:
                parts[winner] = _with_winner(parts[winner], 0)
            self._records += self._parts.pop(record.fixture.number)

    def _count(self, parts: list[Record], winner: int | None) -> None:
        names = [name for part in parts for name in self.plan.setup_of(part.fixture).names]
        scores = [score for part in parts for score in part.outcome.scores]
        errors = [count for part in parts for count in part.errors]
        started = [health.started for part in parts for health in part.health]
        # A duel may be drawn at unequal scores, or won with the lower one.
        duel = self.plan.is_duel
        marks = [seat == winner for seat in range(len(names))] if duel else scores
        for seat, name in enumerate(names):
            totals = self._totals[name]
            totals.scores.append(scores[seat])
            totals.wins += seat == winner
            totals.draws += winner is None and marks[seat] == max(marks) and started[seat]
            totals.errors += errors[seat]
        self.games += 1
        if any(started):
            for (one, mark), (other, rivals) in permutations(zip(names, marks, strict=True), 2):
                self._met[one, other] += 1
                self._beaten[one, other] += mark > rivals
        elif duel:
            self._both_lost[frozenset(names)] += 1

    def standings(self) -> list[Standing]:
        """Best first. Ties go to the higher mean score, then to the earlier entrant."""
        duel = self.plan.is_duel
        lines = [self._standing(name, totals) for name, totals in self._totals.items()]
        return sorted(lines, key=lambda s: (not s.games, -(s.share if duel else s.median), -s.mean))

    def _standing(self, name: str, totals: _Totals) -> Standing:
        games, scores = len(totals.scores), totals.scores or [0]
        points = totals.wins + totals.draws / 2
        duel = self.plan.is_duel
        return Standing(
            bot=name,
            games=games,
            wins=totals.wins,
            draws=totals.draws,
            losses=games - totals.wins - totals.draws,
            share=points / max(games, 1),
            median=statistics.median(scores),
            mean=statistics.fmean(scores),
            interval=share_interval(points, games) if duel else median_interval(scores),
            errors=totals.errors,
        )

    def head_to_head(self, bot: str, rival: str) -> Tally:
        """In a whole-field contest, a win is a game in which `bot` outscored `rival`."""
        wins, losses = self._beaten[bot, rival], self._beaten[rival, bot]
        draws = self._met[bot, rival] - wins - losses
        return Tally(wins, draws, losses + self._both_lost[frozenset((bot, rival))])


def _with_winner(record: Record, winner: int | None) -> Record:
    return replace(record, outcome=replace(record.outcome, winner=winner))


def share_interval(points: float, games: int) -> tuple[float, float]:
    """Wilson's interval on `points / games`. It is a little wide where some points are draws."""
    if games == 0:
        return 0.0, 1.0
    centre = points + _Z**2 / 2
    reach = _Z * math.sqrt(points * (games - points) / games + _Z**2 / 4)
    low, high = ((centre + side * reach) / (games + _Z**2) for side in (-1, 1))
    return 0.0 if points == 0 else low, 1.0 if points == games else high


def median_interval(scores: Sequence[float]) -> tuple[float, float]:
    """The two ranked scores that hold the true median, whatever the scores' distribution.

    Fewer than six scores cannot reach 95%; they give their whole range.
    """
    ranked, count = sorted(scores), len(scores)
    rank, chance = 0, _chance_of_heads(0, count)
    while (chance := chance + _chance_of_heads(rank + 1, count)) <= _TAIL:
        rank += 1
    return ranked[rank], ranked[-1 - rank]


def _chance_of_heads(heads: int, tosses: int) -> float:
    ways = math.lgamma(tosses + 1) - math.lgamma(heads + 1) - math.lgamma(tosses - heads + 1)
    return math.exp(ways - tosses * math.log(2))
