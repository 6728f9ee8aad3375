"""A temporary folder that goes when its maker does, even after `kill -9`."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from vwtui.bots.streams import fill_closed_streams
from vwtui.files import naming
from vwtui.writing import plain_write_errors

_PREFIX = "vwtui-"
# It waits for its input to close. A bot may still be writing then, or may have locked a folder.
_JANITOR = 'read _; rm -rf "$0" || { sleep 1; chmod -R u+rwx "$0"; rm -rf "$0"; }'


@contextmanager
def scratch_folder() -> Iterator[Path]:
    if sys.platform == "win32":
        with TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as folder:
            yield Path(folder)
        return
    fill_closed_streams()
    with naming("the temporary folder"), plain_write_errors():
        folder = mkdtemp(prefix=_PREFIX)
        janitor = subprocess.Popen(
            ["/bin/sh", "-c", f"PATH=/usr/bin:/bin:$PATH; {_JANITOR}", folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    with janitor:
        yield Path(folder).resolve()
