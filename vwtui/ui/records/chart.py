"""The rating over time, against a line for each level near it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from vwtui.ui.widgets.canvas import Canvas, CanvasView

LABEL_WIDTH = 13
MARGIN = 240
"""Rating points above and below the curve: enough to show the next level either way."""
FEWEST_STEPS = 10


class RatingChart(CanvasView):
    def __init__(self, curve: Sequence[int], levels: Mapping[str, int]) -> None:
        super().__init__()
        self._curve, self._levels = curve, levels

    def paint(self, canvas: Canvas) -> None:
        curve, palette = self._curve, canvas.palette
        low, high = min(curve) - MARGIN, max(curve) + MARGIN
        step = (canvas.width - LABEL_WIDTH - 1) / max(FEWEST_STEPS, len(curve) - 1)

        def row_of(rating: int) -> float:
            return 0.5 + (canvas.height - 1) * (high - rating) / (high - low)

        for level, rating in self._levels.items():
            if low <= rating <= high:
                row = row_of(rating)
                canvas.write(0, int(row), f"{level:<7}{rating:>5}", palette.muted)
                canvas.write(LABEL_WIDTH, int(row), "·" * canvas.width, palette.grid)
        points = [(LABEL_WIDTH + step * n, row_of(rating)) for n, rating in enumerate(curve)]
        for start, end in pairwise(points):
            canvas.line(start, end, palette.accent)
        column, row = points[-1]
        canvas.put(int(column), int(row), "●", palette.accent, bold=True)
