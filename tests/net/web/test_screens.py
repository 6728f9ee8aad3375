"""Settings, the editor and a campaign in a visitor's own process, behind its fence."""

import getpass

from tests.net.web.visiting import calling, serving

ENTER, ESCAPE, DOWN, RIGHT, ERASE = "\r", "\x1b", "\x1b[B", "\x1b[C", "\x15"


async def test_what_a_visitor_makes_is_their_own_and_comes_back(tmp_path, config_folder):
    """One test, since each visit costs a process."""
    folder = tmp_path / "visitors"
    async with serving(folder) as link, calling(link) as visitor:
        await visitor.click("More")
        await change_the_settings(visitor)
        await leave_a_draft(visitor)
        await back_to(visitor, "Saved games")
        await save_a_campaign(visitor)
    async with serving(folder) as link:
        async with calling(link) as visitor:
            await visitor.until("Continue")
            await visitor.click("More")
            await open_settings(visitor)
            await visitor.until("F5 (changed)")
            assert "Zoë" in visitor.text
            await back_to(visitor, "Arena")
            await save_the_draft_and_find_it_in_new_game(visitor, tmp_path)
            await back_to(visitor, "Saved games")
            await rename_the_campaign_and_open_it(visitor)
        async with calling(link, visitor="b") as other:
            await other.click("More")
            await open_settings(other)
            assert "Zoë" not in other.text and "(changed)" not in other.text
    assert not (config_folder / "settings.toml").exists()


async def back_to(visitor, text):
    await visitor.type(ESCAPE)
    await visitor.until(text)


async def open_settings(visitor):
    await visitor.click("Settings")
    await visitor.until("Type your name")


async def open_editor(visitor):
    await visitor.click("Editor")
    await visitor.until("Empty map")


async def change_the_settings(visitor):
    await open_settings(visitor)
    assert getpass.getuser() not in visitor.text and "settings.toml" not in visitor.text
    await visitor.type("Zoë" + DOWN * 5)
    await visitor.until("keys.game.")
    await visitor.type(ENTER)
    await visitor.until("Press the new key")
    await visitor.type("\x1b[15~")
    await visitor.until("F5 (changed)")
    await back_to(visitor, "Arena")


async def leave_a_draft(visitor):
    await open_editor(visitor)
    await visitor.type(ENTER)
    await visitor.until("Undo")
    assert "Bots" not in visitor.text
    await visitor.type(RIGHT * 2 + ENTER)
    await visitor.until("2 cells")
    await back_to(visitor, "Discard")
    await visitor.type(RIGHT + ENTER)  # Later
    await visitor.until("Unsaved work")
    assert "damaged" not in visitor.text
    await back_to(visitor, "Arena")


async def save_the_draft_and_find_it_in_new_game(visitor, tmp_path):
    await open_editor(visitor)
    await visitor.until("Untitled")
    await visitor.type(ENTER)
    await visitor.until("Undo")
    await visitor.type("s")
    await visitor.until("Its name")
    await visitor.type(f".secret.toml{ENTER}")
    await visitor.until("Saved to your maps, as '.secret'")
    await back_to(visitor, "Your maps")
    await back_to(visitor, "Arena")
    await visitor.type(ESCAPE)
    await visitor.click("New game")
    await visitor.click(".secret")
    await visitor.until("Your own map '.secret': secret.toml")
    assert tmp_path.parts[1] + "/" not in visitor.text


async def save_a_campaign(visitor):
    await visitor.click("Campaign")
    await visitor.until("First Flight")
    await visitor.type("s")
    await visitor.until("under this name")
    await visitor.type(f"Tour{ENTER}")
    await visitor.until("Saved as 'Tour'")


async def rename_the_campaign_and_open_it(visitor):
    await visitor.click("Saved games")
    await visitor.until("0/18 won")
    await visitor.type("r")
    await visitor.until("new name")
    await visitor.type(f"{'x' * 101}{ENTER}")
    await visitor.until("100")
    await visitor.type(ERASE)
    await visitor.until(lambda: "xxx" not in visitor.text)
    await visitor.type(f"Grand tour{ENTER}")
    await visitor.until(lambda: "Grand tour" in visitor.text and "new name" not in visitor.text)
    await visitor.type(ENTER)
    await visitor.until("First Flight")
    assert "Grand tour" in visitor.text
