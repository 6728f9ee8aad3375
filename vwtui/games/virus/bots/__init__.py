"""The built-in opponents: those with names, weakest first, and then the numbered levels."""

from vwtui.games.virus.api import VirusBot
from vwtui.games.virus.bots.instant.casual import LEVELS, Easy, Normal
from vwtui.games.virus.bots.instant.expert import Hard, Master
from vwtui.games.virus.bots.simple import Idle, Random

BOTS: dict[str, type[VirusBot]] = {
    "idle": Idle,
    "random": Random,
    "easy": Easy,
    "normal": Normal,
    "hard": Hard,
    "master": Master,
    **LEVELS,
}
