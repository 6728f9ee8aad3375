"""What the form remembers of each game. It is only a convenience, so a bad file is passed over."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from vwtui import checks
from vwtui.errors import UserError
from vwtui.files import MAX_TOML_BYTES, read_json
from vwtui.settings import config_folder
from vwtui.writing import plain_write_errors, write_whole

MOST_RECENT = 9
Recent = Literal["bots", "maps"]


def _file(game: str) -> Path:
    return config_folder() / "recent" / f"{game}.json"


def _read(game: str) -> dict[str, Any]:
    with suppress(UserError):
        return checks.table(read_json(_file(game), MAX_TOML_BYTES), "it")
    return {}


def _write(game: str, **changes: object) -> None:
    with suppress(UserError), plain_write_errors():
        _file(game).parent.mkdir(parents=True, exist_ok=True)
        write_whole(_file(game), json.dumps(_read(game) | changes, indent=2).encode())


def is_first_time(game: str) -> bool:
    return "choices" not in _read(game)


def last_choices(game: str) -> dict[str, str]:
    """By option, as they were typed."""
    choices = _read(game).get("choices")
    pairs = choices.items() if isinstance(choices, dict) else ()
    return {name: typed for name, typed in pairs if isinstance(typed, str)}


def keep_choices(game: str, choices: dict[str, str | None]) -> None:
    _write(game, choices=last_choices(game) | choices)


def recent(game: str, what: Recent) -> list[str]:
    """The latest first."""
    used = _read(game).get(what)
    return [each for each in used if isinstance(each, str)] if isinstance(used, list) else []


def keep_recent(game: str, what: Recent, used: str) -> None:
    _write(game, **{what: list(dict.fromkeys([used, *recent(game, what)]))[:MOST_RECENT]})
