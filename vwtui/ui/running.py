"""Running the app so that any ending saves the game."""

import asyncio
import os
import signal
import threading
from contextlib import suppress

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

    async def run() -> None:
        loop = asyncio.get_running_loop()

        def stop_on_crash(crash: threading.ExceptHookArgs) -> None:
            crashes.append(crash)
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(stop, CRASHED)

        threading.excepthook = stop_on_crash
        for name in ("SIGTERM", "SIGHUP", "SIGINT"):
            with suppress(AttributeError, NotImplementedError):  # Windows
                number = getattr(signal, name)
                loop.add_signal_handler(number, stop, 128 + number)
        try:
            await app.run_async()
        finally:
            close_game()  # inside the loop, whose end waits for the thread that waits for a bot
            if app.party:
                await asyncio.wait([app.party], timeout=GRACE_SECONDS - 1)

    report_crash = threading.excepthook
    try:
        asyncio.run(run())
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
