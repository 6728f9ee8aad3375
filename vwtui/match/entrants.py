"""Bots as users name them: `easy`, `mybot.py`, `exec:COMMAND`, each with an optional `NAME=`."""

import os
import shlex
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from vwtui import checks
from vwtui.errors import UserError
from vwtui.game import AnyBot, AnyRules, Entrant
from vwtui.text import quoted

EXEC = "exec:"
LONGEST_NAME = 80


def is_outside(rules: AnyRules, bot: str) -> bool:
    return bot not in rules.bots


def split_command(bot: str) -> list[str]:
    command = bot.removeprefix(EXEC)
    if os.name == "nt":  # there a backslash is part of a path, and escapes nothing
        command = command.replace("\\", "\\\\")
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UserError(f"cannot split the command {quoted(bot)}: {error}") from None
    if not words:
        raise UserError("exec: needs a command after it")
    # No shell runs the command, and none expands a ~ that follows `exec:`.
    return [str(Path.home()) + word[1:] if word.startswith("~/") else word for word in words]


def bot_entrants(
    rules: AnyRules, options: Mapping[str, Any], bots: Sequence[str]
) -> tuple[Entrant, ...]:
    """The seats of a game between bots, from those that the user named."""
    playing = rules.fill_seats(options, bots) or rules.default_field
    return resolve_entrants(rules, [Entrant("", bot) for bot in playing])


def resolve_entrants(rules: AnyRules, typed: Sequence[Entrant]) -> tuple[Entrant, ...]:
    """Check each bot, and give a name of its own to every entrant that has none."""
    entrants = [_resolve(rules, entrant) for entrant in typed]
    taken: set[str] = set()
    for entrant in entrants:
        if entrant.name in taken:
            raise UserError(f"the name {quoted(entrant.name)} is given twice")
        if entrant.name:
            taken.add(entrant.name)
    for seat, entrant in enumerate(entrants):
        if not entrant.name:
            name = base = _default_name(entrant.bot or "")[:LONGEST_NAME]
            copy = 1
            while name in taken:
                copy += 1
                name = f"{base}-{copy}"
            taken.add(name)
            entrants[seat] = replace(entrant, name=name)
    return tuple(entrants)


def spelling(entrant: Entrant) -> str:
    """What a user would type to enter this bot under this name."""
    bot = entrant.bot or ""
    return bot if entrant.name == _default_name(bot) else f"{entrant.name}={bot}"


def _resolve(rules: AnyRules, entrant: Entrant) -> Entrant:
    if entrant.bot is None:
        return entrant
    name, bot = entrant.name, entrant.bot
    if "=" in bot and not bot.startswith(EXEC) and not _is_file(bot):
        name, bot = (part.strip() for part in bot.split("=", 1))
        if not name:
            raise UserError(f"{quoted(entrant.bot)} has no name before its =")
        checks.string(name, "a bot's name", LONGEST_NAME)
    if bot.startswith(EXEC):
        _check_program(split_command(bot)[0])
    elif bot.lower().endswith(".py"):
        if not _is_file(bot):
            advice = "; a command needs exec: before it" if " " in bot else ""
            raise UserError(f"there is no bot file {quoted(bot, 200)}{advice}")
        # A save may be resumed from another folder.
        bot = str(Path(bot).expanduser().absolute())
    else:
        try:
            bot = checks.choice(bot, f"{rules.name} bot", rules.bots)
        except UserError as error:
            raise UserError(f"{error}; or name a .py file, or exec:COMMAND") from None
    return replace(entrant, name=name, bot=bot)


def _check_program(program: str) -> None:
    if "\0" not in program and shutil.which(program):
        return
    if not _is_file(program):
        problem = "there is no such program"
    elif os.access(program, os.X_OK):
        problem = f"for a program in this folder, write {EXEC}./{program}"
    else:
        problem = "the file is not executable; name its interpreter before it, or use chmod +x"
    raise UserError(f"cannot start {quoted(program, 200)}: {problem}")


def _is_file(path: str) -> bool:
    try:
        return Path(path).expanduser().is_file()
    except (OSError, RuntimeError, ValueError):  # too long, an unknown ~user, or a null
        return False


def _default_name(bot: str) -> str:
    if not bot.startswith(EXEC):
        return Path(bot).stem
    # In `python3 -u bots/greedy.py 3` or `java -cp out Main`, the script says more than its runner.
    words = split_command(bot)
    scripts = [word for word in words[1:] if Path(word).suffix[1:].isalnum() and " " not in word]
    return Path(scripts[0] if scripts else words[0]).stem or "bot"


def bot_summary(bot: type[AnyBot]) -> str:
    return (bot.__doc__ or "").strip().partition("\n")[0]
