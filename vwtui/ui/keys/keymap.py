"""From the settings' `[keys]` table to a keymap without clashes."""

import difflib
from collections.abc import Iterator, Mapping
from typing import Any

from textual.keys import key_to_character

from vwtui import checks
from vwtui.errors import UserError
from vwtui.text import printable, quoted
from vwtui.ui.keys import Keymap
from vwtui.ui.keys.areas import LISTS, work_together
from vwtui.ui.keys.catalogue import Action, actions, area_of
from vwtui.ui.keys.names import parse_key, spell

INTERRUPT = "app.interrupt"
"""It cannot be changed, so that there is always a way out."""
_MOVING = {f"{LISTS}.move": Action(("up", "down", "tab", "shift+tab", "enter"), "Move and pick")}


def read_keymap(table: Mapping[str, Any]) -> tuple[Keymap, list[str]]:
    """The keymap, and the problems. An action with a problem keeps its usual keys."""
    keymap, problems = {}, []
    for typed, value in _entries(table):
        try:
            binding_id = _known(typed)
            if (keys := checked_keys(binding_id, value)) != actions()[binding_id].keys:
                keymap[binding_id] = keys
        except UserError as error:
            problems.append(f"keys.{printable(typed[:60])}: {error}")
    # Taking one change back may bring a usual key back, and so make another clash.
    while clash := next(clashes(keymap), None):
        binding_id, key, other = clash
        problems.append(f"keys.{binding_id}: {taken(key, other)}")
        del keymap[binding_id]
    return keymap, problems


def _entries(table: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    for area, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{area}.{name}", keys) for name, keys in value.items())
        else:
            yield area, value


def _known(typed: str) -> str:
    if (binding_id := typed.strip().lower()) in actions():
        return binding_id
    close = difflib.get_close_matches(binding_id[:80], actions(), n=1)
    raise UserError("there is no such action" + (f" (did you mean {close[0]}?)" if close else ""))


def checked_keys(binding_id: str, value: object) -> tuple[str, ...]:
    """`value` is a key as people write it, or a list of them."""
    listed = checks.array(value, "it", 8) if isinstance(value, list) else [value]
    keys = tuple(dict.fromkeys(parse_key(str(key) if type(key) is int else key) for key in listed))
    if not keys:
        raise UserError(f"it needs a key, not {quoted(value)}")
    if binding_id == INTERRUPT and keys != actions()[INTERRUPT].keys:
        raise UserError("it cannot be changed")
    if binding_id == "app.commands" and any(map(key_to_character, keys)):
        raise UserError("it works while you type, so it needs a key that types nothing")
    return keys


def clashes(keymap: Keymap) -> Iterator[tuple[str, str, str]]:
    """A changed id, its key, and another id that has that key at the same time. The last first."""
    usual = actions() | _MOVING if keymap else {}
    for binding_id, keys in reversed(list(keymap.items())):
        for other, action in usual.items():
            for key in keys:
                shared = other != binding_id and key in keymap.get(other, action.keys)
                by_design = key in action.keys and key in usual[binding_id].keys
                if shared and not by_design and work_together(area_of(binding_id), area_of(other)):
                    yield binding_id, key, other


def taken(key: str, owner: str) -> str:
    if owner in _MOVING:
        return f"{spell(key)} is needed for lists and forms"
    return f"{spell(key)} is already the key for “{actions()[owner].description}” ({owner})"
