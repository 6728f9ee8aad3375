"""Results that were never played, for the tests of what is worked out from them."""

from dataclasses import replace
from datetime import datetime
from uuid import uuid4

from vwtui.games.virus.definition import LADDER
from vwtui.store.results import Result


def result(verdict, *opponents, kind="rated", seed="1", ticks=100, why=None):
    strength = LADDER.ratings[opponents[0]] if kind == "rated" else None
    ended = datetime(2026, 3, 14, 15, 9).astimezone()
    return Result(uuid4().hex, ended, "virus", seed, opponents, verdict, ticks, kind, why, strength)


def daily(day, ticks=100, verdict="win", targets=(), shape=None):
    """Without `targets` it is one of release 0.2.0."""
    played = result(verdict, "level3", kind="daily", seed=f"{day:%Y%m%d}", ticks=ticks)
    return replace(played, targets=targets, shape=shape)
