"""The app's Bindings, read where they are declared, so that no second list can fall behind.

They are read from the source, because importing every screen would take seconds. So a Binding's
key, description and id must be written out. A test compares the result with the running app.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

_CALL = re.compile(r'Binding\(\s*"([^"]+)",\s*f?"[^"]+",\s*"([^"]+)",([^)]*)\)')
_KEYWORD = re.compile(r'(\w+)="([^"]*)"')


class Action(NamedTuple):
    keys: tuple[str, ...]
    """Its usual ones, by Textual's names."""
    description: str
    """Its tooltip, if the footer's word stands for several actions."""
    key_display: str = ""


@cache
def actions() -> dict[str, Action]:
    """By id. Where screens share an id, the one nearest the top of `ui/` describes it."""
    found: dict[str, Action] = {}
    files = Path(__file__).parents[1].rglob("*.py")
    for path in sorted(files, key=lambda path: (len(path.parts), path)):
        for keys, description, rest in _CALL.findall(path.read_text(encoding="utf-8")):
            named = dict(_KEYWORD.findall(rest))
            words, display = named.get("tooltip", description), named.get("key_display", "")
            if "id" in named:
                found.setdefault(named["id"], Action(tuple(keys.split(",")), words, display))
    return found


def area_of(binding_id: str) -> str:
    return binding_id.partition(".")[0]
