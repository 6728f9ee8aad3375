"""Other people's text, made safe to show."""

import re

# Control codes, line separators, lone surrogates and the marks that reverse a line's direction.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line in which escape codes are spelt out, so that a terminal does not obey them."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """As `printable`, keeping the line breaks."""
    return "\n".join(printable(line) for line in text.expandtabs(4).splitlines())


def quoted(value: object, limit: int = 60) -> str:
    """A value as a message quotes it: short and printable."""
    try:
        shown = printable(repr(value))
    except (ValueError, RecursionError):  # an integer or a nest too large to print
        return "a huge value"
    return shown if len(shown) <= limit else shown[: limit - 1] + "…"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shown(value: object) -> str:
    """A value as a table shows it."""
    if isinstance(value, float):
        return f"{value:,.2f}".rstrip("0").rstrip(".")
    return f"{value:,}" if isinstance(value, int) else printable(str(value))
