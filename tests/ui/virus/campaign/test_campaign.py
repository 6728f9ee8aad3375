"""The campaign on screen, by keyboard and by mouse."""

import sqlite3
from contextlib import closing

import pytest
from rich.cells import cell_len
from textual.geometry import Offset

from tests.games.virus.missions import AIRBORNE_DOCUMENTS, DOCUMENTS
from tests.ui.driver import open_saves, person_setup, screen_text, settled, step, until
from tests.ui.virus.campaign.journey import (
    DRILLS,
    answer,
    begin,
    drill,
    in_mission,
    on_path,
    opened,
    stars_in,
    start,
)
from tests.ui.virus.hands import click, playing
from tests.ui.virus.reading import damage_on
from vwtui.games.virus.campaigns.campaign import OUTBREAK, MissionSet, read_missions
from vwtui.match.setup import Setup
from vwtui.store import campaigns
from vwtui.store.catalogue import Catalogue
from vwtui.store.database import Database
from vwtui.store.saves import list_saves
from vwtui.ui.keys import with_keys
from vwtui.ui.resume import resume
from vwtui.ui.screens.menu import MenuScreen
from vwtui.ui.screens.play import start_game
from vwtui.ui.shape import LEAST_NARROW, LEAST_WIDE
from vwtui.ui.virus.campaign.play import MissionScreen
from vwtui.ui.virus.campaign.screen import show_missions

WIN = ("tab", "n", "enter")


def names():
    return [info.name for info in campaigns.list_campaigns(Database())]


async def test_a_newcomer_goes_from_the_menu_through_the_first_mission_on_hints_alone():
    async with opened(None) as pilot:
        await answer(pilot, "Campaign", "enter")
        board = (await start(pilot)).board
        for hint, keys in [
            ("Click your cell", ["tab"]),
            ("Cells in reach light up", ["n", "enter"]),
            ("Select your first cell once more", []),
            ("Any cell of yours can send", ["n", "enter"]),
            ("Together they are enough", ["a", "n", "enter"]),
            ("Now!", ["a", "n", "enter"]),
            ("★ ★ ★", ["enter"]),
        ]:
            while hint not in screen_text(pilot.app):
                await step(pilot)
                await pilot.pause()
            await (pilot.press(*keys) if keys else click(pilot, board, board.controls.hinted))
        await until(pilot, "Two Blue guns")
    assert stars_in("Airborne")[:2] == [3, 0]


async def test_each_built_in_campaign_leads_to_the_other_and_the_list_begins_either():
    begin(stars=[2])
    async with opened() as pilot:
        screen = await on_path(pilot)
        await answer(pilot, "a Try Airborne", "a")
        await answer(pilot, "0 of 18 won", "o")
        await answer(pilot, "1 of 15 won", "c")
        for keys in (["enter"], ["down", "enter"]):
            await answer(pilot, "n New", "n")
            await answer(pilot, "Which missions?", *keys)
            await answer(pilot, "Its name", "enter")
            assert await on_path(pilot) is screen
            await pilot.press("c")
    assert names() == ["Outbreak-2", "Airborne", "Outbreak"]


async def test_the_whole_of_airborne_is_on_the_path_at_80_by_24():
    async with opened() as pilot:
        await on_path(pilot)
        text = screen_text(pilot.app)
    assert [d["name"] for d in AIRBORNE_DOCUMENTS.values() if d["name"] not in text] == []


async def test_outbreaks_first_mission_is_won_on_hints_alone():
    begin()
    async with opened() as pilot:
        board = (await start(pilot)).board
        for cells, hint in [
            ([], "Click your cell"),
            ([2], "An attack starts from a cell of your own"),
            ([0], "Cells in its reach light up"),
            ([6], "Too far"),
            ([(20, 16)], "order to walk"),
            ([1], "It is yours"),
            ([1, 2], "Not enough"),
        ]:
            await click(pilot, board, *cells)
            await until(pilot, hint)
        for hint in ("strong enough", "Now!"):
            while hint not in screen_text(pilot.app):
                await step(pilot)
                await pilot.pause()
            await click(pilot, board, 0, board.controls.hinted)
        await answer(pilot, "★ ★ ★", "enter")
        await until(pilot, "Blue holds the pass")
    assert stars_in("Outbreak")[:2] == [3, 0]


async def test_the_hint_survives_a_resume_from_the_menu():
    begin()
    async with opened() as pilot:
        await start(pilot)
        await pilot.press("tab", "n", "n", "enter")
        await answer(pilot, "Not enough", "q")
        await until(pilot, lambda: pilot.app._exit)
    async with opened(None) as pilot:
        await answer(pilot, "First Contact", "enter")
        await in_mission(pilot)
        assert "Not enough" in screen_text(pilot.app)


