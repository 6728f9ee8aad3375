"""The built-in Zombies bots."""

from vwtui.games.zombies.bots import field
from vwtui.games.zombies.bots.simple import Gunner, MoveRandomly, StandStill
from vwtui.games.zombies.bots.survivor import Survivor
from vwtui.games.zombies.player import TeamBot

CHAMPION = "survivor"

BOTS: dict[str, type[TeamBot]] = {
    "stand-still": StandStill,
    "move-randomly": MoveRandomly,
    "gunner": Gunner,
    "quitter": field.Quitter,
    "strategist": field.Strategist,
    "turncoat": field.Turncoat,
    "berserker": field.Berserker,
    "skittish": field.Skittish,
    "swarm": field.Swarm,
    "pilgrim": field.Pilgrim,
    "pacifist": field.Pacifist,
    "mason": field.Mason,
    "scavenger": field.Scavenger,
    "wary": field.Wary,
    "tagalong": field.Tagalong,
    "pack": field.Pack,
    "huddler": field.Huddler,
    "bully": field.Bully,
    "hermit": field.Hermit,
    "marcher": field.Marcher,
    "sniper": field.Sniper,
    "drifter": field.Drifter,
    CHAMPION: Survivor,
}

_OTHERS = [name for name in BOTS if name != CHAMPION]
RIVALS = tuple(name for first in range(5) for name in _OTHERS[::-1][first::5])
"""The champion's rivals, in an order that makes the first few a mixed field too."""
