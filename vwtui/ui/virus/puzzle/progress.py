"""Keeps what the player does with the puzzles, without making the screen wait for the disk."""

import asyncio

from vwtui.errors import UserError
from vwtui.store.puzzles import PuzzleEvent, PuzzleHistory, add_event
from vwtui.ui.app import VwtuiApp


class Progress:
    """The player's history. It goes on in memory if the database cannot keep it."""

    def __init__(self, app: VwtuiApp) -> None:
        self.history = PuzzleHistory()
        self._app, self._in_order, self._has_failed = app, asyncio.Lock(), False

    async def read(self) -> None:
        try:
            async with self._in_order:
                if not self._has_failed:
                    self.history = await self._app.in_store(PuzzleHistory.read)
        except UserError as error:
            self._complain(error)

    def add(self, event: PuzzleEvent) -> None:
        self.history.append(event)
        self._app.run_worker(self._write(event))

    async def _write(self, event: PuzzleEvent) -> None:
        try:
            async with self._in_order:
                await self._app.in_store(add_event, event)
        except UserError as error:
            self._complain(error)

    def _complain(self, error: UserError) -> None:
        if not self._has_failed:
            self._has_failed = True
            self._app.complain(f"{error}\nPlay goes on.", "Your puzzles are not saved")
