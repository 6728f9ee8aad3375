"""Textual's driver for POSIX terminals, which reads with `Reader` and outlives the terminal."""

import io
import os
import select
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from textual import constants
from textual.drivers.linux_driver import LinuxDriver

from vwtui.ui.internals.reader import KITTY_REQUEST, Reader

_POLL_SECONDS = 0.1


class _Display(io.TextIOWrapper):
    """Output that never raises, because Textual would wait for ever if its writing thread died."""

    def write(self, text: str) -> int:
        try:
            super().write(text)
        except OSError:
            pass  # the terminal is gone, which the reading thread finds too
        except Exception as error:
            crash = type(error), error, error.__traceback__, threading.current_thread()
            threading.excepthook(threading.ExceptHookArgs(crash))
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


class TerminalDriver(LinuxDriver):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        assert sys.__stderr__
        binary = os.fdopen(sys.__stderr__.fileno(), "wb", closefd=False)
        self._file = _Display(binary, "utf-8", "replace")

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        started = self._key_thread and self._key_thread.is_alive()  # not in the background
        if started and not constants.DISABLE_KITTY_KEY:
            self.write(KITTY_REQUEST)

    def _run_input_thread(self) -> None:
        """Unlike Textual's, this lets a crash reach `threading.excepthook`."""
        reader = Reader()
        while not self.exit_event.is_set():
            if not select.select([self.fileno], [], [], _POLL_SECONDS)[0]:
                messages = reader.after_silence()
            elif data := self._read():
                messages = reader.feed(data)
            else:  # the terminal is gone, and not every shell passes that on
                os.kill(os.getpid(), signal.SIGHUP)
                return
            for message in messages:
                self.process_message(message)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
