"""The README's pictures, taken from the running app: python -m tests.pictures"""

import asyncio
import os
import tempfile
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from tests.screen_svg import capture, to_svg
from tests.ui.driver import make_app, person_setup, settled
from vwtui.game import Briefing
from vwtui.games.virus.analysis.forecast import threats
from vwtui.games.virus.analysis.preview import gather, preview_send
from vwtui.live.autosave import new_save
from vwtui.live.game import LiveGame
from vwtui.match.setup import Setup
from vwtui.ui.screens.play import play

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
SIZE, FILM_SIZE = (112, 32), (120, 34)
LEVEL = "level7"
FRAMES_A_TICK, FILM_TICKS = 10, 14
# By ticks and frames from the alarm.
KEYS = {(1, 0): "d", (1, 9): "enter"}
TICKS_BEFORE_ALARM = 3


@asynccontextmanager
async def on_screen(live, size):
    app = make_app(lambda app: play(app, live))
    async with app.run_test(size=size) as pilot:
        await settled(pilot)
        yield pilot
    live.close()


async def still(setup, ticks):
    live = LiveGame(setup, new_save(None, setup))
    for _ in range(ticks):
        live.match.play_turn()
    async with on_screen(live, SIZE) as pilot:
        svg = to_svg([capture(pilot.app)], SIZE)
    (FOLDER / f"{setup.game}.svg").write_text(svg, encoding="utf-8")


class Duel:
    """A person's game, in which a bot gives the person's orders unless told to keep out."""

    def __init__(self, seed, *, saved):
        setup = person_setup("virus", seed, rules="swarm", opponent=LEVEL)
        self.live = LiveGame(setup, new_save(None, setup) if saved else None, paused=False)
        self.live.clock.run = asyncio.Event().wait  # the film keeps the time
        self.battle, self._bot = self.live.game, setup.rules.bots[LEVEL]()
        self._bot.join(Briefing("Red", 1, self.battle.briefing()))

    def play_tick(self, *, helped=True):
        if helped:
            self.live.order(0, self._bot.play(self.battle.tick, self.battle.view(0)))
        self.live.match.play_turn()

    def falling(self):
        own = [cell.id for cell in self.battle.view(0).mine]
        return [t for t in threats(self.battle).values() if t.fall and t.cell in own]


def attacks_to_turn():
    """The seed, the tick and the cell of each large attack that help can get to in time."""
    for seed in count(1):
        duel, calm = Duel(seed, saved=False), 0
        while duel.battle.outcome is None and not (calm > 20 and duel.falling()):
            calm += 1
            duel.play_tick()
        alarm, falling = duel.battle.tick, duel.falling()
        if len(falling) == 1 and falling[0].viruses >= 60 and falling[0].ticks in range(5, 9):
            duel.play_tick(helped=False)
            cell, own = falling[0].cell, [cell.id for cell in duel.battle.view(0).mine]
            helpers = gather(duel.battle, own, cell)
            if helpers and preview_send(duel.battle, helpers, cell).saves:
                yield seed, alarm, cell
        duel.live.close()


async def film(seed, alarm, cell):
    """The frames around an alarm that the Defend key answers, or None if the cell is lost."""
    duel, frames = Duel(seed, saved=True), []
    for _ in range(alarm - TICKS_BEFORE_ALARM):
        duel.play_tick()
    async with on_screen(duel.live, FILM_SIZE) as pilot:
        pilot.app.animation_level = "full"
        screen = pilot.app.screen
        for tick in range(-TICKS_BEFORE_ALARM, FILM_TICKS - TICKS_BEFORE_ALARM):
            if duel.battle.outcome or (tick >= 0 and duel.battle.cells[cell].colour != "Red"):
                return None
            for frame in range(FRAMES_A_TICK):
                screen.board.clock = SimpleNamespace(
                    progress=frame / FRAMES_A_TICK, is_running=True
                )
                if key := KEYS.get((tick, frame)):
                    await pilot.press(key)
                screen.show()
                await pilot.pause()
                frames.append(capture(pilot.app))
            duel.play_tick(helped=tick not in (0, 1))
    return frames


async def moving_picture():
    for attack in attacks_to_turn():
        if frames := await film(*attack):
            poster = (TICKS_BEFORE_ALARM + 1) * FRAMES_A_TICK + 5
            svg = to_svg(frames, FILM_SIZE, 1 / FRAMES_A_TICK, poster)
            (FOLDER / "virus.svg").write_text(svg, encoding="utf-8")
            return


async def main():
    FOLDER.mkdir(exist_ok=True)
    await moving_picture()
    await still(Setup.for_bots("zombies", 2, {}, []), 1400)
    await still(Setup.for_bots("pokemon", None, {"stage": 11}, ["planner", "nearest"]), 900)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VWTUI_DB"] = f"{folder}/saves.db"
        asyncio.run(main())
