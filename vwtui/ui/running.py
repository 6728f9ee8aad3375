"""Running the app so that any ending saves the game."""

import asyncio
import os
import signal
import threading
from contextlib import suppress

from vwtui.endings import ENDINGS, handling
from vwtui.errors import UserError
from vwtui.ui.app import VwtuiApp

GRACE_SECONDS = 3
CRASHED = 1


def run_safely(app: VwtuiApp) -> int:
    """Returns the exit code. Raises `UserError` if the last save failed."""
    caught: list[int] = []
    failures: list[UserError] = []
    crashes: list[threading.ExceptHookArgs] = []

    def close_game() -> None:
        try:
            if app.live:
                app.live.close()
        except UserError as error:
            failures.append(UserError(f"the game was not saved: {error}"))

    def stop(code: int) -> None:
        # Save first: once the terminal is gone, Textual's writer can block for ever.
        caught.append(code)
        close_game()
        last_resort = threading.Timer(GRACE_SECONDS, os._exit, caught[:1])
        last_resort.daemon = True
        last_resort.start()
        app.exit(return_code=code)

    def stop_soon(code: int) -> None:
        with suppress(RuntimeError):  # the loop has just closed
            loop.call_soon_threadsafe(stop, code)

    def stop_on_crash(crash: threading.ExceptHookArgs) -> None:
        crashes.append(crash)
        stop_soon(CRASHED)

    async def run() -> None:
        try:
            await app.run_async()
        finally:
            close_game()  # inside the loop, whose end waits for the thread that waits for a bot
            if app.party:
                await asyncio.wait([app.party], timeout=GRACE_SECONDS - 1)

    runner = asyncio.Runner()
    loop = runner.get_loop()
    report_crash, threading.excepthook = threading.excepthook, stop_on_crash
    try:
        with handling([*ENDINGS, signal.SIGINT], lambda number: stop_soon(128 + number)), runner:
            runner.run(run())
    finally:
        threading.excepthook = report_crash
    if crashes:
        report_crash(crashes[0])
    if failures:
        raise failures[0]
    if caught:
        return caught[0]
    # Textual sets no code when it panics.
    return CRASHED if crashes or app.return_code is None else app.return_code
