"""The app's screen as an SVG picture, still or moving.

Blocks and Braille dots are drawn as shapes, as a terminal draws them. In Textual's own screenshots
they are text, which leaves seams in whatever font the reader happens to have.
"""

from collections import defaultdict
from html import escape
from itertools import groupby

from rich.cells import cell_len

from tests.ui.driver import screen_strips

WIDTH, HEIGHT = 8, 16
GROUNDS, SHAPES, LETTERS = range(3)
# Left, top, right and bottom, in eighths of a character.
BLOCKS = {
    **{glyph: (0, 7 - n, 8, 8) for n, glyph in enumerate("▁▂▃▄▅▆▇█")},
    **{glyph: (0, 0, n + 1, 8) for n, glyph in enumerate("▏▎▍▌▋▊▉")},
    **{"▀": (0, 0, 8, 4), "▐": (4, 0, 8, 8), "▘": (0, 0, 4, 4), "▝": (4, 0, 8, 4)},
    **{"▖": (0, 4, 4, 8), "▗": (4, 4, 8, 8)},
}
DOTS = {1: (0, 0), 2: (0, 1), 4: (0, 2), 64: (0, 3), 8: (1, 0), 16: (1, 1), 32: (1, 2), 128: (1, 3)}


def box(x, y, width, height):
    return f"M{x} {y}h{width}v{height}h-{width}z"


def shapes_of(char, x, y):
    if char in BLOCKS:
        left, top, right, bottom = BLOCKS[char]
        return box(x + left, y + 2 * top, right - left, 2 * (bottom - top))
    bits = ord(char) - 0x2800
    dots = [place for bit, place in DOTS.items() if 0 <= bits < 256 and bits & bit]
    return "".join(box(x + 1 + 4 * across, y + 1 + 4 * down, 2, 2) for across, down in dots)


def capture(app):
    """A frame: its marks, each as (layer, style, drawing). Grounds lie under shapes and letters."""
    marks = set()
    for row, strip in enumerate(screen_strips(app)):
        x, y, grounds = 0, row * HEIGHT, []
        for text, style, _ in strip:
            ink, ground = (
                c.get_truecolor().hex for c in (style.color or style.bgcolor, style.bgcolor)
            )
            ink, ground = (ground, ink) if style.reverse else (ink, ground)
            grounds += [ground] * cell_len(text)
            for char in text:
                if shape := shapes_of(char, x, y):
                    marks.add((SHAPES, f'fill="{ink}"', shape))
                elif char.strip():
                    look = f'fill="{ink}"' + ' font-weight="bold"' * bool(style.bold)
                    marks.add((LETTERS, look, f'<text x="{x}" y="{y + 12}">{escape(char)}</text>'))
                x += cell_len(char) * WIDTH
        x = 0
        for ground, run in groupby(grounds):
            width = len(list(run)) * WIDTH
            marks.add((GROUNDS, f'fill="{ground}"', box(x, y, width, HEIGHT)))
            x += width
    return marks


def to_svg(frames, size, frame_seconds=0.1, poster=0):
    """The frames in a loop, with each mark written once. `poster` is for what cannot play it."""
    shown_in = defaultdict(list)
    for number, frame in enumerate(frames):
        for mark in frame:
            shown_in[mark].append(number)
    groups = defaultdict(lambda: defaultdict(str))
    for (layer, look, drawing), numbers in sorted(shown_in.items()):
        groups[layer != GROUNDS, tuple(numbers)][layer, look] += drawing
    width, height = size[0] * WIDTH, size[1] * HEIGHT
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        ' font-size="13" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace"'
        ' shape-rendering="crispEdges">'
    ]
    for (_, numbers), drawings in sorted(groups.items()):
        body = "".join(
            f"<g {look}>{drawn}</g>" if layer == LETTERS else f'<path {look} d="{drawn}"/>'
            for (layer, look), drawn in drawings.items()
        )
        if len(numbers) < len(frames):
            hidden = "" if poster in numbers else ' display="none"'
            body = f"<g{hidden}>{blink(set(numbers), len(frames), frame_seconds)}{body}</g>"
        lines.append(body)
    return "\n".join([*lines, "</svg>\n"])


def blink(numbers, count, frame_seconds):
    changes = [n for n in range(count) if n == 0 or (n in numbers) != (n - 1 in numbers)]
    values = ";".join("inline" if n in numbers else "none" for n in changes)
    times = ";".join(f"{n / count:.3g}" for n in changes)
    return (
        f'<animate attributeName="display" values="{values}" keyTimes="{times}"'
        f' dur="{count * frame_seconds:g}s" calcMode="discrete" repeatCount="indefinite"/>'
    )
