"""How an outside bot is started: where its files are, or in a scratch copy of them, confined."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vwtui.bots import confinement
from vwtui.bots.entrants import EXEC, Rights, is_student, split_command
from vwtui.bots.files import BotFiles, scratch_folder
from vwtui.bots.process import Launch
from vwtui.bots.python.interpreter import bot_file_command
from vwtui.errors import UserError
from vwtui.files import expand_home
from vwtui.game import Entrant
from vwtui.grants import lies_in

# A file that was not copied for a confined bot looks missing, so that counts as a denial too.
_DENIAL = re.compile(
    r"Permission ?(denied|Error)|Operation not permitted|AccessDenied|EACCES|EPERM"
    r"|No such file|FileNotFound|NoSuchFile|ENOENT|ModuleNotFound|Cannot find module|ClassNotFound"
)
_DENIAL_HINT = (
    "It was confined: it has only its own files and its libraries, and no network. "
    "--allow-read PATH gives every bot a file or a folder more."
)
_FOLDER_HINT = " To give this bot its whole folder, put `cd FOLDER &&` before its file or command."


def in_place(bot: str, libraries: Iterable[str], folder: str | None) -> Launch:
    """Runs a bot where its files are. `libraries` are the modules that the game's bots need."""
    if bot.startswith(EXEC):
        return Launch(split_command(bot), folder)
    return Launch(bot_file_command(Path(bot).absolute(), libraries), folder)


@contextmanager
def in_scratch(bot: BotFiles, libraries: Iterable[str], rights: Rights) -> Iterator[Launch]:
    if rights.confined and (why := confinement.missing_support()):
        raise UserError(f"this system cannot confine bots ({why})")
    with scratch_folder() as scratch:
        bot.write(scratch)
        folder, readable = scratch / bot.folder, list(map(Path, rights.readable))
        for path in readable:
            with suppress(OSError):  # the bot has its own file of that name
                (folder / path.name).symlink_to(path)
        is_command = bot.command.startswith(EXEC)
        command = (
            split_command(bot.command)
            if is_command
            else bot_file_command(scratch / bot.command, libraries, is_copy=True)
        )
        if Path(command[0]).name == "java":  # Java ignores $TMPDIR
            command.insert(1, f"-Djava.io.tmpdir={scratch}")
        launch = Launch(command, str(folder), scratch)
        if rights.confined:
            readable += _named_elsewhere(launch.command) if is_command else ()
            readable += (path for path in bot.libraries.values() if path.name == "node_modules")
            megabytes = rights.megabytes or confinement.MEGABYTES
            limits = confinement.Confinement(scratch, bot.bytes_on_disk, readable, megabytes)
            launch = launch._replace(confinement=limits)
        yield launch


def explained(who: Entrant, command: str, launch: Launch, trouble: str) -> str:
    """Puts a bot's own paths back in an error from its scratch copy, and explains any denial."""
    bot = str(who.bot)
    is_named_file = Path(bot).is_absolute() and bot.endswith(command)
    original = bot.removesuffix(command) if is_named_file else ""
    told = trouble.replace(f"{launch.scratch}{os.sep}", original)
    if not (launch.confinement and _DENIAL.search(trouble)):
        return told
    return f"{told}\n{_DENIAL_HINT}{'' if who.owns_folder or is_student(who) else _FOLDER_HINT}"


def _named_elsewhere(command: Iterable[str]) -> Iterator[Path]:
    """Yields a command's absolute paths, except any that holds the home or the current folder."""
    private = expand_home("~"), os.curdir
    for word in command:
        for path in map(Path, filter(os.path.isabs, {word, *re.split("[=:]", word)})):
            if not any(lies_in(place, path) for place in private):
                yield path
