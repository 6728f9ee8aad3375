"""The campaign as a winding chain of cells, which the player infects one by one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.geometry import Offset
from textual.message import Message

from vwtui.text import printable, shortened
from vwtui.ui.keys import bindings
from vwtui.ui.shape import shape
from vwtui.ui.swipe import Swiped
from vwtui.ui.themes import text_on
from vwtui.ui.virus.looks import FACES, stars_of
from vwtui.ui.widgets.canvas import Canvas, CanvasView
from vwtui.ui.widgets.discs import disc, draw_disc

IN_A_NARROW_ROW, FEWEST_IN_A_ROW, MOST_IN_A_ROW = 3, 5, 6
ROWS_IN_LEAST_WINDOW = 3
LOWEST_ROW, TALLEST_ROW = 5, 10
WIDEST_STOP = 30


class Stop(NamedTuple):
    name: str
    stars: int
    unlocked: bool


class CampaignPath(CanvasView, can_focus=True):
    BINDINGS = bindings(
        "campaign.play",
        "campaign.left",
        "campaign.right",
        "campaign.up",
        "campaign.down",
        "campaign.next",
        "campaign.previous",
    )

    class Moved(Message):
        """Posted when another stop is `chosen`."""

    @dataclass
    class Picked(Message):
        index: int

    def __init__(self) -> None:
        super().__init__()
        self.stops: Sequence[Stop] = ()
        self.chosen = 0
        self._top_row = 0

    def choose(self, index: int) -> None:
        self.chosen = max(0, min(index, len(self.stops) - 1))
        self.redraw()
        self.refresh_bindings()
        self.post_message(self.Moved())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """On a locked mission Play is dimmed, so that the other keys keep their places."""
        locked = action == "pick" and self.stops and not self.stops[self.chosen].unlocked
        return None if locked else True

    def action_walk(self, steps: int) -> None:
        self.choose(self.chosen + steps)

    def action_shift(self, across: int, down: int) -> None:
        """Move the choice. Off the end of a row, it follows the path round the bend."""
        column, row = self._slot(self.chosen)
        if across:
            self.action_walk(-across if row % 2 else across)
        elif 0 <= row + down < self._rows:
            row += down
            self.choose(row * self._per_row + (self._per_row - 1 - column if row % 2 else column))

    def action_pick(self) -> None:
        self.post_message(self.Picked(self.chosen))

    def on_click(self, event: events.Click) -> None:
        width, height = self._spacing
        for index in range(len(self.stops)):
            across, down = event.offset - self.place_of(index)
            if abs(across) < width / 2 and abs(down) <= height / 2:
                self.choose(index)
                self.action_pick()
                return

    def on_mouse_scroll_down(self) -> None:
        self.action_shift(0, 1)

    def on_mouse_scroll_up(self) -> None:
        self.action_shift(0, -1)

    def on_swiped(self, event: Swiped) -> None:
        """The path scrolls with its choice, so the choice goes to the row that comes into view."""
        if rows := event.steps(self._spacing[1], 1):
            edge = self._top_row + (self._rows_in_view - 1) * (rows > 0)
            self.choose(max(0, edge + rows) * self._per_row)

    @property
    def _per_row(self) -> int:
        if shape().is_narrow:
            return IN_A_NARROW_ROW
        fits = len(self.stops) <= FEWEST_IN_A_ROW * ROWS_IN_LEAST_WINDOW
        return FEWEST_IN_A_ROW if fits else MOST_IN_A_ROW

    def _slot(self, index: int) -> tuple[int, int]:
        """A stop's column and row: every other row runs backward."""
        row, along = divmod(index, self._per_row)
        return self._per_row - 1 - along if row % 2 else along, row

    @property
    def _rows(self) -> int:
        return math.ceil(len(self.stops) / self._per_row)

    @property
    def _spacing(self) -> tuple[int, int]:
        width, height = self.size
        tall = max(LOWEST_ROW, min(height // max(1, self._rows), TALLEST_ROW))
        return min((width - 2) // self._per_row, WIDEST_STOP), tall

    @property
    def _rows_in_view(self) -> int:
        return max(1, min(self._rows, self.size.height // self._spacing[1]))

    def place_of(self, index: int) -> Offset:
        (column, row), (width, height) = self._slot(index), self._spacing
        columns = min(self._per_row, len(self.stops))
        left = (self.size.width - (columns - 1) * width) // 2
        top = (self.size.height - (self._rows_in_view - 1) * height) // 2
        return Offset(left + column * width, top + (row - self._top_row) * height)

    def paint(self, canvas: Canvas) -> None:
        row, in_view = self._slot(self.chosen)[1], self._rows_in_view
        self._top_row = max(row - in_view + 1, min(self._top_row, row, self._rows - in_view))
        for index in range(1, len(self.stops)):
            self._link(canvas, index)
        for index, stop in enumerate(self.stops):
            self._stop(canvas, index, stop)

    def _link(self, canvas: Canvas, index: int) -> None:
        """Draw the link from the stop before: a ripple along a row, or a bend to the next."""
        (x, y), (end_x, end_y) = self.place_of(index - 1), self.place_of(index)
        travelled = self.stops[index - 1].stars > 0
        colour = canvas.palette.teams[0] if travelled else canvas.palette.neutral
        bulge = (self._spacing[0] / 2 + 0.5) * (1 if self._slot(index)[1] % 2 else -1)
        dots = self._spacing[0] * (4 if travelled else 1)
        for share in (dot / dots for dot in range(dots)):
            if y == end_y:
                across, down = (end_x - x) * share, 0.4 * math.sin(share * math.tau)
            else:
                angle = share * math.pi
                across, down = bulge * math.sin(angle), (end_y - y) * (1 - math.cos(angle)) / 2
            canvas.dot(x + 0.5 + across, y + 0.5 + down, colour)

    def _stop(self, canvas: Canvas, index: int, stop: Stop) -> None:
        palette, (width, height) = canvas.palette, self._spacing
        column, row = self.place_of(index)
        radius = 3 if height < 8 else 5
        if stop.unlocked:
            colour = palette.teams[0 if stop.stars else 1]
            face, ink = FACES["Happy" if stop.stars else "Angry"], text_on(colour)
            draw_disc(canvas, column, row, disc(radius), colour, ink)
            for down, text in enumerate((face, str(index + 1)), -1):
                canvas.write(column - len(text) // 2, row + down, text, ink, colour, bold=True)
            for place, star in enumerate(stars_of(stop.stars)):
                gilt = palette.teams[3] if place < stop.stars else palette.muted
                canvas.put(column + 2 * place - 2, row - radius // 2 - 1, star, gilt, bold=True)
        else:
            _padlock(canvas, column, row, index + 1)
        name, below = _label(index, stop.name, width - 1), row + radius // 2 + 1
        if index == self.chosen:
            canvas.write(column - len(name) // 2, below, name, palette.ground, palette.accent, True)
            canvas.put(column - radius - 1, row, "▶", palette.accent, bold=True)
            canvas.put(column + radius + 1, row, "◀", palette.accent, bold=True)
        else:
            ink = palette.text if stop.unlocked else palette.muted
            canvas.write(column - len(name) // 2, below, name, ink)


def _padlock(canvas: Canvas, column: int, row: int, number: int) -> None:
    colour = canvas.palette.neutral
    canvas.write(column - 1, row - 1, "╭─╮", colour)
    canvas.write(column - 2, row, f"{number:^5}", text_on(colour), colour)
    canvas.write(column - 2, row + 1, "▀▀▀▀▀", colour)


def _label(index: int, name: str, room: int) -> str:
    """Fits a name to `room`. One with wide characters, which a canvas lacks, gets a number."""
    name = printable(name)
    if not name or any(cell_len(char) != 1 for char in name):
        return f"Mission {index + 1}"
    return shortened(name, room)
