"""The player's settings, and where their files are. It is light enough for the first frame."""

import getpass
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import expand_home, read_toml
from vwtui.text import printable, quoted

LONGEST_NAME = 20
THEMES = ("dark", "light")
SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)


@dataclass(frozen=True)
class Settings:
    name: str = ""
    theme: str = THEMES[0]
    colour_blind: bool = False
    speed: float = 1
    less_motion: bool = False
    keys: dict[str, Any] = field(default_factory=dict)
    """The `[keys]` table as it was written. Only the app knows what is right there."""


def config_folder() -> Path:
    """`$VWTUI_CONFIG`, else the user's config folder. It may not exist yet."""
    if named := os.environ.get("VWTUI_CONFIG"):
        return Path(expand_home(named)).absolute()
    return _user_folder("XDG_CONFIG_HOME", "user_config_path")


def database_file(chosen: Path | None = None) -> Path:
    """`chosen`, else `$VWTUI_DB`, else a file in the user's data folder."""
    if named := chosen or os.environ.get("VWTUI_DB"):
        return Path(expand_home(named)).absolute()
    return _user_folder("XDG_DATA_HOME", "user_data_path") / "saves.db"


def _user_folder(variable: str, usual: str) -> Path:
    """The XDG variables are honoured on every platform, not on Linux alone."""
    if (home := Path(os.environ.get(variable, ""))).is_absolute():
        return home / "vwtui"
    import platformdirs

    return Path(getattr(platformdirs, usual)("vwtui", appauthor=False))


def settings_file() -> Path:
    return config_folder() / "settings.toml"


def maps_folder() -> Path:
    return config_folder() / "maps"


def bots_folder() -> Path:
    return config_folder() / "bots"


def player_name() -> str:
    """What other players see: the name in the settings, else the login name."""
    return read_settings()[0].name or login_name()


def login_name() -> str:
    with suppress(OSError, KeyError, ImportError):
        return printable(getpass.getuser())[:LONGEST_NAME]
    return "Player"


def checked_name(value: object, what: str = "name") -> str:
    name = checks.string(value, what, LONGEST_NAME).strip()
    if printable(name) != name:
        raise UserError(f"{what} must be plain text on one line, not {quoted(name)}")
    return name


def _speed(value: object, what: str) -> float:
    if (speed := checks.number(value, what)) not in SPEEDS:
        raise UserError(f"{what} must be one of {', '.join(map(str, SPEEDS))}, not {speed:g}")
    return speed


_CHECKS: dict[str, checks.Check] = {
    "name": checked_name,
    "theme": lambda value, what: checks.choice(value, what, THEMES),
    "colour_blind": checks.flag,
    "speed": _speed,
    "less_motion": checks.flag,
    "keys": checks.table,
}
ALIASES = {"color_blind": "colour_blind"}


def read_settings() -> tuple[Settings, list[str]]:
    """The settings, and what is wrong in their file. Whatever is wrong keeps its default."""
    path, problems, found = settings_file(), checks.Problems(), {}
    try:
        if os.path.lexists(path):
            found = problems.fields("", read_toml(path), "settings", _CHECKS, aliases=ALIASES)
    except UserError as error:
        return Settings(), [str(error)]
    good = {name: value for name, value in found.items() if value is not None}
    return Settings(**good), list(problems.found)
