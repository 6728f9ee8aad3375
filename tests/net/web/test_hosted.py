"""`vwtui host --web`: a browser plays beside a terminal and a bot."""

import asyncio
import json
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from tests.browser import OTHER_NAME
from tests.net.friends.relay import relay_to
from tests.net.friends.table import Table, plan_for, statuses
from tests.net.web.visiting import Window, calling, program, until
from tests.terminal import Terminal
from vwtui.games.virus.rules.orders import Resign
from vwtui.net.friends.host import Host
from vwtui.net.friends.seating import GameIsFull
from vwtui.net.web.extra import serve_game
from vwtui.store.database import Database
from vwtui.store.saves import list_saves
from vwtui.ui.screens.guard import GuardedScreen


@pytest.mark.slow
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
            await window.until("Review")
            await window.tab.get_by_text("The server has stopped.").wait_for()
        result = json.loads(await host.stdout.read())
    assert list(result["scores"]) == ["[b]<i>Zoë", "Ann", "idle"] and result["ticks"] == 60
    kept = [list_saves(Database(file)) for file in tmp_path.glob("visitors/*/saves.db")]
    assert [save.tick for saves in kept for save in saves] == [60]


@asynccontextmanager
async def hosted_with_pages(folder):
    """Like `hosted`, and a browser's guest runs in a real visitor's process."""
    plan = plan_for()
    plan = replace(plan, hosting=replace(plan.hosting, serves_pages=True))
    table = Table(Host(plan, Database(folder / "host.db")), None, folder)
    async with serve_game(table.host, folder / "host.db", print) as table.invitation:
        yield table
        await table.leave_all()


@pytest.mark.slow
async def test_a_page_copies_at_any_name_and_a_silent_cut_shows_at_both_ends(browser, tmp_path):
    async with hosted_with_pages(tmp_path) as table, relay_to(table.invitation) as line:
        ann = await table.join("Ann")
        link = replace(line.invitation, host=OTHER_NAME).url
        window = await Window.open(browser, link)
        tab = window.tab
        await window.until("The others see")
        await tab.keyboard.type("Zoë\n")
        await window.until("Zoë (you)")

        assert await tab.evaluate("navigator.clipboard") is None
        await window.press("i")
        await tab.get_by_text("Copied.").wait_for()
        await window.press("n")
        await window.until("The others see")
        await window.press("Control+Shift+V")
        await window.until(table.invitation.secret)
        await window.press("Escape")
        await window.until(lambda: "The others see" not in window.text)
        await tab.evaluate("document.execCommand = () => false")
        await window.press("i")
        assert await tab.locator("#copy[open] input").input_value() == table.invitation.url
        await window.press("Escape", "Space")
        await until(lambda: statuses(ann)[1] == ("Zoë", "ready"))

        line.flowing.clear()
        await tab.get_by_text("The connection is lost").wait_for()
        await until(lambda: statuses(ann)[1] == ("Zoë", "away"))
        line.cut(stay_down=True)
        await window.press("Space", "Enter", "Escape", "Escape", "Tab", "Space")
        assert await tab.get_by_text("The connection is lost").is_visible() and tab.url == link
        line.is_down = False
        line.flowing.set()
        await until(lambda: statuses(ann)[1] == ("Zoë", "ready"))


async def test_a_visitor_who_is_away_at_the_end_has_the_result_the_replay_and_the_rematch(tmp_path):
    async with hosted_with_pages(tmp_path) as table:
        ann, link = await table.join("Ann"), table.invitation.url
        async with calling(link) as zoe:
            await zoe.until("The others see")
            await zoe.type("Zoë\r")
            await zoe.until("Zoë (you)")
            await zoe.type(" ")
            await table.begin(ann)
            ann.step()
            await zoe.until("Tick 1")
        await until(lambda: ann.state.waiting_for == ["Zoë"])
        ann.order([Resign()])
        await until(lambda: ann.kept)
        with pytest.raises(GameIsFull):
            await table.join("Eye")
        async with calling(link) as zoe:
            await zoe.until("Victory")
            await asyncio.sleep(GuardedScreen.REST_SECONDS)
            await zoe.click("Review")
            await zoe.until("Drag the graph")
            assert "try again" not in zoe.text.lower()  # a link leads to no Saved games
            await zoe.type("\x1b[Hbm")
            await zoe.until("Zoë (you)")
            await zoe.type(" ")
            await zoe.click("Rematch")
            await zoe.until("Last game: Zoë won")
            await zoe.type("q")
            assert await zoe.dismissal() == "you have quit"
        async with calling(link) as zoe:  # a new process, and a seat that was given up
            await zoe.until("Zoë (you)")
            assert "The others see" not in zoe.text
    [database] = map(Database, tmp_path.glob("visitors/*/saves.db"))
    assert [save.result for save in list_saves(database)] == ["Won"]
