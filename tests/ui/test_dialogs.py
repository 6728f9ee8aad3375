from tests.ui.driver import SMALL, game_app, person_setup, settled, until
from vwtui.store.saves import list_saves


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
