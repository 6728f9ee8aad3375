"""A Virus Wars game on screen, and a hand on the mouse."""

from contextlib import asynccontextmanager

from tests.games.virus.fields import settings_of, spot
from tests.store.saving import journaled
from tests.ui.driver import SMALL, game_app, screen_text, settled
from vwtui.game import Entrant
from vwtui.games.virus.rules.orders import Attack
from vwtui.match.setup import Setup
from vwtui.store.database import Database
from vwtui.store.writer import SaveWriter

# Red's 0 and 1 reach the neutral 2, which reaches Blue's 3.
SKIRMISH = (
    spot(-4, 1.25, "Red", viruses=40),
    spot(-4, -1.25, "Red", viruses=12),
    spot(-1.5, 0, viruses=18),
    spot(1.3, 0, "Blue", viruses=30),
    spot(5, 3),
)
# For the swarm rules. Red's 1 reaches the neutral 2, and Blue's Angry 5 reaches both.
SIEGE = (
    spot(-4, 1.5, "Red", viruses=90),
    spot(-2, -0.5, "Red", viruses=5),
    spot(0, 1.5, viruses=12, size=2),
    spot(5.5, -1, "Blue", viruses=70),
    spot(-6.5, -3, "Red", viruses=100, mood="Busy"),
    spot(2.5, -2.5, "Blue", viruses=30, mood="Angry"),
    spot(6, 3, viruses=45, size=3),
)


def map_setup(*cells, opponent="idle", **options):
    settings = settings_of(*cells or SKIRMISH, **options)
    rivals = [Entrant(f"{opponent}-{n}", opponent) for n in range(1, settings["teams"])]
    return Setup("virus", 1, settings, (Entrant("You", person=True), *rivals))


def keep(name, ticks=0, setup=None):
    """Put a saved game in the database."""
    match = journaled(setup or map_setup())
    for _ in range(ticks):
        match.play_turn()
    SaveWriter(Database(), match.setup, name).write(match.journal.progress())


@asynccontextmanager
async def playing(setup=None, size=SMALL, notifications=False, **options):
    app = game_app(setup or map_setup(), **options)
    async with app.run_test(size=size, notifications=notifications) as pilot:
        await settled(pilot)
        yield pilot, app.screen.board


def place_of(board, cell):
    drawn = board.field.drawn[cell]
    return drawn.column, drawn.row


async def click(pilot, board, *cells, **options):
    for cell in cells:
        at = cell if isinstance(cell, tuple) else place_of(board, cell)
        await pilot.click(board.field, at, **options)
    await pilot.pause()


async def drag(pilot, board, start, end, **options):
    await pilot.mouse_down(board.field, start, **options)
    await pilot.hover(board.field, end)
    await pilot.mouse_up(board.field, end)
    await pilot.pause()


def siege(**options):
    return playing(map_setup(*SIEGE, rules="swarm"), **options)


async def blue_sends(pilot, board, *sends):
    for source, target in sends:
        board.game.apply(1, Attack(source, target))
    pilot.app.screen.show()
    await pilot.pause()


def find(pilot, text):
    rows = enumerate(screen_text(pilot.app).splitlines())
    return next((line.index(text), row) for row, line in rows if text in line)


async def click_on(pilot, text):
    await pilot.click(offset=find(pilot, text))
    await pilot.pause()


def in_the_air(board):
    return [(swarm.source, swarm.target, swarm.viruses) for swarm in board.game.swarms]
