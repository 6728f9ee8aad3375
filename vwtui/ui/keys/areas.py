"""The first part of a Binding's id is its area. Keys clash only in areas that work at one time."""

from vwtui.games import TITLES

EVERYWHERE = "app"
LISTS = "lists"
"""Stands for Textual's own keys, which move about in lists and forms."""

HEADINGS = {
    "game": "Time, in every game",
    "play": "While playing",
    "map": "The map",
    **TITLES,
    "mission": "In a mission",
    "friends": "With friends",
    "lobby": "The lobby",
    "replay": "In a replay",
    EVERYWHERE: "Everywhere",
    "menu": "The menu",
    "campaign": "A campaign's path",
    "campaigns": "The list of campaigns",
    "saves": "Saved games",
    "arena": "The Arena",
    "tournament": "A tournament",
    "records": "Records",
    "editor": "The editor",
    "sheet": "The editor's map",
    "inspector": "The editor's inspector",
    "shelf": "The editor's lists",
    "generated": "The editor's generated maps",
    "order": "The editor's campaigns",
    "help": "Help",
    "settings": "Settings",
    "dialog": "Dialogs",
    "form": "The New game form",
    "field": "Choices in a form",
}

_SCREENS = [
    *(
        {game, "game", "map", *rest}
        for game in TITLES
        for rest in ({"play", "mission"}, {"play", "friends"}, {"replay"})
    ),
    {"dialog", "form", "field", LISTS},
    {"lobby", "friends"},
    {"editor", "sheet", "map"},
    {"editor", "inspector", "field", LISTS},
    *({"shelf", area, LISTS} for area in ("generated", "order")),
    {"arena", "field", LISTS},
    {"settings", "field", LISTS},
    *({area, LISTS} for area in ("menu", "saves", "campaigns", "tournament", "records", "help")),
]


def work_together(area: str, other: str) -> bool:
    both = {area, other}
    return area == other or EVERYWHERE in both or any(both <= screen for screen in _SCREENS)
