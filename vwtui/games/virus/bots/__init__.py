"""The ladder of built-in opponents, weakest first."""

from vwtui.games.virus.api import VirusBot
from vwtui.games.virus.bots.casual import Easy, Normal
from vwtui.games.virus.bots.expert import Hard, Master
from vwtui.games.virus.bots.simple import Idle, Random

BOTS: dict[str, type[VirusBot]] = {
    "idle": Idle,
    "random": Random,
    "easy": Easy,
    "normal": Normal,
    "hard": Hard,
    "master": Master,
}
