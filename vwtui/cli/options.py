"""The flags that several commands share, and commands whose first word is a game."""

import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import click
from click.core import ParameterSource

from vwtui.bots.streams import TO_STDERR
from vwtui.cli.printing import tell
from vwtui.game import AnyRules, Option
from vwtui.games import TITLES, rules_of
from vwtui.match.seats import LIMIT_FLAGS, LINE_BYTES_RANGE, SECONDS_RANGE, Limits
from vwtui.text import quoted

Command = TypeVar("Command", bound=Callable[..., Any])

MOST_READABLE = 100
# Our own checks word the errors, so click is told not to look at the file.
FILE = click.Path(path_type=Path, readable=False)

campaign_option = click.option(
    "--campaign", is_flag=True, help="NAME is the campaign, where a game has that name too."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
seed_option = click.option("--seed", type=int, metavar="N", help="The same seed, the same game.")
watch_option = click.option("--watch", is_flag=True, help="Show the game as it is played.")


class PerGame(click.Group):
    """A command whose first word is a game, and whose options come from that game's rules."""

    def __init__(
        self,
        name: str,
        build: Callable[[AnyRules], click.Command],
        help: str,
        offers: Callable[[AnyRules], object] | None = None,
    ) -> None:
        super().__init__(name, help=help, subcommand_metavar="GAME [ARGS]...")
        self._build, self._offers = build, offers

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [game for game in TITLES if not self._offers or self._offers(rules_of(game))]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command = self._build(rules_of(cmd_name))
        command.short_help = TITLES[rules_of(cmd_name).name]
        return command


def game_options(rules: AnyRules, *, person: bool) -> Callable[[Command], Command]:
    """Adds `limit_options`, and a flag for each of the game's options (None if not given)."""
    options = [option for option in rules.options if person or option.kind != "bot"]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**values: Any) -> Any:
            # click keeps the defaults for --help, but a map may have better ones.
            source_of = click.get_current_context().get_parameter_source
            values |= {
                o.name: None for o in options if source_of(o.name) is ParameterSource.DEFAULT
            }
            for option in options:
                if warning := option.warning(values):
                    tell(f"Warning: --{warning}")
            return command(**values)

        limit_options(run)
        for option in reversed(options):
            _flag(option)(run)
        return cast(Command, run)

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
    seconds = click.FloatRange(*SECONDS_RANGE)
    for field, kind, help in (
        ("log_file", click.STRING, "Append the bots' prints to FILE; - shows them."),
        ("megabytes", _megabytes, "Megabytes of memory that stop a bot; or write 2G."),
        ("line_bytes", click.IntRange(*LINE_BYTES_RANGE), "Bytes in a bot's reply."),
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


def _allow(_: click.Context, __: click.Parameter, paths: Sequence[str]) -> None:
    if len(paths) > MOST_READABLE:
        raise click.BadParameter(f"the limit is {MOST_READABLE} paths; name a folder of them")
    _set_limits(readable=tuple(sorted(set(map(os.path.abspath, paths)))))


# Read these two with `bot_limits`.
allow_read_option = click.option(
    "--allow-read",
    type=click.Path(exists=True),
    multiple=True,
    help="Let every confined bot read this file or folder too.",
    expose_value=False,
    callback=_allow,
)
trust_option = click.option(
    "--trust",
    is_flag=True,
    help="Run outside bots unconfined, with all your rights.",
    expose_value=False,
    callback=lambda _, __, given: _set_limits(confine=False if given else None),
)


def _megabytes(typed: str) -> int:
    size = re.fullmatch(r"(\d{1,7}(?:\.\d+)?) *(?:([MG])i?B?)?", typed.strip(), re.IGNORECASE)
    megabytes = round(float(size[1]) * (1000 if size[2] in ("G", "g") else 1)) if size else 0
    if not megabytes:
        raise ValueError(f"{quoted(typed)} is no size: write megabytes, such as 500, or 2G")
    return megabytes


def _keep_limit(_: click.Context, parameter: click.Parameter, value: Any) -> None:
    if isinstance(value, float) and math.isnan(value):
        raise click.BadParameter("NaN is not a limit")
    if isinstance(value, str) and value != TO_STDERR:
        value = str(Path(value).absolute())
    _set_limits(**{str(parameter.name): value})


def _set_limits(**fields: Any) -> None:
    click.get_current_context().meta["limits"] = replace(bot_limits(), **fields)


def bot_limits() -> Limits:
    limits: Limits = click.get_current_context().meta.get("limits", Limits())
    return limits


def typed_limits() -> set[str]:
    """The fields of `Limits` whose flags the user gave."""
    source_of = click.get_current_context().get_parameter_source
    return {field for field in LIMIT_FLAGS if source_of(field) is ParameterSource.COMMANDLINE}
