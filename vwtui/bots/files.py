"""A bot's own files as one value, which can be copied for a game, kept, or sent to a cluster."""

import ast
import hashlib
import os
import re
import stat
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple, NoReturn

from vwtui.bots.python.bot_file import MAX_BOT_BYTES
from vwtui.bots.streams import fill_closed_streams
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.grants import lies_in
from vwtui.writing import plain_write_errors

MAX_BYTES = 200_000_000
MAX_FILES = 5_000
MAX_DEPTH = 50
KEPT_MARK = ".vwtui-tournament"
"""The file by which a kept tournament's folder is known."""
CLUTTER_MARKS = ("pyvenv.cfg", KEPT_MARK)
_BLOCK_BYTES = 4_096
_CLUTTER = ("__pycache__", "__macosx", "node_modules", "thumbs.db", "desktop.ini")
_PREFIX = "vwtui-"
# This waits for its input to close. It tries twice, as a bot may be writing or locking.
_JANITOR = 'read _; rm -rf "$0" || { sleep 1; chmod -R u+rwx "$0"; rm -rf "$0"; }'


class File(NamedTuple):
    data: bytes
    executable: bool = False


Files = Mapping[str, File]
"""The keys are paths within the bot's folder, with forward slashes."""


@dataclass(frozen=True)
class BotFiles:
    command: str
    """A Python file among the files, or `exec:COMMAND`."""
    files: Files
    folder: str = ""
    """The subfolder in which the command runs."""
    libraries: Mapping[str, Path] = field(default_factory=dict)
    """Folders such as `.venv`, which a copy links to."""
    built: Files = field(default_factory=dict)
    """What was compiled from the files. It is no part of the digest."""
    remark: str = ""
    """Which file plays, where a student could have meant another."""

    @property
    def digest(self) -> str:
        """Kept tournaments know a bot's version by this, so it must never change."""
        digest = hashlib.sha256()
        for name, file in sorted(self.files.items()):
            digest.update(b"%s\0%d\0" % (os.fsencode(name), len(file.data)))
            digest.update(file.data)
        return digest.hexdigest()[:10]

    @property
    def bytes_on_disk(self) -> int:
        """An upper bound, which allows a block more for each file and for each of its folders."""
        files = {**self.files, **self.built}.items()
        return sum(len(file.data) + _BLOCK_BYTES * (1 + name.count("/")) for name, file in files)

    def write(self, folder: Path) -> None:
        """Write the files into `folder`, over any that differ, and link to the libraries."""
        for name, file in {**self.files, **self.built}.items():
            target = folder / name
            with naming(name), plain_write_errors():
                target.parent.mkdir(parents=True, exist_ok=True)
                if not (target.is_file() and target.read_bytes() == file.data):
                    target.write_bytes(file.data)
                if file.executable:
                    target.chmod(target.stat().st_mode | stat.S_IXUSR)
        for name, library in self.libraries.items():
            with suppress(OSError):  # it is there already, or this is Windows
                (folder / name).symlink_to(library, target_is_directory=True)

    def store(self, copies: Path, label: str) -> Path:
        """Writes a copy that is named after its contents, so that no later version replaces it."""
        label = re.sub(r"\W+", "-", label)[:40].strip("-") or "bot"
        self.write(copy := copies / f"{label}-{self.digest}")
        return copy


def is_clutter_name(name: str) -> bool:
    return name.startswith(".") or name.endswith("~") or name.lower() in _CLUTTER


def is_clutter(path: Path) -> bool:
    """Whether an editor, an archiver or a tool such as vwtui left `path` behind."""
    return is_clutter_name(path.name) or any(os.path.exists(path / m) for m in CLUTTER_MARKS)


def paths_in(folder: Path, *, any_link: bool = False) -> dict[str, Path]:
    """Lists a folder's files by relative path. Links that lead out of it need `any_link`."""
    found, seen = {}, 0
    for place, folders, names in os.walk(folder, onerror=refuse_unreadable):
        folders[:] = sorted(name for name in folders if not is_clutter(Path(place, name)))
        for file in (Path(place, name) for name in sorted(names) if not is_clutter_name(name)):
            if os.path.isfile(file) and (any_link or lies_in(file, folder)):
                found[file.relative_to(folder).as_posix()] = file
        seen += len(folders) + len(names)  # the folder may be a whole home, so stop early
        _check(0, seen, len(Path(place).relative_to(folder).parts))
    return found


def read_files(paths: Mapping[str, Path]) -> dict[str, File]:
    try:
        stats = {name: path.stat() for name, path in paths.items()}
        for name, each in stats.items():
            if not stat.S_ISREG(each.st_mode):  # a pipe or a device may never end
                raise UserError(f"{paths[name]} is no ordinary file")
        check_size({name: each.st_size for name, each in stats.items()})
        return {
            name: File(path.read_bytes(), bool(stats[name].st_mode & stat.S_IXUSR))
            for name, path in paths.items()
        }
    except OSError as error:
        refuse_unreadable(error)


def refuse_unreadable(error: OSError) -> NoReturn:
    raise UserError(f"cannot read {error.filename}: {error.strerror}") from None


def check_size(sizes: Mapping[str, int]) -> None:
    """Refuse too much for one bot, given each file's size by its path. Folders count as files."""
    _check(sum(sizes.values()), len(sizes), max((name.count("/") for name in sizes), default=0))
    folders = {folder for name in sizes for folder in PurePosixPath(name).parents[:-1]}
    _check(0, len(sizes) + len(folders), 0)


def _check(size: int, count: int, depth: int) -> None:
    if size > MAX_BYTES or count > MAX_FILES:
        raise UserError(f"it has over {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files")
    if depth > MAX_DEPTH:
        raise UserError(f"its folders are more than {MAX_DEPTH} deep")


def imported_modules(source: bytes) -> Iterator[str]:
    """The top-level modules that a Python file imports, found without running it."""
    try:
        tree = ast.parse(source if len(source) <= MAX_BOT_BYTES else b"")
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # its first game will say so
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
            yield node.module.partition(".")[0]


def with_imports(main: Path) -> dict[str, File]:
    """Reads a file, and the modules and packages that it imports from its own folder."""
    files: dict[str, File] = {}
    pending = [main]
    for path in pending:
        if (name := path.relative_to(main.parent).as_posix()) in files:
            continue
        files |= read_files({name: path})
        _check(sum(len(file.data) for file in files.values()), len(files), 0)
        source = files[name].data if name.lower().endswith(".py") else b""
        for module in set(imported_modules(source)) - {"vwtui"}:
            package = main.parent / module
            inside = package.rglob("*.py") if os.path.isdir(package) else ()
            pending += filter(os.path.isfile, [main.with_name(f"{module}.py"), *inside])
    return files


def named_like(names: Iterable[str], *suffixes: str) -> list[str]:
    return [name for name in names if PurePosixPath(name).suffix.lower() in suffixes]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that is deleted when this process ends, even by `kill -9`."""
    if sys.platform == "win32":
        with TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as folder:
            yield Path(folder)
        return
    fill_closed_streams()
    with naming("the temporary folder"), plain_write_errors():
        folder = mkdtemp(prefix=_PREFIX)
        janitor = subprocess.Popen(
            ["/bin/sh", "-c", f"PATH=/usr/bin:/bin:$PATH; {_JANITOR}", folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    with janitor:
        yield Path(folder).resolve()
