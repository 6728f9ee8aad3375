"""Reviews one seat's play in a swarm game: its chances, and the mistakes that cost it most.

A quick look at every tick finds suspects. A suspect is a mistake only if the game, played on from
it by a bot, goes clearly worse than from the better command.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import sqrt
from statistics import fmean
from typing import Any, NamedTuple

from vwtui.game import Briefing, Json
from vwtui.games.virus.analysis.chance import chance_of
from vwtui.games.virus.analysis.forecast import after
from vwtui.games.virus.analysis.reasons import Case, Kind, Reason, Turn, aim_of, habits_behind
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.bots.levels import SKILLS
from vwtui.games.virus.bots.levels.commands import candidates
from vwtui.games.virus.bots.levels.survey import Survey, noticed
from vwtui.games.virus.bots.levels.weights import FITTED, Command
from vwtui.games.virus.rules.orders import Attack, Order, Resign, encode_order
from vwtui.rng import Rng, derive_seed

MOST_MOMENTS = 3
OPEN = 0.04
"""No command is questioned while the chance is nearer than this to 0 or 1."""
LOOKED_AT = 3
"""How many of the top level's best commands are weighed at each tick, and of its best rescues."""
STAND_IN, PLAYED_ON = "level7", 8
"""Who plays on from a suspect, and for how many ticks. More ticks add more noise than they tell."""
PAIRS, MOST_GAMES = 10, 180
"""The pairs of such games that convict a suspect, and all the games that a review has time for."""
GUESS_PAIRS, SPREAD = 3, 0.2
"""How many pairs the quick look is worth, and how far the result of one may be off."""
LASTING: dict[Kind, float] = {"warned": 0.85, "loss": 0.85, "missed": 0.55}
"""The share of a cost, as measured so soon, that is still there at the end of the game."""
CLEAR = 0.08
"""The least cost of a mistake."""
HEAD_START = 0.07
"""A mistake that the map had warned of is the easiest to learn from, and weighs this much more."""
GRACE = 3
"""A command that came within this many ticks was not missed."""
LOST = 0.2
"""A game is lost once the chance is down to this share of what it was at the start."""


@dataclass(frozen=True)
class Mistake:
    tick: int
    kept: list[Order]
    """The other orders of that tick, with which nothing was wrong."""
    played: list[Order]
    better: list[Order]
    reason: Reason
    cost: float
    """In chance of winning. Until the suspect has been played on from, it is a guess."""

    @property
    def weight(self) -> float:
        return self.cost + HEAD_START * (self.reason.kind == "warned")

    def dump(self) -> Json:
        return {
            "tick": self.tick,
            "cost": round(self.cost, 3),
            "played": list(map(encode_order, self.kept + self.played)),
            "better": list(map(encode_order, self.kept + self.better)),
            "why": self.reason.text,
        }


class _Trial(NamedTuple):
    suspect: Mistake
    losses: list[float]
    """What the played command lost against the better one, in each pair of games so far."""

    def promise(self) -> float:
        """The most that it may yet turn out to weigh. The guess stands in for pairs not played."""
        played, guess = len(self.losses), self.suspect.cost
        cost = fmean([*self.losses, *[guess] * (GUESS_PAIRS - played)])
        doubt = SPREAD * (1 / sqrt(max(played, GUESS_PAIRS)) - 1 / sqrt(PAIRS))
        return cost + doubt + self.suspect.weight - guess


class Slide(NamedTuple):
    """How a game was lost."""

    start: int
    """The last tick at which the chance was as good as at the start."""
    text: str


