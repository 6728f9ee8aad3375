"""The settings in the running app, from the screen and from the file."""

import pytest

from tests.test_settings import written
from tests.ui.driver import (
    SMALL,
    choose,
    game_app,
    make_app,
    person_setup,
    screen_text,
    settled,
    until,
)
from vwtui.games.virus.campaigns.campaign import AIRBORNE
from vwtui.grants import EVERYTHING
from vwtui.settings import Settings, read_settings, settings_file
from vwtui.ui.app import VwtuiApp
from vwtui.ui.resume import resume
from vwtui.ui.screens.settings import SettingsScreen

OWN_KEYS = """
speed = 4
[keys]
app.quit = "F10"
game = {pause = "F2", slower = "_"}
virus = {next_cell = "`", half = "|", select_all = "h"}
pokemon.catch_1 = "F3"
"""


def settings_app():
    return make_app(lambda app: app.push_screen(SettingsScreen()))


async def point_at(pilot, binding_id):
    await until(pilot, "Colours")
    keys = pilot.app.screen.query_one("KeyList")
    keys.focus().highlighted = keys.get_option_index(binding_id)
    await until(pilot, f"keys.{binding_id}")


async def test_every_row_takes_effect_and_is_there_after_a_restart():
    async with make_app().run_test(size=SMALL) as pilot:
        await choose(pilot, "settings")
        await until(pilot, "Go/pause")
        await pilot.press(*"Aq", *["down", "right"] * 4, "down", "enter")
        await until(pilot, "Press the new key")
        await pilot.press("Q")
        await until(pilot, "Q (changed)")
        assert pilot.app.current_theme.name == "light-colour-blind"
    keys = {"game": {"pause": "Q"}}
    assert read_settings() == (Settings("Aq", "light", True, 2, True, keys), [])
    app = VwtuiApp(None, None, EVERYTHING)
    assert (app.theme, app.animation_level) == ("light-colour-blind", "none")


async def test_a_key_in_use_is_swapped_on_a_yes_and_can_be_put_back():
    async with settings_app().run_test(size=SMALL, notifications=True) as pilot:
        await point_at(pilot, "virus.half")
        await pilot.press("enter", "z")
        await until(pilot, "z is already the key for “Zoom in”")
        await pilot.press("y")
        await until(pilot, "z (changed)")
        assert pilot.app.keymap == {"virus.half": ("z",), "map.zoom_in": ("h",)}
        await pilot.press("a", "q")
        await until(pilot, "q is already the key for “Quit”")
        await pilot.press("U", "y")
        await until(pilot, lambda: not pilot.app.keymap)
    assert "half" not in settings_file().read_text()


async def test_the_game_obeys_and_shows_the_players_keys(tmp_path):
    written(OWN_KEYS)
    mission, first = tmp_path / "own.toml", (AIRBORNE / "01-first-flight.toml").read_text()
    mission.write_text(first.replace("press Tab", "press {virus.next_cell}"))
    setup = person_setup(map=mission)
    async with game_app(setup, "own").run_test(size=SMALL) as pilot:
        await settled(pilot)
        shown = screen_text(pilot.app)
        for text in (
            "4×",
            "arrows, or press `.",
            "F2 starts",
            "f2 Go/pause",
            "+ _ Speed",
            "| Half",
        ):
            assert text in shown
        await pilot.press("q", "space", "grave_accent")
        await until(pilot, "Cells in reach light up")
        assert pilot.app.live.clock.paused
        await pilot.press("question_mark")
        await until(pilot, "Win the tug of war")
        await pilot.press("pagedown")
        await until(pilot, "h all; v adds one")
        await until(pilot, "| first")
        await pilot.press("escape", "plus", "f10")
        await until(pilot, lambda: pilot.app.return_code == 0)
    pilot.app.live.close()
    async with make_app(lambda app: resume(app, "own")).run_test(size=SMALL) as pilot:
        await until(pilot, "8×")


async def test_a_pokemon_wears_the_key_that_catches_it():
    written(OWN_KEYS)
    async with game_app(person_setup("pokemon")).run_test(size=SMALL) as pilot:
        await until(pilot, "F3 ◓")
        await pilot.press("f3")
        await until(pilot, lambda: "press its letter" not in screen_text(pilot.app))


async def test_problems_are_named_at_the_start_and_the_menu_works():
    written('theme = "blue"\n[keys.menu]\nhelp = "t"\n')
    async with make_app().run_test(size=(120, 30), notifications=True) as pilot:
        await until(pilot, "unknown theme 'blue'")
        await until(pilot, "keys.menu.help: t is already")
        await choose(pilot, "settings")
        await until(pilot, "Not used: keys.menu.help")


async def test_a_change_that_cannot_be_saved_says_so_and_holds_for_now():
    written("theme = ")
    async with make_app().run_test(size=SMALL, notifications=True) as pilot:
        await until(pilot, "Campaign")
        await pilot.press("t")
        await until(pilot, "The settings were not saved")
        assert pilot.app.theme == "light"


@pytest.mark.parametrize(
    ("text", "theme"), [(None, "light"), ("", "light"), ('theme="dark"', "dark")]
)
def test_the_old_theme_moves_into_settings_that_name_none(db_path, text, theme):
    old = db_path.with_name("saves.db.theme")
    old.write_text("light")
    if text is not None:
        written(text)
    assert make_app().theme == theme
    assert not old.exists() and read_settings()[0].theme == theme


def test_the_old_theme_waits_while_the_settings_cannot_be_written(db_path):
    db_path.with_name("saves.db.theme").write_text("light")
    written("speed = ")
    assert make_app().theme == "dark"
    written("speed = 2")
    assert make_app().theme == "light"


def test_how_it_looks(snap_compare, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ada")
    monkeypatch.setattr("vwtui.ui.screens.settings.settings_file", lambda: "~/settings.toml")
    written(f"colour_blind = true\n{OWN_KEYS}")
    prepare = lambda pilot: point_at(pilot, "game.pause")  # noqa: E731
    assert snap_compare(settings_app(), terminal_size=SMALL, run_before=prepare)