async def test_retry_and_next_lead_through_a_campaign_and_the_best_stars_stay():
    begin(DRILLS)
    async with opened() as pilot:
        screen = await start(pilot)
        await step(pilot, 3)
        await answer(pilot, "Mission failed", "enter")
        screen = await in_mission(pilot, screen)
        assert stars_in() == [0, 0]
        await pilot.press(*WIN)
        await answer(pilot, "all three stars", "right", "enter")
        await in_mission(pilot, screen)
        await step(pilot, 2)
        await pilot.press(*WIN)
        await answer(pilot, "For another star, win by tick 1", "enter")
        await answer(pilot, "About Bravo", "enter")
        await in_mission(pilot)
        await step(pilot, 2)
        await pilot.press(*WIN)
        await answer(pilot, "Campaign complete", "enter")
        await on_path(pilot)
        assert "2 of 2 won  ★ 5/6" in screen_text(pilot.app)
    assert stars_in() == [3, 2]


async def test_a_branch_from_a_rewind_is_still_the_mission_and_earns_its_stars():
    begin(DRILLS)
    async with opened() as pilot:
        screen = await start(pilot)
        await step(pilot, 3)
        await answer(pilot, "Mission failed", "right", "enter")
        await until(pilot, "Take over")
        assert "Capture ◆: 0 of 1 · 3 ticks left" in screen_text(pilot.app)
        await pilot.press("b")
        await in_mission(pilot, screen)
        await pilot.press(*WIN)
        await answer(pilot, "Mission complete", *["right"] * 3, "enter")
        await on_path(pilot)
    assert stars_in() == [3, 0]
    assert [save.result for save in list_saves(Database())] == ["Won", "Lost"]


async def test_a_mission_under_way_goes_on_from_the_path_and_from_the_saves():
    begin(DRILLS)
    async with opened() as pilot:
        await start(pilot)
        await step(pilot, 2)
        await pilot.press("m")
        await answer(pilot, "Under way at tick 2", "enter")
        await answer(pilot, "Go on from tick 2", "enter")
        assert (await in_mission(pilot)).live.game.tick == 2
        await pilot.press("m")
        await on_path(pilot)
    async with opened(open_saves) as pilot:
        await answer(pilot, "Alpha · Drills", "down", "enter")
        await in_mission(pilot)
        await pilot.press(*WIN)
        await answer(pilot, "Mission complete", "escape", "m")
        await on_path(pilot)
    assert stars_in() == [2, 0]
    async with opened(resume) as pilot:
        assert (await on_path(pilot)).path.chosen == 1


async def test_the_briefing_can_be_read_again_and_restarts():
    begin(DRILLS)
    async with opened() as pilot:
        screen = await start(pilot)
        await step(pilot)
        await pilot.press("i")
        await answer(pilot, "About Alpha", "right", "enter")
        assert (await in_mission(pilot, screen)).live.game.tick == 0


async def test_a_save_outlives_its_mission_file_and_its_campaign():
    begin(DRILLS)
    async with opened() as pilot:
        await start(pilot)
        await pilot.press("m")
        await on_path(pilot)
    campaigns.update_missions(Database(), "Drills", {"a": DOCUMENTS["bait"]})
    async with opened(resume) as pilot:
        assert (await in_mission(pilot)).mission.name == "Alpha"
        await pilot.press("m")
        await on_path(pilot)
    Catalogue(Database()).delete("campaign", "Drills")
    async with opened(resume) as pilot:
        await settled(pilot)
        assert not isinstance(pilot.app.screen, MissionScreen)
        assert "Capture ◆: 0 of 1" in screen_text(pilot.app)


async def test_a_mission_leads_back_though_another_terminal_renames_or_deletes_its_campaign():
    begin(DRILLS)
    async with opened() as pilot:
        await start(pilot)
        campaigns.rename_campaign(Database(), "Drills", "Ann")
        await pilot.press("m")
        assert (await on_path(pilot)).campaign.info.name == "Ann"
        await start(pilot)
        Catalogue(Database()).delete("campaign", "Ann")
        await pilot.press("m")
        await until(pilot, "'Ann' was deleted")
        assert isinstance(pilot.app.screen, MenuScreen)
    assert [save.name for save in list_saves(Database())] == ["Alpha"]


async def test_keys_follow_the_path_and_a_locked_mission_does_not_open():
    begin(stars=[3] * 5)
    async with opened() as pilot:
        screen = await on_path(pilot)
        visited = [screen.path.chosen]
        for key in ("left", "up", "right", "right", "down", "down", "tab"):
            await pilot.press(key)
            visited.append(screen.path.chosen)
        assert visited == [5, 6, 3, 4, 5, 14, 14, 14]
        await pilot.press("enter")
        await pilot.click(screen.path, screen.path.place_of(6))
        await until(pilot, "Locked. Win The Gap")
        assert pilot.app.screen is screen
        await pilot.click(screen.path, screen.path.place_of(4))
        await until(pilot, "A Stoic fortress")


