"""What the form offers from earlier games: the last choices, and the player's maps and bots.

It is only a convenience, so a bad file is passed over.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from textual.app import App

from vwtui import checks, grants
from vwtui.bots.entrants import as_typed, resolve_entrants
from vwtui.bots.python.bot_file import read_source
from vwtui.errors import UserError
from vwtui.files import MAX_TOML_BYTES, read_json
from vwtui.game import AnyRules, Entrant
from vwtui.games import TITLES
from vwtui.grants import Grant
from vwtui.settings import bots_folder, config_folder
from vwtui.ui.screens.dialogs import ask_until_accepted
from vwtui.writing import plain_write_errors, write_whole

MOST_RECENT = 9
Recent = Literal["bots", "maps"]

_PROMPT = (
    "A Python file, or exec:COMMAND. `vwtui bots new {game} FILE` writes one to start from. "
    "Outside a tournament, a bot runs with all your rights. Those in {folder} are always offered."
)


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
    """Returns what was last typed for each option."""
    choices = _read(game).get("choices")
    pairs = choices.items() if isinstance(choices, dict) else ()
    return {name: typed for name, typed in pairs if isinstance(typed, str)}


def keep_choices(game: str, choices: dict[str, str | None]) -> None:
    _write(game, choices=last_choices(game) | choices)


def recent(game: str, what: Recent) -> list[str]:
    """Returns the bots or maps that were last used, the latest first."""
    used = _read(game).get(what)
    return [each for each in used if isinstance(each, str)] if isinstance(used, list) else []


def keep_recent(game: str, what: Recent, used: str) -> None:
    _write(game, **{what: list(dict.fromkeys([used, *recent(game, what)]))[:MOST_RECENT]})


def own_bots(rules: AnyRules) -> dict[str, str]:
    """Returns the name of each of the player's bots that still exists, by how it is typed."""
    if not grants.allows(Grant.PROGRAMS):
        return {}
    files: list[Path] = []
    with suppress(OSError):
        files = sorted(path for path in bots_folder().iterdir() if _is_for(rules.name, path))
    found = {}
    for typed in [*map(str, files), *recent(rules.name, "bots")]:
        with suppress(UserError):
            found[typed] = resolve_entrants(rules, [Entrant("", typed)])[0].name
    return {typed: name for typed, name in found.items() if typed not in rules.bots}


def _is_for(game: str, path: Path) -> bool:
    """Whether a bot's file is for `game`, going by its imports. One with none may play any."""
    with suppress(UserError):
        if path.suffix.lower() == ".py" and path.is_file() and path.name[0] not in "._":
            source = read_source(path)
            named = [name for name in TITLES if f"vwtui.games.{name}" in source]
            return game in named or not named
    return False


async def ask_for_own_bot(app: App[Any], rules: AnyRules) -> str | None:
    """Returns the bot as it would be typed in any folder, and offers it from now on."""

    def accept(typed: str) -> str:
        bot = as_typed(resolve_entrants(rules, [Entrant("", typed)])[0])
        keep_recent(rules.name, "bots", bot)
        return bot

    prompt = _PROMPT.format(game=rules.name, folder=bots_folder())
    return await ask_until_accepted(app, "Your own bot", prompt, accept)
