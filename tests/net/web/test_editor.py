"""The editor and New game in a visitor's own process, behind its fence."""

from tests.net.web.visiting import calling, program

ENTER, ESCAPE, RIGHT = "\r", "\x1b", "\x1b[C"


async def open_editor(visitor):
    await visitor.click("More")
    await visitor.click("Editor")
    await visitor.until("Empty map")


async def test_a_visitors_draft_comes_back_and_no_folder_of_the_server_is_shown(tmp_path):
    async with program("web", "--port", 0) as server, calling(server.link) as visitor:
        await open_editor(visitor)
        await visitor.type(ENTER)
        await visitor.until("Undo")
        assert "Bots" not in visitor.text
        await visitor.type(RIGHT * 2 + ENTER)
        await visitor.until("2 cells")
        await visitor.type(ESCAPE)
        await visitor.until("Discard")
        await visitor.type(RIGHT + ENTER)  # Later
        await visitor.until("Unsaved work")
        assert "damaged" not in visitor.text

    async with program("web", "--port", 0) as server, calling(server.link) as visitor:
        await open_editor(visitor)
        await visitor.until("Untitled")
        await visitor.type(ENTER)
        await visitor.until("Undo")
        await visitor.type("s")
        await visitor.until("Its name")
        await visitor.type(f".secret.toml{ENTER}")
        await visitor.until("Saved to your maps, as '.secret'")
        await visitor.type(ESCAPE)
        await visitor.until("Your maps")
        await visitor.type(ESCAPE)
        await visitor.until("Editor")
        await visitor.type(ESCAPE)
        await visitor.click("New game")
        await visitor.click(".secret")
        await visitor.until("Your own map '.secret': secret.toml")
        assert tmp_path.parts[1] + "/" not in visitor.text
