"""From a player's choices to a game that is ready for its first tick."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Entrant, Json, Option
from vwtui.games.virus.core import TEAMS
from vwtui.games.virus.maps import terrain
from vwtui.games.virus.maps.map import Map
from vwtui.games.virus.maps.mapfile import MAX_CELLS, parse_map, read_map
from vwtui.games.virus.rules.battle import Battle
from vwtui.games.virus.rules.rulesets import (
    DEFAULT_RULES,
    DEFAULT_TICKS,
    RULE_SETS,
    SWARM,
    rule_set_named,
)
from vwtui.rng import derive_seed

DEFAULT_CELLS = 20
DEFAULT_OPPONENT = "easy"
ANY_TERRAIN = "any"

_TERRAIN_MEANINGS = {
    ANY_TERRAIN: "The seed picks one. Swarm only.",
    **{name: kind.summary for name, kind in terrain.KINDS.items()},
}
_CELLS_HELP = "The size of a generated map."
OPTIONS = (
    Option("opponent", "bot", "Plays each rival.", DEFAULT_OPPONENT),
    Option(
        "rules",
        "choice",
        "The rule set, in place of a map's own.",
        DEFAULT_RULES.name,
        tuple(RULE_SETS),
        meanings={name: rule_set.summary for name, rule_set in RULE_SETS.items()},
        default_from="map",
    ),
    Option("cells", "integer", _CELLS_HELP, DEFAULT_CELLS, (), 2, MAX_CELLS, overridden_by="map"),
    Option(
        "terrain",
        "choice",
        "The kind of map to generate, in swarm rules.",
        ANY_TERRAIN,
        (ANY_TERRAIN, *SWARM.terrains),
        overridden_by="map",
        meanings=_TERRAIN_MEANINGS,
    ),
    Option("teams", "integer", "How many sides play. Default: 2.", low=2, high=len(TEAMS)),
    Option("ticks", "integer", f"The tick limit. Default: {DEFAULT_TICKS:,}.", low=1),
    Option("map", "path", "A TOML map or mission to play."),
)


def make_settings(values: Mapping[str, Any], bots: Sequence[Entrant] | None) -> Json:
    given = {name: value for name, value in values.items() if value is not None}
    game_map = read_map(Path(given["map"])) if "map" in given else None
    rule_set = game_map.rule_set if game_map else DEFAULT_RULES
    if "rules" in given:
        rule_set = rule_set_named(given["rules"])
    ticks = given.get("ticks", rule_set.person_ticks if bots is None else DEFAULT_TICKS)
    if game_map:
        if given.get("teams", len(game_map.teams)) != len(game_map.teams):
            raise UserError(f"the map has {len(game_map.teams)} teams, not {given['teams']}")
        ticks = given.get("ticks", game_map.ticks or ticks)
        return map_settings(game_map) | {"rules": rule_set.name, "ticks": ticks}
    if bots is not None and not 2 <= len(bots) <= len(TEAMS):
        raise UserError(f"Virus Wars takes 2 to {len(TEAMS)} bots, not {len(bots)}")
    teams = checks.integer(given.get("teams", len(bots) if bots else 2), "teams", 2, len(TEAMS))
    cells = checks.integer(given.get("cells", DEFAULT_CELLS), "cells", 2, MAX_CELLS)
    if cells < teams:
        raise UserError(f"{teams} teams need at least {teams} cells, not {cells}")
    if teams > rule_set.most_teams_dealt:
        raise UserError(f"{rule_set.name} rules deal only Red and Blue; for more teams use a map")
    settings = {"rules": rule_set.name, "ticks": ticks, "teams": teams, "cells": cells}
    if (kind := given.get("terrain", ANY_TERRAIN)) == ANY_TERRAIN:
        return settings
    if not rule_set.terrains:
        raise UserError(f"only the {SWARM.name} rules have terrains, and these are {rule_set.name}")
    return settings | {"terrain": checks.choice(kind, "terrain", rule_set.terrains)}


def map_settings(game_map: Map) -> Json:
    ticks, teams = game_map.ticks or DEFAULT_TICKS, len(game_map.teams)
    rules = game_map.rule_set.name
    return {"rules": rules, "ticks": ticks, "map": game_map.dump(), "teams": teams}


def mission_settings(document: Json) -> Json:
    return map_settings(parse_map(document, as_mission=True))


def lineup(values: Mapping[str, Any], settings: Json) -> list[Entrant]:
    """The opponent that the player asked for, else the mission's own, else the default."""
    game_map = parse_map(settings["map"]) if "map" in settings else Map(cells=())
    teams, named = game_map.teams or TEAMS[: settings["teams"]], game_map.opponent
    bots = [values.get("opponent") or named.get(team, DEFAULT_OPPONENT) for team in teams[1:]]
    return [Entrant("You", person=True), *(Entrant("", bot) for bot in bots)]


def new_battle(seed: int, settings: Json, names: Sequence[str]) -> Battle:
    if len(names) != settings["teams"]:
        raise UserError(f"{settings['teams']} teams need as many bots, not {len(names)}")
    rule_set = rule_set_named(settings["rules"])
    game_map = parse_map(settings["map"]) if "map" in settings else Map(cells=())
    cells = [placed.build(rule_set) for placed in game_map.cells]
    if not cells:
        count = checks.integer(settings["cells"], "cells", 2, MAX_CELLS)
        cells = rule_set.deal(count, settings["teams"], seed, settings.get("terrain"))
    if (game_map.swarms or game_map.orders) and not rule_set.travels:
        raise UserError(f"its swarms and orders need travel: play it by the {SWARM.name} rules")
    turns = derive_seed(seed, "turns", bits=64)
    battle = Battle(cells, rule_set, settings["ticks"], turns, game_map.objective, game_map.lead)
    battle.swarms, battle.timed_orders = list(game_map.swarms), game_map.orders
    if game_map.objective and game_map.objective.kind == "lead" and not battle.points:
        raise UserError(f"the objective lead needs points: play it by the {SWARM.name} rules")
    ends = enumerate(placed.supply for placed in game_map.cells)
    battle.supply_lines = {source: target for source, target in ends if target is not None}
    return battle
