"""What the screen tests of every game share."""

import asyncio
import time

from tests.ui.headless import paint_if_new, screen_strips
from vwtui.grants import EVERYTHING
from vwtui.live.autosave import new_save
from vwtui.live.game import LiveGame
from vwtui.match.setup import Setup
from vwtui.ui.app import VwtuiApp
from vwtui.ui.screens.play import play
from vwtui.ui.screens.saves import SavesScreen

SMALL, LARGE = (80, 24), (160, 48)


def make_app(opening=None, grants=EVERYTHING):
    """The app on the test's own database. Nothing moves by itself, so pictures repeat."""
    app = VwtuiApp(None, opening, grants)
    app.animation_level = "none"
    return app


def game_app(setup, name=None, *, ticks=0, paused=True):
    """The app, opening on a new game that has already been played for `ticks`."""

    async def opening(app):
        live = LiveGame(setup, new_save(None, setup, name), paused=paused)
        for _ in range(ticks):
            live.match.play_turn()
        await play(app, live)

    return make_app(opening)


async def open_saves(app):
    app.push_screen(SavesScreen())


def person_setup(game="virus", seed=1, **options):
    """The tests of Virus Wars' screens play the standard rules, unless they or their map say."""
    if game == "virus" and "map" not in options:
        options.setdefault("rules", "standard")
    return Setup.for_person(game, seed, options)


def screen_text(app):
    return "\n".join(strip.text for strip in screen_strips(app))


async def until(pilot, condition, seconds=30):
    """Wait for what threads and child processes bring about. A text is waited for on screen."""
    holds = condition if callable(condition) else lambda: condition in screen_text(pilot.app)
    deadline = time.monotonic() + seconds
    pause = 0.01
    while not holds():
        assert time.monotonic() < deadline, f"no {condition!r} in:\n{screen_text(pilot.app)}"
        await asyncio.sleep(pause)
        pause = min(1.5 * pause, 0.1)  # a look may paint the whole screen
    await pilot.pause(0)
    paint_if_new(pilot.app)


async def at_rest(pilot):
    """Wait until no flow is under way but one that waits for a dialog. Till then keys are lost."""
    app = pilot.app
    await until(
        pilot, lambda: app.screen.is_modal or all(each.group != "flows" for each in app.workers)
    )
    await pilot.pause()


async def submit(pilot, prompt, text):
    """Wait for a dialog that shows `prompt`, replace its text, and press Enter."""
    await until(pilot, prompt)
    await at_rest(pilot)
    pilot.app.screen.query_one("Input").value = text
    await pilot.press("enter")


async def refused(pilot, why):
    """Wait for a dialog's reason, and see it on screen, wherever a long path wraps or cuts it."""
    reason = pilot.app.screen.query_one(".reason")

    def is_shown():
        box, lines = reason.content_region, screen_text(pilot.app).split("\n")
        seen = "".join(line[box.x : box.right] for line in lines[box.y : box.bottom])
        seen, said = seen.replace(" ", ""), str(reason.content)
        return why in said and seen and said.replace(" ", "").startswith(seen)

    await until(pilot, is_shown)


async def choose(pilot, entry):
    """Press a menu entry, by way of More or Back if it is on the other page."""
    await until(pilot, lambda: pilot.app.screen.query("MenuScreen OptionList"))
    menu = pilot.app.screen.query_one("OptionList")
    listed = [option.id for option in menu.options]
    if entry not in listed:
        await choose(pilot, "more" if "more" in listed else "back")
    menu.highlighted = menu.get_option_index(entry)
    await pilot.press("enter")


async def drawing_done(pilot):
    """Wait for the pictures that are dealt in threads."""
    await pilot.pause()
    await until(pilot, lambda: all(worker.group == "flows" for worker in pilot.app.workers))


async def settled(pilot):
    """Wait until a game is on screen and its status line shows the name of its save."""
    app = pilot.app
    await until(pilot, lambda: app.live and app.live.autosave.name)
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
