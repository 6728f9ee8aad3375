"""A game that runs on a socket, in real time, whatever the screen does."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import Event

from textual.content import Content

from vwtui.games.pokemon.chase import FRAME
from vwtui.match.runner import Match
from vwtui.text import printable
from vwtui.ui.app import Flow, VwtuiApp
from vwtui.ui.screens.stage import Stage
from vwtui.ui.widgets.board import Board, board_for

_TIME_CONTROLS = ("toggle_pause", "step", "speed")


@contextmanager
def in_background(game: Generator[None, None, None]) -> Iterator[Future[None]]:
    """Play on in a thread. Leaving ends the game, and raises what it raised."""
    leaving = Event()

    def play() -> None:
        with closing(game):
            for _ in game:
                if leaving.is_set():
                    return

    with ThreadPoolExecutor(1, thread_name_prefix="socket") as thread:
        playing = thread.submit(play)
        try:
            yield playing
        finally:
            leaving.set()
    playing.result()


class LiveScreen(Stage):
    """Another thread plays `match` until `playing` is done, and adds to `news`."""

    def __init__(self, match: Match, role: str, playing: Future[None], news: Sequence[str]) -> None:
        super().__init__(board_for(match.game, match.setup, None), paused=False)
        self._role = role
        self._playing = playing
        self._news = news

    @classmethod
    def opening(cls, match: Match, role: str, playing: Future[None], news: Sequence[str]) -> Flow:
        async def show(app: VwtuiApp) -> None:
            await app.push_screen(cls(match, role, playing, news))

        return show

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in _TIME_CONTROLS

    def caption(self) -> Content:
        return Content.styled(printable(self._role), "$text-muted")

    async def advance(self) -> float | None:
        return None if self._playing.done() else FRAME / 1000

    def on_board_said(self, event: Board.Said) -> None:
        event.prevent_default()
        latest = self._news[-1].strip().rpartition("\n")[2] if self._news else ""
        if not self._playing.done():
            self.say(latest)
        elif error := self._playing.exception():
            self.say(f"{error}. Press q.", "bad")
        else:
            self.say(f"The game is over: press q. {latest}", "good")
