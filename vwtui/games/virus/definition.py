"""Virus Wars as the shared layers see it: its rules, its rated levels, and how it is hosted."""

import math
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Friends, Json, Ladder, Missions, Portrait, Rules
from vwtui.games.virus import setup
from vwtui.games.virus.analysis.chance import why_no_review
from vwtui.games.virus.bots import BOTS, LEVEL_OF, LEVELS, opponents
from vwtui.games.virus.bots.levels.styles import STYLES
from vwtui.games.virus.campaigns.mission import stars_earned
from vwtui.games.virus.maps.terrain import KINDS
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.orders import Order, Resign, decode_order, encode_order
from vwtui.games.virus.rules.rulesets import DEFAULT_RULES, rule_set_named
from vwtui.games.virus.rules.stats import load_event
from vwtui.games.virus.rules.view import View, decode_view
from vwtui.rng import Rng

# From `python -m tests.benchmarks.opponents rungs`.
RATINGS = (836, 1000, 1220, 1430, 1682, 1859, 2036, 2232, 2422, 2587)
ANIMATED_TICKS = 2
"""A guest is told the sends of this many past ticks, so that it can draw them."""
QUICK_CELLS = range(14, 31, 2)
DAILY_LEVELS = ("level2", "level2", "level3", "level3", "level3", "level4", "level4")
"""The daily map's opponent, from Monday to Sunday."""


def _quick_match(level: str, rng: Rng) -> Json:
    """The lowest level has the three smallest sizes, and each level adds the next."""
    cells = rng.choice(QUICK_CELLS[: 3 + list(LEVELS).index(level)])
    return {"opponent": f"{level}:{rng.choice(list(STYLES))}", "cells": cells}


def _daily(day: date) -> tuple[Json, list[str]]:
    number = day.toordinal()
    # A style is skipped whenever both cycles start again, so that every kind meets every style.
    skipped = number // math.lcm(len(KINDS), len(STYLES))
    kind, name = list(KINDS)[number % len(KINDS)], list(STYLES)[(number + skipped) % len(STYLES)]
    style, level = STYLES[name], DAILY_LEVELS[day.weekday()]
    return {"opponent": f"{level}:{name}", "terrain": kind}, [
        f"{kind.capitalize()}. {KINDS[kind].summary}",
        f"{style.title}, {level}. {style.habit}",
        style.weakness,
    ]


def _shares(battle: Battle, seat: int) -> list[float]:
    samples = [*battle.stats.balance, [holding.cells for holding in battle.holdings]]
    return [cells[seat] / max(1, sum(cells)) for cells in samples]


LADDER = Ladder(
    ratings=dict(zip(LEVELS, RATINGS, strict=True)),
    levels=LEVEL_OF,
    options=_quick_match,
    daily=_daily,
    pace_setters=list(LEVELS)[-3:],  # the times of weaker ones vary too much
    shares=_shares,
)


def _options(values: Mapping[str, Any], people: int) -> Mapping[str, Any]:
    given = {name: value for name, value in values.items() if value is not None}
    return given if "map" in given else {"teams": max(2, people)} | given


def _publish(battle: Battle) -> Json:
    """Dumps the battle for guests, without the random state, which tells who goes first."""
    sends = [list(e) for e in battle.stats.sends if e.tick >= battle.tick - ANIMATED_TICKS]
    return battle.dump() | {"rng": 0, "sends": sends}


def _mirror(state: Json, earlier: Battle | None) -> Battle:
    battle = Battle.load(state)
    count = len(battle.cells)
    if earlier and (count, battle.briefing()) != (len(earlier.cells), earlier.briefing()):
        raise UserError("it has turned into another game")
    battle.stats.sends.extend(load_event(e, count) for e in checks.array(state["sends"], "sends"))
    return battle


RULES = Rules[View, Order](
    name="virus",
    version=1,
    options=setup.OPTIONS,
    settings=setup.make_settings,
    lineup=setup.lineup,
    new=setup.new_battle,
    load=Battle.load,
    encode_order=encode_order,
    decode_order=decode_order,
    resignation=Resign(),
    encode_view=View.encode,
    decode_view=decode_view,
    imagine=Battle.seen_in,
    bots=BOTS,
    styles={key: Portrait(s.title, s.habit, s.weakness) for key, s in STYLES.items()},
    opponents=lambda given: opponents(rule_set_named(given.get("rules") or DEFAULT_RULES.name)),
    stand_in="normal",
    starter=Path(__file__).with_name("starter.py"),
    first_opponent="level5",
    contest="duel",
    missions=Missions(setup.mission_settings, stars_earned),
    ladder=LADDER,
    friends=Friends(_options, _publish, _mirror),
    why_no_review=why_no_review,
    snapshot_every=25,
)
