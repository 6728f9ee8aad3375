"""Shows a game that is played over a socket, on the same event loop as the socket."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.content import Content

from vwtui.games.pokemon.chase import Chase, Result
from vwtui.live.clock import Clock
from vwtui.match.setup import Setup
from vwtui.net.pokemon.server import FRAME_SECONDS, LEFT_EARLY
from vwtui.text import printable
from vwtui.ui.keys import key_of
from vwtui.ui.screens.game import GameScreen
from vwtui.ui.themes import MUTED
from vwtui.ui.widgets.board import Board, board_for

_TIME_CONTROLS = ("toggle_pause", "step", "speed")


class Watcher:
    """Runs `job` beside the app. The job connects, and then calls `follow` to show its game.

    `messages` is what the server or the client has said. It grows while the game is played.
    """

    task: asyncio.Task[Result]

    def __init__(
        self, job: Coroutine[Any, Any, Result], role: str, messages: Sequence[str]
    ) -> None:
        self.role, self.messages = role, messages
        self._job = job
        self._is_shown = False

    async def open(self, app: App[Any]) -> None:
        """The app's opening flow. If the job fails before there is a game to show, the app ends."""
        self._app = app
        # The app would not wait for a worker to save and say goodbye. The loop waits for a task.
        self.task = asyncio.create_task(self._job)
        await asyncio.wait([self.task])
        if not self._is_shown:
            app.exit()

    async def follow(
        self, play: Callable[[], Awaitable[None]], game: Callable[[], Chase], setup: Setup
    ) -> None:
        """Show the game while `play` runs. Returns early if the app ends."""
        with suppress(asyncio.CancelledError):
            self._is_shown = True
            await self._app.push_screen(WatchScreen(self, game, setup))
            await play()

    def result(self) -> Result:
        """Returns the job's result, or raises its error, once the app has ended."""
        if self.task.cancelled():
            raise KeyboardInterrupt
        return self.task.result()


class WatchScreen(GameScreen):
    def __init__(self, watcher: Watcher, game: Callable[[], Chase], setup: Setup) -> None:
        clock = self._frames = Clock(self._next_frame, self.show, paused=False)
        super().__init__(board_for(game(), setup, None), clock, clock)
        self._watcher = watcher
        self._latest_game = game

    def on_mount(self) -> None:
        self.run_worker(self._frames.run())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in _TIME_CONTROLS

    def caption(self) -> Content:
        return Content.styled(printable(self._watcher.role), MUTED)

    async def _next_frame(self) -> float | None:
        self.board.game = self._latest_game()  # a server makes a new one at `startGame`
        return None if self._watcher.task.done() else FRAME_SECONDS

    def on_board_said(self, event: Board.Said) -> None:
        event.prevent_default()
        playing, messages = self._watcher.task, self._watcher.messages
        latest = messages[-1].strip().rpartition("\n")[2] if messages else ""
        if not playing.done():
            self.say(latest)
        elif error := playing.exception():
            self.say(f"{error}. Press {key_of('app.quit')}.", "bad")
        else:
            ending = LEFT_EARLY if LEFT_EARLY in messages else "The game is over."
            self.say(f"{ending} Press {key_of('app.quit')}. {latest}", "good")
