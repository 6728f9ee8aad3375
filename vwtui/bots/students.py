"""Who handed in what: a student is a file, a folder, a zip, or the files with one platform prefix.

Only the entries' names say whose they are, so nothing that a student writes can claim another's.
"""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from zipfile import ZipFile

from vwtui.bots.entrants import EXEC, LONGEST_NAME, STUDENT
from vwtui.bots.files import is_clutter, is_clutter_name, named_like, refuse_unreadable
from vwtui.text import printable
from vwtui.writing import same_file

MAIN = "bot.py"
# A platform's prefix is a `name` and an `id`. The `order` of two files says which is the later.
_CANVAS = re.compile(
    r"(?P<name>.+?)(?:_late)?(?P<id>_\d{3,})_"
    r"(?:(?P<order>\d{3,})_(?!attempt_\d{4}-)|(?=(?:text|link)\.html$))(?P<file>.*)",
    re.IGNORECASE,
)
_MOODLE = re.compile(r"(?P<name>.+?)(?P<id>_\d+)_assignsubmission_[a-z]*_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<id>[^_]+_)(?P<name>.+?)_attempt_(?P<order>\d{4}(?:-\d\d){5})_?(?P<file>.*)"
)
# Canvas numbers a name that it has seen before, and so does a student's browser.
_HANDED_IN_AGAIN = re.compile(r"(-\d+| ?\(\d+\))+(?=\.\w+$)")
_CODE = re.compile(r"\.(py|java|zip)$", re.IGNORECASE)
# These cannot play, but a student meant them to, and should hear why.
_WRONG_TYPE = re.compile(r"\.((py|java)\.\w+|ipynb|pyc|rar|7z|tar|tgz|tar\.\w+)$", re.IGNORECASE)


class Student(NamedTuple):
    name: str
    parts: tuple[tuple[str, Path], ...]
    """The student's entries in the class's folder, each with the name that it has in the bot."""

    @property
    def entry(self) -> Path:
        """One of the entries, from which `student_of` finds all the others."""
        return self.parts[0][1]


class Skipped(NamedTuple):
    entry: str
    reason: str


class _File(NamedTuple):
    """An entry with a platform's prefix."""

    order: str
    entry: Path
    name: str
    unnumbered: str
    zipped_code: set[str]
    """The names of the Python and Java files in it, if it is a zip."""

    @property
    def is_code(self) -> bool:
        return bool(self.zipped_code or named_like([self.name], ".py", ".java"))


def read_class(folder: Path, shared: Collection[str] = ()) -> tuple[list[Student], list[Skipped]]:
    """Returns a class's students and the skipped entries. `shared` is what all bots may read."""
    try:
        entries = sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
    except OSError as error:
        refuse_unreadable(error)
    groups: dict[tuple[str, str], list[Path]] = defaultdict(list)
    skipped = []
    for entry in entries:
        if reason := _reason_to_skip(entry, shared):
            skipped.append(Skipped(printable(entry.name), reason))
        else:
            groups[_owner(entry)].append(entry)
    uses, students = Counter(name for name, _ in groups), []
    for (name, whole_name), own in groups.items():
        parts = _parts(own)
        students.append(Student(name if uses[name] == 1 else _tidy(whole_name), parts))
        replaced = [entry for entry in own if entry not in [path for _, path in parts]]
        skipped += (Skipped(printable(e.name), "a later file replaces it") for e in replaced)
    return students, skipped


def student_of(entry: Path) -> Student:
    """The student who handed in this entry, whatever else is beside it."""
    if _prefixed(entry):
        for student in read_class(entry.parent)[0]:
            if _owner(student.entry) == _owner(entry):
                return student
    return Student(_owner(entry)[0], ((entry.name, entry),))


def _reason_to_skip(entry: Path, shared: Collection[str]) -> str | None:
    if is_clutter(entry):
        return "it is hidden, or a tool left it there"
    if any(same_file(entry, Path(path)) for path in shared):
        return "every bot may read it (--allow-read)"
    if os.path.isdir(entry):
        return None
    if not os.path.isfile(entry):
        return "it is a broken link, or no ordinary file"
    if _prefixed(entry) or _CODE.search(entry.name) or _WRONG_TYPE.search(entry.name):
        return None
    return "it is no bot file, folder or zip"


def _prefixed(entry: Path) -> re.Match[str] | None:
    """Matches a platform's prefix. The shortest wins, or a student's file name could fake one."""
    matches = (platform.fullmatch(entry.name) for platform in (_MOODLE, _BLACKBOARD, _CANVAS))
    return min(filter(None, matches), key=lambda match: match.start("file"), default=None)


def _owner(entry: Path) -> tuple[str, str]:
    """The student's name, and a longer one that tells two of that name apart."""
    if found := _prefixed(entry):
        return _tidy(found["name"]), found["name"] + "_" + found["id"].strip("_")
    stem = entry.name if os.path.isdir(entry) else Path(_WRONG_TYPE.sub(".py", entry.name)).stem
    return _tidy(stem), entry.name


def _parts(entries: list[Path]) -> tuple[tuple[str, Path], ...]:
    """Names a student's files without their prefix. Of two with one name, the later stays."""
    if len(entries) == 1:
        return ((entries[0].name, entries[0]),)
    files = _oldest_first(entries)
    code: dict[str, _File] = {}
    programs = [file for file in files if file.is_code]
    for file in programs:
        if {MAIN, *code} & file.zipped_code:  # it is the whole bot, handed in again
            code.clear()
        code[".zip" if file.zipped_code else file.unnumbered] = file  # only one zip is unpacked
    parts = {file.unnumbered: file.entry for file in code.values()}
    is_again = len(code) < len(programs)
    for file in (file for file in files if not file.is_code):
        parts[file.name] = file.entry  # data may be numbered on purpose, so it keeps its number too
        if is_again or file.unnumbered not in parts:
            parts[file.unnumbered] = file.entry
    return tuple(parts.items())


def code_in_zip(archive: Path) -> set[str]:
    """Returns the names of the Python and Java files in a zip."""
    with suppress(Exception), ZipFile(archive) as opened:  # unpacking it will say what is wrong
        names = named_like(opened.namelist(), ".py", ".java")
        return {PureWindowsPath(name).name for name in names}
    return set()


def _oldest_first(entries: list[Path]) -> list[_File]:
    """Sorts a student's files by age. From Blackboard, only the last attempt is taken."""
    files, attempts = [], set()
    for entry, match in ((entry, match) for entry in entries if (match := _prefixed(entry))):
        name, order = match["file"], (match.groupdict().get("order") or "").zfill(30)
        if os.path.isdir(entry) or not name or is_clutter_name(name):
            name = entry.name
        unnumbered = _HANDED_IN_AGAIN.sub("", name) if match.re is _CANVAS else name
        zipped_code = code_in_zip(entry) if name.lower().endswith(".zip") else set()
        files.append(_File(order, entry, name, unnumbered, zipped_code))
        if match.re is _BLACKBOARD and files[-1].is_code:
            attempts.add(order)
    return sorted(file for file in files if file.order >= max(attempts, default=""))


def _tidy(name: str) -> str:
    """Join the accents that macOS stores apart, and remove what would confuse `NAME=BOT`."""
    name = printable(unicodedata.normalize("NFC", name))
    for prefix in EXEC, STUDENT:
        name = name.replace(prefix, prefix.replace(":", " "))
    return name.strip()[:LONGEST_NAME].strip() or "bot"
