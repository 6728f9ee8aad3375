from textual.content import Content

from tests.ui.driver import SMALL, game_app, make_app, person_setup, settled, until
from vwtui.store.saves import list_saves
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.screens.play import start_game


async def test_a_refused_name_stays_in_its_dialog_to_be_corrected(database):
    async with game_app(person_setup(), "first").run_test(size=SMALL, notifications=True) as pilot:
        await settled(pilot)
        await pilot.press("s")
        await until(pilot, "Go on under this name")
        entry = pilot.app.screen.query_one("Input")
        entry.value = "x" * 101
        await pilot.press("end", "enter")
        await until(pilot, "at most 100 characters, not 101")
        assert pilot.app.screen.query_one("Input") is entry
        await pilot.press("backspace", "enter")
        await until(pilot, "Saved as")
    assert "x" * 100 in [save.name for save in list_saves(database)]


async def test_a_name_in_use_that_is_not_to_be_replaced_can_be_changed(database):
    for name in ("taken", "mine"):
        async with game_app(person_setup(), name).run_test(size=SMALL, notifications=True) as pilot:
            await settled(pilot)
            if name == "mine":
                await pilot.press("s")
                await until(pilot, "Go on under this name")
                await pilot.press(*"taken", "enter")
                await until(pilot, "Replace it for good?")
                await pilot.press("n")
                await until(pilot, lambda: pilot.app.screen.query("Input"))
                await pilot.press("end", "2", "enter")
                await until(pilot, "Saved as 'taken2'")
    assert {"taken", "taken2"} <= {save.name for save in list_saves(database)}


async def test_a_game_starts_though_a_dialog_over_it_closes_before_it_is_painted():
    class NeverPainted(Report):
        def _invoke_later(self, callback, sender):
            """Textual leaves `call_after_refresh` to the top screen, which may close first."""

    async def opening(app):
        await start_game(app, person_setup(opponent="idle"))
        await app.push_screen(NeverPainted("Goal", Content("Take every cell."), play="Play"))

    async with make_app(opening).run_test() as pilot:
        await until(pilot, "Take every cell.")
        await pilot.press("escape", ".")
        await until(pilot, "Tick 1")
        await until(pilot, lambda: pilot.app.live.autosave.name)
