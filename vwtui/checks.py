"""Checks on values from files and from other programs. `what` names the value in the message."""

import difflib
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from vwtui.errors import UserError
from vwtui.text import quoted

LARGEST = 2**53
MOST_PROBLEMS = 200

Check = Callable[[object, str], Any]


def integer(value: object, what: str, low: int = 0, high: int = LARGEST) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, int) or isinstance(value, bool):
        raise UserError(f"{what} must be a whole number, not {quoted(value)}")
    _within(value, what, low, high)
    return value


def number(value: object, what: str, low: float = -LARGEST, high: float = LARGEST) -> float:
    if not isinstance(value, int | float) or isinstance(value, bool):
        raise UserError(f"{what} must be a number, not {quoted(value)}")
    if isinstance(value, float) and not math.isfinite(value):
        found = "NaN" if math.isnan(value) else value
        raise UserError(f"{what} must be a finite number, not {found}")
    _within(value, what, low, high)
    return float(value)


def point(value: object, what: str, farthest: float = LARGEST) -> list[float]:
    if len(pair := array(value, what)) != 2:
        raise UserError(f"{what} must be [x, y], not {quoted(pair)}")
    return [number(coordinate, what, -farthest, farthest) for coordinate in pair]


def _within(value: float, what: str, low: float, high: float) -> None:
    if value < low:
        raise UserError(f"{what} must be at least {low:,}, not {quoted(value)}")
    if value > high:
        raise UserError(f"{what} must be at most {high:,}, not {quoted(value)}")


def flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise UserError(f"{what} must be true or false, not {quoted(value)}")
    return value


def string(value: object, what: str, longest: int = 200) -> str:
    if not isinstance(value, str):
        raise UserError(f"{what} must be text, not {quoted(value)}")
    if len(value) > longest:
        raise UserError(f"{what} is longer than {longest:,} characters")
    return value


def array(value: object, what: str, longest: int = LARGEST) -> list[Any]:
    if not isinstance(value, list):
        raise UserError(f"{what} must be a list, not {quoted(value)}")
    if len(value) > longest:
        raise UserError(f"{what} has {len(value):,} entries, and the limit is {longest:,}")
    return value


def table(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise UserError(f"{what} must be a table of keys and values, not {quoted(value)}")
    return value


def choice(value: object, what: str, choices: Iterable[str]) -> str:
    """Returns the choice that `value` spells, in any letter case."""
    spellings = {option.casefold(): option for option in choices}
    typed = value.strip().casefold() if isinstance(value, str) else ""
    if typed in spellings:
        return spellings[typed]
    close = difflib.get_close_matches(typed[:80], spellings, n=1)
    guess = f"did you mean {spellings[close[0]]}? " if close else ""
    raise UserError(f"unknown {what} {quoted(value)} ({guess}use {', '.join(spellings.values())})")


def built_in_bot(value: object, what: str, bots: Mapping[str, object]) -> str:
    """Like `choice`, but a refusal names the styles once, in place of every `BOT:STYLE`."""
    styled = [bot.split(":") for bot in bots if ":" in bot]
    plain, styles = [bot for bot in bots if ":" not in bot], dict.fromkeys(s for _, s in styled)
    typed = value.strip().casefold() if isinstance(value, str) else ""
    if (parts := typed.split(":")) in styled:
        return typed
    if styled and (parts[-1] in styles or (parts[1:] and parts[0] in plain)):
        who, example = f"{styled[0][0]} to {styled[-1][0]}", ":".join(styled[0])
        advice = f"only {who} have styles, as in {example}; they are {', '.join(styles)}"
        raise UserError(f"unknown {what} {quoted(value)} ({advice})")
    return choice(value, what, plain)


class Problems:
    """Collects the mistakes in a document, so that one error can name them all."""

    def __init__(self) -> None:
        self.found: dict[str, object] = {}
        """Each mistake in words, with the place that it was found at."""

    def add(self, problem: str, place: object = "") -> None:
        """`place` is anything that prints as where the mistake is."""
        self.found[f"{place}: {problem}" if str(place) else problem] = place
        if len(self.found) == MOST_PROBLEMS:
            raise UserError("\n  ".join([f"its first {MOST_PROBLEMS} problems:", *self.found]))

    @contextmanager
    def at(self, place: object) -> Iterator[None]:
        """Record a `UserError` that is raised inside, and carry on."""
        try:
            yield
        except UserError as error:
            self.add(str(error), place)

    def fields(
        self,
        place: object,
        value: object,
        what: str,
        keys: Mapping[str, Check],
        required: Iterable[str] = (),
        aliases: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """Check a table. The result's keys are spelt as in `keys`, and a bad value is None."""
        if not isinstance(value, dict):
            self.add(f"{what} must be a table of keys and values, not {quoted(value)}", place)
            return dict.fromkeys(keys)
        found: dict[str, Any] = {}
        for typed, entry in value.items():
            with self.at(place):
                key = choice((aliases or {}).get(typed.casefold(), typed), "key", keys)
                if key in found:
                    raise UserError(f"{key} is given twice")
                found[key] = None  # stays if the check fails
                found[key] = keys[key](entry, key)
        for key in (key for key in required if key not in found):
            found[key] = None
            self.add(f"{key} is missing", place)
        return found

    def raise_any(self) -> None:
        if self.found:
            heading = [f"{len(self.found)} problems:"] if len(self.found) > 1 else []
            raise UserError("\n  ".join([*heading, *self.found]))
