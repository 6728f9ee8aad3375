"""The built-in opponents: those with names, weakest first, then the levels, plain and in style."""

from vwtui.games.virus.api import Order, View, VirusBot
from vwtui.games.virus.bots.instant.casual import Easy, Normal, one_chore
from vwtui.games.virus.bots.instant.expert import Hard, Master
from vwtui.games.virus.bots.levels import SKILLS, Opponent, Skill
from vwtui.games.virus.bots.levels.styles import STYLES, Style, skill_in_style
from vwtui.games.virus.bots.simple import Idle, Random
from vwtui.games.virus.rules.rulesets import RuleSet


class Level(Opponent):
    """An opponent with a person's hands, which gives one command a tick at most."""

    def instant_turn(self, view: View) -> list[Order]:
        return one_chore(view, self.rng) if self.skill.is_ready(self, view.tick) else []


def level_with(skill: Skill, style: Style | None = None) -> type[Level]:
    summary = f"{style.title}: {style.habit}" if style else skill.summary()
    return type("Level", (Level,), {"skill": skill, "style": style, "__doc__": summary})


LEVELS = {f"level{n}": level_with(skill) for n, skill in SKILLS.items()}
STYLED = {
    f"{name}:{key}": level_with(skill_in_style(level.skill), style)
    for name, level in LEVELS.items()
    for key, style in STYLES.items()
}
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
