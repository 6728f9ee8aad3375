"""The built-in opponents: those with names, weakest first, then the levels, plain and in style."""

from vwtui.games.virus.api import VirusBot
from vwtui.games.virus.bots.instant.casual import LEVELS, STYLED, Easy, Normal
from vwtui.games.virus.bots.instant.expert import Hard, Master
from vwtui.games.virus.bots.levels import Opponent
from vwtui.games.virus.bots.simple import Idle, Random
from vwtui.games.virus.rules.rulesets import RuleSet

BOTS: dict[str, type[VirusBot]] = {
    "idle": Idle,
    "random": Random,
    "easy": Easy,
    "normal": Normal,
    "hard": Hard,
    "master": Master,
    **LEVELS,
    **STYLED,
}
LEVEL_OF = {
    name: level
    for name, bot in BOTS.items()
    for level, numbered in LEVELS.items()
    if issubclass(bot, Opponent) and bot.skill == numbered.skill
} | {name: name.partition(":")[0] for name in STYLED}
"""The level that each opponent plays the swarm rules at."""


def opponents(rule_set: RuleSet) -> dict[str, str]:
    """Each opponent once, weakest first, with its label for a picker."""
    named = {name: name for name in BOTS if name not in LEVELS and name not in STYLED}
    if not rule_set.travels:  # the levels only imitate `easy` there
        return named
    also = {LEVEL_OF[name]: f", {name}" for name in named if name in LEVEL_OF}
    weakest = {name: name for name in named if name not in LEVEL_OF}
    return weakest | {level: level + also.get(level, "") for level in LEVELS}
