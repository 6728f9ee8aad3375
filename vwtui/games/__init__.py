"""The games, each in a folder of its name and loaded only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vwtui.game import AnyRules

TITLES = {
    "virus": "Virus Wars",
    "zombies": "Zombies",
    "pokemon": "Pokémon",
}
HEADLINE = "virus"
"""The game whose campaign the menu offers."""


def rules_of(name: str) -> "AnyRules":
    from vwtui.checks import choice

    rules: AnyRules = import_module(f"{__name__}.{choice(name, 'game', TITLES)}.definition").RULES
    return rules
