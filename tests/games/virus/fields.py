"""Small fields for tests, as maps."""

from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.games.virus.setup import new_battle


def spot(x, y, colour="None", **fields):
    return {"x": x, "y": y, "colour": colour, **fields}


def settings_of(*cells, rules="standard", ticks=1000):
    teams = {cell["colour"] for cell in cells} - {"None"}
    checked = parse_map({"cells": list(cells)}).dump()
    return {"rules": rules, "ticks": ticks, "teams": len(teams), "map": checked}


def battle_of(*cells, seed=1, **options):
    settings = settings_of(*cells, **options)
    return new_battle(seed, settings, ["bot"] * settings["teams"])


# An even swarm game. Blue's 3 can take Red's 1, unless that turns Stoic.
FRONT = (
    spot(-4, 0, "Red", viruses=80),
    spot(-1.5, 0, "Red", viruses=30),
    spot(3.4, 0.5, "Blue", viruses=20),
    spot(1.4, 0, "Blue", viruses=90),
    spot(-4, 2.5, viruses=200),
)
