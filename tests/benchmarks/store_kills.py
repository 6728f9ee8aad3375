"""`kill -9` at random moments: python -m tests.benchmarks.store_kills [KILLS [SEED]]

It kills the real program while it plays on screen, plays headless, hosts a friend, imports,
migrates and keeps a tournament. Each time, every save must open and replay, and the older ones must
be unchanged. Writes are brief, so half of the kills wait for one to begin. The target is at most
two seconds of play lost, by the wall clock.
"""

import os
import pty
import random
import shutil
import subprocess
import sys
import tempfile
import termios
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.program import VWTUI, run
from tests.store.saving import at_old_schema, begun_campaign, contents, find_save, saved
from vwtui.match.setup import Setup
from vwtui.store.catalogue import Catalogue
from vwtui.store.database import Database
from vwtui.store.hosting import hosting_of
from vwtui.store.saves import is_taken, read_recording
from vwtui.store.transfer import export_campaign, export_save

ACTIVITIES = ("play", "match", "host", "import", "migrate", "keep")
LONGEST_PLAY_SECONDS = 4.0
ENDLESS = (
    "--rules",
    "standard",
    "--ticks",
    "1000000",
    "--start-limit",
    "120",
    "--turn-limit",
    "120",
)

# A bot that does nothing but note when each tick began.
CLOCK = """
import time
log = open({path!r}, "a", buffering=1)

def turn(view):
    print(view.tick, time.time(), file=log)
    time.sleep(0.001)
"""


@dataclass(frozen=True)
class Kill:
    activity: str
    landed: bool
    """False if the program had already finished."""
    mid_write: bool
    seconds_lost: float


class Range:
    """The files that each kill starts from."""

    def __init__(self, folder, seed):
        self.rng = random.Random(seed)
        self.folder = folder
        self.source = Database(folder / "source.db")
        begun_campaign(self.source)
        bots = Setup.for_bots("virus", 1, {"rules": "standard", "cells": 200}, ["idle", "idle"])
        saved(self.source, "large", 200, bots)
        export_save(self.source, "large", folder / "large.json")
        export_campaign(self.source, "Tour", folder / "Tour.json")
        at_old_schema(self.source.path, folder / "old.db")
        self.older = self._older_saves(self.source)
        self.command_seconds = 1.0

    def kill(self, activity, aimed):
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            path = Path(scratch) / "saves.db"
            shutil.copy(self.folder / "old.db" if activity == "migrate" else self.source.path, path)
            return getattr(self, f"_{activity}")(path, aimed)

    def _play(self, path, aimed):
        keyboard, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (24, 80))
        screen = threading.Thread(target=_drain, args=(keyboard,))
        screen.start()
        command = ["play", "virus", "--name", "new", "--opponent", _clock_bot(path), *ENDLESS]
        program = _start(path, command, terminal)
        os.close(terminal)
        try:
            faster = b"+" * self.rng.randint(3, 6)
            return self._in_play("play", program, path, aimed, lambda: os.write(keyboard, faster))
        finally:
            screen.join()
            os.close(keyboard)

    def _match(self, path, aimed):
        command = ["match", "virus", "idle", _clock_bot(path), "--save", "new", *ENDLESS]
        return self._in_play("match", _start(path, command), path, aimed, lambda: None)

    def _host(self, path, aimed):
        command = ["host", "virus", "--headless", "--port", 0, "--name", "new", "--people", 1]
        command += ["--speed", 16, "--opponent", _clock_bot(path), *ENDLESS]
        with _start(path, command, subprocess.PIPE) as program:
            invitation = next(line for line in program.stderr if b"vwtui join" in line).split()[-1]
            guest = _start(self.folder / "guest.db", ["join", invitation.decode(), "--bot", "idle"])
            try:
                kill = self._in_play("host", program, path, aimed, lambda: None)
            finally:
                _kill(guest)
        if is_taken(database := Database(path), "new"):
            assert hosting_of(database, find_save(database, "new")).secret in invitation.decode()
        return kill

    def _keep(self, path, aimed):
        """No game that had ended may be played again."""
        games = path.with_name("kept") / "games.jsonl"
        command = ["tournament", "virus", "random", "idle", "--cells", 6, "--ticks", 20]
        command += ["--jobs", 1, "--keep", games.parent]
        program = _start(path, [*command, "--games", 100_000])
        try:
            self._await_write(program, games.parent if aimed else games)
            time.sleep(0 if aimed else self.rng.uniform(0, LONGEST_PLAY_SECONDS / 10))
        finally:
            _kill(program)
        mid_write = not games.exists()
        ended = 0 if mid_write else games.read_bytes().count(b"\n")
        done = run(*command, "--games", ended + 2)
        assert done.returncode == 0, done.stderr
        assert not ended or "Still to play: 2." in done.stderr, done.stderr
        return Kill("keep", True, mid_write, 0.0)

    def _in_play(self, activity, program, path, aimed, on_first_tick):
        ticks = path.with_name("ticks")
        try:
            _wait(program, lambda: ticks.exists() and ticks.stat().st_size)
            on_first_tick()
            time.sleep(self.rng.uniform(0, LONGEST_PLAY_SECONDS))
            if aimed:
                self._await_write(program, f"{path}-journal")
            assert program.poll() is None, "the game ended by itself"
        finally:
            killed = _kill(program)
        mid_write, database = self._inspect(path)
        tick = find_save(database, "new").tick if is_taken(database, "new") else 0
        began = dict(line.split() for line in ticks.read_text().splitlines())
        lost = killed - float(began.get(str(tick), killed))
        return Kill(activity, True, mid_write, max(0.0, lost))

    def _import(self, path, aimed):
        name = self.rng.choice(["large", "Tour"])
        program = _start(path, ["saves", "import", self.folder / f"{name}.json"])
        landed = self._in_command(program, aimed, f"{path}-journal")
        mid_write, database = self._inspect(path)
        added = _names(database) - _names(self.source)
        assert added in (set(), {"large-2"}, {"Tour-2", "second-2"}), added
        return Kill("import", landed, mid_write, 0.0)

    def _migrate(self, path, aimed):
        program = _start(path, ["saves", "list"])
        stage = self.rng.choice([f"{path}.0001.part", f"{path}-journal"])
        landed = self._in_command(program, aimed, stage)
        mid_write, _ = self._inspect(path)
        assert contents(f"{path}.0001.bak") == contents(self.folder / "old.db")
        return Kill("migrate", landed, mid_write, 0.0)

    def _in_command(self, program, aimed, sign_of_writing):
        started = time.monotonic()
        try:
            if aimed:
                self._await_write(program, sign_of_writing)
                self.command_seconds = time.monotonic() - started
            else:
                time.sleep(self.rng.uniform(0.5, 1.1) * self.command_seconds)
        finally:
            _kill(program)
        assert program.returncode <= 0, "the command failed by itself"
        return program.returncode < 0

    def _await_write(self, program, sign):
        _wait(program, Path(sign).exists)
        time.sleep(self.rng.uniform(0, 0.003))

    def _inspect(self, path):
        mid_write = any(file.name.endswith(("-journal", ".part")) for file in path.parent.iterdir())
        database = Database(path)
        assert Catalogue(database).check()[1] == []
        assert self._older_saves(database) == self.older
        return mid_write, database

    @staticmethod
    def _older_saves(database):
        return [read_recording(database, name)[1] for name in ("first", "second", "large")]


