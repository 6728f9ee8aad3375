"""Options and output that several commands share."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click
from rich.cells import cell_len

from vwtui.errors import UserError
from vwtui.game import AnyRules, Option
from vwtui.games import TITLES, rules_of
from vwtui.match.botlog import TO_STDERR
from vwtui.match.seats import LIMIT_FLAGS, Limits
from vwtui.text import printable_lines, shown

Command = TypeVar("Command", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
seed_option = click.option("--seed", type=int, metavar="N", help="The same seed, the same game.")


def database_path() -> Path | None:
    """The file that `--db` or `$VWTUI_DB` names, if any."""
    path: Path | None = click.get_current_context().obj
    return path


class PerGame(click.Group):
    """A command whose first word is a game, and whose options come from that game's rules."""

    def __init__(self, name: str, build: Callable[[AnyRules], click.Command], help: str) -> None:
        super().__init__(name, help=help, subcommand_metavar="GAME [ARGS]...")
        self._build = build

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(TITLES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command = self._build(rules_of(cmd_name))
        command.short_help = TITLES[rules_of(cmd_name).name]
        return command


def game_options(rules: AnyRules, *, person: bool) -> Callable[[Command], Command]:
    """A flag for each of the game's options; the values arrive as keyword arguments."""

    def decorate(command: Command) -> Command:
        for option in reversed(rules.options):
            if person or option.kind != "bot":
                command = _flag(option)(command)
        return command

    return decorate


def _flag(option: Option) -> Callable[[Command], Command]:
    kind, metavar = {
        "integer": (click.IntRange(option.low, option.high), "N"),
        "choice": (click.Choice(option.choices, case_sensitive=False), None),
        "path": (click.STRING, "PATH"),
        "bot": (click.STRING, "BOT"),
    }[option.kind]
    return click.option(
        f"--{option.name}",
        type=kind,
        metavar=metavar,
        default=option.default,
        show_default=True,
        help=option.help,
    )


def limit_options(command: Command) -> Command:
    """The flags that change what an outside bot is allowed; read them with `bot_limits`."""
    seconds = click.FloatRange(0.001, 86_400)
    for field, kind, help in (
        ("log_file", click.STRING, "Append the bots' prints to FILE; - shows them."),
        ("line_bytes", click.IntRange(16, 10**9), "Bytes in a bot's reply."),
        ("hang_seconds", seconds, "Seconds of missed turns that stop a bot."),
        ("turn_seconds", seconds, "Seconds for a bot's turn."),
        ("start_seconds", seconds, "Seconds for a bot to get ready."),
    ):
        command = click.option(
            LIMIT_FLAGS.get(field, "--bot-log"),
            field,
            type=kind,
            metavar="FILE" if kind is click.STRING else "N",
            default=getattr(Limits, field),
            show_default=True,
            help=help,
            expose_value=False,
            callback=_keep_limit,
        )(command)
    return command


def _keep_limit(context: click.Context, parameter: click.Parameter, value: Any) -> None:
    if value != value:
        raise click.BadParameter("NaN is not a limit")
    if isinstance(value, str) and value != TO_STDERR:
        value = str(check_writable(Path(value)).absolute())
    context.meta["limits"] = replace(bot_limits(), **{str(parameter.name): value})


def bot_limits() -> Limits:
    limits: Limits = click.get_current_context().meta.get("limits", Limits())
    return limits


def check_writable(path: Path) -> Path:
    """Refuse an output file before the long work that would fill it, changing nothing."""
    try:
        existed = path.exists() or path.is_symlink()
        path.open("a").close()
        if not existed:
            path.unlink()
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
    return path


def tell(message: object) -> None:
    """A line for the user that is no part of the result."""
    click.echo(printable_lines(str(message)), sys.stderr)  # a progress bar may have replaced it


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns that are never cut short; those that hold numbers line up on the right."""
    rows = list(rows)
    numeric = [any(isinstance(row[n], int | float) for row in rows) for n in range(len(headings))]
    lines = [list(headings), *([shown(value) for value in row] for row in rows)]
    widths = [max(cell_len(line[n]) for line in lines) for n in range(len(headings))]
    for line in lines:
        pads = [" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)]
        cells = zip(line, pads, numeric, strict=True)
        click.echo("  ".join(p + text if right else text + p for text, p, right in cells).rstrip())
