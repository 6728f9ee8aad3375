"""Spells keys as the player has bound them. Texts name a key by its Binding's id, `area.action`."""

import fnmatch
import re
from collections.abc import Callable, Mapping

from textual._context import active_app
from textual.binding import Binding

from vwtui.ui.keys.catalogue import actions, area_of
from vwtui.ui.keys.names import spell

Keymap = Mapping[str, tuple[str, ...]]
"""The keys that the player has changed, by id."""

_PLACEHOLDER = re.compile(r"\{([a-z_]+\.\w+\*?(?: [a-z_]+\.\w+)*)(?::([^{}]+))?\}")
_DIRECTIONS = ("left", "right", "up", "down")


def changed_keys() -> Keymap:
    return getattr(active_app.get(None), "keymap", {})


def keys_of(binding_id: str) -> tuple[str, ...]:
    """By Textual's names."""
    return changed_keys().get(binding_id) or actions()[binding_id].keys


def key_of(binding_id: str) -> str:
    """`key_of("game.pause")` is `Space`, unless the player has chosen another."""
    return spell(keys_of(binding_id)[0])


def with_keys(text: str, mark: Callable[[str], str] = str) -> str:
    """Fill in each `{game.pause}`, and pass the key through `mark`. Other braces stay.

    `{map.zoom_in map.zoom_out}`, `{map.zoom_*}` and `{map.arrows}` list several keys. In
    `{map.arrows:the usual words}`, the words stand for as long as none of those keys is changed.
    """

    def fill(found: re.Match[str]) -> str:
        ids = [each for name in found[1].split() for each in _ids_in(name)]
        if not all(each in actions() for each in ids):
            return found[0]
        if found[2] and changed_keys().keys().isdisjoint(ids):
            return found[2]
        return " ".join(mark(key_of(each)) for each in ids)

    return _PLACEHOLDER.sub(fill, text)


def footer_keys(binding: Binding) -> str | None:
    """A footer's entry may stand for several keys, as "+-" does. None while they are as usual."""
    if not (changed_keys() and binding.id and (action := actions().get(binding.id))):
        return None
    siblings = [each for each in actions() if area_of(each) == area_of(binding.id)]
    by_sign = {spell(actions()[each].keys[0]): each for each in siblings}
    ids = [by_sign[sign] for sign in action.key_display if sign in by_sign]
    return None if changed_keys().keys().isdisjoint(ids) else " ".join(map(key_of, ids))


def _ids_in(name: str) -> list[str]:
    if name.endswith(".arrows"):
        return [f"{area_of(name)}.{way}" for way in _DIRECTIONS]
    return (name.endswith("*") and fnmatch.filter(actions(), name)) or [name]
