"""The styles in which a level can play: one bot, with different tastes."""

from collections.abc import Mapping
from typing import NamedTuple


class Style(NamedTuple):
    name: str
    face: str
    habit: str
    """How it plays, in a line for the player."""
    weakness: str
    tastes: Mapping[str, Mapping[str, float]] = {}
    """What it adds to the fitted weights, by the kind of command and the feature."""


STYLES = {
    style.name.lower(): style
    for style in (
        Style(
            "Hornet",
            "(>_<)",
            "Turns Angry, and comes straight for you.",
            "Its cells are thin: hold it off with Stoic, then strike back.",
        ),
        Style(
            "Tortoise",
            "[-_-]",
            "Turns its cells Stoic, and digs in.",
            "It is slow to attack: take the open ground, and win on points.",
        ),
        Style(
            "Rabbit",
            "(^.^)",
            "Turns its cells Busy, and outbreeds you.",
            "Busy cells are soft: attack before it has grown.",
        ),
        Style(
            "Magpie",
            "(o>o)",
            "Hoards, and snatches what you leave empty.",
            "It waits for you: send halves, and leave it nothing cheap.",
        ),
    )
}
