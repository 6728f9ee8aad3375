"""A tournament's results as tables, JSON, CSV and a web page."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import asdict
from pathlib import PureWindowsPath
from typing import NamedTuple

from vwtui.game import Json
from vwtui.games import TITLES
from vwtui.html_page import render
from vwtui.match.runner import Fault
from vwtui.text import counted, printable, shortened
from vwtui.tournament.plan import Plan
from vwtui.tournament.playing import Record
from vwtui.tournament.standings import Results, Standing

ITSELF = "·"
_LONGEST_GIST = 160
_TELLING = re.compile(r"[\w.]*(Error|Exception|Exit)\b|it .* was stopped")
# A folder's name may have spaces within it, but no quote or line end.
_FOLDERS = re.compile(
    r"""(?<![^\s"'(])(?:[A-Za-z]:\\|/)(?:[^\s/\\"](?:[^/\\"\n;]*[^\s/\\"('])?[/\\])+"""
)
# The only parts of an error that are published unasked. The rest may be a bot's prints or secrets.
_PUBLIC_PARTS = (
    r"^[\w.]*(?:Error|Exception|Exit)\b",
    r'File "[^"/\\\n]+", line \d+',
    r"it (?:gave no reply|did not say \S+|did not compile) (?:within|in time for) [\d.]+ s",
    r"it (?:exited with status \d+|was killed by SIG\w+|held more than [\d,]+ MB)",
    r"it (?:could not be started|closed its standard output|has hung before|does not compile)",
    r"it (?:wrote a line that is no reply|sent a reply for a turn that was over)",
    r"it (?:is in Java, and needs a JDK|has over \d+ MB or [\d,]+ files)",
    r"it (?:had more than \d+ processes or [\d,]+ threads|wrote more than \d+ MB of files)",
    r"It was confined|it could be any of",
    r"its reply is (?:malformed|longer than [\d,]+ bytes)",
    r"there is no bot\.py|is not a bot|cannot be unpacked|defines no turn\(view\) function",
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
    """Cuts each absolute path to its last part, since the rest is long and may be private."""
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
    """Each rival's column is headed by its rank, which keeps the table of a large field narrow."""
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
    return _csv(rows)


def games_csv(results: Results) -> str:
    """A row for each seat of each game."""
    rows = []
    for game in (game_entry(results.plan, record) for record in results.records):
        for seat, bot in enumerate(game["seats"], 1):
            row = {key: game[key] for key in ("number", "seed", "ticks")}
            row |= {"seat": seat, "bot": bot, "won": int(bot == game["winner"])}
            row |= {"score": game["scores"][bot], "errors": game["errors"][bot]}
            rows.append(row | {"command": game["command"]})
    return _csv(rows)


def _csv(rows: list[Json]) -> str:
    """The first row's keys are the headings."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(_as_text(v) if isinstance(v, str) else v for v in row.values())
    text = out.getvalue()
    # Without a byte-order mark, Excel guesses a code page.
    return text if text.isascii() else "\ufeff" + text


def _as_text(name: str) -> str:
    """An apostrophe stops a spreadsheet from reading `=1+1`, `007` or `true` as a value."""
    name = printable(name)
    return name if name[:1].isalpha() and name.lower() not in ("true", "false") else "'" + name


def web_page(results: Results, prints: bool = False) -> bytes:
    """Renders the results. With `prints`, errors are shown whole, with all that bots wrote."""
    plan, standings = results.plan, results.standings()
    published = without_folders if prints else _public_parts
    faults: dict[str, dict[str, dict[int, Fault]]] = defaultdict(lambda: defaultdict(dict))
    for record in results.records:
        for fault in record.faults:  # by bot, then by message, then by game
            faults[fault.bot][published(fault.message)].setdefault(record.fixture.number, fault)
    top = 1 if plan.is_duel else max(1, *(line.interval[1] for line in standings))
    figures = ((*line.interval, line.share if plan.is_duel else line.median) for line in standings)
    flags = [PureWindowsPath(word).name for word in plan.flags]  # a map without its folder
    return render(
        "tournament/report.html",
        title=f"{TITLES[plan.setup.game]} tournament",
        subtitle=" ".join([games_played(results), *flags]),
        results=results,
        standings=standings,
        duel=plan.is_duel,
        ranking=ranking_caption(plan),
        table=standings_table(results),
        top=top,
        bars=[[max(0, figure) / top for figure in each] for each in figures],
        colour=_colour,
        faults=faults,
        published=published,
    )


def _colour(share: float) -> str:
    """Shades a share in blue or orange, which differ under all common colour blindness."""
    hue, saturation = 212 if share > 0.5 else 28, 0 if share == 0.5 else 85
    return f"hsl({hue} {saturation}% {95 - 60 * abs(share - 0.5):.0f}%)"


def _public_parts(message: str) -> str:
    parts = re.findall("|".join(_PUBLIC_PARTS), without_folders(message), re.MULTILINE)
    return "\n".join(dict.fromkeys(parts)) or "an error whose text is not published"
