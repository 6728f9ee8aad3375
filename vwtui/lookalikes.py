"""Stand-ins for the characters that a terminal's encoding lacks, each as wide as the original."""

import codecs
import unicodedata
from functools import lru_cache

LOOKALIKES = "vwtui.lookalikes"
"""For the `errors` of a text stream."""

_STANDS_FOR = {
    " ": "⠀",
    ".": "·…░▖▗▁▂",
    "'": "‘’▘▝",
    '"': "“”▀",
    "-": "─╌–—▔▃▄▅▆",
    "=": "━═▇",
    "|": "│┃║▏▎▍▌▐▕▊",
    "#": "█▉▋▓",
    "%": "▒",
    "<": "←◀«‹⏎",
    ">": "→▶»›↳",
    "^": "↑▲",
    "v": "↓▼✓",
    "/": "↗↙╱",
    "\\": "↖↘╲",
    "*": "★◆•",
    "o": "°☆○",
    "O": "●◎◓",
    "+": "†✛♥±",
    "x": "×",
}
_TABLE = {char: plain for plain, chars in _STANDS_FOR.items() for char in chars}
_BRAILLE = 0x2800
_UPPER_DOTS, _LOWER_DOTS = 0x1B, 0xE4


@lru_cache(maxsize=1024)
def lookalike(char: str) -> str:
    from rich.cells import cell_len

    if char in _TABLE:
        return _TABLE[char]
    name = unicodedata.name(char, "")
    if name.startswith("BRAILLE"):
        dots = ord(char) - _BRAILLE
        return ":" if dots & _UPPER_DOTS and dots & _LOWER_DOTS else "."
    if name.startswith("BOX DRAWINGS"):
        return "+"
    unaccented, width = unicodedata.normalize("NFKD", char)[0], cell_len(char)
    return unaccented.ljust(width) if unaccented.isascii() and width else "?" * width


def _replace(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(lookalike, error.object[error.start : error.end])), error.end


codecs.register_error(LOOKALIKES, _replace)
