"""Shows a replay on a screen that has no terminal, and keeps what was drawn."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, groupby
from typing import Any

from rich.cells import cell_len
from rich.style import Style
from textual.app import ComposeResult
from textual.content import Content
from textual.strip import Strip

from vwtui.game import Json
from vwtui.grants import EVERYTHING
from vwtui.match.replay import Replay
from vwtui.ui.app import VwtuiApp
from vwtui.ui.internals.offscreen import rows_of, run_offscreen
from vwtui.ui.screens.base import AppScreen
from vwtui.ui.screens.game import GameScreen
from vwtui.ui.widgets.board import Board, board_for
from vwtui.ui.widgets.readout import Readout

COLUMNS, ROWS = 120, 36


class Film:
    """Each row and each ink is kept once, and is known by its place in a list."""

    def __init__(self) -> None:
        self._inks: dict[tuple[str, str, bool], int] = defaultdict(count().__next__)
        self._rows: dict[tuple[int | str, ...], int] = defaultdict(count().__next__)
        self._ink_of: dict[Style | None, int] = {}
        self._frames: list[list[int]] = []
        self._seconds: list[float] = []

    def add(self, strips: list[Strip], seconds: float) -> None:
        self._frames.append([self._rows[self._runs(strip)] for strip in strips])
        self._seconds.append(round(seconds, 3))

    def _runs(self, strip: Strip) -> tuple[int | str, ...]:
        """Ink, text, ink, text... The text has one character for each column."""
        runs: list[int | str] = []
        for ink, segments in groupby(strip, lambda segment: self._ink(segment.style)):
            text = "".join(segment.text for segment in segments)
            if not text.isascii():
                text = "".join(char.ljust(cell_len(char), "\0")[: cell_len(char)] for char in text)
            runs += ink, text
        return tuple(runs)

    def _ink(self, style: Style | None) -> int:
        if style not in self._ink_of:
            look = Style(color="white", bgcolor="black") + style
            assert look.color and look.bgcolor
            colours = look.color.get_truecolor().hex, look.bgcolor.get_truecolor().hex
            ink, ground = colours[::-1] if look.reverse else colours
            self._ink_of[style] = self._inks[ink, ground, bool(look.bold)]
        return self._ink_of[style]

    def dump(self) -> Json:
        pictures = {"inks": list(self._inks), "rows": list(self._rows), "frames": self._frames}
        return {"columns": COLUMNS, "seconds": self._seconds, **pictures}


class FilmScreen(AppScreen):
    """A board under the line that says who is ahead."""

    HORIZONTAL_BREAKPOINTS = GameScreen.HORIZONTAL_BREAKPOINTS

    def __init__(self, board: Board[Any]) -> None:
        super().__init__()
        self.board = board
        self._standing = Readout(id="status")

    def compose(self) -> ComposeResult:
        yield self._standing
        yield self.board

    def picture(self) -> list[Strip]:
        self.board.show()
        self._standing.show(Content(" ") + self.board.standing(COLUMNS - 2))
        return rows_of(self)


def film_of(replay: Replay, ticks: Sequence[int], on_frame: Callable[[int], None]) -> Film:
    """Raises `Damaged`."""
    return asyncio.run(_shoot(replay, ticks, on_frame))


async def _shoot(replay: Replay, ticks: Sequence[int], on_frame: Callable[[int], None]) -> Film:
    film, screen = Film(), FilmScreen(board_for(replay.game, replay.setup, None))

    async def opening(app: VwtuiApp) -> None:
        await app.push_screen(screen)
        shown.set()

    shown = asyncio.Event()
    app = VwtuiApp(None, opening, EVERYTHING)
    app.animation_level = "none"
    async with run_offscreen(app, (COLUMNS, ROWS)) as pilot:
        await shown.wait()
        screen.board.numbered = bool(replay.setup.outside_bots)
        screen.board.pose()
        await pilot.pause()
        with app.batch_update():  # or each frame would be drawn a second time, for no terminal
            for done, tick in enumerate(ticks, 1):
                replay.seek(tick)
                screen.board.game = replay.game
                film.add(screen.picture(), replay.game.elapsed)
                on_frame(done)
                await asyncio.sleep(0)
    return film
