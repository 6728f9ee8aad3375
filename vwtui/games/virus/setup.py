"""From a player's choices to a game that is ready for its first tick."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import Entrant, Json, Option
from vwtui.games.virus import mapgen
from vwtui.games.virus.battle import RULE_SETS, Battle
from vwtui.games.virus.core import VirusGame
from vwtui.games.virus.mapfile import (
    MAX_CELLS,
    build_cells,
    check_map,
    ids_of,
    objective_of,
    read_map,
    teams_of,
)
from vwtui.games.virus.view import TEAMS
from vwtui.rng import derive_seed

DEFAULT_CELLS = 20
DEFAULT_TICKS = 1_000
DEFAULT_OPPONENT = "easy"

OPTIONS = (
    Option("opponent", "bot", "Plays each rival.", DEFAULT_OPPONENT),
    Option(
        "rules",
        "choice",
        "In classic, cells drift to the centre and you must take them all.",
        "standard",
        choices=RULE_SETS,
    ),
    Option(
        "cells", "integer", "The size of a generated map.", DEFAULT_CELLS, low=2, high=MAX_CELLS
    ),
    Option("teams", "integer", "How many sides play. Default: 2.", low=2, high=len(TEAMS)),
    Option("ticks", "integer", f"The tick limit. Default: {DEFAULT_TICKS:,}.", low=1),
    Option("map", "path", "A TOML map or mission to play."),
)


def make_settings(values: Mapping[str, Any], bots: Sequence[Entrant] | None) -> Json:
    given = {name: value for name, value in values.items() if value is not None}
    rules = checks.choice(given.get("rules", "standard"), "rule set", RULE_SETS)
    endless = rules == "classic" and bots is None
    settings: Json = {
        "rules": rules,
        "ticks": given.get("ticks", None if endless else DEFAULT_TICKS),
    }
    if "map" in given:
        settings = map_settings(read_map(Path(given["map"])), rules, settings["ticks"])
        settings["ticks"] = given.get("ticks", settings["ticks"])
        if given.get("teams", settings["teams"]) != settings["teams"]:
            raise UserError(f"the map has {settings['teams']} teams, not {given['teams']}")
        return settings
    if bots is not None and not 2 <= len(bots) <= len(TEAMS):
        raise UserError(f"Virus Wars takes 2 to {len(TEAMS)} bots, not {len(bots)}")
    teams = checks.integer(given.get("teams", len(bots) if bots else 2), "teams", 2, len(TEAMS))
    cells = checks.integer(given.get("cells", DEFAULT_CELLS), "cells", 2, MAX_CELLS)
    if cells < teams:
        raise UserError(f"{teams} teams need at least {teams} cells, not {cells}")
    if rules == "classic" and teams != 2:
        raise UserError("classic rules deal only Red and Blue; for more teams use a map")
    return {**settings, "teams": teams, "cells": cells}


def map_settings(
    checked_map: Json, rules: str = "standard", ticks: int | None = DEFAULT_TICKS
) -> Json:
    """`ticks` is the limit unless the map is a mission with its own."""
    return {
        "rules": rules,
        "ticks": checked_map.get("ticks", ticks),
        "map": checked_map,
        "teams": len(teams_of(checked_map["cells"])),
    }


def lineup(values: Mapping[str, Any], settings: Json) -> list[Entrant]:
    opponent = values.get("opponent") or DEFAULT_OPPONENT
    bots = [opponent] * (settings["teams"] - 1)
    if opponent == DEFAULT_OPPONENT and (named := settings.get("map", {}).get("opponent")):
        bots = [named.get(team, opponent) for team in teams_of(settings["map"]["cells"])[1:]]
    return [Entrant("You", person=True), *(Entrant("", bot) for bot in bots)]


def new_battle(seed: int, settings: Json, names: Sequence[str]) -> Battle:
    if len(names) != settings["teams"]:
        raise UserError(f"{settings['teams']} teams need as many bots, not {len(names)}")
    chart = check_map(settings["map"]) if "map" in settings else {"cells": []}
    if "map" in settings:
        core = VirusGame.of(build_cells(chart))
    else:
        count = checks.integer(settings["cells"], "cells", 2, MAX_CELLS)
        if settings["rules"] == "classic":
            core = VirusGame(count, seed)
        else:
            core = VirusGame.of(mapgen.deal(count, settings["teams"], seed))
    if settings["rules"] == "standard":
        for cell in core.cells:
            cell.moveTo(cell.x, cell.y)
    ids, supply_lines = ids_of(chart["cells"]), {}
    for number, entry in enumerate(chart["cells"]):
        if "to" in entry:
            core.cells[number].moveTo(*entry["to"])
        if "supply" in entry:
            supply_lines[number] = ids[entry["supply"]]
    objective = objective_of(chart) if "objective" in chart else None
    turns = derive_seed(seed, "turns", bits=64)
    battle = Battle(core, settings["rules"], settings["ticks"], turns, objective)
    battle.supply_lines = supply_lines
    return battle
