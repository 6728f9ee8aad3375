"""Who handed in what: a student is a file, a folder, a zip, or the files with one platform prefix.

Only the entries' names decide it, so nothing that one student writes can claim another's files.
"""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from vwtui.bots.entrants import EXEC, LONGEST_NAME, STUDENT
from vwtui.bots.files import is_clutter, is_clutter_name
from vwtui.errors import UserError
from vwtui.text import printable
from vwtui.writing import same_file

_CANVAS = re.compile(
    r"(?P<name>.+?)(?:_late)?(?P<id>_\d{3,})_(?:(?P<order>\d{3,})_|(?=(?:text|link)\.html$))"
    r"(?P<file>.*)",
    re.IGNORECASE,
)
_MOODLE = re.compile(r"(?P<name>.+?)(?P<id>_\d+)_assignsubmission_[a-z]*_?(?P<order>)(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<id>.+_)(?P<name>[^_]+)_attempt_(?P<order>\d{4}(?:-\d\d){5})_?(?P<file>.*)"
)
_HANDED_IN_AGAIN = re.compile(r"-\d+(?=\.\w+$)")  # Canvas numbers a name that it has seen before
_CODE = re.compile(r"\.(py|java|zip)$", re.IGNORECASE)
# These cannot play, but a student meant them to, and should hear why.
_MISSHAPEN = re.compile(r"\.((py|java)\.\w+|ipynb|pyc|rar|7z|tar|tgz|tar\.\w+)$", re.IGNORECASE)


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
    if _prefixed(entry) or _CODE.search(entry.name) or _MISSHAPEN.search(entry.name):
        return None
    return "it is no bot file, folder or zip"


def _prefixed(entry: Path) -> re.Match[str] | None:
    matches = (platform.fullmatch(entry.name) for platform in (_MOODLE, _BLACKBOARD, _CANVAS))
    return next(filter(None, matches), None)


def _owner(entry: Path) -> tuple[str, str]:
    """The student's name, and a longer one that tells two of that name apart."""
    if found := _prefixed(entry):
        return _tidy(found["name"]), "".join(sorted(found.group("name", "id"), key=entry.name.find))
    stem = entry.name if os.path.isdir(entry) else Path(_MISSHAPEN.sub(".py", entry.name)).stem
    return _tidy(stem), entry.name


def _parts(entries: list[Path]) -> tuple[tuple[str, Path], ...]:
    """A student's files lose their prefix, and of two with one name the later stays."""
    if len(entries) == 1:
        return ((entries[0].name, entries[0]),)
    parts: dict[str, tuple[str, Path]] = {}
    for entry, name, unnumbered in _oldest_first(entries):
        if _CODE.search(name):
            is_zip = name.lower().endswith(".zip")  # a bot is unpacked from only one
            parts[".zip" if is_zip else unnumbered] = unnumbered, entry
        else:  # data may be numbered on purpose, so it answers to both names
            parts[name] = name, entry
            parts.setdefault(unnumbered, (unnumbered, entry))
    return tuple(parts.values())


def _oldest_first(entries: list[Path]) -> Iterable[tuple[Path, str, str]]:
    """Each entry, its name after the prefix, and that name without Canvas's number."""
    found = [(match, entry) for entry in entries if (match := _prefixed(entry))]
    for match, entry in sorted(found, key=lambda pair: (pair[0]["order"] or "").zfill(30)):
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
