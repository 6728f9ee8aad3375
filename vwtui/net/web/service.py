"""textual-serve's handle on one app, started with no shell and none of the server's environment."""

import asyncio
import logging
import os
import site
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path

import psutil
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from vwtui.bots.process import python_module
from vwtui.net.web import SAYS_WHY
from vwtui.text import printable

QUIT_SECONDS = 10
LOG_NAME = "last-visit.log"
_PASSED_ON = ("PATH", "SYSTEMROOT", "TZ", "PYTHONHOME", "LD_LIBRARY_PATH")

_log = logging.getLogger(__name__)
logging.getLogger("textual-serve").addHandler(logging.NullHandler())  # we report a failed start


class Service(AppService):
    """`send` gets the screen as bytes, and what the app asks of the page as JSON text."""

    def __init__(
        self,
        folder: Path,
        variables: Mapping[str, str],
        send: Callable[[bytes | str], Awaitable[None]],
    ) -> None:
        async def nothing() -> None:
            pass

        downloads = DownloadManager()
        super().__init__(
            "", write_bytes=send, write_str=send, close=nothing, download_manager=downloads
        )
        self._folder = folder
        self._variables = variables

    def _build_environment(self, width: int = 80, height: int = 24) -> dict[str, str]:
        folder, extra = self._folder, os.environ.get("PYTHONPATH", "").split(os.pathsep)
        return {
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(folder)),
            "LOGNAME": "Visitor",
            "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in extra if entry),
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONUTF8": "1",
            "TEXTUAL_DRIVER": "vwtui.ui.browser:BrowserDriver",
            "TEXTUAL_COLOR_SYSTEM": "truecolor",
            "COLUMNS": str(width),
            "ROWS": str(height),
            "VWTUI_DB": str(folder / "saves.db"),
            "VWTUI_CONFIG": str(folder / "config"),
            **self._variables,
        }

    async def _open_app_process(self, width: int = 80, height: int = 24) -> Process:
        with (self._folder / LOG_NAME).open("wb") as log:
            process = self._process = await asyncio.create_subprocess_exec(
                *python_module("vwtui.cli.visitor").command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=log,
                cwd=self._folder,
                env=self._build_environment(width, height),
                start_new_session=True,  # Ctrl+C is for the server, which then ends each app
            )
        # textual-serve would gather a pipe without limit, and print it over a host's screen.
        process.stderr = asyncio.StreamReader()
        process.stderr.feed_eof()
        self._stdin = process.stdin
        return process

    async def on_meta(self, data: bytes) -> None:
        if data.startswith(b'{"type": "page"'):
            await self.remote_write_str(f'["page",{data.decode()}]')

    @property
    def has_ended(self) -> bool:
        return self._task is None or self._task.done()

    @property
    def memory_bytes(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).memory_info().rss if self._process else 0
        return 0

    async def finish(self) -> str | None:
        """End the app, which saves its game. Returns what went wrong, in words for its visitor."""
        assert self._process and self._task
        self.stdin.close()
        try:
            await asyncio.wait_for(self._process.wait(), QUIT_SECONDS)
        except TimeoutError:
            with suppress(ProcessLookupError):
                self._process.kill()
        await self._task
        if (code := await self._process.wait()) == 0:
            return None
        log = self._folder / LOG_NAME
        if code == SAYS_WHY:
            with suppress(OSError, IndexError):  # earlier lines are not for the visitor's eyes
                return printable(log.read_text("utf-8", "replace").splitlines()[-1][:1_000])
        _log.error("A visitor's app ended with code %d: see %s", code, log)
        return "the app stopped with an error"
