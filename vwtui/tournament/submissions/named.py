"""Copies a bot that was named by itself, as a file or a command, and not by its folder."""

import os
from dataclasses import replace
from pathlib import Path

from vwtui.bots.entrants import EXEC, current_folder, split_command
from vwtui.game import Entrant
from vwtui.match.moved_bots import SCRIPTS
from vwtui.shell_quoting import shell_command
from vwtui.tournament.submissions.copies import Copies, files_in, lend_venv, relative_to
from vwtui.tournament.submissions.sources import files_needed


def copy_named(entrant: Entrant, copies: Copies) -> Entrant:
    """Returns the entrant as it plays from its copy, or unchanged if it names nothing to copy."""
    bot = str(entrant.bot)
    if bot.startswith(EXEC):
        return _copy_command(entrant, copies)
    original = Path(bot).resolve()
    copy = _copy_file(entrant.name, original, copies)
    at_home = entrant.folder == str(original.parent)
    return replace(entrant, bot=str(copy), folder=str(copy.parent) if at_home else entrant.folder)


def _copy_file(name: str, file: Path, copies: Copies) -> Path:
    copy = copies.add(name, relative_to(file.parent, files_needed(file))) / file.name
    lend_venv(file, copy)
    return copy


def _copy_command(entrant: Entrant, copies: Copies) -> Entrant:
    """Files under its folder keep their places, in a copy of that. Others are copied apart."""
    home, words = Path(entrant.folder or ""), split_command(str(entrant.bot))
    near = [] if entrant.folder == current_folder() else list(files_in(home))
    for place, word in enumerate(words):
        path = home / word
        if place == 0 and Path(word).name == word:
            continue
        if place == 0 and (path.is_symlink() or path.parent.name in ("bin", "Scripts")):
            words[0] = str(path)  # an interpreter, which works only where it is installed
        elif not Path(word).is_absolute() and ".." not in Path(word).parts:
            near += _named_by(word, home)
        elif os.path.exists(path):  # noqa: PTH110 - `Path` raises on a long word
            is_code = path.is_file() and (place == 0 or path.suffix.lower() in SCRIPTS)
            words[place] = str(
                _copy_file(entrant.name, path.resolve(), copies) if is_code else path
            )
    folder = copies.add(entrant.name, relative_to(home, near)) if near else home
    return replace(entrant, bot=EXEC + shell_command(*words), folder=str(folder))


def _named_by(word: str, home: Path) -> list[Path]:
    """A word may be a class path, or a module that `python -m` runs."""
    paths = [home / (part + end) for part in word.split(os.pathsep) if part for end in ("", ".py")]
    return [
        file
        for path in paths
        if os.path.exists(path) and path.is_relative_to(home)  # noqa: PTH110
        for file in (files_needed(path) if path.is_file() else files_in(path))
        if ".." not in file.parts
    ]
