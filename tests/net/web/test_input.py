"""A visitor's app never waits for one more key, as it would on Windows with Textual's reader."""

import pytest

from tests.net.web.visiting import calling, program


@pytest.mark.slow
async def test_escape_numpy_and_quit_need_no_further_key():
    async with program("web", "--port", 0) as server, calling(server.link) as visitor:
        await visitor.click("More")
        await visitor.until("Arena")
        await visitor.type("\x1b")
        await visitor.until("Saved games")
        await visitor.click("More")
        await visitor.click("Zombies")  # which imports numpy
        await visitor.until("Start")
        await visitor.type("\x11")  # Ctrl+Q
        await visitor.dismissal()
