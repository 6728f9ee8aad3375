"""What a game loses before others get it: prints, errors, paths and the arguments of commands."""

import shlex
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath

from vwtui.bots.entrants import EXEC, SCRIPTS, STUDENT, split_command
from vwtui.errors import UserError
from vwtui.match.records import Recording, without_notes
from vwtui.match.setup import Setup

WITHHELD = f"{EXEC}…"
"""Stands for a command that has been left out."""
_HARMLESS_FLAGS = ("-u", "-jar")


def for_others(recording: Recording) -> tuple[Recording, str | None]:
    """The recording without its private parts, and a warning if the reader will miss any."""
    bare, setup = without_notes(recording), _without_paths(recording.setup)
    missed = ["prints and errors"] * (bare != recording)
    missed += ["commands"] * (WITHHELD in setup.outside_bots)
    said = (
        f"The bots' {', and their '.join(missed)} are left out; `saves export --prints` adds them."
    )
    return bare._replace(setup=setup), said if missed else None


def _without_paths(setup: Setup) -> Setup:
    """Keeps only the names of files. Resuming looks for them in the current folder, and asks."""
    # The setting `folder` only tells where a map was read from. The map itself is in the settings.
    settings = {key: None if key == "folder" else value for key, value in setup.settings.items()}
    entrants = (
        replace(e, bot=e.bot and _bot(e.bot), folder=None, owns_folder=False)
        for e in setup.entrants
    )
    return replace(setup, settings=settings, entrants=tuple(entrants))


def _bot(bot: str) -> str:
    """Of a command, only a program with its scripts is kept: any other word may be a secret."""
    if bot.startswith(STUDENT):
        return STUDENT + _file_name(bot.removeprefix(STUDENT))
    if not bot.startswith(EXEC):
        return _file_name(bot)
    with suppress(UserError):
        program, *arguments = split_command(bot)
        if all(word in _HARMLESS_FLAGS or _is_script(word) for word in arguments):
            name = _file_name(program)
            is_on_path = arguments or name == program  # an interpreter, such as /usr/bin/python3
            words = [name if is_on_path else f"./{name}", *map(_file_name, arguments)]
            return EXEC + shlex.join(words)
    return WITHHELD


def _is_script(word: str) -> bool:
    return word.lower().endswith(SCRIPTS) and "=" not in word


def _file_name(path: str) -> str:
    return PureWindowsPath(path).name  # it splits at both kinds of slash
