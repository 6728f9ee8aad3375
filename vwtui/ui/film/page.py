"""`replay --html`: a replay drawn on a screen with no terminal, and kept as one web page."""

import asyncio
import base64
import gzip
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, groupby, pairwise
from pathlib import Path
from typing import Any

from rich.cells import cell_len
from rich.style import Style
from textual.app import ComposeResult
from textual.content import Content
from textual.strip import Strip

from vwtui.files import compact_json
from vwtui.game import Json
from vwtui.games import TITLES
from vwtui.grants import EVERYTHING
from vwtui.html_page import render
from vwtui.match.records import reading
from vwtui.match.replay import Commentary, Replay, seat_labels
from vwtui.match.results import Section, result_sections
from vwtui.match.runner import Match
from vwtui.ui.app import VwtuiApp
from vwtui.ui.internals.offscreen import rows_of, run_offscreen
from vwtui.ui.screens.base import AppScreen
from vwtui.ui.screens.game import GameScreen
from vwtui.ui.widgets.board import Board, board_for
from vwtui.ui.widgets.readout import Readout

SIZES = {"large": (120, 36), "small": (80, 24)}
"""In 12 px letters, the small picture fits a phone on its side, and its map fits one upright."""
MOST_STEPS = 1_500


class Film:
    """Each row and each ink is kept once, and is known by its place in a list."""

    def __init__(self, columns: int) -> None:
        self._columns = columns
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
        return {"columns": self._columns, "seconds": self._seconds, **pictures}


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
        self._standing.show(Content(" ") + self.board.standing(self.size.width - 2))
        return rows_of(self)


async def film_of(
    replay: Replay, ticks: Sequence[int], size: tuple[int, int], on_frame: Callable[[], None]
) -> Film:
    """Raises `Damaged`."""
    # The screen is laid out only once, and some panels are hidden until they have news.
    replay.seek(ticks[-1])
    film, screen = Film(size[0]), FilmScreen(board_for(replay.game, replay.setup, None))

    async def opening(app: VwtuiApp) -> None:
        await app.push_screen(screen)
        shown.set()

    shown = asyncio.Event()
    app = VwtuiApp(None, opening, EVERYTHING)
    app.animation_level = "none"
    async with run_offscreen(app, size) as pilot:
        await shown.wait()
        screen.board.numbered = bool(replay.setup.outside_bots)
        screen.board.pose()
        await pilot.pause()
        with app.batch_update():  # or each frame would be drawn a second time, for no terminal
            for tick in ticks:
                replay.seek(tick)
                screen.board.game = replay.game
                film.add(screen.picture(), replay.game.elapsed)
                on_frame()
                await asyncio.sleep(0)
    return film


def ticks_to_draw(replay: Replay, every: int | None) -> list[int]:
    """By default every tick, unless the game is so long that the page would be slow to make."""
    first, last = replay.first_tick, replay.last_tick
    return [*range(first, last, every or 1 + max(0, last - first - 1) // MOST_STEPS), last]


def replay_page(
    name: str, replay: Replay, ticks: list[int], on_frame: Callable[[int], None]
) -> bytes:
    """`on_frame` is called with the number of ticks that have been drawn. Raises `Damaged`."""
    setup, commentary = replay.setup, Commentary(replay.recording)
    # A picture has the remarks of its own tick, and of those that follow it undrawn.
    spans = [range(*ends) for ends in pairwise([*ticks, ticks[-1] + 1])]
    remarks = [[(tick, each) for tick in span for each in commentary.at(tick)] for span in spans]
    labels = seat_labels(replay.game.seats, setup.names)
    frames, films = count(1), {}
    for kind, size in SIZES.items():
        filming = film_of(replay, ticks, size, lambda: on_frame(next(frames) // len(SIZES)))
        films[kind] = asyncio.run(filming).dump()
    data = {
        "films": films,
        "ticks": ticks,
        "labels": labels,
        "remarks": remarks,
        "troubles": [sorted(commentary.troubles(r for _, r in each)) for each in remarks],
    }
    return render(
        "ui/film/player.html",
        script=Path(__file__).with_name("player.js").read_text(encoding="utf-8"),
        title=f"{TITLES[setup.game]}: {name}",
        subtitle=" · ".join(labels),
        sections=_ending(replay),
        last_tick=replay.last_tick,
        film=base64.b64encode(gzip.compress(compact_json(data).encode(), mtime=0)).decode(),
    )


def _ending(replay: Replay) -> list[Section]:
    """The result, or nothing if the game is not over."""
    setup = replay.setup
    with reading("its latest snapshot"):
        snapshot = replay.recording.moments[-1].unpack().snapshot
        with Match(setup.without_outside_bots(), snapshot) as match:
            result = match.result()
    outside = [setup.names[seat] for seat in setup.outside_seats]
    return list(result_sections(result, outside)) if result else []
