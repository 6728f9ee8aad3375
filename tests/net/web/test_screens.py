"""Settings, Saved games and a campaign in a visitor's own process, behind its fence."""

import getpass

from tests.net.web.visiting import calling, program

ENTER, DOWN, ERASE = "\r", "\x1b[B", "\x15"


async def open_settings(visitor):
    await visitor.click("More")
    await visitor.click("Settings")
    await visitor.until("Type your name")


async def test_a_visitors_settings_are_their_own_and_come_back(tmp_path, config_folder):
    async with program("web", "--port", 0) as server, calling(server.link) as visitor:
        await open_settings(visitor)
        assert getpass.getuser() not in visitor.text and "settings.toml" not in visitor.text
        await visitor.type("Zoë" + DOWN * 5)
        await visitor.until("keys.game.")
        await visitor.type(ENTER)
        await visitor.until("Press the new key")
        await visitor.type("\x1b[15~")
        await visitor.until("F5 (changed)")

    async with program("web", "--port", 0) as server:
        async with calling(server.link) as visitor:
            await open_settings(visitor)
            await visitor.until("F5 (changed)")
            assert "Zoë" in visitor.text
        async with calling(server.link, visitor="b") as other:
            await open_settings(other)
            assert "Zoë" not in other.text and "(changed)" not in other.text
    assert not (config_folder / "settings.toml").exists()


async def test_a_visitor_saves_a_campaign_under_a_name_and_finds_it_in_saved_games():
    async with program("web", "--port", 0) as server, calling(server.link) as visitor:
        await visitor.click("Campaign")
        await visitor.until("First Flight")
        await visitor.type("s")
        await visitor.until("under this name")
        await visitor.type(f"Tour{ENTER}")
        await visitor.until("Saved as 'Tour'")

    async with program("web", "--port", 0) as server, calling(server.link) as visitor:
        await visitor.until("Continue")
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
