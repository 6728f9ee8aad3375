"""Finds each student's bot in a folder of submissions, in whichever shape it was handed in."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from pathlib import Path

from vwtui.bots.entrants import EXEC, LONGEST_NAME, in_folder
from vwtui.errors import UserError
from vwtui.files import expand_home
from vwtui.game import AnyRules
from vwtui.text import numbered_apart, printable, quoted
from vwtui.tournament.standings import SetAside
from vwtui.tournament.submissions.copies import (
    Copies,
    files_in,
    is_clutter,
    lend_venv,
    relative_to,
)
from vwtui.tournament.submissions.java import java_command, kit_of
from vwtui.tournament.submissions.sources import files_needed, is_java, looks_like_a_bot

_MAIN = "bot.py"
_MISSHAPEN = re.compile(r"\.(py|java)\.\w+$|\.(ipynb|pyc|rar|7z|tar|tgz|tar\.\w+)$", re.IGNORECASE)
# What Moodle and Canvas add to a student's name in a download of all submissions.
_PLATFORM_ENDING = re.compile(r"_\d+_assignsubmission_\w*$|(_LATE)?_\d{3,}_\d{3,}_.*")
_MOST_LISTED = 5


@dataclass
class Intake:
    bots: list[str] = field(default_factory=list)
    """As they would be typed one by one."""
    set_aside: list[SetAside] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files that are neither a bot nor used by one."""
    had_folders: bool = False


def open_folders(rules: AnyRules, bots: Sequence[str], keep: Copies | None = None) -> Intake:
    """Put the submissions in each folder in its place. With `keep`, they play from copies there."""
    intake, reader, taken = Intake(), _Reader(rules, keep), set[str]()
    for bot in bots:
        folder = Path(expand_home(bot))
        # Unlike `Path.is_dir`, this does not raise on a long command.
        if bot.strip().lower() in ("", *rules.bots) or not os.path.isdir(folder):  # noqa: PTH112
            intake.bots.append(bot)
            continue
        intake.had_folders = True
        try:
            entries = reader.entries(folder.resolve(), intake.skipped)
        except OSError as error:
            raise UserError(f"cannot read {error.filename}: {error.strerror}") from None
        if not entries:
            raise UserError(f"{quoted(bot, 200)} holds no bots, such as NAME.py or NAME/{_MAIN}")
        names = _names(entries, taken)
        with ThreadPool(os.cpu_count()) as pool:  # compiling takes a second or so each
            for found in pool.starmap(reader.enter, zip(names, entries, strict=True)):
                if isinstance(found, SetAside):
                    intake.set_aside.append(found)
                else:
                    intake.bots.append(found)
    return intake


def _names(entries: list[Path], taken: set[str]) -> list[str]:
    """The students' names. Where two entries would share one, each has its whole file name."""
    stems = [
        e.name if e.is_dir() else _MISSHAPEN.sub(".py", e.name).rpartition(".")[0] for e in entries
    ]
    students = [_tidy(_PLATFORM_ENDING.sub("", stem) or stem) for stem in stems]
    uses, names = Counter(students), []
    for entry, student in zip(entries, students, strict=True):
        name = student if uses[student] == 1 else _tidy(entry.name)
        if name in taken:
            name = numbered_apart(name[: LONGEST_NAME - 5], taken)
        taken.add(name)
        names.append(name)
    return names


def _tidy(name: str) -> str:
    """macOS stores an accent apart from its letter. `exec:` would not survive `NAME=BOT`."""
    name = printable(unicodedata.normalize("NFC", name))
    return name.replace(EXEC, "exec ").strip()[:LONGEST_NAME].strip() or "bot"


