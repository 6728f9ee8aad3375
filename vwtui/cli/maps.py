"""`maps check`, for those who write Virus Wars maps and missions."""

from collections import Counter
from pathlib import Path

import click

from vwtui.cli.common import json_option, print_json
from vwtui.text import counted, printable


@click.group()
def maps() -> None:
    """Check a map or a mission."""


@maps.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@json_option
def check(file: Path, as_json: bool) -> None:
    """Validate the Virus Wars map or mission in FILE."""
    from vwtui.games.virus.core import NEUTRAL
    from vwtui.games.virus.mapfile import read_map
    from vwtui.games.virus.mission import Mission
    from vwtui.games.virus.setup import lineup, map_settings, new_battle

    chart = read_map(file)
    settings = map_settings(chart)
    entrants = lineup({}, settings)
    battle = new_battle(0, settings, [entrant.name for entrant in entrants])
    if as_json:
        print_json({**chart, "teams": list(battle.seats), "cells": battle.describe()["cells"]})
        return
    mission = Mission.played_with(settings)
    held = Counter(cell.colour for cell in battle.cells)
    shares = [f"{held[team]:,} {team}" for team in battle.seats] + [f"{held[NEUTRAL]:,} neutral"]
    kind = "mission" if mission else "map"
    click.echo(f"{printable(chart['name'] or file.name)}: a valid {kind}")
    click.echo(f"  {counted(len(battle.cells), 'cell')}: {', '.join(shares)}")
    if mission:
        rivals = zip(battle.seats[1:], entrants[1:], strict=True)
        click.echo(f"  Objective: {mission.goal}")
        click.echo(f"  Against: {', '.join(f'{team} ({rival.bot})' for team, rival in rivals)}")
        click.echo(f"  Three stars: {mission.terms(3)}; two: {mission.terms(2)}")
        click.echo(f"  {counted(len(mission.hints), 'hint')}")
