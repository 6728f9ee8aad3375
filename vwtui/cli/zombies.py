"""`vwtui zombies`: what only the survival contest needs."""

from pathlib import Path

import click

from vwtui.cli.common import json_option, print_json, print_table


@click.group()
def zombies() -> None:
    """Read the results of Zombies tournaments."""


@zombies.command()
@click.argument("log", type=click.Path(path_type=Path, readable=False))
@json_option
def standings(log: Path, as_json: bool) -> None:
    """Rank the teams in a results LOG by their median scores."""
    from vwtui.games.zombies.results import read_standings

    table = read_standings(log)
    if as_json:
        print_json([standing._asdict() for standing in table])
    else:
        rows = [(place, *standing) for place, standing in enumerate(table, 1)]
        print_table(["#", "Bot", "Games", "Median"], rows)
