"""Checks on values from files and from other programs. `what` names the value in the message."""

import difflib
import math
from collections.abc import Collection, Iterable
from typing import Any

from vwtui.errors import UserError
from vwtui.text import quoted

LARGEST = 2**53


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
    """The one of `choices` that `value` spells, in any letter case."""
    spellings = {option.casefold(): option for option in choices}
    typed = value.strip().casefold() if isinstance(value, str) else ""
    if typed in spellings:
        return spellings[typed]
    close = difflib.get_close_matches(typed[:80], spellings, n=1)
    guess = f"did you mean {spellings[close[0]]}? " if close else ""
    raise UserError(f"unknown {what} {quoted(value)} ({guess}use {', '.join(spellings.values())})")


def known_keys(
    value: object, what: str, keys: Collection[str], aliases: dict[str, str] | None = None
) -> dict[str, Any]:
    """A table that a person typed, with its keys spelt as in `keys`; any other is refused."""
    found: dict[str, Any] = {}
    for typed, entry in table(value, what).items():
        key = choice((aliases or {}).get(typed.casefold(), typed), "key", keys)
        if key in found:
            raise UserError(f"{key} is given twice")
        found[key] = entry
    return found
