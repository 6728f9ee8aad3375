"""The built-in Zombies bots."""

from vwtui.games.zombies.api import TeamBot
from vwtui.games.zombies.bots import rivals
from vwtui.games.zombies.bots.survivor import Survivor

CHAMPION = "survivor"

BOTS: dict[str, type[TeamBot]] = {
    "stand-still": rivals.StandStill,
    "move-randomly": rivals.MoveRandomly,
    "gunner": rivals.Gunner,
    "quitter": rivals.Quitter,
    "strategist": rivals.Strategist,
    "turncoat": rivals.Turncoat,
    "berserker": rivals.Berserker,
    "skittish": rivals.Skittish,
    "swarm": rivals.Swarm,
    "pilgrim": rivals.Pilgrim,
    "pacifist": rivals.Pacifist,
    "mason": rivals.Mason,
    "scavenger": rivals.Scavenger,
    "wary": rivals.Wary,
    "tagalong": rivals.Tagalong,
    "pack": rivals.Pack,
    "huddler": rivals.Huddler,
    "bully": rivals.Bully,
    "hermit": rivals.Hermit,
    "marcher": rivals.Marcher,
    "sniper": rivals.Sniper,
    "drifter": rivals.Drifter,
    CHAMPION: Survivor,
}

_OTHERS = [name for name in BOTS if name != CHAMPION]
RIVALS = tuple(name for first in range(5) for name in _OTHERS[::-1][first::5])
"""The champion's rivals, in an order that makes the first few a mixed field too."""
