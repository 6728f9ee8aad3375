"""A seeded monkey that clicks, drags, types and resizes, faster than the app can settle.

The tests run it briefly. For a long run: python -m tests.ui.monkey SEEDS ACTIONS
"""

import asyncio
import contextlib
import os
import random
import sys
import tempfile

from textual import events
from textual.keys import key_to_character

from tests.net.friends.table import plan_for
from tests.store.finishing import against, resign
from tests.store.saving import Sitting
from tests.ui.driver import SMALL, choose, game_app, make_app, person_setup
from vwtui.games import TITLES
from vwtui.net.friends.host import Host
from vwtui.ui.friends.flows import host_game
from vwtui.ui.screens.replay import watch_replay
from vwtui.ui.virus.puzzle.screen import play_puzzle

# No slash, so that a file that it names stays in its own folder. No q, so that it stays to the end.
KEYS = [
    *"abcdefghijklmnoprstuvwxyz0123HJKL",
    *["enter", "tab", "down", "up", "left", "right", "escape", "full_stop"] * 4,
    *["space", "comma", "plus", "minus", "question_mark", "left_square_bracket", "backspace"],
    *["home", "end", "pageup", "pagedown", "delete", "shift+tab", "shift+left", "less_than_sign"],
]
SIZES = [SMALL, SMALL, SMALL, (72, 22), (120, 40), (48, 30), (55, 60), (30, 8), (1, 1)]
MENU_ENTRIES = ["campaign", "arena", "editor", "records", "settings", "daily", "new:virus"]
STARTS = [*TITLES, "menu", *MENU_ENTRIES, "hosting", "puzzle", "review"]


async def host_a_game(app):
    """For one person, so that the lobby leads on to the game."""
    await host_game(app, Host(plan_for(1), app.database), "Ann")


async def review_a_loss(app):
    sitting = Sitting.new(app.database, None, against("level9", rated=False, cells=8))
    await watch_replay(app, resign(sitting.play(20)).save().writer.name)


OPENINGS = {"hosting": host_a_game, "puzzle": play_puzzle, "review": review_a_loss}


def mouse(app, kind, at, button=0):
    x, y = at
    app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))


async def act(pilot, rng):
    app, roll = pilot.app, rng.random()
    start, end = ((rng.randrange(app.size.width), rng.randrange(app.size.height)) for _ in "xy")
    if roll < 0.6:
        key = rng.choice(KEYS)
        app.post_message(events.Key(key, key_to_character(key)))
    elif roll < 0.9:
        button, end = rng.choice([1, 1, 1, 2, 3]), start if rng.random() < 0.8 else end
        mouse(app, events.MouseDown, start, button)
        mouse(app, events.MouseMove, end, button)
        mouse(app, events.MouseUp, end, button)
    elif roll < 0.97:
        kind = rng.choice([events.MouseMove, events.MouseScrollUp, events.MouseScrollDown])
        mouse(app, kind, start)
    if roll >= (0.7 if app.too_small else 0.97):
        await pilot.resize_terminal(*rng.choice(SIZES))
        await app.run_action(f"use_pointer({rng.choice(['mouse', 'mouse', 'finger'])!r})")
    await asyncio.sleep(rng.choice([0, 0.005, 0.04]))


async def rampage(start, seed, actions):
    """Returns the names of the screens that it saw. A crash or a hang raises."""
    app = (
        game_app(person_setup(start), ticks=3) if start in TITLES else make_app(OPENINGS.get(start))
    )
    app.animation_level = "full"
    exit_app, app.exit = app.exit, lambda *args, **kwargs: None
    rng, seen = random.Random(f"{start} {seed}"), set()
    async with app.run_test(size=SMALL, notifications=True) as pilot:
        await pilot.pause()
        if start in MENU_ENTRIES:
            await choose(pilot, start)
        for count in range(20 * actions):
            if count >= actions and len(seen) > 1:  # on a slow machine it may take longer to leave
                break
            async with asyncio.timeout(60):
                await act(pilot, rng)
                if count % 10 == 0:
                    await pilot.pause(0)
            seen.add(type(app.screen).__name__)
        await pilot.press("f12")  # it does nothing, but waits for the keys before it
        app.exit = exit_app
    if app.live:
        app.live.close()
    return seen


def main(seeds, actions):
    seen = set()
    for seed in range(seeds):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            os.environ |= {"VWTUI_DB": f"{folder}/saves.db", "VWTUI_CONFIG": f"{folder}/config"}
            for start in STARTS:
                print(f"seed {seed}, from {start}", flush=True)
                seen |= asyncio.run(rampage(start, seed, actions))
    print(f"{seeds * actions * len(STARTS):,} actions and no fault, on:", *sorted(seen))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
