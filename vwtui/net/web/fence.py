"""Holds a visitor's whole process to its grants, should any code forget to ask for them.

Python reports each file, program and socket to an audit hook before it acts. That stops our own
mistakes. It is no sandbox for a stranger's code, and no visitor can run any.
"""

import errno
import mimetypes
import os
import re
import sys
from pathlib import Path
from typing import Any

from vwtui import grants
from vwtui.bots.process import python_module
from vwtui.grants import lies_in

UNFENCED = sys.platform == "win32"  # there asyncio binds sockets, and connects without a report
RISK = "this system cannot fence visitors, so a flaw in vwtui could open all your files to them"

_PROJECT = Path(__file__).parents[3]
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_LISTINGS = {"os.listdir", "os.scandir"}
# How many of each event's first arguments are paths.
_CHANGES = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.chmod", "os.truncate"), 1),
    **dict.fromkeys(("os.rename", "os.link", "os.symlink"), 2),
}
_NEVER = {"os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork", "os.forkpty"}
_NEVER |= {"socket.bind", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"}
_BUILT_IN_BOT = python_module("vwtui.bots.python.bot_main").command[1:]


def raise_fence(own_folder: Path) -> None:
    """Fence this process for the rest of its life. What is stopped raises `PermissionError`."""
    if UNFENCED:
        return
    mimetypes.knownfiles.clear()  # the system's lists, which aiohttp and Textual would read
    # A clone is on the path as a whole, and may hold the owner's files beside the program.
    libraries = [Path(entry) for entry in sys.path if not Path(entry, "pyproject.toml").exists()]
    program = [*libraries, _PROJECT / "vwtui", _PROJECT / "migrations"]

    def may_touch(path: Any, *, writing: bool) -> bool:
        if isinstance(path, int):  # a file that is open already
            return True
        path = os.fsdecode(path or ".")
        if path == os.devnull or lies_in(path, own_folder):
            return True
        return (not writing or "__pycache__" in path) and any(lies_in(path, f) for f in program)

    def allowed(event: str, arguments: tuple[Any, ...]) -> bool:
        if event == "open":
            return may_touch(arguments[0], writing=bool(arguments[2] & _WRITES))
        if event in _LISTINGS:
            return arguments[0] in sys.path or may_touch(arguments[0], writing=False)
        if event in _CHANGES:
            return all(may_touch(path, writing=True) for path in arguments[: _CHANGES[event]])
        if event == "sqlite3.connect":
            return may_touch(arguments[0], writing=True)
        if event == "subprocess.Popen":
            *start, bot = arguments[1]
            ours = start[:1] == [sys.executable] and start[-len(_BUILT_IN_BOT) :] == _BUILT_IN_BOT
            return ours and bool(re.fullmatch(r"[\w-]+", bot))
        if event == "socket.connect":
            return grants.may_reach(*arguments[1][:2])
        return event not in _NEVER

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if not allowed(event, arguments):
            raise PermissionError(errno.EACCES, "a visitor may not do that on this server")

    sys.addaudithook(check)
