"""Keeps a bot to its own files, its own processes, and its share of the machine."""

import marshal
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from vwtui.bots.confinement.runtimes import environment, runtime_paths
from vwtui.bots.scratch import scratch_folder
from vwtui.bots.streams import fill_closed_streams

MEGABYTES = 1_000
SCRATCH_MEGABYTES = 100
"""On top of the files that the bot brings."""
PROCESSES = max(64, 2 * (os.cpu_count() or 1))
THREADS = 16 * PROCESSES

# Imported by itself, the warden has cached bytecode, and loads none of our packages.
_WARDEN = f"""import sys; sys.path.append({str(Path(__file__).parent)!r})
import warden; warden.main(*sys.argv[1:])"""
_DENIAL = re.compile(
    r"Permission ?(denied|Error)|Operation not permitted|AccessDenied|EACCES|EPERM"
    r"|No such file|FileNotFound|NoSuchFile|ENOENT|ModuleNotFound|Cannot find module|ClassNotFound"
)
DENIAL_HINT = (
    "It was confined: it has only its own files and its libraries, and no network. "
    "--allow-read PATH gives every bot a file or a folder more."
)
FOLDER_HINT = " To give this bot its whole folder, put `cd FOLDER &&` before its file or command."


@dataclass(frozen=True)
class Confinement:
    scratch: Path
    """The only folder that it can change."""
    brought_bytes: int = 0
    readable: Sequence[Path] = ()
    megabytes: int = MEGABYTES

    def environment(self) -> dict[str, str]:
        return environment(self.scratch)

    @contextmanager
    def under_warden(
        self, lifeline: int, command: Sequence[str], folder: Path
    ) -> Iterator[tuple[list[str], int]]:
        """Yields the command that runs `command` confined, and a descriptor for it to inherit."""
        from vwtui.bots.confinement import kernel

        readable = [*runtime_paths(command, folder), *self.readable]
        ruleset = kernel.file_rules(readable, [self.scratch, Path(os.devnull)])
        try:
            settings = {
                "folder": str(folder),
                "scratch": str(self.scratch),
                "ruleset": ruleset,
                "seccomp_call": kernel.call_number("seccomp"),
                "seccomp_filter": kernel.call_filter(),
                "path_arguments": kernel.path_arguments(),
                "memory_bytes": self.megabytes * 10**6,
                "scratch_bytes": self.brought_bytes + SCRATCH_MEGABYTES * 10**6,
                "processes": PROCESSES,
                "threads": THREADS,
            }
            start = [sys.executable, "-I", "-S", "-c", _WARDEN, str(lifeline)]
            yield [*start, marshal.dumps(settings).hex(), *command], ruleset
        finally:
            os.close(ruleset)

    def limit_passed(self, status: int) -> str | None:
        """What the bot did, if this exit status of the warden's says that it passed a limit."""
        from vwtui.bots.confinement import warden

        return {
            warden.OVER_MEMORY: f"held more than {self.megabytes:,} MB (--memory-limit)",
            warden.OVER_PROCESSES: f"had more than {PROCESSES} processes or {THREADS:,} threads",
            warden.OVER_SCRATCH: f"wrote more than {SCRATCH_MEGABYTES} MB of files",
        }.get(status)


def shows_a_denial(error: str) -> bool:
    """A file that was not copied for the bot looks missing, so that counts too."""
    return bool(_DENIAL.search(error))


def missing_support() -> str | None:
    """What this system lacks to confine a bot, as far as that shows without trying."""
    if sys.platform != "linux":
        return "that needs Linux"
    from py_landlock import LandlockError, get_abi_version

    try:
        get_abi_version()
        from vwtui.bots.confinement.kernel import call_filter

        call_filter()
    except LandlockError as error:
        return f"that needs Linux 5.13 or later, with Landlock: {error}"
    except (RuntimeError, OSError) as error:
        return f"that needs libseccomp 2.5 or later: {error}"
    return None


@cache
def obstacle() -> str | None:
    """Why this system cannot confine a bot, found by trying. None if it can."""
    if missing := missing_support():
        return missing
    fill_closed_streams()
    lifeline, held = os.pipe()
    try:
        with (
            scratch_folder() as scratch,
            Confinement(scratch).under_warden(lifeline, ["true"], scratch) as (command, ruleset),
        ):
            tried = subprocess.run(command, pass_fds=[lifeline, ruleset], capture_output=True)
    finally:
        os.close(lifeline)
        os.close(held)
    if tried.returncode:
        return f"a trial failed: {tried.stderr.decode(errors='replace').strip()}"
    return None
