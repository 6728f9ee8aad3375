"""What a save may be called."""

import re
import unicodedata

from vwtui.errors import UserError

LONGEST_NAME = 100


class NameInUse(UserError):
    """Another save has this name. Ask the user, then try again with `replace=True`."""


class NoSuchName(UserError):
    """No save, or no campaign, is called that."""


def check_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed).strip()
    if not name:
        raise UserError("a name cannot be empty")
    if len(name) > LONGEST_NAME:
        raise UserError(f"a name can have at most {LONGEST_NAME} characters, not {len(name)}")
    if re.search("[\0\ud800-\udfff]", name):
        raise UserError("that name holds bytes that are not text")
    return name


def fresh(name: str, taken: set[str]) -> str:
    """`name`, with a number if it is taken."""
    return numbered(name, taken) if name in taken else name


def numbered(name: str, taken: set[str]) -> str:
    """`name` with a number above those in use: `virus-1`, `virus-2`, and `mine-2` for `mine`."""
    stem = stem_of(name)
    pattern = re.compile(rf"{re.escape(stem)}(?:-(\d{{1,7}}))?")
    used = [int(found[1] or 1) for other in taken if (found := pattern.fullmatch(other))]
    number = max(used, default=0) + 1
    while f"{stem}-{number}" in taken:
        number += 1
    return f"{stem}-{number}"


def stem_of(name: str) -> str:
    return re.sub(r"-\d{1,7}$", "", name)[: LONGEST_NAME - 9]
