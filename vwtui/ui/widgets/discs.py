"""Round shapes out of block characters."""

from functools import lru_cache
from math import ceil

from vwtui.ui.widgets.canvas import Canvas

# A character is sampled 8 by 8; bit 8 * row + column of a mask is set where it is filled.
_SAMPLES = [(column, row) for row in range(8) for column in range(8)]
_FULL = (1 << 64) - 1


def _block(left: int, right: int, top: int, bottom: int) -> int:
    return sum(1 << 8 * y + x for x, y in _SAMPLES if left <= x < right and top <= y < bottom)


_GLYPHS = {
    **{glyph: _block(0, 8, 7 - n, 8) for n, glyph in enumerate("▁▂▃▄▅▆▇")},
    **{glyph: _block(0, n + 1, 0, 8) for n, glyph in enumerate("▏▎▍▌▋▊▉")},
    "▘": _block(0, 4, 0, 4),
    "▝": _block(4, 8, 0, 4),
    "▖": _block(0, 4, 4, 8),
    "▗": _block(4, 8, 4, 8),
}
# Unicode lacks most top and right blocks, so those are the others with their colours swapped.
_SHAPES = [
    (0, "", False),
    (_FULL, " ", True),
    *((mask, glyph, False) for glyph, mask in _GLYPHS.items()),
    *((mask ^ _FULL, glyph, True) for glyph, mask in _GLYPHS.items()),
]

Disc = dict[tuple[int, int], tuple[str, bool]]
"""By offset from the centre: a character, and whether the disc's colour is its background."""


def disc(radius: float) -> Disc:
    """A disc `radius` columns wide, about the middle of a character. Round `radius` first."""
    return oval(2 * radius, 2 * radius, 0.5 + 0.5j)


@lru_cache(maxsize=256)
def oval(width: float, height: float, middle: complex) -> Disc:
    """Both sizes are in columns. `middle` is within the central character, from its top left."""
    shape: Disc = {}
    for row in range(-ceil(height / 4), ceil(height / 4) + 1):
        for column in range(-ceil(width / 2), ceil(width / 2) + 1):
            mask = _coverage(complex(column, row) - middle, width / 2, height / 4)
            _, glyph, swapped = min(_SHAPES, key=lambda fit: (fit[0] ^ mask).bit_count())
            if glyph:
                shape[column, row] = glyph, swapped
    return shape


def _coverage(corner: complex, columns: float, rows: float) -> int:
    """The samples of the character at `corner` that lie in an ellipse with these radii."""
    xs = [((corner.real + (n + 0.5) / 8) / columns) ** 2 for n in range(8)]
    ys = [((corner.imag + (n + 0.5) / 8) / rows) ** 2 for n in range(8)]
    if max(xs) + max(ys) <= 1:
        return _FULL
    return sum(1 << 8 * y + x for x, y in _SAMPLES if xs[x] + ys[y] <= 1)


def draw_disc(canvas: Canvas, column: int, row: int, shape: Disc, colour: str, ink: str) -> None:
    """`ink` is the colour of any text to come, so that it joins the fill in one segment."""
    width, height, fill = canvas.width, canvas.height, (ink, colour, True)
    for (across, down), (glyph, swapped) in shape.items():
        x, y = column + across, row + down
        if 0 <= x < width and 0 <= y < height:
            inks = canvas.inks[y]
            canvas.chars[y][x] = glyph
            if glyph == " ":
                inks[x] = fill
            else:
                behind = inks[x][1]
                inks[x] = (behind, colour, False) if swapped else (colour, behind, False)
