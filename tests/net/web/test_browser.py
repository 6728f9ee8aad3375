"""`vwtui web` as a visitor meets it: the real program, in a real browser."""

import re
import sys
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from tests.net.web.visiting import Window, program, until
from tests.program import call_json, refusal, run
from tests.store.saving import journaled
from tests.ui.virus.hands import SIEGE, map_setup
from vwtui.store import transfer
from vwtui.store.writer import SaveWriter


def export_with_a_command(database, folder):
    """A save whose rival is a program that would leave the file `ran` in `folder`."""
    plain = map_setup(*SIEGE, rules="swarm")
    you, rival = plain.entrants
    command = f"exec:{sys.executable} -c \"open('ran', 'w')\""
    setup = replace(plain, entrants=(you, replace(rival, bot=command, folder=str(folder))))
    SaveWriter(database, setup, "siege").write(journaled(plain).journal.progress())
    transfer.export_save(database, "siege", folder / "siege.json", prints=True)
    return folder / "siege.json"


@pytest.mark.slow
async def test_a_visitor_uploads_plays_reloads_and_downloads(
    browser, database, tmp_path, deaf_address
):
    export, junk = export_with_a_command(database, tmp_path), tmp_path / "junk.json"
    junk.write_text("{}")
    async with program("web", "--port", 0) as server:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[a-z0-9]{26}", server.link)
        window = await Window.open(browser, f"{server.link}?ping=http://{deaf_address}/")
        tab = window.tab
        await window.click("Saved games")
        await window.until("Nothing is saved yet")  # the server's own saves are not theirs
        for file, answer in (junk, "upload: it is not a vwtui export"), (export, "Imported"):
            await window.press("i")
            await tab.locator("dialog[open] input").set_input_files(file)
            await window.until(answer)
        await window.until(lambda: re.search(r"siege +Virus Wars", window.text))
        await window.press("Enter")
        await window.until("Outside bots do not run here")
        await window.until("Tick 0")
        await window.until("R100")

        source, target = window.find("R100"), window.find(" 23 ")
        await window.click("R90")
        await window.until("» selected")
        await tab.evaluate(
            "addEventListener('contextmenu', e => window.menu = !e.defaultPrevented)"
        )
        await window.click(target, button="right")
        await window.until("Sent 45")
        assert await tab.evaluate("window.menu") is False
        await tab.mouse.move(*await window.point(*source))
        await tab.mouse.down()
        await tab.mouse.move(*await window.point(*target), steps=3)
        await tab.mouse.up()
        await window.until("1 supply line laid")

        wide = window.screen.columns
        await tab.set_viewport_size({"width": 800, "height": 560})
        await window.until(lambda: window.screen.columns < wide and "Go/pause" in window.last_line)

        await window.press("Space")
        await window.until("▶  Tick")
        await window.reload()
        # The font is fitted anew, and the first frame may still have the old size.
        await window.until(lambda: "PAUSED" in window.text and "m Menu" in window.last_line)
        tick = int(re.search(r"Tick (\d+)", window.text)[1])
        await window.click("m Menu")  # the new page has been asked for the mouse too
        await window.until("Export")
        async with tab.expect_download() as coming:
            await window.press("e")
        download = await coming.value
        assert download.suggested_filename == "siege.json"
        await download.save_as(tmp_path / "back.json")
    await window.until(lambda: window.goodbye)
    assert window.goodbye == "the server has stopped"
    await tab.get_by_text("The server has stopped.").wait_for()
    back = transfer.import_file(database, tmp_path / "back.json")
    assert call_json("saves", "show", back.name)["tick"] == tick
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
async def test_saves_are_each_visitors_own_and_outlast_a_killed_server(browser, db_path):
    async with program("web", "--port", 0) as server:
        first = await Window.open(browser, server.link)
        await first.until("Campaign")
        await first.press("t")
        await first.click("More")
        await first.click("Zombies")
        await first.click("Start")
        await first.click(" Play ")  # under the goal, which the first game tells
        # The game shows behind the dialog, which takes any key that comes before it has closed.
        await first.until(lambda: "Tick 0" in first.text and " Play " not in first.text)
        await first.press(".")
        await first.until("Tick 1")
        apps = psutil.Process(server.pid).children()
        server.kill()
        await first.tab.get_by_text("The connection is lost").wait_for()
        await until(lambda: not any(map(is_running, apps)))
        assert len(apps) == 1
    async with program("web", "--port", 0) as again:
        assert again.link[-26:] != server.link[-26:]
        back = await Window.open(browser, again.link, beside=first)
        stranger = await Window.open(browser, again.link)
        await back.until("Zombies, tick 1")
        await stranger.click("Saved games")
        await stranger.until("Nothing is saved yet")
        assert back.screen.buffer[0][0].bg != stranger.screen.buffer[0][0].bg  # the theme
    assert not db_path.exists()


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_without_the_extra_a_message_says_how_to_add_it(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['textual_serve'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "uv tool install '.[web]'" in refusal("web", by=run)
