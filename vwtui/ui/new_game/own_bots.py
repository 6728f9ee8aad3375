"""The player's own bots: those in the bots folder, and those that were named before."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from textual.app import App

from vwtui import grants
from vwtui.bots.entrants import as_typed, resolve_entrants
from vwtui.bots.python.bot_file import read_source
from vwtui.errors import UserError
from vwtui.game import AnyRules, Entrant
from vwtui.games import TITLES
from vwtui.grants import Grant
from vwtui.settings import bots_folder
from vwtui.ui.new_game.memory import keep_recent, recent
from vwtui.ui.screens.dialogs import ask_until_accepted

_PROMPT = (
    "A Python file, or exec:COMMAND. `vwtui bots new {game} FILE` writes one to start from. "
    "Outside a tournament, a bot runs with all your rights. Those in {folder} are always offered."
)


def own_bots(rules: AnyRules) -> dict[str, str]:
    """Each as it would be typed, with its name. Those that have gone are left out."""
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
    """A bot says which game it plays by what it imports. One that does not say may play any."""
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
