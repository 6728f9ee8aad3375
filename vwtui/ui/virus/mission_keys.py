"""A mission's text names the usual keys in plain words. This puts the player's own in their place.

Only what reads as a key is replaced: "press a to" is, and "press a cell" is not.
"""

import re

from vwtui.ui.keys import changed_keys, key_of, with_keys
from vwtui.ui.keys.catalogue import actions, area_of
from vwtui.ui.keys.names import spell

_AREAS = ("virus", "game", "play", "mission", "map", "app")
_WORD = r"(?i:Space|(?:Shift\+)?Tab|Enter|Esc(?:ape)?)\b"
_ENDS = r"(?=[,;:!?)]|\.(?!\d)|$| (?:to|for|and|or|then|again|first|before|twice|once|until)\b)"
_DOES = "pause|start|restart|rewind|make|cancel|select|send|pick|zoom|fold"
_ANY = rf"{_WORD}|[←→↑↓]|[^\saA](?![\w'’])|[aA]{_ENDS}"
_KEY_LIST = re.compile(r"\(Keys?: [^)]*\)")
_IN_LIST = re.compile(rf"(?<= )(?:arrows|{_ANY})")
_IN_PROSE = re.compile(
    "|".join((
        rf"(?:(?<=\b[Pp]ress )|(?<=\b[Pp]resses )|(?<=\b[Pp]ressing ))(?:{_ANY})",
        r"(?:(?<=\bwith )|(?<=\b[Hh]it )|(?<=\b[Tt]ap )|(?<=\b[Uu]se ))(?:Space|Tab|Enter|Esc)\b",
        rf"(?:(?<=\bwith )|(?<=\bor )|(?<=\bthen ))(?:Space|Tab|Enter|Esc|[a-z]){_ENDS}",
        rf"(?<=\(){_WORD}(?=\))|(?<=\()\S(?=\)(?:[.,;:]|$)|, or )",
        rf"(?<!\S)(?:Space|Tab|Enter|Esc|[-+a-z])(?= (?:{_DOES})s\b)",
    ))
)  # fmt: skip


def with_own_keys(text: str) -> str:
    own = {
        _plain(spell(key)): key_of(binding_id)
        for binding_id, keys in changed_keys().items()
        for key in actions()[binding_id].keys
        if area_of(binding_id) in _AREAS and key not in keys
    }
    if own:
        own["arrows"] = with_keys("{virus.arrows:arrows}")
        lists = [found.span() for found in _KEY_LIST.finditer(text)]
        found = [
            *_IN_PROSE.finditer(text),
            *(m for span in lists for m in _IN_LIST.finditer(text, *span)),
        ]
        for start, end in sorted({match.span() for match in found}, reverse=True):
            text = text[:start] + own.get(_plain(text[start:end]), text[start:end]) + text[end:]
    return with_keys(text)


def _plain(word: str) -> str:
    return word if len(word) == 1 else word.lower().replace("escape", "esc")
