"""How teams are told apart: by colour, and always by a two-letter tag as well."""

import string
from functools import lru_cache
from itertools import product

from textual.content import Content

from vwtui.text import printable
from vwtui.ui.themes import Palette, blend, text_on

OWN_TAG = "@ "

# Green belongs to the zombies and teal to the player, so the rivals share the other hues.
_COLOURS = (
    *("#ffd23f", "#3d9bff", "#ff5468", "#c77dff", "#ff9233", "#7fdcff", "#ff7ad9", "#e9d8b4"),
    *("#7b6cff", "#d1603d", "#b5c7ff", "#ff2e9a", "#c9a227", "#ffb4a2", "#2bb3d9", "#b23bd6"),
    *("#fff38a", "#5872d9", "#c2415b", "#e3b8ff", "#b98356", "#8fa9bd", "#ff6b2b"),
)


class Looks:
    """The colours and tags of one game. `own` is the person's seat, if any."""

    def __init__(self, teams: tuple[str, ...], own: int | None, palette: Palette) -> None:
        self.palette = palette
        self.names = [printable(team) for team in teams]
        self.tags = _tags(teams)
        self.colours = [_colour(seat, palette.dark) for seat in range(len(teams))]
        if own is not None:
            self.tags[own], self.colours[own] = OWN_TAG, palette.accent
        self.blood, _, self.zombie, self.flash = palette.teams
        self.rot = blend(palette.ground, self.zombie, 0.42)
        self.gore = blend(palette.ground, self.blood, 0.3)
        self.body = blend(palette.ground, palette.muted, 0.85)
        self.fog = blend(palette.ground, "#000000", 0.6 if palette.dark else 0.14)
        self.sight = blend(palette.ground, palette.teams[1], 0.07)
        self.range = blend(palette.ground, palette.teams[1], 0.15)

    def badge(self, seat: int) -> Content:
        colour = self.colours[seat]
        return Content.styled(self.tags[seat], f"bold {text_on(colour)} on {colour}")

    def label(self, seat: int, width: int, style: str = "") -> Content:
        """The team's badge and name, in exactly `width` columns."""
        name = Content.styled(f" {self.names[seat]}", style)
        return (self.badge(seat) + name).truncate(width, ellipsis=True, pad=True)


looks_of = lru_cache(maxsize=8)(Looks)


def _colour(seat: int, on_dark: bool) -> str:
    colour = _COLOURS[seat % len(_COLOURS)]
    return colour if on_dark else blend(colour, "#000000", 0.25)


def _tags(teams: tuple[str, ...]) -> list[str]:
    """A different pair of characters for each team, taken from its name where possible."""
    tags: list[str] = []
    for team in teams:
        letters = [char for char in team.lower() if char.isascii() and char.isalnum()]
        pairs = product(
            [*letters[:1], *string.ascii_lowercase], [*letters[1:], *string.ascii_lowercase]
        )
        tags.append(next(tag for a, b in pairs if (tag := a.upper() + b) not in tags))
    return tags
