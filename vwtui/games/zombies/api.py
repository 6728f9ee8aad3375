"""All that a Zombies bot needs: subclass `Player`, or `TeamBot` to order the team at once."""

from vwtui.games.zombies.orders import Fire, Order, Walk
from vwtui.games.zombies.pieces import (
    CENTRE_OF_VISION,
    DEADBODYNAME,
    PLAYER_DENSITY,
    PLAYERS_PER_SPECIES,
    SHOOT_RANGE,
    STARTING_BULLETS,
    VISION_RANGE,
    VISION_WIDTH,
    ZOMBIENAME,
    Action,
    Move,
    PlayerId,
    Shoot,
    in_direction,
    is_dead_or_undead,
    random_move,
)
from vwtui.games.zombies.player import Player, TeamBot
from vwtui.games.zombies.view import PlayerContext, View

__all__ = [
    "CENTRE_OF_VISION",
    "DEADBODYNAME",
    "PLAYERS_PER_SPECIES",
    "PLAYER_DENSITY",
    "SHOOT_RANGE",
    "STARTING_BULLETS",
    "VISION_RANGE",
    "VISION_WIDTH",
    "ZOMBIENAME",
    "Action",
    "Fire",
    "Move",
    "Order",
    "Player",
    "PlayerContext",
    "PlayerId",
    "Shoot",
    "TeamBot",
    "View",
    "Walk",
    "in_direction",
    "is_dead_or_undead",
    "random_move",
]