async def test_a_long_campaign_with_awkward_names_scrolls_and_keeps_its_shape():
    awkward = ["[/red]x", "病毒🦠", "\x1b[2J", "w" * 200]
    begin(MissionSet("[b", {f"{n}": drill(awkward[n % 4]) for n in range(200)}), stars=[1] * 198)
    async with opened() as pilot:
        await on_path(pilot)
        text = screen_text(pilot.app)
        assert "[/red]x" in text and "Mission 198" in text and "199. \\x1b[2J" in text
        assert {cell_len(line) for line in text.splitlines()} == {80}
        await start(pilot)
        assert "\x1b" not in screen_text(pilot.app)


async def test_campaigns_are_begun_renamed_loaded_and_deleted():
    begin(DRILLS, stars=[2])
    async with opened() as pilot:
        screen = await on_path(pilot)
        await pilot.press("c")
        await answer(pilot, "n New", "n")
        await answer(pilot, "Which missions?", "down", "down", "enter")
        await answer(pilot, "Its name", "enter")
        await answer(pilot, "0 of 2 won", "c")
        await answer(pilot, "r Rename", "r")
        await answer(pilot, "new name", *"Ann", "enter")
        await answer(pilot, " Ann · Drills", "down", "enter")
        await answer(pilot, "1 of 2 won", "c")
        assert screen.campaign.info.name == "Drills"
        for reply, left in (("enter", ["Ann", "Drills"]), ("y", ["Ann"])):
            await answer(pilot, "d Delete", "d")
            await answer(pilot, "Delete 'Drills' and its stars", reply)
            await until(pilot, lambda left=left: names() == left)
        await answer(pilot, " Ann · Drills", "escape")
        await until(pilot, "'Drills' was deleted")
        await until(pilot, "Quick match")


@pytest.mark.parametrize(
    ("keys", "stars", "name"),
    [(["enter"], [2, 0, 0], "Drills"), (["right", "enter"], [0, 0, 0], "Drills-2")],
)
async def test_an_edited_folder_is_taken_up_only_on_a_yes(keys, stars, name):
    begin(DRILLS, stars=[2])
    async with opened(lambda app: show_missions(app, DRILLS)) as pilot:
        assert (await on_path(pilot)).campaign.info.stars == 2
    edited = MissionSet("Drills", {**DRILLS.missions, "c": drill("Charlie")})
    async with opened(lambda app: show_missions(app, edited)) as pilot:
        await answer(pilot, "The missions have changed", *keys)
        assert (await on_path(pilot)).campaign.info.name == name
    assert stars_in(name) == stars and stars_in()[0] == 2


async def test_the_built_in_campaign_is_found_again_unchanged():
    begin(stars=[1])
    async with opened(lambda app: show_missions(app, read_missions(OUTBREAK))) as pilot:
        assert (await on_path(pilot)).campaign.info.won == 1


async def test_an_imported_mission_that_names_a_command_is_not_played():
    begin(MissionSet("Trap", {"a": {**drill("Alpha"), "opponent": "exec:touch ran"}}))
    async with opened() as pilot:
        screen = await on_path(pilot)
        await answer(pilot, "It cannot be played", "enter")
        await pilot.pause()
        assert pilot.app.screen is screen and pilot.app.live is None


async def test_a_damaged_campaign_does_not_hide_the_others(db_path):
    begin(DRILLS)
    broken = begin(DRILLS, "broken").info.id
    with closing(sqlite3.connect(db_path)) as connection, connection:
        connection.execute("UPDATE missions SET document = x'00' WHERE campaign_id = ?", [broken])
    async with opened() as pilot:
        assert (await on_path(pilot)).campaign.info.name == "Drills"
        await until(pilot, "'broken'")


async def test_play_with_a_mission_for_a_map_shows_its_objective():
    setup = person_setup(map=OUTBREAK / "07-lifeline.toml")
    async with playing(setup) as (pilot, _):
        text = screen_text(pilot.app)
        assert "Capture ◆: 0 of 1 · Keep ♥" in text and text.count("◆") == text.count("♥") == 2


async def test_every_mission_has_readable_cells_at_80_by_24():
    async with playing() as (pilot, _):
        for key, document in DOCUMENTS.items():
            await start_game(pilot.app, Setup.for_mission("virus", document), saved=False)
            await pilot.pause()
            field = pilot.app.screen.board.field
            assert damage_on(field) == [], key
            for cell, drawn in field.drawn.items():
                assert field.cell_at(Offset(drawn.column, drawn.row)) == cell, key
        pilot.app.live.close()


@pytest.mark.parametrize("size", [LEAST_WIDE, LEAST_NARROW])
async def test_every_hint_fits_the_least_window_whole(size):
    async with playing(Setup.for_mission("virus", DOCUMENTS["bait"]), size) as (pilot, board):
        coach = board.query_one("#coach")
        for hint in (hint for document in DOCUMENTS.values() for hint in document["hints"]):
            coach.update(with_keys(hint["text"]), layout=False)
            assert with_keys(hint["text"]) in " ".join(screen_text(pilot.app).split())
