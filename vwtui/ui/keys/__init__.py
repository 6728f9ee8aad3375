"""The table of keys in `keys.toml`, and how they are spelt as the player has bound them."""

import fnmatch
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from textual.binding import Binding, BindingType

from vwtui.ui.internals import running_app
from vwtui.ui.keys.names import spell
from vwtui.ui.shape import shape

Keymap = Mapping[str, tuple[str, ...]]
"""The keys that differ from the usual ones, by id."""

AREAS = tomllib.loads(Path(__file__).with_name("keys.toml").read_text(encoding="utf-8"))
_ROWS = {
    f"{area}.{name}": {"action": name, "show": False} | row
    for area, table in AREAS.items()
    for name, row in table.items()
    if isinstance(row, dict)
}
NEW_ACTIONS = {binding_id for binding_id, row in _ROWS.items() if row.pop("new", False)}
BUTTONS = {binding_id: row.pop("button") for binding_id, row in _ROWS.items() if "button" in row}
BEHIND_MORE = {binding_id for binding_id, row in _ROWS.items() if row.pop("more", False)}
ACTIONS = {binding_id: Binding(id=binding_id, **row) for binding_id, row in _ROWS.items()}

_PLACEHOLDER = re.compile(r"\{([a-z_]+\.\w+\*?(?: [a-z_]+\.\w+)*)(?::([^{}]+))?\}")
# An aside such as ", or press {game.pause}". Under a finger it goes, unless that has a button.
_OTHER_WAY = re.compile(r" \(Keys:[^()]*\)|,? or (?:press )?\{([a-z_]+\.\w+)\}(?=[.)])")
_FOR_FINGERS = {"click": "tap", "Click": "Tap", "point at": "hold", "Point at": "Hold"}
_DIRECTIONS = ("left", "right", "up", "down")


def area_of(binding_id: str) -> str:
    return binding_id.partition(".")[0]


def actions_in(area: str) -> list[str]:
    return [each for name in AREAS.get(area, ()) if (each := f"{area}.{name}") in ACTIONS]


def bindings(*names: str, **changes: Any) -> list[BindingType]:
    """A widget's `BINDINGS`, from ids and whole areas. `changes` replace fields of each."""
    ids = [each for name in names for each in actions_in(name) or [name]]
    return [replace(ACTIONS[each], **changes) for each in ids]


def description_of(binding_id: str) -> str:
    return ACTIONS[binding_id].tooltip or ACTIONS[binding_id].description


def usual_keys(binding_id: str) -> tuple[str, ...]:
    return tuple(ACTIONS[binding_id].key.split(","))


def changed_keys() -> Keymap:
    return getattr(running_app(), "keymap", {})


def keys_of(binding_id: str) -> tuple[str, ...]:
    """The keys as they are bound now, by Textual's names."""
    return changed_keys().get(binding_id) or usual_keys(binding_id)


def key_of(binding_id: str) -> str:
    """`key_of("game.pause")` is `Space`, unless the player has chosen another."""
    return spell(keys_of(binding_id)[0])


def with_keys(text: str, by_touch: str | None = None) -> str:
    """Fill in the keys. Under a finger it names the buttons instead, or says `by_touch`."""
    if not shape().by_touch:
        return with_marked_keys(text, str)
    text = _OTHER_WAY.sub(lambda way: way[0] * (way[1] in BUTTONS), by_touch or text)
    text = re.sub(rf"\b(?:{'|'.join(_FOR_FINGERS)})\b", lambda verb: _FOR_FINGERS[verb[0]], text)
    text = _PLACEHOLDER.sub(
        lambda key: f"[{BUTTONS[key[1]]}]" if key[1] in BUTTONS else key[0], text
    )
    return with_marked_keys(text, str)


def with_marked_keys(text: str, mark: Callable[[str], str]) -> str:
    """Fill in each `{game.pause}`, and pass the key through `mark`. Other braces stay.

    `{map.zoom_in map.zoom_out}`, `{map.zoom_*}` and `{map.arrows}` list several keys. In
    `{map.arrows:the usual words}`, the words stand for as long as none of those keys is changed.
    """

    def fill(found: re.Match[str]) -> str:
        ids = [each for name in found[1].split() for each in _ids_in(name)]
        if not all(each in ACTIONS for each in ids):
            return found[0]
        if found[2] and changed_keys().keys().isdisjoint(ids):
            return found[2]
        return " ".join(mark(key_of(each)) for each in ids)

    return _PLACEHOLDER.sub(fill, text)


def footer_keys(binding: Binding) -> str | None:
    """Spells a footer entry that stands for several keys, such as "+-". None if none changed."""
    if not (changed_keys() and binding.id and binding.id in ACTIONS):
        return None
    by_sign = {spell(usual_keys(each)[0]): each for each in actions_in(area_of(binding.id))}
    ids = [by_sign[sign] for sign in ACTIONS[binding.id].key_display or "" if sign in by_sign]
    return None if changed_keys().keys().isdisjoint(ids) else " ".join(map(key_of, ids))


def _ids_in(name: str) -> list[str]:
    if name.endswith(".arrows"):
        return [f"{area_of(name)}.{way}" for way in _DIRECTIONS]
    return (name.endswith("*") and fnmatch.filter(ACTIONS, name)) or [name]
