"""Only what the player gives overrules a mission, from the command line and from the forms."""

import re

import click
import pytest
from textual.widgets import Input

from tests.ui.driver import SMALL, make_app, person_setup, screen_text, settled, submit, until
from tests.ui.virus.hands import playing
from vwtui.cli.options import game_options
from vwtui.games.virus.bots import STYLED
from vwtui.games.virus.campaigns.campaign import OUTBREAK
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.maps.terrain import KINDS
from vwtui.settings import maps_folder

MISSION = str(OUTBREAK / "06-the-gap.toml")
FORM = "new_game.form:start_new_game", "virus"
ARENA = ("arena.screen:ArenaScreen",)


def app_on(place, size=SMALL):
    return make_app(lambda app: app.go(*place)).run_test(size=size, notifications=True)


async def fill_in(pilot, name, *values):
    await until(pilot, lambda: pilot.app.screen.query(f"#field-{name} Input"))
    for value in values:
        pilot.app.screen.query_one(f"#field-{name} Input", Input).value = value
        await pilot.pause()


async def open_map(pilot, path):
    await until(pilot, "Map file…")
    await pilot.click("#file")
    await submit(pilot, "A map or mission in TOML", str(path))


@pytest.mark.parametrize(("flags", "bot"), [([], "idle"), (["--opponent", "easy"], "easy")])
def test_the_default_opponent_counts_only_when_it_is_typed(flags, bot):
    command = click.command()(game_options(RULES, person=True)(lambda **values: values))
    values = command(["--map", MISSION, *flags], standalone_mode=False)
    assert person_setup(**values).entrants[1].bot == bot


@pytest.mark.parametrize(("keys", "bot"), [([], "idle"), (["right"], "easy")])
async def test_the_forms_opponent_counts_only_once_it_is_touched(keys, bot):
    async with app_on(FORM) as pilot:
        await open_map(pilot, MISSION)
        await until(pilot, "against idle")
        pilot.app.screen.query_one("#field-opponent Chooser").focus()
        await pilot.press(*keys, "enter")
        await until(pilot, "Capture the ◆ cell by tick 32")  # the briefing
        assert pilot.app.live.match.setup.entrants[1].bot == bot


async def test_the_arena_warns_of_cells_beside_a_map():
    async with app_on(ARENA) as pilot:
        await fill_in(pilot, "map", MISSION)
        assert "ignored" not in screen_text(pilot.app)
        await fill_in(pilot, "cells", "2", "20")
        await until(pilot, "Cells is ignored")


@pytest.mark.parametrize(("ticks", "shown"), [(None, []), (5, ["5 ticks left"])])
async def test_the_mission_bar_shows_the_limit_only_if_it_is_near(ticks, shown):
    setup = person_setup(map=OUTBREAK / "03-mood-swings.toml", ticks=ticks)
    async with playing(setup, (72, 22)) as (pilot, _):
        assert re.findall(r"\S+ ticks left|by tick 1,000", screen_text(pilot.app)) == shown


async def test_the_form_lists_a_maps_mistakes():
    maps_folder().mkdir(parents=True)
    (maps_folder() / "m.toml").write_text(
        'cells = [{x = 0, colour = "Red"}, {y = 0, colour = "Blue"}]'
    )
    async with app_on(FORM) as pilot:
        await until(pilot, "Opponent")
        await pilot.press("up", "right", "enter")
        await until(pilot, "cell 1: x is")
        assert not pilot.app.live


@pytest.mark.parametrize(
    ("named", "keys", "rules"),
    [
        (None, [], "swarm"),
        (None, ["right"], "standard"),
        ("", [], "standard"),
        ("classic", [], "classic"),
        ("classic", ["right"], "swarm"),
    ],
)
async def test_the_form_leads_to_swarm_unless_a_map_or_the_player_decides(
    tmp_path, named, keys, rules
):
    async with app_on(FORM) as pilot:
        await until(pilot, "Opponent")
        if named is not None:
            cells = 'cells = [{x = 0, y = 0, colour = "Red"}, {x = 5, y = 0, colour = "Blue"}]'
            (tmp_path / "m.toml").write_text(f'rules = "{named}"\n' * bool(named) + cells)
            await open_map(pilot, tmp_path / "m.toml")
            await until(pilot, "the map's own")
        pilot.app.screen.query_one("#field-rules Chooser").focus()
        await pilot.press(*keys, "enter")
        await settled(pilot)
        assert pilot.app.live.setup.settings["rules"] == rules


SWARM_PICKER = ["idle", "random", *(f"level{n}" for n in range(1, 11))]
INSTANT_PICKER = ["idle", "random", "easy", "normal", "hard", "master"]


async def test_the_form_offers_each_opponent_once_and_weakest_first():
    async with app_on(FORM) as pilot:
        await until(pilot, "level3, easy")
        opponent = pilot.app.screen.query_one("#field-opponent Chooser")
        assert opponent.choices == SWARM_PICKER
        opponent.action_turn(4)
        pilot.app.screen.query_one("#field-rules Chooser").action_turn(1)
        await until(pilot, "against hard · 20 cells · standard")
        assert opponent.choices == INSTANT_PICKER


async def test_the_arena_offers_the_opponents_of_its_rules():
    async with app_on(ARENA) as pilot:
        await until(pilot, "level10")
        offer = pilot.app.screen.query_one(".offer")
        assert [str(option.prompt) for option in offer.options[1:]] == [*SWARM_PICKER, *STYLED]
        await fill_in(pilot, "map", MISSION)
        await until(pilot, "master")
        assert pilot.app.screen.lineup.bots == ["hard", "master"]
        assert [str(option.prompt) for option in offer.options[1:]] == INSTANT_PICKER


@pytest.mark.parametrize("size", [SMALL, (72, 22)])
async def test_the_form_explains_each_terrain_and_still_fits(size):
    async with app_on(FORM, size) as pilot:
        await until(pilot, "Opponent")
        pilot.app.screen.query_one("Gallery").focus()
        for kind in KINDS.values():
            await pilot.press("right")
            await pilot.pause()
            shown = screen_text(pilot.app).replace("│", "")
            assert kind.summary in " ".join(shown.split())
            assert "Seed" in shown and "Start" in shown
