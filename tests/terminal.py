"""The real program on a real pseudo-terminal, with what a person would see on it."""

import os
import select
import signal
import struct
import subprocess
import time

import pyte

from tests.program import VWTUI
from tests.windows import NO_PTY, WINDOWS, skip_on_windows

if not WINDOWS:
    import fcntl
    import pty
    import termios

GAME = "play", "virus", "--rules", "standard", "--seed", "1", "--opponent", "idle", "--name", "mine"


class Screen(pyte.Screen):
    def report_device_status(self, *args, **kwargs):
        """Textual's queries go unanswered, as on an old terminal."""


def _take_the_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # tests that run in the background ignore it


class Terminal:
    def __init__(self, *arguments, size=(80, 24), env=None, command=VWTUI):
        skip_on_windows(NO_PTY)
        self.master, self.slave = pty.openpty()
        self.screen = Screen(*size)
        self.output = b""
        self._stream = pyte.ByteStream(self.screen)
        self._set_size(size)
        self._modes = termios.tcgetattr(self.slave)
        clean = {key: value for key, value in os.environ.items() if key not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={**clean, "TERM": "xterm-256color", "PYTHONUTF8": "1", **(env or {})},
            start_new_session=True,
            preexec_fn=_take_the_terminal,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self.slave)

    def _set_size(self, size):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))

    def resize(self, *size):
        self.screen.resize(size[1], size[0])
        self._set_size(size)

    def hang_up(self):
        """Close the window."""
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def read(self, seconds=0.05, draw=True):
        if self.master is None:
            time.sleep(seconds)
        elif select.select([self.master], [], [], seconds)[0]:
            data = os.read(self.master, 1 << 20)
            self.output += data
            if draw:
                self._stream.feed(data)
            return True
        return False

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def until(self, condition, seconds=60):
        holds = condition if callable(condition) else lambda: condition in self.text
        deadline = time.monotonic() + seconds
        while not holds():
            assert time.monotonic() < deadline, f"no {condition!r} in:\n{self.text}"
            self.read()

    def type(self, keys):
        """Text, or raw bytes."""
        unsent = keys if isinstance(keys, bytes) else keys.encode()
        while unsent:  # a little at a time, or both ends could wait for the other to read
            unsent = unsent[os.write(self.master, unsent[:1024]) :]
            if unsent:
                self.read(0)

    def rest(self, seconds=1.0):
        """Keep the hands off the keys."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self.read()

    def click(self, column, row, button=0):
        """Counted from 0."""
        event = f"\x1b[<{button};{column + 1};{row + 1}"
        self.type(f"{event}M{event}m")

    def find(self, text):
        return next(
            (line.index(text), y) for y, line in enumerate(self.screen.display) if text in line
        )

    def signal(self, name):
        self.process.send_signal(getattr(signal, name))

    def exit_code(self):
        self.until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode

    def is_as_it_was(self):
        """No mouse reports, no alternate screen, a cursor, and typing echoes again."""
        undone = [
            self.output.rfind(b"\x1b[?%dl" % mode) > self.output.rfind(b"\x1b[?%dh" % mode) >= 0
            for mode in (1000, 1003, 1006, 1049)
        ]
        same_modes = termios.tcgetattr(self.slave) == self._modes
        return all(undone) and same_modes and not self.screen.cursor.hidden