class _Reader:
    def __init__(self, rules: AnyRules, keep: Copies | None) -> None:
        self._keep = keep
        self._copies = keep or Copies.in_cache()
        self._kit = rules.java_starter and kit_of(rules.java_starter)
        self._starter = rules.java_starter

    def entries(self, folder: Path, skipped: list[Path]) -> list[Path]:
        """The files and folders that are each one student's. `folder` may itself be one."""
        paths = [path for path in folder.iterdir() if not is_clutter(path)]
        paths.sort(key=lambda path: (path.name.casefold(), path.name))
        loose = [path for path in paths if self._is_source(path)]
        used = {file for main in loose for file in files_needed(main)[1:]}
        entries = []
        for path in paths:
            files = list(files_in(path))
            if any(self._is_source(file) and looks_like_a_bot(file) for file in files):
                entries.append(path)
            elif used.intersection(files) or (files and all(map(_is_jar, files))):
                continue
            elif path.is_dir() or path in loose or _is_zip(path) or _MISSHAPEN.search(path.name):
                entries.append(path)
            else:
                skipped.append(path)
        own = [entry.name.lower() for entry in entries if entry not in used and not _is_test(entry)]
        return [folder] if own == [_MAIN] else entries

    def enter(self, name: str, entry: Path) -> str | SetAside:
        try:
            return f"{name}={self._bot(name, entry)}"
        except UserError as error:
            return SetAside(name, str(error))
        except OSError as error:
            return SetAside(name, f"cannot use {error.filename}: {error.strerror}")

    def _bot(self, name: str, entry: Path) -> str:
        if self._is_source(entry):
            root, main, files = entry.parent, entry, files_needed(entry)
            jars = [*root.glob("*.jar"), *root.glob("lib/*.jar")]
        else:
            root, files = entry, list(files_in(entry))
            if len(zips := list(filter(_is_zip, files))) == 1 and not self._sources(files):
                root = Copies.in_cache().unzip(zips[0])
                files = list(files_in(root))
            main, jars = self._main(root, files), list(filter(_is_jar, files))
        if self._kit and is_java(main):
            needed = files_needed(main)
            others = filter(is_java, self._sources(files))
            code = [main, *(f for f in others if f in needed or not _stands_alone(f))]
            data = [f for f in files if f.suffix.lower() not in (".java", ".class", ".jar")]
            return java_command(
                name, self._kit, code, relative_to(root, data), sorted(jars), self._copies
            )
        if self._keep:
            copy = self._keep.add(name, relative_to(root, files)) / main.relative_to(root)
            lend_venv(main, copy)
            main = copy
        return in_folder(main)

    def _is_source(self, path: Path) -> bool:
        known = path.suffix.lower() == ".py" or bool(self._kit and is_java(path))
        return known and path.is_file()

    def _sources(self, files: list[Path]) -> list[Path]:
        """Leaves out what `bots new --java` wrote: its kit is ours to supply."""
        kit = self._kit.name if self._kit else None
        return [
            f for f in files if self._is_source(f) and not (is_java(f) and f.parent.name == kit)
        ]

    def _main(self, root: Path, files: list[Path]) -> Path:
        """The file to play, from among one student's."""
        sources = self._sources(files)
        if not sources:
            if root.is_file():
                raise UserError(f"{root.name} is not a bot; hand in a .py file, a folder or a .zip")
            if not os.access(root, os.R_OK | os.X_OK):
                raise UserError(f"cannot read {root}: Permission denied")
            held = f"only {_listed(root, files)}" if files else "nothing"
            raise UserError(f"there is no {_MAIN}: it holds {held}")
        used = {file for main in sources for file in files_needed(main)[1:]}
        shallowest = min((len(f.parts) for f in sources if f.name.lower() == _MAIN), default=0)
        for likely in (
            lambda file: file.name.lower() == _MAIN and len(file.parts) == shallowest,
            lambda file: not _is_test(file),
            looks_like_a_bot,
            lambda file: file not in used,
            lambda file: not self._is_untouched_starter(file),
        ):
            sources = list(filter(likely, sources)) or sources
        if len(sources) > 1:
            advice = "keep one" if is_java(sources[0]) else f"name the one that plays {_MAIN}"
            raise UserError(f"it could be any of {_listed(root, sources)}; {advice}")
        return sources[0]

    def _is_untouched_starter(self, file: Path) -> bool:
        originals = self._starter.glob("*/*.java") if self._starter else ()
        return any(file.read_bytes() == original.read_bytes() for original in originals)


def _stands_alone(path: Path) -> bool:
    return looks_like_a_bot(path) or _is_test(path)


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _is_jar(path: Path) -> bool:
    return path.suffix.lower() == ".jar"


def _is_test(path: Path) -> bool:
    return bool(re.fullmatch(r"test_.*|.*(_test|Test)|tests?|conftest", path.stem))


def _listed(root: Path, files: list[Path]) -> str:
    names = list(relative_to(root, files))
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more
