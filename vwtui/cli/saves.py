"""`vwtui saves`: saved games and campaigns, without a screen."""

import shlex
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vwtui.cli.database import database_path, open_database
from vwtui.cli.options import FILE, campaign_option, json_option
from vwtui.cli.printing import confirmed, print_json, print_result, print_table, require_yes, tell
from vwtui.errors import UserError
from vwtui.game import Json
from vwtui.store.names import NameInUse
from vwtui.text import counted, printable, quoted, sentence
from vwtui.writing import FileInTheWay

if TYPE_CHECKING:
    from vwtui.store.catalogue import Catalogue


def _yes_option(help: str) -> click.Option:
    return click.Option(["--yes", "-y"], is_flag=True, help=help)


@click.group()
def saves() -> None:
    """List, check and move saved games and campaigns."""


@saves.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List every game and campaign, newest first."""
    rows = _catalogue().rows()
    if as_json:
        print_json(rows)
    elif rows:
        print_table(
            ("name", "game", "tick", "updated", "about"),
            [(r["name"], r["game"], r["tick"], _local_time(r["updated"]), _about(r)) for r in rows],
        )
    else:
        click.echo("There are no saves yet; `vwtui` starts a game.")


@saves.command()
@click.argument("name")
@campaign_option
@json_option
def show(name: str, campaign: bool, as_json: bool) -> None:
    """Show a game or a campaign."""
    details = _catalogue().details(name, campaign=campaign)
    if warning := details.get("warning"):
        tell(warning)
    if as_json:
        print_json(details)
        return
    facts: Json = {key: details[key] for key in ("name", "game", "title", "seed") if key in details}
    if details["kind"] == "game":
        if facts["seed"] is None:
            facts["seed"] = "hidden while the rated game is under way"
        facts["tick"] = f"{details['tick']:,}"
    facts |= {"updated": _local_time(details["updated"]), "about": _about(details)}
    for label, fact in facts.items():
        if fact != "":
            click.echo(printable(f"{label:9}{fact}"))
    click.echo()
    if details["kind"] == "game":
        players = [(p["seat"], p["name"], _played_by(p)) for p in details["players"]]
        print_table(("seat", "name", "played by"), players)
    else:
        missions = details["view"]["missions"]
        notes = {m["key"]: "" if m["unlocked"] else "locked" for m in missions}
        for each in details["view"]["under_way"]:
            notes[each["mission"]] = f"under way at tick {each['tick']:,}"
        rows = [(m["key"], m["stars"], m["best_ticks"] or "", notes[m["key"]]) for m in missions]
        print_table(("mission", "stars", "best ticks", ""), rows)


@saves.command(params=[_yes_option("Do not ask. A rated game under way is resigned.")])
@click.argument("name")
@campaign_option
@json_option
def delete(name: str, campaign: bool, yes: bool, as_json: bool) -> None:
    """Delete a game or a campaign, after asking. A campaign's saved games stay."""
    catalogue = _catalogue()
    kind = catalogue.kind_of(name, campaign=campaign)
    resigned = _resign_first(catalogue, kind, name, "delete", yes)
    if not (yes or resigned):
        require_yes(f"Delete the {kind} {quoted(name, 120)}?")
    catalogue.delete(kind, name)
    print_result(as_json, {"kind": kind, "name": name}, f"Deleted the {kind} {quoted(name, 120)}.")


@saves.command(params=[_yes_option("Replace a game of the new name without asking.")])
@click.argument("name")
@click.argument("new_name")
@campaign_option
@json_option
def rename(name: str, new_name: str, campaign: bool, yes: bool, as_json: bool) -> None:
    """Give a game or a campaign another name."""
    catalogue = _catalogue()
    kind = catalogue.kind_of(name, campaign=campaign)
    new_name = _replace_on_a_yes(partial(catalogue.rename, kind, name, new_name), yes)
    done = f"The {kind} is now named {quoted(new_name, 120)}."
    print_result(as_json, {"kind": kind, "name": new_name}, done)


@saves.command(params=[_yes_option("Replace what has the new name without asking.")])
@click.argument("name")
@click.argument("new_name")
@campaign_option
@json_option
def copy(name: str, new_name: str, campaign: bool, yes: bool, as_json: bool) -> None:
    """Save a game or a campaign under a second name."""
    catalogue = _catalogue()
    kind = catalogue.kind_of(name, campaign=campaign)
    _resign_first(catalogue, kind, name, "copy")
    new_name = _replace_on_a_yes(partial(catalogue.copy, kind, name, new_name), yes)
    done = f"Copied the {kind} to {quoted(new_name, 120)}."
    print_result(as_json, {"kind": kind, "name": new_name}, done)


