"""The built-in Zombies bots."""

from vwtui.games.zombies.bots.simple import Gunner, MoveRandomly, StandStill
from vwtui.games.zombies.player import TeamBot

BOTS: dict[str, type[TeamBot]] = {
    "stand-still": StandStill,
    "move-randomly": MoveRandomly,
    "gunner": Gunner,
}
CHAMPION = "gunner"
RIVALS = ("stand-still", "move-randomly")
