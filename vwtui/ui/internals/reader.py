"""Turns a terminal's bytes into events. What is damaged, cut short or unknown is dropped whole.

Textual's parser sees one whole sequence at a time. Left to itself it raises on some, and takes
the letters of others for keys.
"""

import codecs
import re
import sys
import unicodedata
from collections.abc import Iterator
from time import monotonic

from textual import constants, events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual._keyboard_protocol import FUNCTIONAL_KEYS, MODIFIER_FUNCTIONAL_KEYS
from textual._xterm_parser import XTermParser
from textual.message import Message

# The kitty protocol: https://sw.kovidgoyal.net/kitty/keyboard-protocol/
KITTY_REQUEST = "\x1b[<u\x1b[>29u"
"""Replaces Textual's request with one that also asks for each key's place on a US keyboard."""

_KITTY_SEQUENCE = re.compile(
    r"""\x1b\[ (?P<code>\d*) (?: :(?P<shifted>\d*) (?: :(?P<place>\d*) )? )?
        (?: ;(?P<modifiers>\d*) (?: :(?P<action>\d*) )? (?: ;(?P<text>[\d:]*) )? )?
        (?P<end>[u~A-FHPQS])""",
    re.VERBOSE,
)

_MODIFIERS = {"alt": 2, "ctrl": 4, "hyper": 16, "meta": 32, "shift": 1, "super": 8}
_CAPS_LOCK = 64
_KITTY_RELEASE = "3"
_SILENT = {*MODIFIER_FUNCTIONAL_KEYS, "caps_lock", "num_lock", "scroll_lock"}
_KITTY_KEYPAD = dict(enumerate("0123456789./*-+\r=,", start=57399))
_KITTY_UNLOCKED = dict(enumerate("468293710.", start=57417))
# Greek and Hebrew keyboards have punctuation in the places of these letters.
_PUNCTUATION_FOR_LETTERS = {(";", "q"), ("/", "q"), ("'", "w")}

PASTE_WAIT_SECONDS = 1.0
LONGEST_PASTE = 10_000
LONGEST_SEQUENCE = 200

_ESCAPE, _PASTE_START, _PASTE_END = b"\x1b", b"\x1b[200~", b"\x1b[201~"
_WHOLE = re.compile(
    rb"""\x1b(?: \[M[^\x1b]{3}                           # an X10 mouse report, in raw bytes
               | \[\[[A-E] | \t | \[\d+\$                # keys of the Linux console and of rxvt
               | \[(?!M|\[)[ -?]*[@-~]
               | O[\d;]*[@-~]
               | [\]P_^X][^\x00-\x1f]*(?:\x07|\x1b\\)    # a terminal's reply that holds text
               | [^\[O\]P_^X\x00-\x1f\x80-\xff]          # Alt and a key
             )""",
    re.VERBOSE,
)
_BEGUN = re.compile(
    rb"\x1b(?:\[M[^\x1b]{0,2}|\[\[|\[[ -?]*|O[\d;]*|[\]P_^X][^\x00-\x1f]*(?:\x1b\Z)?)?"
)
_MOUSE = re.compile(r"\x1b\[(<?)(\d{1,3});(\d{1,4});(\d{1,4})([Mm])")
_REPORT = re.compile(r"\x1b\[(?:[IO]|\?2026;\d\$y)")  # focus, and support for whole frames
# The keys that Textual lacks: some in application keypad mode, and 5 without Num Lock.
_KEYPAD = {"\x1bOX": "=", "\x1bOl": ",", "\x1bOE": "kp_begin", "\x1b[G": "kp_begin"}
_OLD_MOUSE_OFFSET, _RELEASE = 32, 3


class LabelledKey(events.Key):
    """A key with a second label: its letter on a US keyboard, or its digit on the number pad."""

    def __init__(self, key: str, character: str | None, label: str) -> None:
        super().__init__(key, character)
        self.label = label


def key_for(character: str) -> events.Key:
    """The event for one typed character, under the name that Textual gives it."""
    keys = (event for event in XTermParser().feed(character) if isinstance(event, events.Key))
    return next(keys, events.Key("unknown", None))


def _kitty_keys(sequence: re.Match[str]) -> Iterator[events.Key]:
    """Decodes a kitty sequence. Unlike Textual, it heeds the lock keys and the layout."""
    code, bits = int(sequence["code"] or 1), max(0, int(sequence["modifiers"] or 1) - 1)
    held = [name for name, bit in _MODIFIERS.items() if bits & bit]
    text = "".join(map(_character, (sequence["text"] or "").split(":")))
    name = FUNCTIONAL_KEYS.get(f"{code}{sequence['end']}")
    if sequence["action"] == _KITTY_RELEASE or name in _SILENT:
        return
    if name and _KITTY_KEYPAD.get(code, "\r") != "\r":
        yield events.Key(key_for(_KITTY_KEYPAD[code]).key, text[:1] or _KITTY_KEYPAD[code])
    elif name:
        yield LabelledKey("+".join([*held, name]), None, _KITTY_UNLOCKED.get(code, ""))
    elif sequence["end"] == "u":
        yield from _writing_keys(sequence, text, held, caps_lock=bool(bits & _CAPS_LOCK))


