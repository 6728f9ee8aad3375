"""Files that a command is asked to write. They are checked before the work that would fill them."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from vwtui.bots.entrants import EXEC, STUDENT, split_command
from vwtui.bots.streams import TO_STDERR
from vwtui.cli.database import database_path, open_database
from vwtui.cli.options import FILE, bot_limits
from vwtui.cli.printing import confirmed
from vwtui.errors import UserError
from vwtui.files import expand_home, naming
from vwtui.live.autosave import MakeWriter, new_save
from vwtui.match.setup import Setup
from vwtui.text import quoted
from vwtui.writing import TextLog, is_stream, plain_write_errors, refuse_database, same_file

_SOURCE_SUFFIXES = (".py", ".java", ".js", ".sh", ".toml")
# How the files that vwtui reads or writes begin, and the one flag that may write each.
_KNOWN_FILES = (
    (r'\{.*"vwtui-export"', "an exported save", None),
    (r'\{\s*"(edges|nodes)"', "a graph", None),
    (r"#\s*run\s+at\b", "a results log", "--log"),
    (r'\{"type":"start"', "a trace", "--trace"),
    (r'\{"(round|format)":', "part of a kept tournament", "--keep"),
    (r"rank,bot,", "a table of standings", "--csv"),
    (r"number,seed,", "a table of games", "--games-csv"),
)


def output_option(flag: str, help: str) -> Callable[[Any], Any]:
    return click.option(flag, type=FILE, metavar="FILE", help=help)


def check_outputs(
    setup: Setup, options: Mapping[str, Any], outputs: Mapping[str, Path | None] = {}
) -> None:
    """Refuse a file that cannot be written, or that is in use for something else.

    `outputs` maps each flag to its file. The file for `--bot-log` is always checked as well.
    """
    if (bot_log := bot_limits().log_file) not in (None, TO_STDERR):
        outputs = {"--bot-log": Path(str(bot_log)), **outputs}
    in_use = list(_inputs(setup, options)) if any(outputs.values()) else []
    for flag, path in outputs.items():
        if path is None:
            continue
        with naming(f"{flag} {path}"), plain_write_errors():
            refuse_database(path, database_path())
            if is_stream(path) and not path.is_dir():
                continue
            for purpose, other in in_use:
                if same_file(path, other):
                    raise UserError(f"that is {purpose}; name another file")
            if kind := _other_kind_of_file(path, flag):
                raise UserError(f"that is {kind}; name another file, or delete it first")
            _try_writing(path)
            if flag == "--bot-log":
                TextLog(path)  # once the game runs, a log that cannot be added to is passed over
        in_use.append((f"also the file for {flag}", path))


def _inputs(setup: Setup, options: Mapping[str, Any]) -> Iterator[tuple[str, Path]]:
    for entrant in setup.entrants:
        bot = str(entrant.bot) if entrant.bot in setup.outside_bots else ""
        for word in split_command(bot) if bot.startswith(EXEC) else [bot.removeprefix(STUDENT)]:
            file = Path(entrant.folder or "", word)
            if os.path.isfile(file):
                yield "a bot's own file", file
    for option in setup.rules.options:
        if option.kind == "path" and options.get(option.name):
            path = Path(expand_home(options[option.name]))
            for file in path.iterdir() if path.is_dir() else [path]:
                yield f"read by --{option.name}", file


def _other_kind_of_file(path: Path, flag: str) -> str | None:
    """What the file holds, if it is plainly not for this flag to replace or add to."""
    if not path.is_file():
        return None
    if path.resolve().suffix.lower() in _SOURCE_SUFFIXES:
        return "a program or a map"
    with path.open("rb") as file:
        start = file.read(400).replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    for pattern, kind, own_flag in _KNOWN_FILES:
        if flag != own_flag and re.match(pattern, start, re.IGNORECASE | re.DOTALL):
            return kind
    return None


def _try_writing(path: Path) -> None:
    existed = path.exists() or path.is_symlink()
    path.open("a").close()
    if not existed:
        path.unlink()


def save_named(setup: Setup, name: str | None) -> MakeWriter:
    """Prepare a new save. A bad name is refused now, and the user is asked about one in use."""
    replace = name is not None and may_replace(name)
    return new_save(database_path(), setup, name, replace=replace)


def may_replace(name: str) -> bool:
    from vwtui.store.database import StoreError
    from vwtui.store.rated import protect_name
    from vwtui.store.saves import is_taken

    try:
        if not is_taken(database := open_database(), name):
            return False
        with database.reading() as session:
            protect_name(session, name)
    except StoreError:
        return False  # the game is still worth playing, and its first save reports this
    in_use = f"there is already a save named {quoted(name, 110)}"
    if not confirmed(in_use, "Replace it?"):
        raise UserError(f"{in_use}; resume it, delete it, or choose another name")
    return True
