"""The command line: parse, call, print. A command's module is loaded only when it is run."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import click

from vwtui.errors import UserError
from vwtui.games import TITLES
from vwtui.text import printable_lines

# Each command is the function of its name in this module of the package.
COMMANDS = {
    "play": "play",
    "resume": "play",
    "replay": "play",
    "campaign": "campaign",
    "saves": "saves",
    "maps": "maps",
    "bots": "bots",
    "match": "match",
    "tournament": "tournament",
}
INTERRUPTED = 130


class LazyCommands(click.Group):
    """`COMMANDS`, and the commands of each game that has a module of its name here."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS, *(game for game in TITLES if find_spec(f"{__name__}.{game}"))]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = import_module(f"{__name__}.{COMMANDS.get(cmd_name, cmd_name)}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.command(
    cls=LazyCommands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--db",
    type=click.Path(path_type=Path, readable=False),
    envvar="VWTUI_DB",
    metavar="FILE",
    help="The database of saves. Default: $VWTUI_DB, else your user data folder.",
)
@click.version_option(package_name="vwtui")
@click.pass_context
def vwtui(context: click.Context, db: Path | None) -> None:
    """Virus Wars, Zombies and Pokémon in the terminal. With no command, opens the menu."""
    context.obj = db
    if context.invoked_subcommand is None:
        from vwtui.cli.terminal import run_app

        run_app(db)


def main() -> None:
    try:
        sys.exit(vwtui.main(prog_name="vwtui", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        if isinstance(error, click.NoSuchOption) and error.option_name == "--db":
            click.echo("--db goes before the command: vwtui --db FILE saves list", err=True)
        sys.exit(error.exit_code)
    except UserError as error:
        click.echo(f"vwtui: {printable_lines(str(error))}", err=True)
        sys.exit(1)
    except click.Abort:
        sys.exit(INTERRUPTED)
