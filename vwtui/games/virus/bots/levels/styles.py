"""The styles in which a level can play: one bot, with different tastes."""

from typing import NamedTuple

from vwtui.games.virus.bots.levels.skills import Skill
from vwtui.games.virus.bots.levels.weights import FITTED, Weights, added

RESTLESSNESS = 35
"""What a slow level gives to empty a full cell, since it will not be back for a while."""
SENDS = ("expand", "attack", "rescue", "gather")


class Style(NamedTuple):
    name: str
    face: str
    habit: str
    """How it plays, in a line for the player."""
    weakness: str
    mood: str | None
    """The mood that it slips into, where a plain level would pick one blindly."""
    tastes: Weights
    """What it adds to the fitted weights."""

    @property
    def title(self) -> str:
        return f"{self.name} {self.face}"


STYLES = {
    style.name.lower(): style
    for style in (
        Style(
            "Hornet",
            "(>_<)",
            "Turns Angry, and comes straight for you.",
            "Its cells are thin: hold it off with Stoic, then strike back.",
            "Angry",
            {
                "Angry": {"base": 13},
                "Busy": {"base": -6, "from_angry": -6},
                "Stoic": {"base": -5, "saves": 5},
                "attack": {"base": 10},
                "expand": {"frontline": 20},
                "walk": {"base": 5},
            },
        ),
        Style(
            "Tortoise",
            "[-_-]",
            "Turns its cells Stoic, and digs in.",
            "It is slow to attack: take the open ground, and win on points.",
            "Stoic",
            {
                "Stoic": {"base": 24},
                "Busy": {"from_stoic": -14},
                "Angry": {"from_stoic": -8},
                "attack": {"base": -5},
            },
        ),
        Style(
            "Rabbit",
            "(^.^)",
            "Turns its cells Busy, and outbreeds you.",
            "Busy cells are soft: attack before it has grown.",
            "Busy",
            {
                "Busy": {"base": 15, "exposure": -4},
                "expand": {"base": 12},
                "gather": {"breeding": 4},
                "attack": {"base": -3},
            },
        ),
        Style(
            "Magpie",
            "(o>o)",
            "Keeps half at home, and snatches at a cell that has just sent.",
            "It waits for you: send from the rear, and keep your front full.",
            None,
            {
                "attack": {"base": -16, "just_sent": 26, "half": 12},
                "expand": {"half": 12},
                "gather": {"half": 9},
                "rescue": {"half": 12},
            },
        ),
    )
}


def weights_of(skill: Skill, style: Style | None = None) -> Weights:
    """A quick level indulges its tastes less, since at that pace they would cost it the game."""
    slowness = 1 - skill.pace / 100
    restless = {kind: {"full_source": RESTLESSNESS * slowness} for kind in SENDS}
    tastes = {
        kind: {name: taste * (0.45 + 0.8 * slowness) for name, taste in each.items()}
        for kind, each in (style.tastes if style else {}).items()
    }
    return added(FITTED, restless, tastes)


def skill_in_style(skill: Skill) -> Skill:
    """A little more pace makes up for a style's prejudices, so that it rates as its level."""
    return skill._replace(pace=min(100, skill.pace + skill.pace // 12))
