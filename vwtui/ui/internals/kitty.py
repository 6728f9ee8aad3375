"""Reads keys in the kitty protocol, with the lock keys and the layout that Textual leaves out.

https://sw.kovidgoyal.net/kitty/keyboard-protocol/
"""

import re
import sys
import unicodedata
from collections.abc import Iterator

from textual import events
from textual._keyboard_protocol import FUNCTIONAL_KEYS, MODIFIER_FUNCTIONAL_KEYS
from textual._xterm_parser import XTermParser

REQUEST = "\x1b[<u\x1b[>29u"
"""Replaces Textual's request with one that also asks for each key's place on a US keyboard."""

SEQUENCE = re.compile(
    r"""\x1b\[ (?P<code>\d*) (?: :(?P<shifted>\d*) (?: :(?P<place>\d*) )? )?
        (?: ;(?P<modifiers>\d*) (?: :(?P<action>\d*) )? (?: ;(?P<text>[\d:]*) )? )?
        (?P<end>[u~A-FHPQS])""",
    re.VERBOSE,
)

_MODIFIERS = {"alt": 2, "ctrl": 4, "hyper": 16, "meta": 32, "shift": 1, "super": 8}
_CAPS_LOCK = 64
_RELEASE = "3"
_SILENT = {*MODIFIER_FUNCTIONAL_KEYS, "caps_lock", "num_lock", "scroll_lock"}
_KEYPAD = dict(enumerate("0123456789./*-+\r=,", start=57399))
_KEYPAD_UNLOCKED = dict(enumerate("468293710.", start=57417))
# Greek and Hebrew keyboards have punctuation in the places of these letters.
_PUNCTUATION_FOR_LETTERS = {(";", "q"), ("/", "q"), ("'", "w")}


class LabelledKey(events.Key):
    """A key with a second label: its letter on a US keyboard, or its digit on the number pad."""

    def __init__(self, key: str, character: str | None, label: str) -> None:
        super().__init__(key, character)
        self.label = label


def key_for(character: str) -> events.Key:
    """The event for one typed character, under the name that Textual gives it."""
    keys = (event for event in XTermParser().feed(character) if isinstance(event, events.Key))
    return next(keys, events.Key("unknown", None))


def is_latin(character: str) -> bool:
    return character.isascii() or unicodedata.name(character, "").startswith("LATIN")


def keys_of(sequence: re.Match[str]) -> Iterator[events.Key]:
    code, bits = int(sequence["code"] or 1), max(0, int(sequence["modifiers"] or 1) - 1)
    held = [name for name, bit in _MODIFIERS.items() if bits & bit]
    text = "".join(map(_character, (sequence["text"] or "").split(":")))
    name = FUNCTIONAL_KEYS.get(f"{code}{sequence['end']}")
    if sequence["action"] == _RELEASE or name in _SILENT:
        return
    if name and _KEYPAD.get(code, "\r") != "\r":
        yield events.Key(key_for(_KEYPAD[code]).key, text[:1] or _KEYPAD[code])
    elif name:
        yield LabelledKey("+".join([*held, name]), None, _KEYPAD_UNLOCKED.get(code, ""))
    elif sequence["end"] == "u":
        yield from _writing_keys(sequence, text, held, caps_lock=bool(bits & _CAPS_LOCK))


def _writing_keys(
    sequence: re.Match[str], text: str, held: list[str], *, caps_lock: bool
) -> Iterator[events.Key]:
    plain, place = _character(sequence["code"]), _character(sequence["place"])
    shift = "shift" in held
    if is_latin(plain) and not place.isdigit() and (plain, place) not in _PUNCTUATION_FOR_LETTERS:
        place = ""  # the A of a French keyboard is where Q is, and must not quit
    # AltGr and Option type a symbol, and may be reported as Ctrl+Alt or as Alt.
    if set(held) - {"shift"} and not (text and "alt" in held and text.lower() != plain):
        if plain:
            yield LabelledKey("+".join([*held, key_for(plain).key]), None, place)
        return
    if not text:
        shifted = _character(sequence["shifted"]) if shift else ""
        capital = plain.upper()[:1] if shift != caps_lock else plain
        text = capital if plain.isalpha() else shifted or plain
    for char in text:
        if char.lower() != plain.lower():
            yield key_for(char)
        else:  # Shift alone makes a capital command, whatever Caps Lock makes of the text
            letter, label = (plain.upper()[0], place.upper()) if shift else (plain, place)
            yield LabelledKey(key_for(letter).key, char, label)


def _character(number: str | None) -> str:
    """Empty unless it is the number of a character that can be typed."""
    char = chr(int(number)) if number and int(number) <= sys.maxunicode else ""
    return char if char.isprintable() else ""
