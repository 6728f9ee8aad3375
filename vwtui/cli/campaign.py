"""`campaign`. A mistake in a mission is reported before the app takes the terminal."""

from pathlib import Path

import click

from vwtui.cli.common import database_path
from vwtui.cli.terminal import run_app


@click.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path, readable=False))
def campaign(folder: Path | None) -> None:
    """Play the built-in campaign, or the missions in FOLDER."""
    from vwtui.games.virus.mission import read_pack

    pack = read_pack(folder)

    from vwtui.ui.campaign import flows

    run_app(database_path(), lambda app: flows.enter_pack(app, pack))
