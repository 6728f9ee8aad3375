"""From a mission to a game, and from a finished game to stars."""

from typing import TYPE_CHECKING

from vwtui.games.virus.battle import Battle
from vwtui.games.virus.mapfile import check_mission
from vwtui.games.virus.mission import Mission
from vwtui.games.virus.rules import RULES
from vwtui.games.virus.setup import lineup, map_settings
from vwtui.match.entrants import resolve_entrants
from vwtui.match.setup import Setup

if TYPE_CHECKING:
    from vwtui.store.writer import SaveWriter

SEED = 1
"""Every try meets the same opponent, so that a plan can be improved."""


def mission_setup(document: object) -> Setup:
    settings = map_settings(check_mission(document))
    return Setup(RULES.name, SEED, settings, resolve_entrants(RULES, lineup({}, settings)))


def rated(writer: "SaveWriter", mission: Mission) -> "SaveWriter":
    """Make the write that ends the game give its campaign the stars."""
    writer.rate = lambda progress: mission.stars(Battle.load(progress.present.snapshot["game"]))
    return writer
