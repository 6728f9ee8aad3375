"""What each puzzle of Airborne cannot be won without, as a search that is denied that thing."""

from tests.games.virus.missions import DOCUMENTS
from tests.games.virus.search import PAUSED, Search
from vwtui.games.virus.rules.objective import PLAYER
from vwtui.games.virus.rules.orders import Move, Send, SetMood


def without_mood(mood):
    return lambda order, battle: not (isinstance(order, SetMood) and order.mood == mood)


def without_kind(kind):
    return lambda order, battle: not isinstance(order, kind)


def without_defending(order, battle):
    target = getattr(order, "target", None)
    return target is None or battle.core.cells[target].colour != PLAYER


def with_green_at_peace(key):
    cells = [
        {
            name: value
            for name, value in cell.items()
            if (name, cell["colour"]) != ("supply", "Green")
        }
        for cell in DOCUMENTS[key]["cells"]
    ]
    return DOCUMENTS[key] | {"cells": cells}


DENIED = {
    "half sends": Search("fair-shares", PAUSED, without_kind(Send)),
    "Angry": Search("hopscotch", PAUSED, without_mood("Angry")),
    "walking": Search("castaway", PAUSED, without_kind(Move)),
    "Stoic": Search("the-anvil", PAUSED, without_mood("Stoic")),
    "defending": Search("night-watch", PAUSED, without_defending),
    "Busy": Search("arms-race", PAUSED, without_mood("Busy")),
    "a third side": Search("jackal", PAUSED, document=with_green_at_peace("jackal")),
}


def wins(search, tries, seed=0):
    """Whether it finds any win, however slow."""
    search = search._replace(enough=lambda you: you.stars)
    return search.best(tries, DOCUMENTS[search.key]["ticks"], seed).stars > 0
