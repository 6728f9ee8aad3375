"""`vwtui zombies`: what only the survival contest needs."""

from pathlib import Path

import click

from vwtui.cli.options import FILE, json_option
from vwtui.cli.printing import print_json, print_table
from vwtui.games.zombies.results import read_standings


@click.group()
def zombies() -> None:
    """Read the results of Zombies tournaments."""


@zombies.command()
@click.argument("log", type=FILE)
@json_option
def standings(log: Path, as_json: bool) -> None:
    """Rank the teams in a results LOG by their median scores."""
    table = read_standings(log)
    if as_json:
        print_json([standing._asdict() for standing in table])
    else:
        rows = [(place, *standing) for place, standing in enumerate(table, 1)]
        print_table(["#", "Bot", "Games", "Median"], rows)
