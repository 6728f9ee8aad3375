"""The one place that writes users' files: whole or not at all, and never over a database."""

import codecs
import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from vwtui import grants
from vwtui.errors import UserError
from vwtui.files import text_of
from vwtui.text import printable, quoted

_SQLITE_HEADER = b"SQLite format 3\0"
_SQLITE_COMPANIONS = ("-journal", "-wal", "-shm")
_LONGEST_STEM_BYTES = 200  # most systems allow 255, and a number and a suffix may follow
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|com[¹²³]|lpt[¹²³])", re.IGNORECASE)


class FileInTheWay(UserError):
    """The file exists. Ask the user, then try again with `overwrite=True`."""


@contextmanager
def plain_write_errors() -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise FileInTheWay("the file already exists") from None
    except (OSError, ValueError) as error:
        if os.path.isdir(getattr(error, "filename", None) or ""):  # Windows says "denied"
            raise UserError("cannot write it: it is a folder, not a file") from None
        raise UserError(f"cannot write it: {getattr(error, 'strerror', None) or error}") from None


def file_name_for(name: str) -> str:
    """A stem that is legal and visible on every system. Different names may give the same one."""
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" or c == "_" else " " for c in name)
    stem = "-".join(unicodedata.normalize("NFC", letters).split())
    stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore") or "untitled"
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem


def check_new_name(folder: Path, name: str) -> None:
    """Refuse a file's or a folder's name that is hidden, or that some system could not keep."""
    if re.search(r'[/\\:*?"<>|]|^\.|[. ]$', name) or printable(name) != name:
        raise UserError("a file's name has no dot at either end, and none of /\\:*?\"<>|")
    if _WINDOWS_DEVICE.fullmatch(name.partition(".")[0].rstrip()):
        raise UserError(f"on Windows, {quoted(name)} is the name of a device")
    if len(name.encode()) > _LONGEST_STEM_BYTES:
        raise UserError(f"a file's name has at most {_LONGEST_STEM_BYTES} bytes")
    if (twin := namesake(folder / name)) and twin.name != name:
        raise UserError(f"some systems cannot tell {quoted(name)} from {quoted(twin.name)}")


def folded(name: str) -> str:
    """A name as Windows and macOS compare it: in any case, however its accents are stored."""
    return unicodedata.normalize("NFC", name).casefold()


def namesake(path: Path) -> Path | None:
    """The file that has this name in any letter case, as Windows and macOS would find it."""
    wanted = folded(path.name)
    with suppress(OSError, ValueError):
        return next((file for file in path.parent.iterdir() if folded(file.name) == wanted), None)
    return None


def same_file(one: Path, other: Path) -> bool:
    """Compares through symbolic and hard links, and works for a file that does not exist yet."""
    with suppress(OSError, ValueError):
        return os.path.realpath(one) == os.path.realpath(other) or one.samefile(other)
    return False


def refuse_database(path: Path, database: Path) -> None:
    """Raise if `path` is `database`, a file that SQLite keeps beside it, or any other database."""
    grants.require_path(path, writing=True)
    real = os.path.realpath(database)
    if any(same_file(path, Path(real + suffix)) for suffix in ("", *_SQLITE_COMPANIONS)):
        raise UserError("that is the database of saves itself; name another file")
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                    raise UserError("that is a database; name another file")


def is_stream(path: Path) -> bool:
    """Whether `path` is a pipe, a device or our own output, which cannot be replaced or read."""
    return _own_descriptor(path) is not None or (path.exists() and not path.is_file())


def _own_descriptor(path: Path) -> int | None:
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _open_stream(path: Path) -> BinaryIO:
    # Opening /dev/stdout anew would start again at the top of a file that it is redirected to.
    descriptor = _own_descriptor(path)
    return open(descriptor or path, "wb", closefd=not descriptor)


def write_whole(path: Path, data: bytes, *, overwrite: bool = True) -> None:
    """Write a file, or leave it as it was on failure. Use it under `naming(path)`."""
    with plain_write_errors(), replacing(path, overwrite=overwrite) as file:
        file.write(data)


@contextmanager
def replacing(path: Path, *, overwrite: bool = True) -> Iterator[BinaryIO]:
    """Yields a temporary file that replaces `path` if no error occurs. Raises `OSError`."""
    grants.require_path(path, writing=True)
    if is_stream(path):
        with _open_stream(path) as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    unfinished = target.with_name(f".vwtui-{os.urandom(6).hex()}.part")
    try:
        with unfinished.open("xb") as file:
            with suppress(FileNotFoundError):
                _keep_permissions(target, unfinished)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if overwrite:
            unfinished.replace(target)
        else:
            _move_unless_taken(unfinished, target)
    finally:
        unfinished.unlink(missing_ok=True)


def _keep_permissions(old: Path, new: Path) -> None:
    mode = stat.S_IMODE(old.stat().st_mode)
    if not os.access(old, os.W_OK):
        raise UserError("cannot write it: it is read-only")
    with suppress(OSError):  # most memory sticks have no permissions
        new.chmod(mode)


def _move_unless_taken(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)  # unlike a rename, this fails on a name that is taken
    except OSError:  # it is taken, or the file system has no links, as on most memory sticks
        if target.exists():
            raise FileExistsError from None
        source.rename(target)


def encode_like(old: bytes, text: str) -> bytes:
    """Encode `text` as UTF-8, with the byte-order mark and the line ends of `old`."""
    encoding = "utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8"
    return text.replace("\n", _line_end_of(old)).encode(encoding, "replace")


def _line_end_of(data: bytes) -> str:
    return next((end for end in ("\r\n", "\n", "\r") if end.encode() in data), "\n")


class TextLog:
    """A UTF-8 file to append to, with its own line ends. Use it under `naming(path)`."""

    def __init__(self, path: Path) -> None:
        grants.require_path(path, writing=True)
        self.path = path
        old = b""
        with plain_write_errors(), suppress(FileNotFoundError):
            old = b"" if is_stream(path) else path.read_bytes()
        text_of(old)  # a file in another encoding is refused
        self._line_end = _line_end_of(old)

    def append(self, text: str) -> None:
        """Add `text` on a new line, whole or not at all."""
        from filelock import lock_descriptor  # too slow to import before the first frame

        data = text.replace("\n", self._line_end).encode()
        with plain_write_errors():
            if is_stream(self.path):
                with _open_stream(self.path) as stream:
                    stream.write(data)
                return
            with self.path.open("a+b", buffering=0) as file:
                # The lock lasts until the file is closed. Without it, undoing a failed write
                # could cut off what another program has added.
                with suppress(OSError):  # some network file systems have no locks
                    lock_descriptor(file.fileno())
                size = file.seek(0, os.SEEK_END)
                file.seek(max(0, size - 1))
                if file.read() not in (b"", b"\n", b"\r"):
                    data = self._line_end.encode() + data
                try:
                    while data:
                        data = data[file.write(data) :]
                except BaseException:
                    file.truncate(size)
                    raise
