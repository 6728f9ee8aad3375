"""The one way to leave a test out on Windows, and the reasons that many tests share."""

import pkgutil
import sys
from importlib import import_module

import pytest

WINDOWS = sys.platform == "win32"
POSIX_MODULES = ("confinement.kernel", "confinement.warden", "internals.terminal")

NO_CONFINEMENT = "only Linux confines bots"
NO_DASK = "under Wine, Dask waits for ever for the coarse clock of Windows"
NO_FILE_LIMIT = "Windows has no limit on the size of a process's files"
NO_FORK = "Windows cannot fork"
NO_LINKS = "symbolic links need a privilege on Windows, and Wine makes none"
NO_MODES = "Windows has no permission bits and no numbered owners"
NO_PTY = "Windows has no POSIX terminal"
NO_SUCH_NAME = "Windows allows no file of this name"
NO_SHELL = "Windows has no POSIX shell"
NO_SIGNALS = "on Windows, a process cannot send this signal to another"


def skip_on_windows(reason, when=True):
    """Call it in a test, in a helper, or above a module's imports."""
    __tracebackhide__ = True  # so that the report names the caller
    if WINDOWS and when:
        pytest.skip(reason, allow_module_level=True)


def import_all(package):
    """Imports every module under `package` that this system can import."""
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.endswith(("__main__", *POSIX_MODULES * WINDOWS)):
            import_module(module.name)
