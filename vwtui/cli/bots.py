"""`vwtui bots`: list the built-in bots, start one of your own, or check some."""

import os
from contextlib import ExitStack
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from vwtui.bots.entrants import bot_summary
from vwtui.cli.options import (
    FILE,
    PerGame,
    allow_read_option,
    bot_limits,
    game_options,
    json_option,
    trust_option,
)
from vwtui.cli.outputs import check_outputs
from vwtui.cli.printing import print_folded, print_json, short_name
from vwtui.cli.signals import signals_as_ctrl_c
from vwtui.cli.submissions import open_folders, tell_remarks, tried, with_consent
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.game import AnyRules
from vwtui.games import TITLES, rules_of
from vwtui.text import counted, printable, printable_lines, shell_command
from vwtui.tournament.intake import Verdict
from vwtui.tournament.plan import sample_setup
from vwtui.tournament.report import gist
from vwtui.writing import write_whole

_VERDICT_KEYS = ("bot", "ok", "problem", "can_play", "warning")


class ListByDefault(click.Group):
    """`bots`, `bots GAME` and `bots --json` all mean `bots list ...`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["list", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=ListByDefault, subcommand_metavar="[GAME] [--json] | new GAME FILE | check GAME BOT..."
)
def bots() -> None:
    """List the built-in bots, start one of your own, or check some."""


@bots.command("list")
@click.argument("game", required=False)
@json_option
def list_bots(game: str | None, as_json: bool) -> None:
    """List the built-in bots, weakest first. The word `list` may be left out."""
    games = [rules_of(name) for name in (TITLES if game is None else [game])]
    found = [
        {"name": name, "game": rules.name, "summary": bot_summary(bot)}
        | ({"styles": styles} if (styles := rules.styles_of(name)) else {})
        for rules in games
        for name, bot in rules.bots.items()
        if ":" not in name
    ]
    if as_json:
        print_json(found)
        return
    columns = ("game", "name", "summary") if game is None else ("name", "summary")
    print_folded(columns, [[bot[column] for column in columns] for bot in found])
    if rows := [
        (f"levelN:{name}", f"{style.title} {style.habit} Weakness: {style.weakness}")
        for rules in games
        for name, style in rules.styles.items()
    ]:
        click.echo()
        print_folded(("in a style", "how it plays, under the swarm rules"), rows)


def _check_command(rules: AnyRules) -> click.Command:
    @click.command(rules.name)
    @click.argument("bots", nargs=-1, required=True, metavar="BOT...")
    @game_options(rules, person=False)
    @allow_read_option
    @trust_option
    @json_option
    def command(bots: tuple[str, ...], as_json: bool, **options: Any) -> None:
        """Try each bot for a few turns. The exit status is 1 if anything goes wrong in one.

        BOT is a folder of submissions, a Python file or exec:COMMAND. Each runs confined.
        """
        check_outputs(sample_setup(rules, options), options)
        limits = bot_limits().confined_unless_trusted()
        intake = open_folders(rules, bots, limits)
        is_class = bool(intake.students)
        if intake.outside:
            limits = with_consent(limits)
        with signals_as_ctrl_c():
            limits = intake.unpack(limits)
            tell_remarks(intake)
            verdicts = tried(rules, options, limits, intake.entrants)
        verdicts += (Verdict(*each) for each in intake.set_aside)
        if is_class:
            verdicts.sort(key=lambda verdict: verdict.bot.casefold())
        if as_json:
            print_json([{key: getattr(v, key) for key in _VERDICT_KEYS} for v in verdicts])
        else:
            _print_verdicts(verdicts)
        if not all(verdict.ok for verdict in verdicts):
            raise SystemExit(1)

    return command


def _print_verdicts(verdicts: list[Verdict]) -> None:
    rows = []
    for verdict in verdicts:
        if problem := verdict.problem:
            click.echo(f"{printable(verdict.bot)}:\n{indent(printable_lines(problem), '  ')}\n")
        state = "ok" if verdict.ok else "errors" if verdict.can_play else "cannot start"
        rows.append((short_name(verdict.bot), state, gist(problem or verdict.warning or "")))
    print_folded(("bot", "result", "why"), rows)
    good = sum(verdict.ok for verdict in verdicts)
    click.echo(f"\n{good} of {counted(len(verdicts), 'bot')} played with no error.")


bots.add_command(PerGame("check", _check_command, "Try bots briefly, and say which are broken."))


@bots.command()
@click.argument("game")
@click.argument("file", required=False, type=FILE)
@click.option(
    "--java",
    type=FILE,
    metavar="FOLDER",
    help="Write a Java bot into this folder, where the game has one.",
)
def new(game: str, file: Path | None, java: Path | None) -> None:
    """Write a working Python bot to FILE. Nothing is ever overwritten."""
    rules = rules_of(game)
    try:
        if file and not java:
            _write_python(rules, file)
        elif java and not file:
            _write_java(rules, java)
        else:
            raise click.UsageError("name either a Python FILE or --java FOLDER")
    except OSError as error:
        raise UserError(f"cannot write {error.filename or file}: {error.strerror}") from None


def _write_python(rules: AnyRules, file: Path) -> None:
    if file.suffix.lower() != ".py":
        raise UserError(f"a Python bot's file must end in .py, which {file} does not")
    typed = shell_command(file)
    shown = printable(typed).replace("\\", "/").replace('"', "")  # it lands in a docstring
    source = rules.starter.read_text(encoding="utf-8").replace("THIS_FILE", shown)
    _write_new({file: source.encode()}, "name")
    trial = shell_command(
        "vwtui", "match", rules.name, file, rules.first_opponent or rules.stand_in
    )
    click.echo(printable_lines(f"Wrote {file}. Try it:\n  {trial}"))


def _write_java(rules: AnyRules, folder: Path) -> None:
    starter = rules.java_starter
    if starter is None:
        raise UserError(f"{TITLES[rules.name]} has no Java starter; any program can play by exec:")
    files = sorted(path.relative_to(starter) for path in starter.rglob("*") if path.is_file())
    _write_new({folder / file: (starter / file).read_bytes() for file in files}, "folder")
    guide = next((f"; start with {folder / f}" for f in files if f.stem == "README"), "")
    click.echo(printable(f"Wrote a Java bot to {folder}{guide}"))


def _write_new(files: dict[Path, bytes], choice: str) -> None:
    """Write all the files or none: half a bot would only be in the way of the next try."""
    if taken := next(filter(os.path.lexists, files), None):
        raise UserError(f"{taken} exists already; choose another {choice}")
    with ExitStack() as undo:
        for file, data in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            with naming(file):
                write_whole(file, data, overwrite=False)
            undo.callback(file.unlink)
        undo.pop_all()
