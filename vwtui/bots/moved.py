"""Finds a save's outside bot again, since its files may have moved after the game was saved."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vwtui.bots.entrants import EXEC, SCRIPTS, STUDENT, current_folder, split_command
from vwtui.errors import UserError
from vwtui.game import AnyRules, Entrant
from vwtui.text import printable


def relocate_all(rules: AnyRules, saved: Sequence[Entrant]) -> tuple[tuple[Entrant, ...], str]:
    """Returns the entrants with their present paths, and the question to ask before they run."""
    entrants, programs = list(saved), {}
    for seat, entrant in enumerate(saved):
        if entrant.bot and entrant.bot not in rules.bots:
            entrants[seat], remark = relocate(entrant)
            programs[entrants[seat].bot, entrants[seat].folder] = remark
    listed = "\n".join(
        f"  {printable(line)}"
        for (bot, folder), remark in programs.items()
        for line in (bot, folder and f"  in the folder {folder}", remark and f"  {remark}")
        if line
    )
    question = (
        f"This game would go on with:\n\n{listed}\n\nA bot that is not confined has all your "
        f"rights. Run it? If not, the built-in {rules.stand_in} plays instead."
    )
    return tuple(entrants), question


def relocate(entrant: Entrant) -> tuple[Entrant, str]:
    """Returns the entrant with the paths that it would use now, and a remark for the user."""
    bot, folder, here = entrant.bot or "", entrant.folder, current_folder() or os.curdir
    remark = ""
    if bot.startswith(STUDENT):
        path = Path(here, bot.removeprefix(STUDENT))
        found = str(path) if _exists(str(path)) else _same_name_under(path, here)
        remark = "It runs confined." if found else "It has gone."
        return replace(entrant, bot=f"{STUDENT}{found or path}"), remark
    if not bot.startswith(EXEC):
        bot = str(Path(here, bot))
        if not _exists(bot) and (moved := _same_name_under(Path(bot), here)):
            return replace(entrant, bot=moved, folder=here), f"{bot} has gone; this has its name."
    if folder is None:
        folder, remark = here, "The save names no folder, so that is the current one."
    elif not _can_run_in(bot, folder):
        folder, remark = here, f"It ran in {folder}, and is no longer there."
    if lost := _missing(bot, folder):
        remark += f" {lost} is missing: resume from the folder that has it."
    return replace(entrant, bot=bot, folder=str(Path(here, folder))), remark.strip()


def _can_run_in(bot: str, folder: str) -> bool:
    """Whether `folder` exists, and the bot's files have not moved from it to the current one."""
    moved = (_missing(bot, folder) and not _missing(bot, os.curdir)) or (
        _names_a_file_in(bot, os.curdir) and not _names_a_file_in(bot, folder)
    )
    return _exists(folder, os.curdir) and not moved


def _missing(bot: str, folder: str) -> str | None:
    """A file that the bot seems to need, and would not find from this folder."""
    if not bot.startswith(EXEC):
        return None if _exists(bot) else bot
    words = _words(bot)
    files = [word for word in words[:1] if "\0" in word or not _on_path(word)]
    files += [word for word in words[1:] if word.lower().endswith(SCRIPTS) and word[0] != "-"]
    return next((file for file in files if not _exists(folder, file)), None)


def _names_a_file_in(bot: str, folder: str) -> bool:
    """Whether a word names a file there, even without a suffix, as in `python -m bot`."""
    words = [word for word in _words(bot) if word.strip("./") and not Path(word).is_absolute()]
    return any(_exists(folder, word + end) for word in words for end in ("", ".py", ".class"))


def _words(bot: str) -> list[str]:
    try:
        return split_command(bot) if bot.startswith(EXEC) else []
    except UserError:  # the match says so, if the bot is run
        return []


def _on_path(program: str) -> bool:
    return Path(program).name == program and bool(shutil.which(program))


def _same_name_under(file: Path, folder: str) -> str | None:
    """The file under `folder` whose path ends most like this one's."""
    endings = (Path(folder, *file.parts[start:]) for start in range(1, len(file.parts)))
    return next((str(path) for path in endings if _exists(str(path))), None)


def _exists(*parts: str) -> bool:
    return os.path.exists(os.path.join(*parts))  # noqa: PTH118
