"""The one place that says what the player at the screen may do to this machine.

A command or a script has its user's rights. An app has none until it is given them. Screens ask
`allows` so as not to offer what would fail. The code that starts a program, takes a path or opens
a socket calls `require`, so a screen that forgets to ask is still safe.
"""

import os
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from vwtui.errors import UserError

_PACKAGE = Path(__file__).parent


class Grant(Enum):
    PROGRAMS = "run programs or bot files"
    PATHS = "name files or folders"
    NETWORK = "open connections"


class Grants(NamedTuple):
    granted: frozenset[Grant] = frozenset()
    own_folder: Path | None = None
    """Where this player's saves, settings and maps are. Its files need no `PATHS`."""
    own_host: tuple[str, int] | None = None
    """The address and port of the game that this player came to. It needs no `NETWORK`."""
    database_bytes: int | None = None
    """How large this player's database may grow, if there is a limit."""


NOTHING, EVERYTHING = Grants(), Grants(frozenset(Grant))
_held = EVERYTHING


class Denied(UserError):
    """The player lacks a grant."""


def hold(grants: Grants) -> None:
    """From now on the whole process, with all its threads, has only these grants."""
    global _held
    _held = grants


def allows(grant: Grant) -> bool:
    return grant in _held.granted


def require(grant: Grant) -> None:
    if not allows(grant):
        raise Denied(f"a visitor may not {grant.value} on this server")


def require_path(path: str | Path, *, writing: bool = False) -> None:
    """Call it before looking at `path`, so that no message tells whether a file exists."""
    if allows(Grant.PATHS):
        return
    folders = [_held.own_folder, None if writing else _PACKAGE]
    if not any(folder and lies_in(path, folder) for folder in folders):
        require(Grant.PATHS)


def shown_path(path: Path) -> Path:
    """Returns the path to show. A visitor sees only the name, and not where the server keeps it."""
    return path if allows(Grant.PATHS) else Path(path.name)


def may_reach(host: str, port: int) -> bool:
    return allows(Grant.NETWORK) or (host, port) == _held.own_host


def database_bytes() -> int | None:
    return _held.database_bytes


def lies_in(path: str | Path, folder: str | Path) -> bool:
    """Whether `path` is inside `folder`, after following `..` and symbolic links."""
    try:
        return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
    except ValueError:  # the path holds a null character
        return False
