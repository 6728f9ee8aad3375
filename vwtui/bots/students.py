"""Who handed in what: a student is a file, a folder, a zip, or the files with one platform prefix.

Only the entries' names decide it, so nothing that one student writes can claim another's files.
"""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from zipfile import ZipFile

from vwtui.bots.entrants import EXEC, LONGEST_NAME, STUDENT
from vwtui.bots.files import is_clutter, is_clutter_name
from vwtui.errors import UserError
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
    r"(?P<id>.+?_)(?P<name>[^_]+)_attempt_(?P<order>\d{4}(?:-\d\d){5})_?(?P<file>.*)"
)
_HANDED_IN_AGAIN = re.compile(r"-\d+(?=\.\w+$)")  # Canvas numbers a name that it has seen before
_CODE = re.compile(r"\.(py|java|zip)$", re.IGNORECASE)
# These cannot play, but a student meant them to, and should hear why.
_WRONG_TYPE = re.compile(r"\.((py|java)\.\w+|ipynb|pyc|rar|7z|tar|tgz|tar\.\w+)$", re.IGNORECASE)


class Student(NamedTuple):
    name: str
    parts: tuple[tuple[str, Path], ...]
    """Entries of the class's folder, each with its name in the bot. A folder gives its contents."""

    @property
    def entry(self) -> Path:
        """Any one of its entries stands for the student."""
        return self.parts[0][1]


class Skipped(NamedTuple):
    entry: str
    reason: str


def read_class(folder: Path, shared: Collection[str] = ()) -> tuple[list[Student], list[Skipped]]:
    """Each entry is part of one student, or is skipped. `shared` is what every bot may read."""
    try:
        entries = sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
    except OSError as error:
        raise UserError(f"cannot read {error.filename}: {error.strerror}") from None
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
    """The shortest prefix, since a student could give a file a name that looks like another."""
    matches = (platform.fullmatch(entry.name) for platform in (_MOODLE, _BLACKBOARD, _CANVAS))
    return min(filter(None, matches), key=lambda match: match.start("file"), default=None)


def _owner(entry: Path) -> tuple[str, str]:
    """The student's name, and a longer one that tells two of that name apart."""
    if found := _prefixed(entry):
        return _tidy(found["name"]), found["name"] + "_" + found["id"].strip("_")
    stem = entry.name if os.path.isdir(entry) else Path(_WRONG_TYPE.sub(".py", entry.name)).stem
    return _tidy(stem), entry.name


def _parts(entries: list[Path]) -> tuple[tuple[str, Path], ...]:
    """A student's files lose their prefix, and of two with one name the later stays."""
    if len(entries) == 1:
        return ((entries[0].name, entries[0]),)
    code: dict[str, tuple[str, Path]] = {}
    data: dict[str, Path] = {}
    files = list(_oldest_first(entries))
    for entry, _, unnumbered in files:
        if unnumbered.lower().endswith(".zip"):
            if {MAIN, *code} & _names_in_zip(entry):  # it is the whole bot, handed in again
                code.clear()
            code[".zip"] = unnumbered, entry  # a bot is unpacked from only one
        elif _CODE.search(unnumbered):
            code[unnumbered] = unnumbered, entry
    is_again = len(code) < sum(bool(_CODE.search(name)) for _, name, _ in files)
    for entry, name, unnumbered in files:
        if not _CODE.search(name):  # data may be numbered on purpose, so it keeps its number too
            data[name] = entry
            if is_again or unnumbered not in data:
                data[unnumbered] = entry
    return (*code.values(), *data.items())


def _names_in_zip(archive: Path) -> set[str]:
    with suppress(Exception), ZipFile(archive) as opened:  # unpacking it will say what is wrong
        return {PureWindowsPath(name).name for name in opened.namelist()}
    return set()


def _oldest_first(entries: list[Path]) -> Iterable[tuple[Path, str, str]]:
    """Each entry, its name after the prefix, and that name without Canvas's number."""
    found = [(match, entry) for entry in entries if (match := _prefixed(entry))]
    for match, entry in sorted(
        found, key=lambda pair: (pair[0].groupdict().get("order") or "").zfill(30)
    ):
        name = match["file"]
        if os.path.isdir(entry) or not name or is_clutter_name(name):
            name = entry.name
        yield entry, name, _HANDED_IN_AGAIN.sub("", name) if match.re is _CANVAS else name


def _tidy(name: str) -> str:
    """macOS stores an accent apart from its letter. `exec:` would not survive `NAME=BOT`."""
    name = printable(unicodedata.normalize("NFC", name))
    for prefix in EXEC, STUDENT:
        name = name.replace(prefix, prefix.replace(":", " "))
    return name.strip()[:LONGEST_NAME].strip() or "bot"
