"""Bots as users name them (`easy`, `mybot.py`, `exec:COMMAND`), and as a save finds them again."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from vwtui import checks, grants
from vwtui.errors import UserError
from vwtui.files import expand_home
from vwtui.game import AnyBot, AnyRules, Entrant
from vwtui.grants import Grant
from vwtui.text import numbered_apart, printable, quoted, shell_command

EXEC = "exec:"
STUDENT = "student:"
SCRIPTS = (".py", ".js", ".jar", ".java", ".sh", ".rb", ".pl", ".lua")
LONGEST_NAME = 80
LONGEST_COMMAND = 10_000
# `cd FOLDER &&` also gives the bot all of that folder as its own files. `in FOLDER &&` does not.
_IN_FOLDER = re.compile(
    rf"""(?P<exec>{EXEC})?\s*(?P<verb>cd|in)\s+(?P<folder>(?:'[^']*'|"[^"]*"|\\.|[^\s&])++)"""
    r"\s*&&\s*(?P<rest>.*)",
    re.DOTALL,
)


class Rights(NamedTuple):
    """What one outside bot is allowed of the machine."""

    confined: bool = True
    readable: tuple[str, ...] = ()
    """The paths given with `--allow-read`."""
    megabytes: int | None = None


def is_student(entrant: Entrant) -> bool:
    return str(entrant.bot).startswith(STUDENT)


