"""The levels' ratings, and the games that they hold for."""

from vwtui.game import Json, Ladder
from vwtui.games.virus.bots import BOTS
from vwtui.games.virus.bots.levels import Opponent
from vwtui.games.virus.bots.numbered import LEVELS
from vwtui.games.virus.rulesets import DEFAULT_TICKS, SWARM

# From `python -m tests.benchmarks.rating levels`.
RATINGS = (770, 1000, 1225, 1411, 1616, 1836, 2056, 2256, 2471, 2681)
# The levels were measured on 20 cells. On far fewer, luck decides; on far more, they see only part.
FEWEST_CELLS, MOST_CELLS = 16, 40


def _objection(settings: Json) -> str | None:
    if settings["rules"] != SWARM.name:
        return f"only the {SWARM.name} rules are rated"
    if "map" in settings:
        return "only generated maps are rated"
    if not FEWEST_CELLS <= settings["cells"] <= MOST_CELLS:
        return f"only maps of {FEWEST_CELLS} to {MOST_CELLS} cells are rated"
    if settings["ticks"] is not None and settings["ticks"] < DEFAULT_TICKS:
        return f"the tick limit was under {DEFAULT_TICKS:,}"
    return None


LADDER = Ladder(
    ratings=dict(zip(LEVELS, RATINGS, strict=True)),
    levels={
        name: level
        for name, bot in BOTS.items()
        for level, numbered in LEVELS.items()
        if issubclass(bot, Opponent) and bot.skill == numbered.skill
    },
    options=lambda level: {"rules": SWARM.name, "opponent": level},
    objection=_objection,
    daily_level="level3",
)
