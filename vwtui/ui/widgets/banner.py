"""The picture over the menu."""

from vwtui.ui.themes import text_on
from vwtui.ui.widgets.canvas import Canvas, CanvasView
from vwtui.ui.widgets.discs import disc, draw_disc

TITLE = (
    "█ █ ▀█▀ █▀▄ █ █ ▄▀▀   █   █ ▄▀▄ █▀▄ ▄▀▀",
    "█ █  █  █▀▄ █ █  ▀▄   █ █ █ █▀█ █▀▄  ▀▄",
    " ▀  ▀▀▀ ▀ ▀ ▀▀▀ ▀▀     ▀ ▀  ▀ ▀ ▀ ▀ ▀▀ ",
)
MOTTO = "grow, spread, take every cell"
# Column and row from the centre, radius, face. The other team's cells mirror these.
CELLS = ((-28, -1, 5.5, ">_<"), (-35, 3, 3.0, "o_o"), (-45, -3, 4.5, "-_-"), (-52, 3, 3.5, "^_^"))


class Banner(CanvasView):
    def paint(self, canvas: Canvas) -> None:
        palette, middle, level = canvas.palette, canvas.width // 2, canvas.height // 2
        for side, colour in ((1, palette.teams[0]), (-1, palette.teams[1])):
            cells = [
                (middle + side * across, level + side * down, radius, face)
                for across, down, radius, face in CELLS
                if abs(across) + radius < middle
            ]
            for column, row, _, _ in cells[1:]:
                hub = cells[0][0] + 0.5, cells[0][1] + 0.5
                canvas.line(hub, (column + 0.5, row + 0.5), colour, gap=2)
            for column, row, radius, face in cells:
                draw_disc(canvas, column, row, disc(radius), colour, text_on(colour))
                canvas.write(column - 1, row, face, text_on(colour), colour, bold=True)
        for row, line in enumerate(TITLE, level - 2):
            canvas.write(middle - len(line) // 2, row, line, palette.accent)
        canvas.write(middle - len(MOTTO) // 2, level + 1, MOTTO, palette.muted)
