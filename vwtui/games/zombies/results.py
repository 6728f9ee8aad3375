"""The contest's results log: for each game a `#Run at ...#` line, then `Name: score` lines."""

import re
import statistics
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from vwtui.errors import UserError
from vwtui.files import naming, read_text
from vwtui.text import printable, quoted

MAX_LOG_BYTES = 20_000_000

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SCORE = re.compile(r"[0-9]{1,15}")
_HEADING = re.compile(r"#\s*run\s+at\b", re.IGNORECASE)


class Standing(NamedTuple):
    bot: str
    games: int
    median: float


def log_entry(scores: Mapping[str, float]) -> str:
    now = time.localtime()
    date = time.strftime(f"%d-{_MONTHS[now.tm_mon - 1]}-%Y %H:%M:%S", now)
    lines = [f"{printable(name)}: {int(scores[name])}" for name in sorted(scores)]
    return "\n".join([f"#Run at {date}#", *lines, "", ""])


def read_standings(path: Path) -> list[Standing]:
    with naming(path):
        return standings(read_text(path, MAX_LOG_BYTES))


def standings(log: str) -> list[Standing]:
    """Each team's median score, best first."""
    scores: dict[str, list[int]] = {}
    in_this_game: set[str] = set()
    for number, line in enumerate(log.split("\n"), 1):
        # A log that was added to may have a byte-order or an end-of-file mark on any line.
        line = line.strip("\ufeff\x1a").strip()
        name, _, score = (part.strip() for part in line.rpartition(":"))
        is_score = bool(name and _SCORE.fullmatch(score))
        if _HEADING.match(line) and not (is_score and ": " in line):
            in_this_game.clear()
        elif is_score and name in in_this_game:
            raise UserError(f"line {number}: {quoted(name)} has two scores in one game")
        elif is_score:
            in_this_game.add(name)
            scores.setdefault(name, []).append(int(score))
        elif line:
            raise UserError(
                f"line {number}: expected 'Name: score' with a whole number, "
                f"or '#Run at DATE#', not {quoted(line)}"
            )
    if not scores:
        raise UserError("it holds no scores")
    table = [Standing(name, len(games), statistics.median(games)) for name, games in scores.items()]
    return sorted(table, key=lambda standing: (-standing.median, standing.bot))
