"""The dark and light themes, and the colours that maps are drawn in."""

from functools import lru_cache
from typing import Any, NamedTuple

from textual.app import App
from textual.color import Color
from textual.theme import Theme

MUTED = "$text-muted"
COLOUR_BLIND = "-colour-blind"
"""The suffix of the colour-blind themes' names."""


class Palette(NamedTuple):
    """Colours as `#rrggbb`, for drawing on a `Canvas`."""

    ground: str
    grid: str
    muted: str
    text: str
    accent: str
    alarm: str
    neutral: str
    teams: tuple[str, str, str, str]
    """Red, blue, green, yellow."""
    dark: bool
    in_colour: bool = True
    """False if the terminal will show the colours as greys."""

    @property
    def by_team(self) -> dict[str, str]:
        return dict(zip(("Red", "Blue", "Green", "Yellow"), self.teams, strict=True))


DARK = Palette(
    ground="#0c1220",
    grid="#2b3752",
    muted="#8492b0",
    text="#e8eefb",
    accent="#5eead4",
    alarm="#ff8f2e",
    neutral="#56627d",
    teams=("#ff5468", "#3d9bff", "#3ddc84", "#ffd23f"),
    dark=True,
)
LIGHT = Palette(
    ground="#fbfaf5",
    grid="#cfd2d8",
    muted="#5f6b80",
    text="#182033",
    accent="#0b7a70",
    alarm="#c2410c",
    neutral="#b9c0cc",
    teams=("#d81e3f", "#1463d6", "#069406", "#a86f00"),
    dark=False,
)
# The teams keep the hues of their names, and differ in lightness too. The accent is no team's hue.
PALETTES = {
    "dark": DARK,
    "light": LIGHT,
    "dark" + COLOUR_BLIND: DARK._replace(
        accent="#e6dcff", teams=("#e8562f", "#3398ff", "#1dffac", "#fadc14")
    ),
    "light" + COLOUR_BLIND: LIGHT._replace(
        accent="#4a4063", teams=("#880908", "#111fa2", "#058b5f", "#b18200")
    ),
}


def _theme(name: str, palette: Palette) -> Theme:
    surface, panel = ("#131b2e", "#1b2438") if palette.dark else ("#f0efe8", "#e1e2df")
    red, blue, green, yellow = palette.teams
    return Theme(
        name=name,
        dark=palette.dark,
        primary=palette.accent,
        secondary=blue,
        accent=palette.accent,
        foreground=palette.text,
        background=palette.ground,
        surface=surface,
        panel=panel,
        success=green,
        warning=yellow,
        error=red,
        variables={"block-cursor-foreground": palette.ground},
    )


THEMES = tuple(_theme(name, palette) for name, palette in PALETTES.items())


def palette_of(app: App[Any]) -> Palette:
    palette = PALETTES[app.current_theme.name]
    return palette._replace(in_colour=False) if app.no_color else palette


@lru_cache(maxsize=4096)
def blend(colour: str, other: str, amount: float) -> str:
    return Color.parse(colour).blend(Color.parse(other), amount).hex


@lru_cache(maxsize=1024)
def text_on(colour: str) -> str:
    return DARK.ground if Color.parse(colour).brightness > 0.5 else "#ffffff"
