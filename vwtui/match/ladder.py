"""Games against a ladder's levels: a quick match, and the daily map."""

from dataclasses import replace
from datetime import UTC, date, datetime

from vwtui.errors import UserError
from vwtui.game import Ladder
from vwtui.games import rules_of
from vwtui.match.setup import Setup

DAILY_SEED = "%Y%m%d"


def ladder_of(game: str) -> Ladder:
    if ladder := rules_of(game).ladder:
        return ladder
    raise UserError(f"{game} has no rated levels")


def even_level(game: str, rating: float) -> str:
    ratings = ladder_of(game).ratings
    return min(ratings, key=lambda level: abs(ratings[level] - rating))


def quick_match(game: str, rating: float) -> Setup:
    options = ladder_of(game).options(even_level(game, rating))
    return replace(Setup.for_person(game, None, options), rated=True)


def today() -> date:
    return datetime.now(UTC).date()


def daily_map(game: str, day: date) -> Setup:
    """The date's digits are the seed, so everyone has the same map with no server."""
    ladder = ladder_of(game)
    return Setup.for_person(game, int(day.strftime(DAILY_SEED)), ladder.options(ladder.daily_level))


def is_daily_map(setup: Setup, day: date) -> bool:
    def essence(setup: Setup) -> object:
        return setup.seed, setup.settings, [entrant.bot for entrant in setup.entrants]

    return setup.rules.ladder is not None and essence(setup) == essence(daily_map(setup.game, day))
