"""A tournament's results as tables, JSON and CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import NamedTuple

from vwtui.game import Json
from vwtui.text import counted, printable, shortened
from vwtui.tournament.plan import Plan
from vwtui.tournament.record import Record
from vwtui.tournament.standings import Results, Standing

ITSELF = "·"
_LONGEST_GIST = 160
_TELLING = re.compile(r"[\w.]*(Error|Exception|Exit)\b|it .* was stopped")
# A folder's name may have spaces within it, but no quote or line end.
_FOLDERS = re.compile(
    r"""(?<![^\s"'(])(?:[A-Za-z]:\\|/)(?:[^\s/\\"](?:[^/\\"\n;]*[^\s/\\"('])?[/\\])+"""
)


class Table(NamedTuple):
    headings: list[str]
    rows: list[list[str | float]]


def games_played(results: Results) -> str:
    played = counted(results.plan.planned, "game")
    if results.games < results.plan.planned:
        played = f"Stopped after {results.games:,} of {played}"
    return f"{played} (--seed {results.plan.setup.seed})"


def ranking_caption(plan: Plan) -> str:
    return f"Ranked by {'share of wins, a draw counting half' if plan.is_duel else 'median score'}."


def without_folders(message: str) -> str:
    """Only the last part of each absolute path: the rest is long, and may be private."""
    return _FOLDERS.sub("", message)


def gist(problem: str) -> str:
    """The line of a long message that says most: an error, a stop, or else the first."""
    lines = without_folders(problem).splitlines()
    telling = [line for line in lines if _TELLING.match(line)] or lines[:1]
    return shortened("".join(telling[-1:]), _LONGEST_GIST)


def standings_table(results: Results) -> Table:
    duel = results.plan.is_duel
    headings = ["#", "bot", "share" if duel else "median", "95% interval", "games"]
    headings += ["won", "drawn", "lost", "median"] if duel else ["won", "mean"]
    lines = enumerate(results.standings(), 1)
    return Table(
        [*headings, "errors"],
        [[rank, line.bot, *_figures(line, duel), line.errors] for rank, line in lines],
    )


def _figures(line: Standing, duel: bool) -> list[str | float]:
    low, high = line.interval
    if duel:
        share, interval = f"{line.share:6.1%}", f"{low:4.0%} to {high:4.0%}"
        return [share, interval, line.games, line.wins, line.draws, line.losses, line.median]
    return [line.median, f"{low:,.0f} to {high:,.0f}", line.games, line.wins, round(line.mean)]


def head_to_head_table(results: Results) -> Table:
    """Rivals are headed by their rank, which keeps a large field narrow; see the caption."""
    names = [line.bot for line in results.standings()]

    def entry(bot: str, rival: str) -> str | float:
        tally = results.head_to_head(bot, rival)
        if bot == rival:
            return ITSELF
        return "-".join(map(str, tally)) if results.plan.is_duel else tally.wins

    return Table(
        ["#", "bot", *(f"#{rank}" for rank in range(1, len(names) + 1))],
        [[rank, bot, *(entry(bot, rival) for rival in names)] for rank, bot in enumerate(names, 1)],
    )


def head_to_head_caption(plan: Plan) -> str:
    if plan.is_duel:
        return "Each row's games won-drawn-lost against each column"
    return "The games in which each row outscored each column"


def game_entry(plan: Plan, record: Record) -> Json:
    names, winner = plan.setup_of(record.fixture).names, record.outcome.winner
    return {
        "number": record.fixture.number,
        "seed": record.fixture.seed,
        "seats": names,
        "ticks": record.ticks,
        "winner": None if winner is None else names[winner],
        "scores": dict(zip(names, record.outcome.scores, strict=True)),
        "errors": dict(zip(names, record.errors, strict=True)),
        "not_started": [
            name for name, h in zip(names, record.health, strict=True) if not h.started
        ],
        "command": plan.command(record.fixture),
    }


def document(results: Results) -> Json:
    plan, standings = results.plan, results.standings()
    names = [line.bot for line in standings]
    return {
        "game": plan.setup.game,
        "seed": plan.setup.seed,
        "games": results.games,
        "planned": plan.planned,
        "ranked_by": "share" if plan.is_duel else "median",
        "standings": [asdict(line) for line in standings],
        "set_aside": [each._asdict() for each in results.set_aside],
        "skipped": [each._asdict() for each in results.skipped],
        "confined": results.confined,
        "head_to_head": {
            bot: {
                rival: results.head_to_head(bot, rival)._asdict() for rival in names if rival != bot
            }
            for bot in names
        },
        "results": [game_entry(plan, record) for record in results.records],
    }


def standings_csv(results: Results) -> str:
    rows = []
    for rank, line in enumerate(results.standings(), 1):
        row = {"rank": rank, **asdict(line)}
        row["low"], row["high"] = row.pop("interval")
        rows.append(row)
    return _csv(list(rows[0]), (list(row.values()) for row in rows))


def games_csv(results: Results) -> str:
    """A row for each seat of each game."""
    games = (game_entry(results.plan, record) for record in results.records)
    return _csv(
        ["number", "seed", "ticks", "seat", "bot", "won", "score", "errors", "command"],
        (
            [
                *(game["number"], game["seed"], game["ticks"], seat, bot),
                *(int(bot == game["winner"]), game["scores"][bot], game["errors"][bot]),
                game["command"],
            ]
            for game in games
            for seat, bot in enumerate(game["seats"], 1)
        ),
    )


def _csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(headings)
    writer.writerows([_as_text(v) if isinstance(v, str) else v for v in row] for row in rows)
    text = out.getvalue()
    # Without a byte-order mark, Excel guesses a code page.
    return text if text.isascii() else "\ufeff" + text


def _as_text(name: str) -> str:
    """An apostrophe stops a spreadsheet from reading `=1+1`, `007` or `true` as a value."""
    name = printable(name)
    return name if name[:1].isalpha() and name.lower() not in ("true", "false") else "'" + name
