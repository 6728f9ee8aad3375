"""Which files are an entrant's own, by how it was named; and the entrant that plays from a copy."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from vwtui.bots.entrants import EXEC, SCRIPTS, STUDENT, split_command
from vwtui.bots.files import BotFiles, File, paths_in, read_files, with_imports
from vwtui.bots.launch import Rights
from vwtui.bots.python.interpreter import likeliest_venv
from vwtui.bots.students import student_of
from vwtui.bots.submission import bot_of
from vwtui.game import AnyRules, Entrant
from vwtui.shell_quoting import shell_command


def own_files(rules: AnyRules, entrant: Entrant, rights: Rights) -> BotFiles:
    """The folder of its `cd`, or else what it names: a Python file brings what it imports."""
    bot, home = str(entrant.bot), Path(entrant.folder or "").absolute()
    if bot.startswith(STUDENT):
        return bot_of(rules, student_of(Path(bot.removeprefix(STUDENT))), rights)
    files = read_files(paths_in(home)) if entrant.owns_folder else {}
    if bot.startswith(EXEC):
        words, named = _named_by_command(split_command(bot), home)
        libraries = dict(_libraries_in(home)) if entrant.owns_folder else {}
        return BotFiles(EXEC + shell_command(*words), files | named, libraries=libraries)
    file = Path(bot)
    main = file.relative_to(home).as_posix() if file.is_relative_to(home) else ""
    if main not in files:
        main, files = file.resolve().name, files | with_imports(file.resolve())
    venv = likeliest_venv(file)
    link = str(Path(main).with_name(".venv"))
    return BotFiles(main, files, libraries={link: venv} if venv else {})


def playing_from(copy: Path, bot: BotFiles, entrant: Entrant) -> Entrant:
    """The entrant whose own files are `bot`, as written to `copy`."""
    if bot.command.startswith(EXEC):
        return replace(entrant, bot=bot.command, folder=str(copy), owns_folder=True)
    if str(entrant.bot).startswith(STUDENT):
        return replace(entrant, bot=f"{STUDENT}{copy}")
    return replace(entrant, bot=str(copy / bot.command), folder=str(copy), owns_folder=True)


def _named_by_command(words: list[str], home: Path) -> tuple[list[str], dict[str, File]]:
    """Returns the command as it runs in a copy, and the files for that. Data elsewhere stays."""
    files: dict[str, File] = {}
    for place, word in enumerate(words):
        path, is_program = home / word, place == 0
        if is_program and Path(word).name == word:
            continue
        if is_program and (os.path.islink(path) or path.parent.name in ("bin", "Scripts")):
            words[0] = str(path)  # an interpreter, which works only where it is installed
        elif not Path(word).is_absolute() and ".." not in Path(word).parts:
            module = word.partition(".")[0] if words[place - 1] == "-m" else ""
            for name in filter(None, [*word.split(os.pathsep), module, module and f"{module}.py"]):
                files |= _under(home, Path(name.removesuffix("*")))
        elif os.path.isfile(path) and (is_program or path.suffix.lower() in SCRIPTS):
            files |= with_imports(path.resolve())
            words[place] = "./" * is_program + path.resolve().name
        elif os.path.exists(path):
            words[place] = str(path)
    return words, files


def _under(home: Path, name: Path) -> dict[str, File]:
    """The files that a relative path names, by their paths from `home`."""
    path = home / name
    if name.is_absolute() or ".." in name.parts or not os.path.exists(path):
        return {}
    top = name if path.is_dir() else name.parent
    files = read_files(paths_in(path)) if path.is_dir() else with_imports(path)
    return {(top / each).as_posix(): file for each, file in files.items()}


def _libraries_in(home: Path) -> Iterator[tuple[str, Path]]:
    for name in ".venv", "venv", "node_modules":
        if os.path.isdir(home / name):
            yield name, (home / name).resolve()
