"""The README's pictures, taken from the running app: python -m tests.pictures

Blocks and Braille dots are drawn as shapes, as a terminal draws them. In Textual's own screenshots
they are text, which leaves seams in whatever font the reader happens to have.
"""

import asyncio
import os
import tempfile
from collections import defaultdict
from contextlib import suppress
from html import escape
from pathlib import Path

from rich.cells import cell_len

from tests.ui.driver import make_app, person_setup, settled
from vwtui.errors import Refused
from vwtui.game import Briefing
from vwtui.match.setup import Setup
from vwtui.ui import flows
from vwtui.ui.session import Session, new_save

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
SIZE = (112, 32)
WIDTH, HEIGHT = 8, 16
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


def to_svg(app):
    grounds, shapes, texts = defaultdict(str), defaultdict(str), defaultdict(list)
    for row, strip in enumerate(app.screen._compositor.render_strips()):
        x, y = 0, row * HEIGHT
        for text, style, _ in strip:
            ink, ground = (
                c.get_truecolor().hex for c in (style.color or style.bgcolor, style.bgcolor)
            )
            ink, ground = (ground, ink) if style.reverse else (ink, ground)
            grounds[ground] += box(x, y, cell_len(text) * WIDTH, HEIGHT)
            for char in text:
                if shape := shapes_of(char, x, y):
                    shapes[ink] += shape
                elif char.strip():
                    letter = f'<text x="{x}" y="{y + 12}">{escape(char)}</text>'
                    texts[ink, "bold" if style.bold else "normal"].append(letter)
                x += cell_len(char) * WIDTH
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {x} {y + HEIGHT}" font-size="13" '
        'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" shape-rendering="crispEdges">',
        *(f'<path fill="{c}" d="{d}"/>' for layer in (grounds, shapes) for c, d in layer.items()),
        *(f'<g fill="{c}" font-weight="{w}">{"".join(t)}</g>' for (c, w), t in texts.items()),
        "</svg>\n",
    ]
    return "\n".join(lines)


async def picture(setup, ticks, keys, player=None):
    """A game after `ticks`. Until then the bot `player`, if any, gives the person's orders."""

    async def opening(app):
        session = Session.begin(setup, new_save(None, setup))
        match, bot = session.match, player and setup.rules.bots[player]()
        if bot:
            bot.join(Briefing(match.game.seats[0], 1, match.game.briefing()))
        for tick in range(ticks):
            for order in bot.play(tick, match.game.view(0)) if bot else ():
                with suppress(Refused):
                    match.order(0, order)
            match.play_turn()
        await flows.play(app, session)

    app = make_app(opening)
    async with app.run_test(size=SIZE) as pilot:
        await settled(pilot)
        await pilot.press(*keys)
        await pilot.pause()
        (FOLDER / f"{setup.game}.svg").write_text(to_svg(app), encoding="utf-8")
    app.session.close()


async def main():
    FOLDER.mkdir(exist_ok=True)
    virus = person_setup("virus", 4, opponent="normal", cells=26)
    await picture(virus, 62, ["shift+tab", "n"], player="normal")
    await picture(Setup.for_bots("zombies", 2, {}, []), 1400, [])
    await picture(Setup.for_bots("pokemon", None, {"stage": 11}, ["planner", "nearest"]), 900, [])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VWTUI_DB"] = f"{folder}/saves.db"
        asyncio.run(main())
