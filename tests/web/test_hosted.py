"""`vwtui host --web`: a browser plays beside a terminal and a bot."""

import asyncio
import json

from tests.terminal import Terminal
from tests.web.visiting import Window, calling, program, until
from vwtui.store.database import Database
from vwtui.store.saves import list_saves


async def test_a_browser_takes_a_seat_loses_its_tab_and_finishes_the_game(browser, tmp_path):
    game = ["--people", 2, "--teams", 3, "--opponent", "idle", "--ticks", 60, "--paused"]
    async with program(
        "host", "virus", "--headless", "--web", "--json", *game, "--port", 0
    ) as host:
        window = await Window.open(browser, host.link)
        await window.until("The others see")
        await window.tab.keyboard.type("[b]<i>Zoë\n")
        await window.until("[b]<i>Zoë (you)")
        with Terminal("--db", tmp_path / "ann.db", "join", host.link, "--as", "Ann") as ann:

            async def ann_sees(text):
                await until(lambda: not ann.read(0) and text in ann.text, explain=lambda: ann.text)

            await ann_sees("[b]<i>Zoë")
            ann.type(" ")
            await window.until("✓ ready")
            await window.press("Space")
            await window.until("Tick 0")
            async with calling(host.link) as latecomer:
                await latecomer.until("No seat")
                await asyncio.sleep(1)  # a question ignores keys at first
                await latecomer.type("n")
                assert "seat" in await latecomer.dismissal()

            await window.tab.close()
            await ann_sees("Waiting for [b]<i>Zoë")
            window = await Window.open(browser, host.link, beside=window)
            await window.until("[b]<i>Zoë (you)")
            await window.press("Tab", "1")
            await ann_sees("o_o")
            await window.press("+", "+", "+", "+", "Space")
            await window.until("Replay")
            await window.tab.get_by_text("The server has stopped.").wait_for()
        result = json.loads(await host.stdout.read())
    assert list(result["scores"]) == ["[b]<i>Zoë", "Ann", "idle"] and result["ticks"] == 60
    kept = [list_saves(Database(file)) for file in tmp_path.glob("visitors/*/saves.db")]
    assert [save.tick for saves in kept for save in saves] == [60]
