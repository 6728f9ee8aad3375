"""The command line: parse, call, print. A command's module is loaded only when it is run."""

import gc
import re
import sys
from importlib import import_module
from io import StringIO
from pathlib import Path

import click

from vwtui.cli.streams import run_with_safe_streams
from vwtui.errors import UserError
from vwtui.text import printable_lines

# Each command is the function of its name in this module of the package. Its line of --help is
# here, so that listing the commands loads none of them.
COMMANDS = {
    "play": ("play", "Start a new game."),
    "resume": ("play", "Go on with a saved game or campaign, or with the latest."),
    "replay": ("play", "Watch a save, and take over at any tick."),
    "review": ("virus", "Find the mistakes in a saved swarm game."),
    "campaign": ("virus", "Play a campaign."),
    "puzzle": ("virus", "Solve today's puzzle, or any other."),
    "host": ("friends", "Host a game for friends."),
    "join": ("friends", "Join the game that a friend hosts."),
    "web": ("web", "Serve the app to browsers."),
    "saves": ("saves", "List, check and move saved games and campaigns."),
    "edit": ("virus", "Make a map, a mission or a campaign."),
    "records": ("records", "Show your rating and your results."),
    "maps": ("virus", "Check a map or a mission."),
    "bots": ("bots", "List the built-in bots, start one of your own, or check some."),
    "match": ("match", "Play one game between bots."),
    "tournament": ("tournament", "Play many games between bots, and rank them."),
    "zombies": ("zombies", "Read the results of Zombies tournaments."),
    "pokemon": ("pokemon", "The Pokémon course's server, client and stages."),
}
INTERRUPTED = 130


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


@click.command(
    cls=LazyCommands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "--db",
    type=click.Path(path_type=Path, readable=False),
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

        run_app()


def main() -> None:
    gc.set_threshold(500_000)  # the start makes many objects and little garbage
    gc.callbacks.append(_collect_as_usual)
    code = run_with_safe_streams(run_command)
    gc.freeze()  # or Python spends up to half a second on garbage as it exits
    sys.exit(code)


def _collect_as_usual(*_: object) -> None:
    gc.callbacks.remove(_collect_as_usual)  # or a Ctrl+C that arrived inside it would be lost
    gc.set_threshold(50_000)  # Python's own would collect several times in each frame


def _abridged(message: str) -> str:
    """Cut the middle out of any huge line, so that a pasted argument does not bury the cause."""
    return re.sub(r"(?m)^(.{500}).{1000,}(.{500})$", r"\1…\2", message)


def run_command(words: list[str] | None = None) -> int | None:
    """Returns the exit code. The words are by default those of the command line."""
    try:
        code: int | None = vwtui.main(words, prog_name="vwtui", standalone_mode=False)
    except click.ClickException as error:
        error.show(said := StringIO())
        click.echo(_abridged(said.getvalue()), err=True, nl=False)
        if isinstance(error, click.NoSuchOption) and error.option_name == "--db":
            click.echo("--db goes before the command: vwtui --db FILE saves list", err=True)
        return error.exit_code
    except UserError as error:
        click.echo(f"vwtui: {_abridged(printable_lines(str(error)))}", err=True)
        return 1
    except FileNotFoundError:  # any relative path may raise this as it is made absolute
        from vwtui.bots.entrants import current_folder

        if current_folder():
            raise
        click.echo("vwtui: the current folder has been deleted; change to another", err=True)
        return 1
    except click.Abort:
        return INTERRUPTED
    return code
