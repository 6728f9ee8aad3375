"""`vwtui records`: the player's rating and results, without a screen."""

from collections.abc import Mapping

import click

from vwtui.cli.database import open_database
from vwtui.cli.options import json_option
from vwtui.cli.printing import print_json, print_table
from vwtui.game import Json
from vwtui.match.ladder import MEDALS, today
from vwtui.store.records import Records, Tally
from vwtui.text import counted

LATEST = 10


@click.command()
@json_option
def records(as_json: bool) -> None:
    """Show your rating and your results."""
    found = Records.read(open_database())
    document = _document(found)
    if as_json:
        print_json(document)
        return
    rated, daily = counted(len(found.moves), "rated game"), document["daily"]
    click.echo(f"Rating {found.rating.shown} after {rated}. Quick match: {found.even_level}.")
    click.echo(f"Rated wins in a row: {found.streak} (best {found.longest_streak}).")
    click.echo(f"Daily maps in a row: {daily['streak']} (best {daily['longest_streak']}).")
    if daily["line"]:
        click.echo(daily["line"])
    latest = [
        (f"{r.ended.astimezone():%Y-%m-%d %H:%M}", r.game, r.opponent, r.result, found.counts_as(r))
        for r in reversed(found.results[-LATEST:])
    ]
    tables = {
        ("against", "wins", "draws", "losses"): [
            tuple(tally.values()) for tally in document["levels"] + document["friends"]
        ],
        ("campaign", "stars", "of"): [(name, *stars) for name, stars in found.stars.items()],
        ("ended", "game", "against", "result", "counts as"): latest,
    }
    for headings, rows in tables.items():
        if rows:
            click.echo()
            print_table(headings, rows)


def _document(found: Records) -> Json:
    daily, day = found.daily, today()
    best = daily.best.get(day)
    games = [
        {
            "game": result.game,
            "opponent": result.opponent,
            "result": result.result,
            "kind": result.kind,
            "why": result.why,
            "rating": found.moves.get(result.uid, (None, None))[1],
            "ticks": result.ticks,
            "medal": result.medal,
            "ended": result.ended.isoformat(timespec="seconds"),
        }
        for result in reversed(found.results)
    ]
    return {
        "rating": found.rating.shown,
        "uncertainty": round(found.rating.uncertainty),
        "quick_match": found.even_level,
        "streak": found.streak,
        "longest_streak": found.longest_streak,
        "levels": _tallies(found.levels),
        "friends": _tallies(found.friends),
        "daily": {
            "date": str(day),
            "best": best and best.ticks,
            "medal": best and best.medal,
            "shape": best and best.shape,
            "targets": (best and dict(zip(MEDALS, best.targets, strict=False))) or None,
            "streak": daily.streak(day),
            "longest_streak": daily.longest_streak,
            "line": daily.line(day),
        },
        "campaigns": [
            {"name": name, "stars": n, "of": of} for name, (n, of) in found.stars.items()
        ],
        "games": games,
    }


def _tallies(tallies: Mapping[str, Tally]) -> list[Json]:
    return [
        {"opponent": name, "wins": tally["win"], "draws": tally["draw"], "losses": tally["loss"]}
        for name, tally in tallies.items()
        if tally
    ]
