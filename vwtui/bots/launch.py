"""How an outside bot is started: where its files are, or in a scratch copy of them, confined."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from vwtui.bots import confinement
from vwtui.bots.entrants import EXEC, split_command
from vwtui.bots.files import BotFiles
from vwtui.bots.process import Launch
from vwtui.bots.python.interpreter import bot_file_command
from vwtui.bots.scratch import scratch_folder
from vwtui.errors import UserError
from vwtui.files import expand_home
from vwtui.grants import lies_in


class Rights(NamedTuple):
    confined: bool = True
    readable: tuple[str, ...] = ()
    """What `--allow-read` names."""
    megabytes: int | None = None


def in_place(bot: str, libraries: Iterable[str], folder: str | None) -> Launch:
    """`libraries` are the modules that the game's bots need."""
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
        if Path(command[0]).name == "java":  # it does not heed $TMPDIR
            command.insert(1, f"-Djava.io.tmpdir={scratch}")
        launch = Launch(command, str(folder), scratch)
        if rights.confined:
            readable += _named_elsewhere(launch.command) if is_command else ()
            readable += (path for path in bot.libraries.values() if path.name == "node_modules")
            megabytes = rights.megabytes or confinement.MEGABYTES
            limits = confinement.Confinement(scratch, bot.bytes_on_disk, readable, megabytes)
            launch = launch._replace(confinement=limits)
        yield launch


def _named_elsewhere(command: Iterable[str]) -> Iterator[Path]:
    """The whole paths in a command, but for folders that hold the user's home or current one."""
    private = expand_home("~"), os.curdir
    for word in command:
        for path in map(Path, filter(os.path.isabs, {word, *re.split("[=:]", word)})):
            if not any(lies_in(place, path) for place in private):
                yield path
