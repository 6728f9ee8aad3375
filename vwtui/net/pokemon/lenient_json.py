"""Reads a client's request as loosely as Java's JSON libraries do.

Students join these strings by hand, so `{id:0}` and `{'id': '0'}` are common.
"""

import math
import re
from collections import deque

from vwtui.errors import UserError
from vwtui.text import quoted

DEEPEST = 100

Value = str | list["Value"] | dict[str, "Value"]

_TOKEN = re.compile(
    r"""
    /\*.*?\*/ | //.* | \#.*                       # a comment
    | ( "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'     # quoted text
      | => | [^\s{}\[\]:=,;/\#]+ | \S )           # a bare word, or punctuation
    """,
    re.VERBOSE,
)
_PUNCTUATION = {*"{}[]:=,;/", "=>"}
_COLONS = (":", "=", "=>")
_COMMAS = (",", ";")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


def parse_lenient(line: str) -> Value:
    """The first value in `line`. Numbers stay text, since quotes around them make no difference."""
    return _value(deque(token for token in _TOKEN.findall(line) if token), DEEPEST)


def whole_number(value: Value, what: str) -> int:
    """Converts as Gson's `getAsInt` does: it cuts off a fraction, and unwraps a list of one."""
    while isinstance(value, list) and len(value) == 1:
        (value,) = value
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()) and math.isfinite(float(value)):
        return int(float(value))
    raise UserError(f"{what} must be a number, not {quoted(value)}")


def _value(tokens: deque[str], depth: int) -> Value:
    if not depth:
        raise UserError("it is nested too deeply")
    if _take(tokens, "["):
        entries = []
        while not _take(tokens, "]"):
            if not _take(tokens, *_COMMAS):
                entries.append(_value(tokens, depth - 1))
        return entries
    if _take(tokens, "{"):
        table = {}
        while not _take(tokens, "}"):
            key = _text(tokens, "a key")
            if not _take(tokens, *_COLONS):
                raise _missing(tokens, "a colon")
            table[key] = _value(tokens, depth - 1)
            if not _take(tokens, *_COMMAS) and not (tokens and tokens[0] == "}"):
                raise _missing(tokens, "a comma or }")
        return table
    return _text(tokens, "a value")


def _text(tokens: deque[str], what: str) -> str:
    if not tokens or tokens[0] in _PUNCTUATION:
        raise _missing(tokens, what)
    token = tokens.popleft()
    if token[0] not in "\"'" or token[-1] not in "\"'":
        return token
    return _ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), token[1:-1])


def _take(tokens: deque[str], *wanted: str) -> bool:
    found = bool(tokens) and tokens[0] in wanted
    if found:
        tokens.popleft()
    return found


def _missing(tokens: deque[str], what: str) -> UserError:
    place = f"before {quoted(tokens[0])}" if tokens else "at the end"
    return UserError(f"it is not valid JSON: {what} is missing {place}")
