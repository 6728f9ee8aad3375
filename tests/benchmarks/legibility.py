"""Whether a fight can be read: python -m tests.benchmarks.legibility [FOLDER]

It reads the app's own map at every tick of games between bots. With FOLDER it writes instead the
pictures for a reader who knows only the legend, and the engine's answers to three questions.
"""

import asyncio
import json
import os
import sys
import tempfile
from collections import Counter
from itertools import count, islice
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from tests.screen_svg import capture, to_svg
from tests.ui.driver import SMALL, person_setup
from tests.ui.virus.hands import playing
from tests.ui.virus.reading import damage_on, figures_on, label_of
from vwtui.match.runner import Match
from vwtui.match.setup import Setup

GAMES, LEVELS, SIZES = 20, ("level7", "level10"), (SMALL, (140, 40))
PICTURES, FIRST_PICTURE_SEED, MID_GAME = 20, 101, 40


def ticks_of(level, seed):
    """Yields the one battle at each of its ticks."""
    with Match(
        Setup.for_bots("virus", seed, {"rules": "swarm", "cells": 20}, [level] * 2)
    ) as match:
        while match.game.outcome is None:
            yield match.game
            match.play_turn()


def against(level):
    return playing(person_setup(rules="swarm", opponent=level), SMALL)


def frames_of(board):
    """Yields at each of four frames: an onlooker's, a player's twice, and with all selected."""
    controls = board.controls
    for colour, progress, selects in (
        (None, 0, 0),
        ("Red", 0, 0),
        ("Red", 0.5, 0),
        ("Red", 0.9, 1),
    ):
        controls.colour, controls.pointed = colour, None
        controls.catch_up(board.game)
        controls.select(controls.mine if selects else [])
        if selects:
            controls.point_at_next_target(1)
        board.clock = SimpleNamespace(progress=progress, is_running=bool(progress))
        board.show()
        yield colour, progress


async def measure(level, size):
    frames, damage, figures = 0, [], []
    async with against(level) as (pilot, board):
        await pilot.resize_terminal(*size)
        await pilot.pause()
        pilot.app.animation_level = "full"
        for seed in range(1, GAMES + 1):
            for board.game in ticks_of(level, seed):
                if board.game.tick == 0:
                    board.controls.battle, board.controls.selected = board.game, []
                    board.field.fit()
                for frame in frames_of(board):
                    frames += 1
                    damage += [(seed, board.game.tick, each) for each in damage_on(board.field)]
                    figures += [figures_on(board.field)] * (frame == ("Red", 0))
            await pilot.pause()
    print(
        f"{level:8} {size[0]}x{size[1]}: {len(figures):,} ticks, {frames:,} frames, "
        f"{len(damage)} hidden or damaged; median figures {median(figures):g}",
        *damage[:5],
    )


def answers(battle):
    """Who is ahead, the next cells to change hands if nobody orders, and the most attacked."""
    attacks = Counter()
    for swarm in battle.swarms:
        if swarm.colour != battle.cells[swarm.target].colour:
            attacks[swarm.colour, swarm.target] += swarm.viruses
    future, changed = type(battle).load(battle.dump()), []
    while future.swarms and not changed:
        future.step([(), ()])
        changed = [c.id for c in future.cells if c.colour != battle.cells[c.id].colour]
    red, blue = battle.points.values()
    if red == blue or not changed or len({target for _, target in attacks}) < 2:
        return None  # a question has no answer, or only one to choose from
    largest = [cell for (_, cell), viruses in attacks.items() if viruses == max(attacks.values())]
    return {"ahead": "Red" if red > blue else "Blue", "next": changed, "largest": largest}


def positions():
    for seed in count(FIRST_PICTURE_SEED):
        level = LEVELS[seed % 2]
        for battle in islice(ticks_of(level, seed), MID_GAME, None):
            if found := answers(battle):
                yield level, seed, battle, found
                break


async def write_pictures(folder):
    def keep(name, app):
        (folder / f"{name}.svg").write_text(to_svg([capture(app)], SMALL), encoding="utf-8")

    key = {}
    for number, (level, seed, battle, found) in enumerate(islice(positions(), PICTURES), 1):
        async with against(level) as (pilot, board):
            pilot.app.live.match.game = board.game = board.controls.battle = battle
            board.field.fit()
            pilot.app.screen.show()
            await pilot.pause()
            keep(f"{number:02}", pilot.app)
            for question in ("next", "largest"):
                found[question] = {cell: label_of(board.field, cell) for cell in found[question]}
            key[number] = {"level": level, "seed": seed, "tick": battle.tick, **found}
            await pilot.press("question_mark")
            await pilot.pause(0.5)
            keep("legend", pilot.app)
    (folder / "answers.json").write_text(json.dumps(key, indent=1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["VWTUI_DB"] = f"{scratch}/saves.db"
        if sys.argv[1:]:
            asyncio.run(write_pictures(Path(sys.argv[1])))
        else:
            for level in LEVELS:
                for size in SIZES:
                    asyncio.run(measure(level, size))
