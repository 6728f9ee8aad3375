"""A phone in the real browser."""

import asyncio
import re

import pytest

from tests.net.web.phone import SIDEWAYS, UPRIGHT, Phone
from tests.net.web.visiting import serving
from tests.proxy import BROWSER_OPTIONS, behind_nginx
from tests.terminal import Terminal
from tests.ui.phone import LEAST_TARGET

pytestmark = pytest.mark.slow

DUEL = """
rules = "swarm"
cells = [
  { x = -4, y = 1.2, colour = "Blue", viruses = 97 },
  { x = -4, y = -1.2, colour = "Blue", viruses = 63 },
  { x = -1.5, y = 0, colour = "Red", viruses = 12, size = 0.5 },
  { x = 4, y = 0, viruses = 70 },
]
"""


async def check_sizes(phone):
    """The layout's tests hold every target to `LEAST_TARGET`. Here that is put into pixels."""
    box = await phone.tab.locator(".xterm-screen").bounding_box()
    window = phone.tab.viewport_size
    column, row = box["width"] / phone.screen.columns, box["height"] / phone.screen.lines
    assert int(await phone.tab.locator("#terminal").get_attribute("data-font-size")) >= 12
    assert column >= 7 and min(column * LEAST_TARGET.width, row * LEAST_TARGET.height) >= 24
    drawn = await phone.tab.locator(".xterm-text-layer").get_attribute("width")
    assert int(drawn) / 3 == pytest.approx(box["width"], abs=1)
    assert 0 <= window["width"] - box["x"] - box["width"] < column + 1
    assert 0 <= window["height"] - box["y"] - box["height"] < row + 1


async def test_a_finger_swipes_holds_pinches_and_types_only_in_a_field(browser, tmp_path):
    async with serving(tmp_path) as link:
        phone = await Phone.open(browser, link, SIDEWAYS)
        await phone.until(lambda: phone.find("Help +Theme"))
        await check_sizes(phone)
        await phone.turn(UPRIGHT)
        await check_sizes(phone)
        await phone.until(lambda: phone.find("Help +Theme"))
        await phone.tap("Help")
        await phone.shows("The other tabs")
        await phone.tap("Virus Wars")
        await phone.shows("Win the tug of war")
        await phone.drag((25, 45), (25, 5))
        await phone.until(lambda: "Moods" in phone.text and "Win the tug" not in phone.text)
        await phone.tap("Close", "Campaign", "Play", "Start", "R50")
        await phone.shows("Cells in reach light up. Tap the grey one")

        await phone.touch("Start", await phone.pixel_of("21"))
        await phone.shows("Tap it to send 50")
        await asyncio.sleep(0.6)
        await phone.touch("End")
        await phone.touch("Start", await phone.pixel_of("Cancel"))
        await asyncio.sleep(0.6)  # a slow press is a press
        await phone.touch("End")
        await phone.shows("Tap your cell, under the arrows")
        assert "R50" in phone.text

        (x, y), cells = await phone.pixel_of("R50"), phone.text.count("^_^")
        await phone.touch("Start", (x - 20, y), (x + 20, y))
        for spread in 30, 45, 70, 100:
            await phone.touch("Move", (x - spread, y), (x + spread, y))
        await phone.touch("End")
        await phone.until(lambda: phone.text.count("^_^") < cells - 2)

        assert not await phone.has_keyboard()
        await phone.turn(SIDEWAYS)
        await phone.until(lambda: (phone.find("More") or [0])[0] > 80)
        await phone.tap("More", "Save as")
        await phone.wait_for_keyboard(True)
        await phone.tab.keyboard.insert_text("Saturday on the train to London with ")
        await phone.shows("London with")
        await phone.begin_word("Zoë")
        await phone.touch("Start", await phone.pixel_of("OK"))
        await phone.shows("with Zoë")
        await phone.touch("End")
        await phone.shows("Saved as 'Saturday on the train to London with Zoë'")
        await phone.wait_for_keyboard(False)
        await phone.turn(UPRIGHT)
        await phone.until(lambda: (phone.find("More") or [99])[0] < 60)
        assert await phone.tab.evaluate("visualViewport.scale") == 1

        await phone.tap("Go/pause")
        await phone.until(lambda: "PAUSED" not in phone.text)
        await phone.hide(True)
        await phone.shows("PAUSED")


async def test_a_terminal_and_a_phone_behind_nginx_finish_a_game(browser, tmp_path):
    (map_file := tmp_path / "duel.toml").write_text(DUEL)

    async def sees(words):
        await asyncio.to_thread(host.until, words)

    with (
        behind_nginx(tmp_path) as proxy,
        Terminal(
            *("host", "virus", "--web", "--paused", "--as", "Ann", "--map", map_file),
            *proxy.flags,
        ) as host,
    ):
        await sees(lambda: re.search(r"https://\S+/\w{26}", host.text))
        phone = await Phone.open(
            browser, re.search(r"https://\S+", host.text)[0], **BROWSER_OPTIONS
        )
        await phone.shows("The others see")
        await phone.wait_for_keyboard(True)
        await phone.tab.keyboard.insert_text("Zoë")
        await phone.until(lambda: phone.find("OK +Cancel") and "Zoë" in phone.text)
        await phone.tap("OK")
        await phone.shows("Zoë (you)")
        await phone.wait_for_keyboard(False)
        await phone.tap("Ready")
        await sees("✓ ready")
        host.type(" ")
        await phone.shows("You are Blue")
        await phone.drag("B63", "B97")
        await phone.shows("1 supply line laid")
        assert phone.find(r"R\d+")[1] < phone.find("B97")[1] == phone.find("B63")[1]

        await phone.turn(SIDEWAYS)
        await phone.until(lambda: phone.find("Inspector") and phone.find("Inspector")[0] > 80)
        await phone.until(lambda: phone.find("B97") and phone.find("B63"))
        assert phone.find("B97")[0] == phone.find("B63")[0] < phone.find(r"R\d+")[0]
        link = phone.tab.url
        await phone.tab.goto("about:blank")
        await sees("Waiting for Zoë")
        phone.reset(80, 24)
        await phone.tab.goto(link)
        await sees(lambda: "Waiting for" not in host.text)

        await phone.until(lambda: phone.find("Go/pause"))
        await phone.tap("All")
        await phone.shows("Tap a target to send")
        await phone.tap(r"R\d+")
        await phone.shows("Sent 160 from 2 cells")
        host.type("+++ ")
        await phone.shows("Victory")
        await sees("Defeat")
