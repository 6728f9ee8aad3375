"""Textual's web driver, for tabs that come and go, and for files that pass through the page."""

import base64
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import Any, BinaryIO, Self, TextIO

from textual import events
from textual.app import App
from textual.drivers._byte_stream import ByteStream
from textual.drivers.web_driver import WebDriver
from textual.message import Message

from vwtui.bots.streams import take_input
from vwtui.net.web import UPLOAD_NAME
from vwtui.ui.internals.reader import Reader

_QUIET_SECONDS = 0.1


class Uploaded(Message, bubble=False):
    """Sent to the top screen when the visitor has answered `ask_for_upload` with a file."""

    path = Path(UPLOAD_NAME)
    """The file, relative to the visitor's folder, so that no message shows a path of the server."""


class BrowserDriver(WebDriver):
    @classmethod
    def of(cls, app: App[Any]) -> Self | None:
        """Returns the app's driver, or None if the app is not shown in a browser."""
        return app._driver if isinstance(app._driver, cls) else None

    def start_application_mode(self) -> None:
        super().start_application_mode()
        # Textual waits for a click before it focuses anything, and the page needs none.
        self._app.call_later(self._app.post_message, events.AppFocus())

    def run_input_thread(self) -> None:
        """Unlike Textual's, this survives any input, and ends the app when the server has gone."""
        packets, self._reader = ByteStream(), Reader()
        for data in self._arrivals():
            for kind, payload in packets.feed(data) if data else ():
                if kind == "M":
                    self._on_meta(kind, payload)
                    continue
                for message in self._reader.feed(payload):
                    self.process_message(message)
            for message in self._reader.after_silence():
                self.process_message(message)
        self._app.call_later(self._app.exit)

    def _arrivals(self) -> Iterator[bytes]:
        """Yields input, or b"" after a quiet moment. Textual's reader would block on Windows."""
        pipe, chunks = take_input(), Queue[bytes | None](maxsize=1)

        def read() -> None:
            while data := os.read(pipe, 1024):
                chunks.put(data)
            chunks.put(None)

        Thread(target=read, daemon=True).start()
        while not self.exit_event.is_set():
            try:
                data = chunks.get(timeout=_QUIET_SECONDS)
            except Empty:
                data = b""
            if data is None:
                return
            yield data

    def write(self, data: str) -> None:
        with suppress(OSError):  # the server has gone, and the game is still to be saved
            super().write(data)

    def write_meta(self, data: dict[str, object]) -> None:
        with suppress(OSError):
            super().write_meta(data)

    def on_meta(self, packet_type: str, payload: dict[str, object]) -> None:
        app = self._app
        match packet_type:
            case "tab_opened":
                self._reader = Reader()  # the last tab may have stopped inside a paste
                app.call_later(setattr, app, "is_unseen", False)
                app.call_later(self._draw_anew)
            case "tab_closed":
                app.call_later(setattr, app, "is_unseen", True)
            case "finger" | "mouse":
                app.call_later(app.run_action, f"use_pointer({packet_type!r})")
            case "uploaded":
                app.screen.post_message(Uploaded())
            case _:
                super().on_meta(packet_type, payload)

    def _draw_anew(self) -> None:
        self.write("\x1b[?1049h\x1b[?25l")  # the other screen, with no cursor
        self._enable_mouse_support()
        self._enable_bracketed_paste()
        self._app.screen.refresh(layout=True)

    def _deliver_file(
        self, binary: BinaryIO | TextIO, *, delivery_key: str, save_path: Path, **options: Any
    ) -> None:
        """Send a file over the socket, since textual-serve would fetch it without the secret.

        Only the browser knows whether the file is kept, so the app is told of no success.
        """
        with binary:
            binary.seek(0)
            data = binary.read()
        packed = base64.b64encode(data.encode() if isinstance(data, str) else data).decode()
        self.write_meta({"type": "page", "download": save_path.name, "data": packed})
