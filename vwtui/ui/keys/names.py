"""Converts between Textual's names for keys, such as `question_mark`, and people's."""

import string
from functools import cache

from rich.cells import cell_len
from textual.events import Key
from textual.keys import format_key

from vwtui import checks
from vwtui.errors import UserError
from vwtui.text import quoted
from vwtui.ui.internals.reader import Reader, key_for

NO_KEY = "no_key"
"""What an action is bound to when the player's choices have taken all its keys."""
_WORDS = {
    "enter": "Enter",
    "backspace": "Backspace",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "kp_begin": "Pad5",
}
# Terminals send these with any modifiers.
_FUNCTION_KEYS = (
    *("left", "right", "up", "down", "home", "end", "pageup", "pagedown", "insert", "delete"),
    *(f"f{number}" for number in range(1, 25)),
)
_NAMED = (*_WORDS, "space", "tab", "escape", *_FUNCTION_KEYS)
_MODIFIERS = ("alt", "ctrl", "shift")
# Most terminals send the same bytes for each of these keys as for its twin.
_TWINS = {
    "ctrl+h": "Backspace",
    "ctrl+i": "Tab",
    "ctrl+m": "Enter",
    "ctrl+j": "a line break",
    "ctrl+left_square_bracket": "Esc",
}


def spell(key: str) -> str:
    """Spells a key as a sentence would: `a`, `?`, `Space`, `Ctrl+P`."""
    if key == NO_KEY:
        return "(no key)"
    *modifiers, name = key.split("+")
    word = _WORDS.get(name) or format_key(name)
    if name not in _WORDS and (len(word) > 1 or "ctrl" in modifiers):
        word = word.capitalize()
    return "+".join([*map(str.capitalize, modifiers), word])


@cache
def _spellings() -> dict[str, str]:
    signs = [key_for(sign).key for sign in string.punctuation]
    spelt = {spell(name).lower(): name for name in _NAMED}
    return spelt | {name: name for name in (*_NAMED, *signs)} | {"return": "enter", " ": "space"}


def parse_key(value: object) -> str:
    """The reverse of `spell`. Letter case counts only in a lone letter."""
    typed = checks.string(value, "a key").strip() or str(value)
    head, _, last = typed[:-1].rpartition("+")
    word = (last + typed[-1:]).strip() or typed
    modifiers = {part.strip().lower() for part in head.split("+") if head}
    name = _spellings().get(word.lower())
    if name is None and len(word) == cell_len(word) == 1 and word.isprintable():
        name = key_for(word.lower() if modifiers else word).key
    if name is None or not modifiers <= {*_MODIFIERS}:
        raise UserError(f"{quoted(value)} is not a key (write a, ?, Space, F5, Ctrl+G or the like)")
    if modifiers == {"shift"} and name not in _NAMED:
        if not word.isalpha() or len(word) > 1:
            raise UserError(f"for {quoted(value)}, write the sign that it types")
        return name.upper()
    key = "+".join([*sorted(modifiers), name])
    if key in _TWINS:
        raise UserError(f"a terminal cannot tell {spell(key)} from {_TWINS[key]}")
    if modifiers and name not in _FUNCTION_KEYS and key not in _sendable():
        raise UserError(f"most terminals cannot send {spell(key)}")
    return key


@cache
def _sendable() -> set[str]:
    """The keys that a plain terminal's bytes are read as. It sends Alt as an escape before them."""
    sequences = (escape + bytes([code]) for escape in (b"", b"\x1b") for code in range(128))
    events = (event for sequence in sequences for event in Reader().feed(sequence))
    return {event.key for event in events if isinstance(event, Key)}
