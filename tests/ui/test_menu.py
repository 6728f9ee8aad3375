from tests.ui.driver import choose, make_app, screen_text, until
from vwtui.ui.shape import LEAST_WIDE


async def test_both_pages_fit_the_least_window_and_escape_comes_back_to_more(released_database):
    async with make_app().run_test(size=LEAST_WIDE) as pilot:
        await until(pilot, "Continue")
        menu = pilot.app.screen.query_one("OptionList")
        assert menu.highlighted_option.id == "continue"
        for turn in ("more", "back"):
            for option in menu.options[1:]:
                assert str(option.prompt).strip() in screen_text(pilot.app)
            await choose(pilot, turn)
        await choose(pilot, "more")
        await until(pilot, "Zombies")
        await pilot.press("escape", "escape")
        assert menu.highlighted_option.id == "more"