def _writing_keys(
    sequence: re.Match[str], text: str, held: list[str], *, caps_lock: bool
) -> Iterator[events.Key]:
    plain, place = _character(sequence["code"]), _character(sequence["place"])
    shift = "shift" in held
    is_latin = plain.isascii() or unicodedata.name(plain, "").startswith("LATIN")
    if is_latin and not place.isdigit() and (plain, place) not in _PUNCTUATION_FOR_LETTERS:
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
    """Returns the character with this code, or nothing if it cannot be typed."""
    char = chr(int(number)) if number and int(number) <= sys.maxunicode else ""
    return char if char.isprintable() else ""


class Reader:
    """Call `feed` with what arrives, and `after_silence` whenever nothing has for a moment."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unread = b""
        self._mouse = XTermParser()
        self._button = 0
        self._heard_at = monotonic()

    def feed(self, data: bytes) -> Iterator[Message]:
        self._heard_at = monotonic()
        self._unread += data
        while unread := self._unread:
            text, escape, rest = unread.partition(_ESCAPE)
            yield from self._typed(text, final=bool(escape))
            if text:
                self._unread = escape + rest
            elif unread.startswith(_PASTE_START):
                pasted, ended, self._unread = unread.partition(_PASTE_END)
                if not ended:
                    self._unread = _shortened(pasted, LONGEST_PASTE)
                    return
                yield self._paste(pasted)
            elif whole := _WHOLE.match(unread):
                self._unread = unread[whole.end() :]
                if whole.end() < LONGEST_SEQUENCE:
                    yield from self._events_of(whole[0].decode("latin-1"))
            elif begun := _BEGUN.match(unread):
                if begun.end() == len(unread):
                    self._unread = _shortened(unread, LONGEST_SEQUENCE)
                    return
                self._unread = unread[begun.end() :]
                if begun[0] == _ESCAPE:
                    yield events.Key("escape", "\x1b")

    def after_silence(self) -> Iterator[Message]:
        pasting = self._unread.startswith(_PASTE_START)
        patience = PASTE_WAIT_SECONDS if pasting else constants.ESCAPE_DELAY
        if monotonic() - self._heard_at >= patience:
            yield from self.give_up()

    def give_up(self) -> Iterator[Message]:
        """Stop waiting for the rest of a character, a sequence or a paste."""
        unread, self._unread = self._unread, b""
        yield from self._typed(b"", final=True)
        if unread == _ESCAPE:
            yield events.Key("escape", "\x1b")
        elif unread.startswith(_PASTE_START):
            yield self._paste(unread)

    def _typed(self, data: bytes, *, final: bool) -> Iterator[Message]:
        return map(key_for, self._decoder.decode(data, final))

    def _paste(self, data: bytes) -> events.Paste:
        text = data[len(_PASTE_START) : LONGEST_PASTE].decode(errors="replace")
        return events.Paste("".join(char for char in text if char >= " " or char in "\t\r\n"))

    def _events_of(self, sequence: str) -> Iterator[Message]:
        sequence = re.sub(r"^\x1bO[\d;]+", "\x1bO", sequence)  # Num Lock, as a modifier
        if sequence.startswith("\x1b[M"):
            button, column, row = (ord(char) - _OLD_MOUSE_OFFSET for char in sequence[3:])
            yield from self._old_mouse(button, column, row)
        elif mouse := _MOUSE.fullmatch(sequence):
            button, column, row = map(int, mouse.group(2, 3, 4))
            if not mouse[1]:
                yield from self._old_mouse(button - _OLD_MOUSE_OFFSET, column, row)
            elif event := self._mouse.parse_mouse_code(sequence):
                yield event
        elif sequence in _KEYPAD:
            name = _KEYPAD[sequence]
            yield key_for(name) if len(name) == 1 else events.Key(name, None)
        elif code := _KITTY_SEQUENCE.fullmatch(sequence):
            yield from _kitty_keys(code)
        elif sequence in ANSI_SEQUENCES_KEYS or _REPORT.fullmatch(sequence):
            yield from XTermParser().feed(sequence)
        elif len(sequence) == 2:
            yield events.Key(f"alt+{key_for(sequence[1]).key}", None)

    def _old_mouse(self, button: int, column: int, row: int) -> Iterator[Message]:
        """Decodes an X10 or rxvt mouse report, which does not say which button was let go."""
        released = button == _RELEASE
        if 0 <= button < _RELEASE:
            self._button = button
        code = f"{self._button};{column};{row}m" if released else f"{button};{column};{row}M"
        if event := self._mouse.parse_mouse_code(f"\x1b[<{code}"):
            yield event


def _shortened(unfinished: bytes, length: int) -> bytes:
    """Cut out the middle, so that a sequence which never ends cannot fill the memory."""
    return unfinished[:length] + unfinished[length:][-len(_PASTE_END) :]
