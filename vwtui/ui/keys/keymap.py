"""From the settings' `[keys]` table to a keymap without clashes."""

import difflib
from collections.abc import Iterator, Mapping, Set
from typing import Any

from textual.keys import key_to_character

from vwtui import checks
from vwtui.errors import UserError
from vwtui.text import printable, quoted
from vwtui.ui.keys import ACTIONS, AREAS, NEW_ACTIONS, Keymap, area_of, description_of, usual_keys
from vwtui.ui.keys.names import NO_KEY, parse_key, spell

INTERRUPT = "app.interrupt"
"""This action's key cannot be changed, so that there is always a way out."""
_RETIRED = {"campaign.update"}
"""Actions that have gone. A key that the settings give to one is no mistake."""
_MOVING = {"lists.move": ("up", "down", "tab", "shift+tab", "enter")}
"""Textual's own keys for lists and forms."""


def read_keymap(table: Mapping[str, Any]) -> tuple[Keymap, list[str]]:
    """The keymap, and the problems. An action with a problem keeps its usual keys."""
    keymap, problems = {}, []
    for typed, value in _entries(table):
        if typed.strip().lower() in _RETIRED:
            continue
        try:
            binding_id = _known(typed)
            if (keys := checked_keys(binding_id, value)) != usual_keys(binding_id):
                keymap[binding_id] = keys
        except UserError as error:
            problems.append(f"keys.{printable(typed[:60])}: {error}")
    # Taking one change back may bring a usual key back, and so make another clash.
    while clash := next(clashes(keymap, ignoring=NEW_ACTIONS - keymap.keys()), None):
        binding_id, key, other = clash
        problems.append(f"keys.{binding_id}: {taken(key, other)}")
        del keymap[binding_id]
    # The clashes that remain are with the usual keys of new actions, which give way.
    for _, key, other in list(clashes(keymap)):
        left = tuple(each for each in keymap.get(other, usual_keys(other)) if each != key)
        keymap[other] = left or (NO_KEY,)
    return keymap, problems


def _entries(table: Mapping[str, Any]) -> Iterator[tuple[str, object]]:
    for area, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{area}.{name}", keys) for name, keys in value.items())
        else:
            yield area, value


def _known(typed: str) -> str:
    if (binding_id := typed.strip().lower()) in ACTIONS:
        return binding_id
    close = difflib.get_close_matches(binding_id[:80], ACTIONS, n=1)
    raise UserError("there is no such action" + (f" (did you mean {close[0]}?)" if close else ""))


def checked_keys(binding_id: str, value: object) -> tuple[str, ...]:
    """Checks the keys for an action. `value` is a key as people write it, or a list of them."""
    listed = checks.array(value, "it", 8) if isinstance(value, list) else [value]
    keys = tuple(dict.fromkeys(parse_key(str(key) if type(key) is int else key) for key in listed))
    if not keys:
        raise UserError(f"it needs a key, not {quoted(value)}")
    if binding_id == INTERRUPT and keys != usual_keys(INTERRUPT):
        raise UserError("it cannot be changed")
    if binding_id == "app.commands" and any(map(key_to_character, keys)):
        raise UserError("it works while you type, so it needs a key that types nothing")
    return keys


def clashes(keymap: Keymap, ignoring: Set[str] = frozenset()) -> Iterator[tuple[str, str, str]]:
    """Yields (id, key, other id) for each changed key that two actions need at once, last first."""
    usual = {each: usual_keys(each) for each in ACTIONS if each not in ignoring} | _MOVING
    for binding_id, keys in reversed(list(keymap.items())):
        for other, others_usual in usual.items():
            for key in keys:
                shared = other != binding_id and key in keymap.get(other, others_usual)
                by_design = key == NO_KEY or (key in others_usual and key in usual[binding_id])
                if shared and not by_design and _work_together(area_of(binding_id), area_of(other)):
                    yield binding_id, key, other


def _work_together(area: str, other: str) -> bool:
    def partners(name: str) -> list[str]:
        return [name, *AREAS.get(name, {}).get("with", ())]

    return "app" in (area, other) or area in partners(other) or other in partners(area)


def taken(key: str, owner: str) -> str:
    if owner in _MOVING:
        return f"{spell(key)} is needed for lists and forms"
    return f"{spell(key)} is already the key for “{description_of(owner)}” ({owner})"
