"""`play`, `resume` and `replay`. A mistake is reported before the app takes the terminal."""

from typing import Any

import click

from vwtui.cli.common import (
    PerGame,
    bot_limits,
    database_path,
    game_options,
    limit_options,
    seed_option,
)
from vwtui.cli.terminal import claim_name, require_terminal, run_app, run_session
from vwtui.game import AnyRules
from vwtui.match.setup import Setup


def _play_command(rules: AnyRules) -> click.Command:
    @click.command(rules.name)
    @seed_option
    @click.option("--paused", is_flag=True, help="Wait for the space bar.")
    @click.option("--name", metavar="NAME", help="The name of the save.")
    @game_options(rules, person=True)
    @limit_options
    def command(seed: int | None, paused: bool, name: str | None, **options: Any) -> None:
        """Start a new game. In it, ? shows the rules and the keys, and q saves and quits."""
        from vwtui.ui.session import Session, new_save

        setup, database = Setup.for_person(rules.name, seed, options), database_path()
        require_terminal()
        save = new_save(database, setup, name, replace=claim_name(database, name))
        run_session(database, Session.begin(setup, save, limits=bot_limits()), paused=paused)

    return command


play = PerGame("play", _play_command, help="Start a new game.")


@click.command()
@click.argument("name", required=False)
@limit_options
def resume(name: str | None) -> None:
    """Go on with the save NAME, or with the latest."""
    from vwtui.store.database import Database
    from vwtui.store.saves import open_save
    from vwtui.ui import flows

    opened, limits = open_save(Database(database_path()), name), bot_limits()
    run_app(database_path(), lambda app: flows.resume_opened(app, opened, limits))


@click.command()
@click.argument("name")
def replay(name: str) -> None:
    """Watch the save NAME, and take over at any tick."""
    from vwtui.store.database import Database
    from vwtui.store.saves import open_save
    from vwtui.ui import flows

    open_save(Database(database_path()), name)
    run_app(database_path(), lambda app: flows.watch_replay(app, name))