def split_command(bot: str) -> list[str]:
    lexer = shlex.shlex(bot.removeprefix(EXEC), posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":  # there a backslash is part of a path, and escapes nothing
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise UserError(f"cannot split the command {quoted(bot)}: {error}") from None
    if not words:
        raise UserError("exec: needs a command after it")
    # The user's shell does not expand a ~ inside an `exec:` argument, so that is done here.
    return [expand_home(word) if word.startswith("~/") else word for word in words]


def current_folder() -> str | None:
    try:
        return str(Path.cwd())
    except OSError:  # it has been deleted
        return None


def bot_entrants(
    rules: AnyRules, options: Mapping[str, Any], bots: Sequence[str]
) -> tuple[Entrant, ...]:
    """Returns the entrants of a game between bots: those that the user named, or the defaults."""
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
            name = numbered_apart(_default_name(entrant.bot or "")[:LONGEST_NAME], taken)
            taken.add(name)
            entrants[seat] = replace(entrant, name=name)
    return tuple(entrants)


def as_typed(entrant: Entrant) -> str:
    """Returns what a user would type, in any folder, to enter this bot under this name."""
    typed = bot = entrant.bot or ""
    folder, owns = entrant.folder, entrant.owns_folder
    elsewhere = folder != current_folder()
    prefix = f"{'cd' if owns else 'in'} {shell_command(folder)} && "
    if folder and bot.startswith(EXEC):
        if owns or elsewhere or _depends_on_folder(bot):
            typed = EXEC + prefix + bot.removeprefix(EXEC)
    elif folder and (owns or (elsewhere and folder == str(Path(bot).parent))):
        file = os.path.relpath(bot, folder)
        return f"{entrant.name}={prefix}{'./' * file[:1].isspace()}{file}"
    return typed if entrant.name == _default_name(bot) else f"{entrant.name}={typed}"


def _depends_on_folder(bot: str) -> bool:
    """Whether a command could mean something else in another folder."""
    program, *arguments = split_command(bot)
    paths = [word for word in arguments if not re.fullmatch(r"--?[\w-]+", word)]
    if Path(program).name != program:
        paths.append(program)
    return not paths or not all(Path(path).is_absolute() for path in paths)


def _resolve(rules: AnyRules, entrant: Entrant) -> Entrant:
    if entrant.bot is None:
        return entrant
    if entrant.bot.lower() not in rules.bots:
        grants.require(Grant.PROGRAMS)
    name, bot, folder = entrant.name, entrant.bot, entrant.folder or current_folder()
    owns_folder = entrant.owns_folder
    if "=" in bot and not bot.startswith((EXEC, STUDENT)) and not _is_file(bot):
        name, bot = (part.strip() for part in _split_name(bot))
        if not name:
            raise UserError(f"{quoted(entrant.bot)} has no name before its =")
        checks.string(name, "a bot's name", LONGEST_NAME)
    if moved := _IN_FOLDER.fullmatch(bot):
        folder = _check_folder(split_command(moved["folder"])[0])
        owns_folder = moved["verb"] == "cd"
        bot = EXEC + moved["rest"] if moved["exec"] else str(Path(folder, moved["rest"]))
    if bot.startswith(EXEC):
        checks.string(bot, "a bot's command", LONGEST_COMMAND)
        _check_program(split_command(bot)[0], folder or "")
    elif bot.startswith(STUDENT):
        path = expand_home(bot.removeprefix(STUDENT))
        if not (os.path.isfile(path) or os.path.isdir(path)):
            kind = "ordinary file" if os.path.exists(path) else "file"
            raise UserError(f"there is no {kind} or folder {quoted(path, 200)}")
        bot, folder = STUDENT + os.path.abspath(path), None  # noqa: PTH100 - a link keeps its name
        _check_python()
    elif bot.lower().endswith(".py"):
        if not _is_file(bot):
            advice = "; a command needs exec: before it" if " " in bot else ""
            raise UserError(f"there is no bot file {quoted(bot, 200)}{advice}")
        # A save may be resumed from another folder.
        bot = str(Path(expand_home(bot)).absolute())
        _check_python()
    else:
        folder = None
        try:
            bot = checks.built_in_bot(bot, f"{rules.name} bot", rules.bots)
        except UserError as error:
            if os.path.exists(expand_home(bot)):
                advice = f"for one student's folder or zip, write {STUDENT}{bot}"
                raise UserError(f"{quoted(bot, 200)} is no .py file; {advice}") from None
            raise UserError(f"{error}; or name a .py file, or exec:COMMAND") from None
    return replace(entrant, name=name, bot=bot, folder=folder, owns_folder=owns_folder)


def _check_python() -> None:
    """Refuse a wrong $VWTUI_PYTHON before the game. Most games start without this import."""
    from vwtui.bots.python.interpreter import named_python

    named_python()


def _split_name(typed: str) -> list[str]:
    """Split at the `=` before `exec:` or `student:`, as a student's name may hold one too."""
    found = re.fullmatch(rf"(.*?)=((?:{EXEC}|{STUDENT}).*)", typed, re.DOTALL)
    return list(found.groups()) if found else typed.split("=", 1)


def _check_folder(folder: str) -> str:
    if not os.path.isdir(folder):
        raise UserError(f"there is no folder {quoted(folder, 200)} to run a bot in")
    return str(Path(folder).resolve())


def find_program(program: str, folder: str) -> str | None:
    """The file that a command's first word means: a name is on the PATH, and a path in `folder`."""
    wanted = program if Path(program).name == program else str(Path(folder, program))
    found = None if "\0" in program else shutil.which(wanted)
    return found and str(Path(found).absolute())


def _check_program(program: str, folder: str) -> None:
    if find_program(program, folder):
        return
    file = str(Path(folder, program))
    if not _is_file(file):
        problem = "there is no such program"
    elif os.access(file, os.X_OK):
        problem = f"for a program in this folder, write {EXEC}./{program}"
    else:
        problem = "the file is not executable; name its interpreter before it, or use chmod +x"
    raise UserError(f"cannot start {quoted(program, 200)}: {problem}")


def _is_file(path: str) -> bool:
    return os.path.isfile(expand_home(path))


def _default_name(bot: str) -> str:
    if not bot.startswith(EXEC):
        return Path(bot.removeprefix(STUDENT)).stem or "bot"
    # In `python3 -u bots/greedy.py 3` or `java -cp out Main`, the script says more than its runner.
    words = split_command(bot)
    # Other people see the name, so it is never taken from a setting such as `--key=a.b`.
    plain = (word for word in words[1:] if " " not in word and "=" not in word)
    scripts = [word for word in plain if re.fullmatch(r"\.[^\W\d_][^\W_]*", Path(word).suffix)]
    return Path(scripts[0] if scripts else words[0]).stem or "bot"


def bot_summary(bot: type[AnyBot]) -> str:
    return (bot.__doc__ or "").strip().partition("\n")[0]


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
    """Finds the file under `folder` whose path ends most like that of `file`."""
    endings = (Path(folder, *file.parts[start:]) for start in range(1, len(file.parts)))
    return next((str(path) for path in endings if _exists(str(path))), None)


def _exists(*parts: str) -> bool:
    return os.path.exists(os.path.join(*parts))  # noqa: PTH118
