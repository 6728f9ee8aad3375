"""`vwtui bots`: list the built-in bots, or start one of your own."""

import shlex
import shutil
from pathlib import Path

import click

from vwtui.cli.common import json_option, print_json, print_table
from vwtui.errors import UserError
from vwtui.game import AnyRules
from vwtui.games import TITLES, rules_of
from vwtui.match.entrants import bot_summary
from vwtui.text import printable, printable_lines


class ListByDefault(click.Group):
    """`bots`, `bots GAME` and `bots --json` all mean `bots list ...`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["list", *args]
        return super().parse_args(ctx, args)


@click.group(cls=ListByDefault, subcommand_metavar="[GAME] [--json] | new GAME FILE")
def bots() -> None:
    """List the built-in bots, or start one of your own."""


@bots.command("list")
@click.argument("game", required=False)
@json_option
def list_bots(game: str | None, as_json: bool) -> None:
    """List the built-in bots, weakest first. The word `list` may be left out."""
    found = [
        {"name": name, "game": rules.name, "summary": bot_summary(bot)}
        for rules in map(rules_of, TITLES if game is None else [game])
        for name, bot in rules.bots.items()
    ]
    if as_json:
        print_json(found)
    else:
        columns = ("game", "name", "summary") if game is None else ("name", "summary")
        print_table(columns, [[bot[column] for column in columns] for bot in found])


@bots.command()
@click.argument("game")
@click.argument("file", required=False, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--java",
    type=click.Path(path_type=Path, readable=False),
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
    typed = shlex.quote(str(file))
    shown = printable(typed).replace("\\", "/").replace('"', "")  # it lands in a docstring
    source = rules.starter.read_text(encoding="utf-8").replace("THIS_FILE", shown)
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with file.open("x", encoding="utf-8") as target:
            target.write(source)
    except FileExistsError:
        raise UserError(f"{file} exists already; choose another name") from None
    trial = f"vwtui match {rules.name} {typed} {rules.stand_in}"
    click.echo(printable_lines(f"Wrote {file}. Try it:\n  {trial}"))


def _write_java(rules: AnyRules, folder: Path) -> None:
    starter = rules.java_starter
    if starter is None:
        raise UserError(f"{TITLES[rules.name]} has no Java starter; any program can play by exec:")
    files = sorted(path.relative_to(starter) for path in starter.rglob("*") if path.is_file())
    for file in files:
        if (folder / file).exists() or (folder / file).is_symlink():
            raise UserError(f"{folder / file} exists already; choose another folder")
    for file in files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(starter / file, folder / file)
    guide = next((f"; start with {folder / f}" for f in files if f.stem == "README"), "")
    click.echo(printable(f"Wrote a Java bot to {folder}{guide}"))