def _names(database):
    return {row["name"] for row in Catalogue(database).rows()}


def _clock_bot(database):
    bot = database.with_name("clock.py")
    bot.write_text(CLOCK.format(path=str(database.with_name("ticks"))))
    return bot


def _start(database, arguments, stream=subprocess.DEVNULL):
    command = [*VWTUI, *map(str, ["--db", database, *arguments])]
    return subprocess.Popen(command, stdin=stream, stdout=stream, stderr=stream)


def _wait(program, happened):
    deadline = time.monotonic() + 120
    while program.poll() is None and not happened():
        assert time.monotonic() < deadline, "the program hangs"
        time.sleep(0.0003)


def _kill(program):
    program.kill()
    killed = time.time()
    program.wait()
    return killed


def _drain(keyboard):
    with suppress(OSError):
        while os.read(keyboard, 65_536):
            pass


def kills(count=300, seed=1):
    """Raises if any kill did harm. One that came too late is tried again."""
    done = []
    with tempfile.TemporaryDirectory() as folder:
        targets = Range(Path(folder), seed)
        while len(done) < count:
            round_, turn = divmod(len(done), len(ACTIVITIES))
            if (kill := targets.kill(ACTIVITIES[turn], aimed=round_ % 2 == 0)).landed:
                done.append(kill)
    return done


def main():
    done = kills(*map(int, sys.argv[1:]))
    print(f"{len(done)} kills: every save opened and replayed, and no older save changed")
    for activity in ACTIVITIES:
        own = [kill for kill in done if kill.activity == activity]
        lost = sorted(kill.seconds_lost for kill in own)
        line = f"{activity:8}{len(own)} kills, {sum(kill.mid_write for kill in own)} inside a write"
        if any(lost):
            line += f"; lost: median {lost[len(lost) // 2]:.2f} s, most {lost[-1]:.2f} s"
            line += f", {sum(seconds > 2 for seconds in lost)} over the target of 2"
        print(line)


if __name__ == "__main__":
    main()
