"""A disk that is really full and a folder that is really read-only, even for root.

Each scenario runs in a child process, in Linux namespaces of its own where it needs them.
"""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.program import refusal
from tests.store.saving import Sitting, at_old_schema, delete_save, replayed, saved
from tests.windows import NO_FILE_LIMIT, NO_MODES, skip_on_windows
from vwtui.errors import UserError
from vwtui.store.database import Database, StoreError
from vwtui.store.saves import check_save, list_saves, open_save
from vwtui.store.transfer import export_save, import_file

SMALL_DISK = 'mount -t tmpfs -o size=600k none "$0" && exec "$@"'


def in_child(scenario, folder, *prefix):
    try:
        possible = subprocess.run([*prefix, "true"], capture_output=True).returncode == 0
    except FileNotFoundError:
        possible = False
    if not possible:
        pytest.skip("needs Linux user namespaces")
    call = f"from tests.store.test_cramped import *; {scenario.__name__}(Path(sys.argv[1]))"
    command = [*prefix, sys.executable, "-c", call, folder]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 0, done.stderr


@contextmanager
def full(folder, spare=0):
    ballast = folder / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    os.truncate(ballast, ballast.stat().st_size - spare)
    yield
    ballast.unlink()


def survives(database, trouble, cause):
    """The save fails clearly, the last good one is whole, and later nothing is missing."""
    sitting = saved(database, "game", 30, replace=True)
    with trouble:
        with pytest.raises(StoreError, match=cause):
            sitting.play(200).save()
        again = Database(database.path)
        assert open_save(again, "game").moment.tick == 30
        check_save(again, "game")
    sitting.save()
    assert replayed(database, "game") == sitting.states


def fill_the_disk(folder):
    # With more room to spare, it is the database that runs out and not the journal.
    for spare in (0, 24_576, 40_960):
        database = Database(folder / f"{spare}.db")
        survives(database, full(folder, spare), "full")

    export_save(database, "game", folder / "game.json")
    at_old_schema(database.path, folder / "old.db")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with full(folder):
        with pytest.raises(UserError, match="No space left"):
            export_save(database, "game", folder / "game.json", overwrite=True)
        with pytest.raises(StoreError, match="full"):
            import_file(database, folder / "game.json")
        assert [save.name for save in list_saves(Database(folder / "old.db"))] == ["game"]
        with pytest.raises(StoreError, match="full"):
            delete_save(Database(folder / "old.db"), "game")
        with pytest.raises(StoreError, match="full"):
            delete_save(database, "game")
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_full_disk(tmp_path):
    skip_on_windows("it needs Linux namespaces")
    in_child(fill_the_disk, tmp_path, "unshare", "-rm", "sh", "-c", SMALL_DISK, tmp_path)


def meet_a_quota(folder):
    import resource

    @contextmanager
    def quota():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (database.path.stat().st_size, before[1]))
        yield
        resource.setrlimit(resource.RLIMIT_FSIZE, before)

    database = Database(folder / "saves.db")
    survives(database, quota(), "full")


def test_a_limit_on_the_size_of_files(tmp_path):
    skip_on_windows(NO_FILE_LIMIT)
    in_child(meet_a_quota, tmp_path)


def lose_the_right_to_write(folder):
    @contextmanager
    def read_only(path):
        mode = path.stat().st_mode
        path.chmod(0o500)
        yield
        path.chmod(mode)

    database = Database(folder / "saves.db")
    survives(database, read_only(folder), "read-only")
    survives(database, read_only(database.path), "read-only")
    at_old_schema(database.path, folder / "old.db")
    with read_only(folder):
        check_save(Database(folder / "old.db"), "game")
        with pytest.raises(StoreError, match="read-only"):
            Sitting.new(Database(folder / "new.db")).save()
        with pytest.raises(StoreError, match="Permission denied"):
            Sitting.new(Database(folder / "deeper" / "new.db")).save()
        with pytest.raises(UserError, match="Permission denied"):
            export_save(database, "game", folder / "game.json")
        assert "read-only" in refusal("--db", database.path, "saves", "delete", "game", "--yes")


def test_a_read_only_folder(tmp_path):
    skip_on_windows(NO_MODES)
    # In a user namespace that maps nobody, root is bound by permissions like anyone else.
    in_child(lose_the_right_to_write, tmp_path, *(("unshare", "-U") if os.geteuid() == 0 else ()))
