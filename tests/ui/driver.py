"""What the screen tests of every game share."""

import asyncio
import time

from vwtui.match.setup import Setup
from vwtui.ui import flows
from vwtui.ui.app import VwtuiApp
from vwtui.ui.screens.saves import SavesScreen
from vwtui.ui.session import Session, new_save

SMALL, LARGE = (80, 24), (160, 48)


def make_app(opening=None):
    """The app on the test's own database. Nothing moves by itself, so pictures repeat."""
    app = VwtuiApp(None, opening)
    app.animation_level = "none"
    return app


def game_app(setup, name=None, *, ticks=0, paused=True):
    """The app, opening on a new game that has already been played for `ticks`."""

    async def opening(app):
        session = Session.begin(setup, new_save(None, setup, name))
        for _ in range(ticks):
            session.match.play_turn()
        await flows.play(app, session, paused=paused)

    return make_app(opening)


async def open_saves(app):
    app.push_screen(SavesScreen())


def person_setup(game="virus", seed=1, **options):
    return Setup.for_person(game, seed, options)


def screen_text(app):
    """What the terminal shows."""
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, condition, seconds=30):
    """Wait for what threads and child processes bring about. A text is waited for on screen."""
    holds = condition if callable(condition) else lambda: condition in screen_text(pilot.app)
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, f"no {condition!r} in:\n{screen_text(pilot.app)}"
        await asyncio.sleep(0.01)
    await pilot.pause(0)


async def settled(pilot):
    """Wait until a game is on screen and its status line shows the name of its save."""
    app = pilot.app
    await until(pilot, lambda: app.session and app.session.autosave.name)
    await until(pilot, "Tick")
    app.screen.show()
    await pilot.pause()


async def step(pilot, ticks=1):
    """Press the single-step key, and wait for each tick."""
    game = pilot.app.screen.board.game
    for _ in range(ticks):
        goal = game.tick + 1
        await pilot.press(".")
        await until(pilot, lambda goal=goal: game.tick >= goal or game.outcome)
