"""Folders of submissions, and quick bots to fill them with."""

import textwrap
import zipfile

from tests.match.children import PATIENT_FLAGS

GOOD = "from vwtui.games.virus.starter import turn\n"
IDLE = "def turn(view):\n    return []\n"
QUICK = ("--cells", 6, "--ticks", 12, "--jobs", 1, *PATIENT_FLAGS)


def hand_in(folder, files):
    """A dict as a file's contents makes a zip archive, and None an empty folder."""
    for name, contents in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if contents is None:
            path.mkdir()
        elif isinstance(contents, dict):
            with zipfile.ZipFile(path, "w") as archive:
                for member, text in contents.items():
                    archive.writestr(member, text)
        elif isinstance(contents, bytes):
            path.write_bytes(contents)
        else:
            path.write_text(textwrap.dedent(contents), encoding="utf-8")
    return folder


def signing(register, name, source=IDLE):
    """A bot that adds its name to the file `register` each time that it is started."""
    return f"print({name!r}, file=open({str(register)!r}, 'a'), flush=True)\n{source}"
