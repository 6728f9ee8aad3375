"""Games against a ladder's levels: a quick match, and the daily map."""

import math
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import cache
from statistics import median_low

from vwtui.errors import UserError
from vwtui.game import AnyGame, Entrant, Ladder
from vwtui.games import rules_of
from vwtui.match.runner import Match
from vwtui.match.setup import Setup
from vwtui.rng import Rng, fresh_seed
from vwtui.text import BARS

DAILY_SEED = "%Y%m%d"
MEDALS = ("gold", "silver", "bronze")
ALLOWANCES = (1.25, 2, 3)
"""Each medal's target, as a multiple of the pace-setting bots' median time."""
SLOWEST_PACE = 200
"""The time of a pace-setting bot that loses, or has not won by then."""
SHAPE_LENGTH = 8


def ladder_of(game: str) -> Ladder:
    if ladder := rules_of(game).ladder:
        return ladder
    raise UserError(f"{game} has no rated levels")


def even_level(game: str, rating: float) -> str:
    ratings = ladder_of(game).ratings
    return min(ratings, key=lambda level: abs(ratings[level] - rating))


def quick_match(game: str, rating: float) -> Setup:
    options = ladder_of(game).options(even_level(game, rating), Rng(fresh_seed()))
    return replace(Setup.for_person(game, None, options), rated=True)


def today() -> date:
    return datetime.now(UTC).date()


@cache
def daily_map(game: str, day: date) -> Setup:
    """The date's digits are the seed, so everyone has the same map with no server.

    Bots play it to set the targets, which takes about a second.
    """
    ladder = ladder_of(game)
    setup = Setup.for_person(game, int(day.strftime(DAILY_SEED)), ladder.daily(day)[0])
    pace = median_low(_time_of(bot, setup) for bot in ladder.pace_setters)
    return replace(setup, targets=tuple(math.ceil(pace * each) for each in ALLOWANCES))


def _time_of(bot: str, setup: Setup) -> int:
    with Match(replace(setup, entrants=(Entrant("", bot), *setup.entrants[1:]))) as match:
        while match.game.outcome is None and match.game.tick < SLOWEST_PACE:
            match.play_turn()
        outcome = match.game.outcome
        return match.game.tick if outcome and outcome.winner == 0 else SLOWEST_PACE


def is_daily_map(setup: Setup, day: date) -> bool:
    return setup.targets is not None and str(setup.seed) == day.strftime(DAILY_SEED)


def shape_of(setup: Setup, game: AnyGame) -> str:
    """The person's standing over the game, as a few bars."""
    shares = ladder_of(setup.game).shares(game, setup.person or 0)
    picked = (shares[(len(shares) - 1) * (n + 1) // SHAPE_LENGTH] for n in range(SHAPE_LENGTH))
    return "".join(BARS[max(1, round(8 * share))] for share in picked)
