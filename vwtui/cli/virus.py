"""Virus Wars' own commands: `campaign`, `review`, `puzzle`, `edit` and `maps check`."""

import os
from collections import Counter
from pathlib import Path

import click

from vwtui import checks
from vwtui.cli.database import database_path, open_database
from vwtui.cli.options import FILE, json_option
from vwtui.cli.printing import print_json, print_result, require_yes, tell
from vwtui.cli.terminal import run_app
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.games.virus.campaigns.campaign import built_in_named, read_missions
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.core import NEUTRAL
from vwtui.games.virus.maps.mapfile import read_map
from vwtui.games.virus.rules.orders import encode_order
from vwtui.games.virus.rules.rulesets import DEFAULT_RULES
from vwtui.games.virus.setup import lineup, map_settings, new_battle
from vwtui.text import counted, printable
from vwtui.writing import FileInTheWay, refuse_database, write_whole


@click.command()
@click.argument("which", required=False, metavar="[airborne | outbreak | FOLDER]")
def campaign(which: str | None) -> None:
    """Play a campaign: by default the one that you played last, or else Airborne."""
    # A mistake is reported before the app takes the terminal.
    missions = (built_in_named(which.title()) or read_missions(Path(which))) if which else None
    if missions and missions.warning:
        tell(missions.warning)

    from vwtui.ui.virus.campaign.screen import show_latest, show_missions

    run_app(lambda app: show_missions(app, missions) if missions else show_latest(app))


@click.command()
@click.argument("name")
@click.option("--seat", metavar="COLOUR", help="Whose play to review. Default: yours, or else Red.")
@json_option
def review(name: str, seat: str | None, as_json: bool) -> None:
    """Find the mistakes in the saved swarm game NAME. With --json there is no screen."""
    from vwtui.games.virus.analysis.review import Review
    from vwtui.match.replay import Replay
    from vwtui.store.rated import why_no_review
    from vwtui.store.saves import read_recording

    save, recording = read_recording(database := open_database(), name)
    if refusal := why_no_review(database, save, recording):
        raise UserError(f"{refusal}; `vwtui replay` shows it")
    replay = Replay(recording)
    seats, number = replay.game.seats, recording.setup.person or 0
    if seat is not None:
        number = seats.index(checks.choice(seat, "seat", seats))
    if not as_json:
        run_app(lambda app: app.go("virus.review:ReviewScreen", save, replay, number))
        return
    found = Review(replay.turns(), number)
    for _ in found.search():
        pass
    print_json(found.dump())


@click.command()
@click.argument("number", required=False, type=int)
@click.option("--export", type=FILE, metavar="FILE", help="Write it as a mission, with no screen.")
@click.option("--yes", "-y", is_flag=True, help="Write over FILE without asking.")
@json_option
def puzzle(number: int | None, export: Path | None, yes: bool, as_json: bool) -> None:
    """Solve the puzzle NUMBER, or today's. With --export, --json prints its solution."""
    from vwtui.games.virus.analysis import puzzles
    from vwtui.match.ladder import today

    if not export and (yes or as_json):
        raise click.UsageError(f"{'--yes' if yes else '--json'} needs --export")
    chosen = puzzles.puzzle_of(today()) if number is None else puzzles.puzzle(number)
    if not export:
        from vwtui.ui.virus.puzzle.screen import play_puzzle

        run_app(lambda app: play_puzzle(app, chosen))
        return
    with naming(export):
        refuse_database(export, database_path())
        try:
            write_whole(export, chosen.toml().encode(), overwrite=yes)
        except FileInTheWay:
            require_yes("the file already exists. Write over it?")
            write_whole(export, chosen.toml().encode())
    steps = [{"tick": t, "orders": [*map(encode_order, orders)]} for t, orders in chosen.solution]
    document = {"number": chosen.number, "of": len(puzzles.puzzles()), "solution": steps}
    print_result(as_json, document, f"Wrote puzzle {chosen.number} to {export}")


@click.command()
@click.argument("file", required=False, type=FILE)
def edit(file: Path | None) -> None:
    """Make a map, a mission or a campaign. FILE may be new, or a campaign's folder."""
    from vwtui.games.virus.editing.work import unsaved_work, work_on
    from vwtui.ui.virus.editor import home

    what = work_on(file) if file and not os.path.isdir(file) else file
    run_app(lambda app: home.edit(app, what))
    if unsaved_work()[0]:
        tell("Your unsaved work is kept: `vwtui edit` offers it again.")


@click.group()
def maps() -> None:
    """Check a map or a mission."""


@maps.command()
@click.argument("file", type=FILE)
@json_option
def check(file: Path, as_json: bool) -> None:
    """Validate the Virus Wars map or mission in FILE."""
    game_map = read_map(file)
    settings = map_settings(game_map)
    entrants = lineup({}, settings)
    battle = new_battle(0, settings, [entrant.name for entrant in entrants])
    if as_json:
        played = {"rules": battle.rule_set.name, "teams": game_map.teams}
        print_json(game_map.dump() | played | {"cells": battle.describe()["cells"]})
        return
    mission = Mission.played_with(settings)
    held = Counter(cell.colour for cell in battle.cells)
    shares = [f"{held[team]:,} {team}" for team in battle.seats] + [f"{held[NEUTRAL]:,} neutral"]
    kind = "mission" if mission else "map"
    click.echo(f"{printable(game_map.name or file.name)}: a valid {kind}")
    click.echo(f"  {counted(len(battle.cells), 'cell')}: {', '.join(shares)}")
    if game_map.rules:
        click.echo(f"  Rules: {game_map.rules}")
    else:
        advice = f'For the usual game, add rules = "{DEFAULT_RULES.name}"'
        click.echo(f"  Rules: {battle.rule_set.name}, since it names none. {advice}")
    if mission:
        rivals = zip(battle.seats[1:], entrants[1:], strict=True)
        click.echo(f"  Objective: {mission.goal}")
        click.echo(f"  Limit: {counted(mission.ticks or 0, 'tick')}")
        click.echo(f"  Against: {', '.join(f'{team} ({rival.bot})' for team, rival in rivals)}")
        click.echo(f"  Three stars: {mission.needed_for(3)}; two: {mission.needed_for(2)}")
        click.echo(f"  {counted(len(mission.hints), 'hint')}")
