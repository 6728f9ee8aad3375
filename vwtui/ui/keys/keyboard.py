"""Finds the binding that a key was meant for, under Caps Lock or in another layout.

Only a key's name changes, which is what bindings match. Text fields read its character.
"""

from typing import Any

from textual import events
from textual.app import App
from textual.binding import ActiveBinding

from vwtui.ui.internals.reader import LabelledKey, key_for

UNREADABLE = "\ufffd"

# For terminals that do not say where a key is: the usual Russian, Ukrainian and Greek layouts.
_US_PLACES = {
    **dict(zip("йцукенгшщзфывапролдячсмитьбюі", "qwertyuiopasdfghjklzxcvbnm,.s", strict=True)),
    **dict(zip("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm", strict=True)),
}


def _names(event: events.Key) -> list[str]:
    """What the key may mean, the likeliest first."""
    modifiers, plus, name = event.key.rpartition("+")
    label = event.label if isinstance(event, LabelledKey) else ""
    if not label and (label := _US_PLACES.get(name.lower(), "")) and name.isupper():
        label = label.upper().translate(str.maketrans(",.", "<>"))
    names = [name, key_for(label).key] if label else [name]
    return list(dict.fromkeys(modifiers + plus + n for n in (*names, *map(str.lower, names))))


def _pans(key: str, bound: dict[str, ActiveBinding]) -> bool:
    return key in bound and bound[key].binding.id == "map.left"


class Keyboard:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._hints: set[str] = set()

    def understand(self, event: events.Key) -> events.Key:
        """Returns the key under the name that the screen binds, or hints why it does not work."""
        app, names, character = self._app, _names(event), event.character
        if character == UNREADABLE:
            self._hint(
                "That key came in another encoding: set both the terminal and LANG to UTF-8."
            )
            return events.Key("unknown", None)
        name = event.key
        typing = app.focused is not None and app.focused.check_consume_key(name, character)
        foreign = event.is_printable and not str(character).isascii()
        if not typing and (len(names) > 1 or foreign):
            bound = app.screen.active_bindings
            name = next((name for name in names if name in bound), name)
            if foreign and name not in bound and not any(map(str.isascii, names[1:])):
                self._hint("The keys are Latin letters and digits: change the keyboard's layout.")
            elif name != event.key and event.key.isupper() and name.islower() and _pans("H", bound):
                self._hint("Is Caps Lock on? H, J, K and L pan the map while it is.", again=False)
        understood = events.Key(name, character)
        understood.time = event.time
        return understood

    def _hint(self, text: str, *, again: bool = True) -> None:
        """Show a hint, unless it is already on screen."""
        if text not in self._hints:
            self._hints.add(text)
            self._app.notify(text, severity="warning", markup=False)
            if again:
                seconds = self._app.NOTIFICATION_TIMEOUT
                self._app.set_timer(seconds, lambda: self._hints.discard(text))