class Review:
    def __init__(self, turns: Iterable[tuple[Any, Sequence[Sequence[Any]]]], seat: int) -> None:
        """`turns` is the game as each tick began, with each seat's orders, and then as it ended."""
        self._turns = [
            Turn(after(battle), [[o for o in own if not isinstance(o, Resign)] for own in orders])
            for battle, orders in turns
        ]
        self._battles = [turn.battle for turn in self._turns]
        self.seat, self.colour = seat, self._battles[0].seats[seat]
        self.first_tick, self.last_tick = self._battles[0].tick, self._battles[-1].tick
        self.chances = [chance_of(battle, seat) for battle in self._battles]
        self.slide = self._slide()
        self.moments: list[Mistake] = []
        """The mistakes that `search` has found so far, the worst first."""

    def dump(self) -> Json:
        chances = [None] * self.first_tick + [round(chance, 3) for chance in self.chances]
        moments = [moment.dump() for moment in self.moments]
        return {"seat": self.colour, "chances": chances, "moments": moments}

    def chance_at(self, tick: int) -> float:
        return self.chances[max(0, min(tick - self.first_tick, len(self.chances) - 1))]

    def _slide(self) -> Slide | None:
        chances, fair = self.chances, self.chances[0]
        if chances[-1] > LOST * fair or not fair:
            return None
        start = max(n for n, chance in enumerate(chances) if chance >= fair)
        end = next(n for n in range(start, len(chances)) if chances[n] <= LOST * fair)
        fall = (
            f"Your chance fell from {chances[start]:.0%} at tick {self.first_tick + start} "
            f"to {chances[end]:.0%} at tick {self.first_tick + end}."
        )
        habits = habits_behind(self._turns[start : end + 1], self.seat)
        return Slide(self.first_tick + start, f"{fall} {habits}".rstrip())

    def search(self) -> Iterator[float]:
        """Fills in `moments`. It yields its progress, from 0 to 1, many times a second."""
        suspects: list[Mistake] = []
        for place in range(len(self._battles) - 1):
            suspects += self._suspects(place)
            yield 0.1 * place / len(self._battles)
        found: list[Mistake] = []
        trials, play_on = [_Trial(each, []) for each in _discounted(suspects)], cache(self._play_on)
        while trials and (spent := play_on.cache_info().currsize) < MOST_GAMES:
            yield 0.1 + 0.9 * spent / MOST_GAMES
            suspect, losses = trial = max(trials, key=_Trial.promise)
            better, played = (
                play_on(suspect.tick, (*suspect.kept, *command), len(losses))
                for command in (suspect.better, suspect.played)
            )
            losses.append(LASTING[suspect.reason.kind] * (better - played))
            if trial.promise() < CLEAR:
                trials.remove(trial)
            elif len(losses) == PAIRS:
                trials.remove(trial)
                found.append(mistake := replace(suspect, cost=fmean(losses)))
                self.moments = _worst(found)
                trials = [each for each in trials if not _overlap(each.suspect, mistake)]
        yield 1

    def _suspects(self, place: int) -> Iterator[Mistake]:
        battle, seat = self._battles[place], self.seat
        if not OPEN < self.chances[place] < 1 - OPEN or not battle.holdings[seat].cells:
            return
        as_given = after(battle)
        given = as_given.give_allowed(seat, self._turns[place].orders[seat])

        def chance_after(orders: list[Order]) -> float:
            return chance_of(after(battle, seat, orders), seat)

        def without(command: list[Order]) -> list[Order]:
            return [order for order in given if order not in command]

        played = max(_grouped(given), key=lambda each: chance_after(without(each)), default=[])
        kept, as_played = without(played), chance_of(as_given, seat)
        view, skill = after(battle, seat, kept).view(seat), SKILLS[max(SKILLS)]
        survey = Survey(noticed(view, skill, set(), Rng(place)), view, skill, set())
        options = sorted(candidates(survey), key=_rating, reverse=True)
        rating = next((_rating(each) for each in options if each.orders == played), 0)
        saving = [each for each in options if each.kind == "rescue" or each.features.get("saves")]
        case = Case(self._battles[place:], seat, kept, played)
        soon = self._turns[place : place + GRACE + 1]
        seen_to = {aim_of(order) for turn in soon for order in turn.orders[seat]}
        best = options[:LOOKED_AT]
        weighed = best + [each for each in saving[:LOOKED_AT] if each not in best]
        for better in [*weighed, None] if played else weighed:  # None stands for waiting
            orders = better.orders if better else []
            reason = None if orders == played else case.reason_for(better)
            if reason and not (reason.kind == "missed" and reason.cell in seen_to):
                # The divisors bring both signs to the scale of what playing on finds.
                stake = self.chances[place] * (1 - self.chances[place])
                preferred = stake * ((_rating(better) if better else 0) - rating) / 50
                guess = (chance_after(kept + orders) - as_played + preferred) / 3
                yield Mistake(battle.tick, kept, played, orders, reason, guess)

    def _play_on(self, tick: int, own: Sequence[Order], trial: int) -> float:
        """The seat's chance a little after these orders. The luck depends only on `trial`."""
        place = tick - self.first_tick
        battle, orders = after(self._battles[place]), list(self._turns[place].orders)
        orders[self.seat] = list(own)
        bots = [BOTS[STAND_IN]() for _ in battle.seats]
        for team, bot in zip(battle.seats, bots, strict=True):
            bot.join(Briefing(team, derive_seed("review", trial, team), battle.briefing()))
        battle.step(orders)
        while not battle.outcome and battle.tick < tick + PLAYED_ON:
            battle.step([bot.play(battle.tick, battle.view(n)) for n, bot in enumerate(bots)])
        return chance_of(battle, self.seat)


def _rating(command: Command) -> float:
    return command.rating(FITTED)


def _grouped(orders: Sequence[Order]) -> list[list[Order]]:
    """The sends to one cell are one command, and so is any other order."""
    groups: dict[object, list[Order]] = {}
    for order in orders:
        groups.setdefault(order.target if isinstance(order, Attack) else order, []).append(order)
    return list(groups.values())


def _discounted(suspects: list[Mistake]) -> Iterator[Mistake]:
    """A command that was still there to give a tick later counts half: it was not missed yet."""
    offered = {(each.tick, aim_of(each.better[0])) for each in suspects if each.better}
    for each in suspects:
        can_wait = each.better and (each.tick + 1, aim_of(each.better[0])) in offered
        if each.weight > 0:
            yield replace(each, cost=each.cost / 2) if can_wait else each


def _overlap(one: Mistake, other: Mistake) -> bool:
    apart = abs(one.tick - other.tick)
    return apart <= 1 or (apart <= PLAYED_ON and one.reason.cell == other.reason.cell)


def _worst(found: list[Mistake]) -> list[Mistake]:
    worst: list[Mistake] = []
    for each in sorted(found, key=lambda each: -each.weight):
        if not any(_overlap(each, other) for other in worst):
            worst.append(each)
    return sorted(worst[:MOST_MOMENTS], key=lambda each: -each.cost)