@saves.command()
@json_option
def check(as_json: bool) -> None:
    """Replay every save, and exit non-zero if any is damaged."""
    checked, problems = _catalogue().check()
    lines = [problem["problem"] for problem in problems]
    verdict = counted(len(problems), "problem") if problems else "no damage"
    document = {"ok": not problems, "checked": checked, "problems": problems}
    print_result(as_json, document, *lines, f"Checked {counted(checked, 'save')}: {verdict}.")
    if problems:
        raise UserError(f"the check found {verdict}; nothing was changed")


@saves.command()
@json_option
def path(as_json: bool) -> None:
    """Print where the database is."""
    file = str(database_path())
    print_result(as_json, {"path": file}, file)


@saves.command(params=[_yes_option("Write over FILE without asking.")])
@click.argument("name")
@click.argument("file", type=FILE)
@campaign_option
@click.option(
    "--prints", is_flag=True, help="Include the bots' prints, errors, paths and commands."
)
@json_option
def export(name: str, file: Path, campaign: bool, prints: bool, yes: bool, as_json: bool) -> None:
    """Write a game or a campaign to one JSON file."""
    catalogue = _catalogue()
    kind = catalogue.kind_of(name, campaign=campaign)
    _resign_first(catalogue, kind, name, "export")
    try:
        warning = catalogue.export(kind, name, file, overwrite=yes, prints=prints)
    except FileInTheWay:
        require_yes(f"{file} already exists. Write over it?")
        warning = catalogue.export(kind, name, file, overwrite=True, prints=prints)
    if warning:
        tell(warning)
    done = f"Exported the {kind} {quoted(name, 120)} to {file}"
    print_result(as_json, {"kind": kind, "name": name, "file": str(file)}, done)


@saves.command("import")
@click.argument("file", type=FILE)
@click.option("--as", "name", metavar="NAME", help="Give it this name.")
@json_option
def import_(file: Path, name: str | None, as_json: bool) -> None:
    """Add an exported game or campaign. It never replaces a save, and runs no bot."""
    from vwtui.store.sharing import WITHHELD
    from vwtui.store.transfer import import_file

    added = import_file(_catalogue().database, file, name)
    for bot in added.outside_bots:
        if bot == WITHHELD:
            tell("A bot's command was left out of it, so only a built-in bot can play on for it.")
        else:
            tell(f"It names the bot {quoted(bot, 200)}, which will not be run unless you say yes.")
    document = {"kind": added.kind, "name": added.name, "game": added.game}
    print_result(as_json, document | {"renamed": added.name != added.wanted}, added.in_words)


def _catalogue() -> "Catalogue":
    """The store is imported late, which keeps `--help` and `saves path` quick."""
    from vwtui.store.catalogue import Catalogue

    return Catalogue(open_database())


def _resign_first(
    catalogue: "Catalogue", kind: str, name: str, verb: str, yes: bool = False
) -> bool:
    """Returns whether the save was the rated game under way. Raises unless that is resigned."""
    from vwtui.store.rated import RatedUnderWay, rated_under_way
    from vwtui.store.writer import resign_save

    if kind != "game" or not rated_under_way(catalogue.database, name):
        return False
    problem = str(RatedUnderWay(name))
    if not (yes or confirmed(problem, f"Resign it, as a loss, and {verb} it?")):
        ways = f"`vwtui resume {shlex.quote(name)}` goes on with it"
        ways += ", and --yes resigns it" if verb == "delete" else ", and lets you resign"
        raise UserError(printable(f"{problem}, so nothing was changed; {ways}"))
    resign_save(catalogue.database, name)
    tell(f"Resigned {quoted(name, 110)}, which counts as a rated loss.")
    return True


def _replace_on_a_yes(save: Callable[..., str], yes: bool) -> str:
    try:
        return save(replace=yes)
    except NameInUse as error:
        require_yes(f"{sentence(error)} Replace it?")
        return save(replace=True)


def _local_time(updated: str) -> str:
    return f"{datetime.fromisoformat(updated).astimezone():%Y-%m-%d %H:%M}"


def _played_by(player: Json) -> str:
    return " with ".join(filter(None, ["a person" * player["person"], player["bot"]]))


def _about(row: Json) -> str:
    if row["kind"] == "campaign":
        notes = [
            f"campaign, {row['won']} of {row['missions']} won, {counted(row['stars'], 'star')}"
        ]
        if row["under_way"]:
            notes.append(f"at {row['under_way']['mission']}")
    else:
        notes = [row["result"]]
        if row["campaign"]:
            notes.append(f"mission {row['campaign']['mission']} of {row['campaign']['name']}")
        if row["origin"]:
            notes.append(f"branch of {row['origin']['name']} at tick {row['origin']['tick']:,}")
    return "; ".join(filter(None, notes))
