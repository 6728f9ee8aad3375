"""The files of a bot that is named by itself, and not by its class's folder."""

import os
import sys

import pytest

from tests.tournament.classes import hand_in
from tests.windows import skip_on_windows
from vwtui.bots import files as bot_files
from vwtui.bots.entrants import Rights, as_typed, bot_entrants
from vwtui.bots.own_files import own_files
from vwtui.errors import UserError
from vwtui.games import rules_of

VIRUS = rules_of("virus")
IMPORTED = {
    "me.py": "import os, one\nopen('notes.txt')\ndef turn(view):\n    from kit.two import x",
    "one.py": "import me, three",
    "three.py": "not Python at all (",
    "kit/two.py": "",
}
OTHERS = {"notes.txt": "", "other.py": "", "out/Main.class": ""}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(home := hand_in(tmp_path / "home", IMPORTED | OTHERS | {".secret": ""}))
    return home


def files_of(typed):
    return own_files(VIRUS, *bot_entrants(VIRUS, {}, [typed]), Rights())


@pytest.mark.parametrize(
    ("bot", "own"),
    [
        ("me.py", IMPORTED),
        ("exec:{python} -S me.py", IMPORTED),
        ("exec:{python} -S -m me", IMPORTED),
        ("exec:{python} {home}/me.py", IMPORTED),
        ("exec:{python} me.py notes.txt other", [*IMPORTED, "notes.txt"]),
        ("exec:{python} -cp out{pathsep}missing Main", ["out/Main.class"]),
        ("exec:{python} -c 'cat notes.txt'", []),
        ("exec:cd {home} && {python} me.py", IMPORTED | OTHERS),
        ("me=cd {home} && me.py", IMPORTED | OTHERS),
    ],
)
def test_they_are_its_folder_with_cd_and_else_what_it_names(home, monkeypatch, bot, own):
    typed = bot.format(python=sys.executable, home=home, pathsep=os.pathsep)
    files = files_of(typed)
    assert set(files.files) == set(own) and str(home) not in files.command
    [entrant] = bot_entrants(VIRUS, {}, [typed])
    printed = as_typed(entrant)
    monkeypatch.chdir("/")
    assert files_of(printed) == files_of(as_typed(entrant)) == files


def test_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(bot_files, "MAX_BYTES", 80)
    with pytest.raises(UserError, match="it has over"):
        files_of("me.py")


@pytest.mark.parametrize("bot", ["student:pipe", "student:pipe.zip", "exec:sh me.py pipe"])
def test_a_pipe_is_refused_and_not_waited_for(bot):
    skip_on_windows("Windows has no pipes among its files")
    os.mkfifo("pipe")
    os.mkfifo("pipe.zip")
    with pytest.raises(UserError, match="no ordinary file"):
        files_of(bot)


def test_an_import_that_no_file_could_be_named_after_brings_nothing(home):
    (home / "me.py").write_text("import " + "x" * 300)
    assert set(files_of("me.py").files) == {"me.py"}
