"""The dark and light themes, the colours that maps are drawn in, and the player's choice."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from textual.color import Color
from textual.theme import Theme

MUTED = "$text-muted"


@dataclass(frozen=True)
class Palette:
    """Colours as `#rrggbb`, for drawing on a `Canvas`."""

    ground: str
    grid: str
    muted: str
    text: str
    accent: str
    neutral: str
    teams: tuple[str, str, str, str]
    """Red, blue, green, yellow."""


DARK = Palette(
    ground="#0c1220",
    grid="#2b3752",
    muted="#8492b0",
    text="#e8eefb",
    accent="#5eead4",
    neutral="#56627d",
    teams=("#ff5468", "#3d9bff", "#3ddc84", "#ffd23f"),
)
LIGHT = Palette(
    ground="#fbfaf5",
    grid="#cfd2d8",
    muted="#5f6b80",
    text="#182033",
    accent="#0b7a70",
    neutral="#b9c0cc",
    teams=("#d81e3f", "#1463d6", "#069406", "#a86f00"),
)


def _theme(name: str, palette: Palette, surface: str, panel: str) -> Theme:
    red, blue, green, yellow = palette.teams
    return Theme(
        name=name,
        dark=palette is DARK,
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


THEMES = (
    _theme("dark", DARK, surface="#131b2e", panel="#1b2438"),
    _theme("light", LIGHT, surface="#f0efe8", panel="#e1e2df"),
)


def palette_of(theme: Theme) -> Palette:
    return DARK if theme.dark else LIGHT


@lru_cache(maxsize=4096)
def blend(colour: str, other: str, amount: float) -> str:
    return Color.parse(colour).blend(Color.parse(other), amount).hex


@lru_cache(maxsize=1024)
def text_on(colour: str) -> str:
    return DARK.ground if Color.parse(colour).brightness > 0.5 else "#ffffff"


def _choice_file(database: Path) -> Path:
    return database.with_name(f"{database.name}.theme")


def chosen_theme(database: Path) -> str:
    with suppress(OSError, ValueError):
        name = _choice_file(database).read_text(encoding="utf-8").strip()
        if any(theme.name == name for theme in THEMES):
            return name
    return THEMES[0].name


def keep_theme(database: Path, name: str) -> None:
    with suppress(OSError):  # not worth a warning: the player sees the theme, and can pick again
        database.parent.mkdir(parents=True, exist_ok=True)
        _choice_file(database).write_text(name, encoding="utf-8")
