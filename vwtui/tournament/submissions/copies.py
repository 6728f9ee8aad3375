"""Copies of bots' files. Each is named after its contents, so a later version never replaces it."""

import hashlib
import os
import re
import stat
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

from vwtui.bots.python.interpreter import venv_near
from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.writing import plain_write_errors, write_whole

MAX_BYTES = 200_000_000
MAX_FILES = 5_000
MARK = ".vwtui-tournament"
"""The file by which a kept tournament's folder is known."""
_CLUTTER = ("__pycache__", "__macosx", "node_modules", "thumbs.db", "desktop.ini")

Files = Mapping[str, Path | bytes]
"""By their paths in the copy."""


def is_clutter(path: Path) -> bool:
    """What editors, archivers and tools leave behind, vwtui among them."""
    name = path.name.lower()
    if name.startswith(".") or name.endswith("~") or name in _CLUTTER:
        return True
    # Unlike `Path.exists`, this does not raise on a folder that is closed to us.
    return any(os.path.exists(path / sign) for sign in ("pyvenv.cfg", MARK))  # noqa: PTH110


def files_in(path: Path) -> Iterator[Path]:
    """The file itself, or all that the folder holds but clutter."""
    if path.is_file():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not is_clutter(Path(folder, name)))
        files = (Path(folder, name) for name in sorted(names))
        # Unlike `Path.is_file`, this does not raise in a folder that is closed to us.
        yield from (f for f in files if os.path.isfile(f) and not is_clutter(f))  # noqa: PTH113


def relative_to(folder: Path, files: Iterator[Path] | list[Path]) -> dict[str, Path]:
    return {file.relative_to(folder).as_posix(): file for file in files}


@dataclass(frozen=True)
class Copies:
    folder: Path

    @classmethod
    def in_cache(cls) -> Self:
        return cls(platformdirs.user_cache_path("vwtui", appauthor=False) / "bots")

    def add(self, label: str, files: Files) -> Path:
        """Returns the copy's folder. Any of its files that was changed since is put back."""
        _check_size([len(f) if isinstance(f, bytes) else f.stat().st_size for f in files.values()])
        contents = {name: _read(file) for name, file in sorted(files.items())}
        digest = hashlib.sha256()
        for name, data in contents.items():
            digest.update(b"%s\0%d\0" % (os.fsencode(name), len(data)))
            digest.update(data)
        label = re.sub(r"\W+", "-", label)[:40].strip("-") or "bot"
        copy = self.folder / f"{label}-{digest.hexdigest()[:10]}"
        with naming(copy), plain_write_errors():
            copy.mkdir(parents=True, exist_ok=True)
            for name, data in contents.items():
                target, source = copy / name, files[name]
                if not (target.is_file() and target.read_bytes() == data):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    write_whole(target, data)
                if isinstance(source, Path) and source.stat().st_mode & stat.S_IXUSR:
                    target.chmod(target.stat().st_mode | stat.S_IXUSR)
        return copy

    def unzip(self, archive: Path) -> Path:
        try:
            with zipfile.ZipFile(archive) as opened:
                members = [m for m in opened.infolist() if m.filename[-1:] not in "/\\"]
                _check_size([member.file_size for member in members])
                files = {_inside(member.filename): opened.read(member) for member in members}
        except UserError:
            raise
        except Exception as error:  # zipfile has many ways to say damaged, encrypted or too new
            raise UserError(f"{archive.name} cannot be unpacked: {error}") from None
        return self.add(archive.stem, files)


def lend_venv(bot: Path, copy: Path) -> None:
    """Let the copy of a Python bot run in the environment that the original would."""
    if venv := venv_near(bot):
        with suppress(OSError):
            copy.with_name(".venv").symlink_to(venv, target_is_directory=True)


def _inside(name: str) -> str:
    """An archive's path, with Windows' backslashes understood and no way out of its folder."""
    return "/".join(part for part in re.split(r"[/\\:]", name) if part.strip("."))


def _check_size(sizes: list[int]) -> None:
    if sum(sizes) > MAX_BYTES or len(sizes) > MAX_FILES:
        raise UserError(f"it has over {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files")


def _read(file: Path | bytes) -> bytes:
    try:
        return file if isinstance(file, bytes) else file.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {error.filename}: {error.strerror}") from None
