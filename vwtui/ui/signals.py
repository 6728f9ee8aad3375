"""Runs the app so that, however it ends, the game is saved and the terminal is put back."""

import asyncio
import os
import signal
import threading
from contextlib import suppress

from vwtui.errors import UserError
from vwtui.ui.app import VwtuiApp

GRACE_SECONDS = 3


def run_safely(app: VwtuiApp) -> int:
    """Returns the exit code. Raises `UserError` if the last save failed."""
    caught: list[int] = []
    failures: list[UserError] = []

    def close_game() -> None:
        try:
            if app.session:
                app.session.close()
        except UserError as error:
            failures.append(UserError(f"the game was not saved: {error}"))

    def stop(number: int) -> None:
        # Save first: once the terminal is gone, Textual's writer can block for ever.
        caught.append(128 + number)
        close_game()
        last_resort = threading.Timer(GRACE_SECONDS, os._exit, caught[:1])
        last_resort.daemon = True
        last_resort.start()
        app.exit()

    async def run() -> None:
        for name in ("SIGTERM", "SIGHUP", "SIGINT"):
            with suppress(AttributeError, NotImplementedError):  # Windows
                number = getattr(signal, name)
                asyncio.get_running_loop().add_signal_handler(number, stop, number)
        try:
            await app.run_async()
        finally:
            close_game()  # inside the loop, whose end waits for the thread that waits for a bot

    asyncio.run(run())
    if failures:
        raise failures[0]
    return caught[0] if caught else app.return_code or 0
