"""The other built-in bots. As in the 2014 contest, they know each other by name."""

from vwtui.games.zombies.bots.tactics import Pulls, Tactician
from vwtui.games.zombies.pieces import Action, Move, Shoot
from vwtui.games.zombies.player import Player
from vwtui.games.zombies.view import PlayerContext

NOBODY = frozenset[str]()
GUNMEN = frozenset({"gunner", "turncoat", "berserker", "skittish", "swarm", "strategist"})
WEAKLINGS = frozenset({"stand-still", "move-randomly", "pilgrim", "pacifist", "scavenger"})
GENTLE = frozenset({"quitter", "pilgrim", "scavenger", "huddler", "marcher"})
ALLIES = GENTLE | {"move-randomly", "pacifist", "tagalong", "bully", "hermit", "sniper", "drifter"}

SEEK = (512, 256, 128, 64, 40, 28, 18, 8)
GATHER = (224, 192, 160, 128, 96, 64, 32)
DODGE = (-40_000, -9_000)
FLEE = (-40_000, -9_000, -1_000, -100)
SHUN = (-1_200, -1_160, -1_120, -1_080, -1_040, -1_000, -100)


class Quitter(Player):
    """Shoots itself at once, and leaves its bullets to the others."""

    def do_turn(self, context: PlayerContext) -> Action:
        return Shoot(context.id)


class Strategist(Tactician):
    """Edges away from every stranger, and shoots those that it cannot shake off."""

    trusts = NOBODY
    pulls = Pulls(foe=SHUN)


class Turncoat(Tactician):
    """Shoots any rival, and walks toward the zombies."""

    trusts = NOBODY
    pulls = Pulls(zombie=SEEK)


class Berserker(Tactician):
    """Shoots whatever moves, and loots."""

    trusts = NOBODY
    zombie_range = 5
    pulls = Pulls(loot=SEEK)


class Skittish(Tactician):
    """Shoots any rival in range, and runs from everything."""

    trusts = NOBODY
    pulls = Pulls(zombie=SHUN, foe=SHUN, mate=SHUN, loot=SEEK)


class Swarm(Tactician):
    """Crowds together, and shoots strangers."""

    trusts = GENTLE
    zombie_range = 2
    heading = Move.EAST
    pulls = Pulls(mate=SEEK)


class Pilgrim(Tactician):
    """Walks north, whatever happens."""

    heading = Move.NORTH


class Pacifist(Tactician):
    """Runs from zombies and rivals, and never shoots."""

    pulls = Pulls(zombie=FLEE, neutral=SHUN)


class Mason(Tactician):
    """Backs into heaps of bodies, and adds to them."""

    hunts = GUNMEN | {"marcher", "sniper", "drifter"}
    zombie_range = 2
    shares_targets = True
    pulls = Pulls(body=(200, 40, 12, 4))


class Scavenger(Tactician):
    """Shoots only zombies, and picks over the bodies."""

    zombie_range = 5
    pulls = Pulls(loot=SEEK)


class Wary(Tactician):
    """Keeps its own distance from each kind of rival, and shoots the dangerous ones."""

    trusts = ALLIES - {"sniper", "drifter"} | WEAKLINGS | {"mason"}
    zombie_range = 2
    zombies_first = True
    heading = Move.NORTHEAST
    pulls = Pulls(zombie=FLEE, foe=SHUN, neutral=(20, 60, 40, 20), loot=SEEK)


class Tagalong(Tactician):
    """Walks up to anything harmless, and shoots zombies and gunmen."""

    hunts = frozenset({"gunner", "turncoat", "berserker"})
    zombie_range = 5
    heading = Move.NORTH
    pulls = Pulls(body=SEEK, mate=SEEK, neutral=SEEK)


class Pack(Tactician):
    """Loots in packs, and shoots strangers only when it has company."""

    trusts = GENTLE | {"stand-still"}
    company = 1
    zombie_range = 2
    zombies_first = True
    heading = Move.SOUTHWEST
    pulls = Pulls(zombie=DODGE, mate=(60, 60, 50, 40, 30, 20, 10), loot=SEEK)


class Huddler(Tactician):
    """Joins the nearest friendly player, and shoots zombies and gunmen."""

    hunts = GUNMEN
    zombie_range = 2
    zombies_first = True
    heading = Move.NORTHEAST
    pulls = Pulls(mate=SEEK, neutral=SEEK)


class Bully(Tactician):
    """Shoots the weak for their bullets, and otherwise walks south."""

    hunts = GUNMEN | WEAKLINGS
    zombie_range = 5
    heading = Move.SOUTH
    pulls = Pulls(loot=SEEK)


class Hermit(Tactician):
    """Slips past zombies to gather bullets, and then walls itself in."""

    hunts = frozenset({"gunner", "turncoat"})
    zombie_range = 2
    zombies_first = True
    shares_targets = True
    digs_in = -2
    heading = Move.WEST
    pulls = Pulls(zombie=DODGE, foe=SHUN, loot=SEEK)


class Marcher(Tactician):
    """Marches north-west, shooting known gunmen and any zombie that comes close."""

    hunts = GUNMEN | {"mason"}
    zombie_range = 3
    heading = Move.NORTHWEST


class Sniper(Tactician):
    """Shoots strangers and loots, until it can afford a wall of dead zombies."""

    trusts = ALLIES
    zombie_range = 2
    shares_targets = True
    digs_in = 1
    heading = Move.SOUTHEAST
    pulls = Pulls(zombie=DODGE, loot=GATHER)


class Drifter(Tactician):
    """Roams in loose groups from loot to loot, shunning and shooting strangers and zombies."""

    trusts = ALLIES
    zombie_range = 3
    zombies_first = True
    shares_targets = True
    pulls = Pulls(zombie=FLEE, foe=SHUN, mate=(0, 0, 32, 32, 32, 32, 16), loot=GATHER)
