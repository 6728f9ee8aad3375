"""Formats values for display, and makes untrusted text safe to print in a terminal."""

import re
import shlex
import sys
from collections.abc import Container
from itertools import count

# Control codes, line separators, lone surrogates and the marks that reverse a line's direction.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

BARS = " ▁▂▃▄▅▆▇█"
"""The bars of a graph, by their height in eighths."""


def printable(text: str) -> str:
    """Spell out escape codes and line breaks, so that a terminal does not obey them."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """Like `printable`, but keeps the line breaks."""
    return "\n".join(printable(line) for line in text.expandtabs(4).splitlines())


def quoted(value: object, limit: int = 60) -> str:
    """Quote a value for a message, cut to `limit` characters and safe to print."""
    try:
        shown = printable(repr(value))
    except (ValueError, RecursionError):  # an integer too large, or a list too deep, to print
        return "a huge value"
    return shortened(shown, limit)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def sentence(message: object) -> str:
    """An error's message with a capital letter and a full stop."""
    text = str(message)
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith('.') else '.'}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shown(value: object) -> str:
    """Format a value for a table's cell."""
    if isinstance(value, float):
        return f"{value:,.2f}".rstrip("0").rstrip(".")
    return f"{value:,}" if isinstance(value, int) else printable(str(value))


def numbered_apart(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of `name-2`, `name-3`... that is not taken."""
    tries = (name if copy == 1 else f"{name}-{copy}" for copy in count(1))
    return next(each for each in tries if each not in taken)


def shell_command(*words: object) -> str:
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    """cmd knows only double quotes. A backslash escapes there only where it comes before one."""
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
