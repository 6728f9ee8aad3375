"""Shows a game that is played over a socket, without slowing it down."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event
from time import monotonic
from typing import Self

from textual.content import Content

from vwtui.games.pokemon.chase import Chase
from vwtui.live.clock import Clock
from vwtui.match.setup import Setup
from vwtui.net.pokemon.server import FRAME_SECONDS, LEFT_EARLY
from vwtui.text import printable
from vwtui.ui.keys import key_of
from vwtui.ui.screens.game import GameScreen
from vwtui.ui.themes import MUTED
from vwtui.ui.widgets.board import Board, board_for

_TIME_CONTROLS = ("toggle_pause", "step", "speed")


class SocketThread:
    """Plays the game in a thread, so that drawing delays no reply. `__exit__` raises its error.

    No other thread touches the game: once a frame, this one puts a copy of it in `latest`.
    """

    def __init__(self, turns: Generator[None, None, None], game: Callable[[], Chase]) -> None:
        self.latest = game().copy()
        self._leaving = Event()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="socket")
        self.playing = self._thread.submit(self._play, turns, game)

    def _play(self, turns: Generator[None, None, None], game: Callable[[], Chase]) -> None:
        copied = 0.0
        try:
            with closing(turns):
                for _ in turns:
                    if self._leaving.is_set():
                        return
                    if monotonic() - copied >= FRAME_SECONDS / 2:
                        self.latest, copied = game().copy(), monotonic()
        finally:
            self.latest = game().copy()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        self._leaving.set()
        self._thread.shutdown()
        if failure is None:
            self.playing.result()


class WatchScreen(GameScreen):
    """`messages` is what the server or the client has had to say; it grows meanwhile."""

    def __init__(
        self, thread: SocketThread, setup: Setup, role: str, messages: Sequence[str]
    ) -> None:
        clock = self._frames = Clock(self._next_frame, self.show, paused=False)
        super().__init__(board_for(thread.latest, setup, None), clock, clock)
        self._socket_thread = thread
        self._role = role
        self._messages = messages

    def on_mount(self) -> None:
        self.run_worker(self._frames.run())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in _TIME_CONTROLS

    def caption(self) -> Content:
        return Content.styled(printable(self._role), MUTED)

    async def _next_frame(self) -> float | None:
        done = self._socket_thread.playing.done()
        self.board.game = self._socket_thread.latest
        return None if done else FRAME_SECONDS

    def on_board_said(self, event: Board.Said) -> None:
        event.prevent_default()
        playing = self._socket_thread.playing
        latest = self._messages[-1].strip().rpartition("\n")[2] if self._messages else ""
        if not playing.done():
            self.say(latest)
        elif error := playing.exception():
            self.say(f"{error}. Press {key_of('app.quit')}.", "bad")
        else:
            ending = LEFT_EARLY if LEFT_EARLY in self._messages else "The game is over."
            self.say(f"{ending} Press {key_of('app.quit')}. {latest}", "good")
