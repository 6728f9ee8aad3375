"""A campaign is saved and loaded as a game is, and looking at either changes nothing."""

from dataclasses import replace

import pytest
from textual.widgets import DataTable, Input

from tests.store.saving import duel, journaled, saved, tries
from tests.ui.driver import (
    at_rest,
    choose,
    open_saves,
    refused,
    screen_text,
    settled,
    step,
    submit,
    until,
)
from tests.ui.virus.campaign.journey import (
    DRILLS,
    answer,
    begin,
    in_mission,
    on_path,
    opened,
    stars_in,
    start,
)
from vwtui.games.virus.campaigns.campaign import AIRBORNE, built_in
from vwtui.settings_writer import write_settings
from vwtui.store.campaigns import list_campaigns
from vwtui.store.catalogue import Catalogue
from vwtui.store.database import Database
from vwtui.store.transfer import export_save, import_file
from vwtui.store.writer import SaveWriter
from vwtui.ui.resume import resume
from vwtui.ui.screens.saves import SavesScreen


async def highlight_reaches(pilot, name):
    def holds():
        screen = pilot.app.screen
        if not (isinstance(screen, SavesScreen) and screen.entries and screen.is_idle):
            return False
        return screen.entries[screen.query_one(DataTable).cursor_row].name == name

    await until(pilot, holds)
    await at_rest(pilot)
    assert holds()


async def test_a_try_survives_another_mission_and_a_second_name():
    begin(DRILLS, stars=[2])
    async with opened() as pilot:
        await start(pilot)
        await step(pilot, 2)
        await pilot.press("m")
        await answer(pilot, "Under way at tick 2", "left")
        await start(pilot)
        await step(pilot)
        await pilot.press("m")
        await answer(pilot, "Under way at tick 1", "s")
        await submit(pilot, "under this name", "Ann")
        await until(pilot, "Saved as 'Ann'")
        await answer(pilot, "Ann  Drills", "right", "enter")
        await answer(pilot, "Go on from tick 2", "enter")
        await in_mission(pilot)
        await pilot.press("tab", "n", "enter")
        await answer(pilot, "Campaign complete", "enter")
        await on_path(pilot)
    assert (stars_in("Ann"), tries(Database(), "Ann")) == ([2, 2], [("a", 1)])
    assert (stars_in(), tries(Database(), "Drills")) == ([2, 0], [("a", 1), ("b", 2)])


@pytest.mark.parametrize("keys", ["s", "cr", "cn"], ids=["save as", "rename", "new"])
async def test_a_refused_name_keeps_its_dialog_and_its_text(keys):
    begin(DRILLS, "Ann", stars=[1])
    begin(DRILLS, stars=[2])
    async with opened() as pilot:
        await on_path(pilot)
        await pilot.press(keys[0])
        if keys[0] == "c":
            await answer(pilot, "r Rename", keys[1])
        if keys == "cn":
            await answer(pilot, "Which missions?", "enter")
        for text, why in ("x" * 101, "at most 100"), (" ", "be empty"), ("Ann", "named 'Ann'"):
            await submit(pilot, "OK", text)
            await until(pilot, why)
            if text == "Ann" and keys == "s":
                await answer(pilot, "Replace (y)", "n")
                await until(pilot, "OK")
            assert pilot.app.screen.query_one(Input).value == text
        assert stars_in("Ann") == [1, 0]
        if keys == "s":
            await answer(pilot, "already a campaign", "enter")
            await answer(pilot, "Replace (y)", "y")
            await until(pilot, lambda: stars_in("Ann") == [2, 0])


async def test_saved_games_exports_imports_and_loads_a_campaign(tmp_path):
    begin(DRILLS, stars=[2])
    saved(Database(), "Drills", 1)
    file = str(tmp_path / "out.json")
    async with opened(open_saves) as pilot:
        await answer(pilot, "1/2 won ★2", "down", "e")
        await submit(pilot, "The file to write", str(tmp_path / "gone" / "out.json"))
        await refused(pilot, "gone")
        await submit(pilot, "The file to write", file)
        await until(pilot, "Exported")
        await highlight_reaches(pilot, "Drills")
        await pilot.press("i")
        await submit(pilot, "to read", file + "x")
        await refused(pilot, "cannot read it")
        await submit(pilot, "to read", file)
        await highlight_reaches(pilot, "Drills-2")
        await pilot.press("enter")
        info = (await on_path(pilot)).campaign.info
        assert (info.name, info.stars) == ("Drills-2", 2)
    async with opened(None) as pilot:
        await answer(pilot, "1 of 2 won: Drills-2", "enter")
        assert (await on_path(pilot)).campaign.info.name == "Drills-2"


async def test_the_highlight_stays_on_its_save():
    for name in "dcba":
        saved(Database(), name, 1)
    async with opened(open_saves) as pilot:
        await answer(pilot, "Virus Wars", "down", "down", "r")
        saved(Database(), "from elsewhere", 1)
        await submit(pilot, "new name", "a")
        await answer(pilot, "Replace (y)", "y")
        await highlight_reaches(pilot, "a")
        await pilot.press("enter")
        await settled(pilot)
        await step(pilot)
        await pilot.press("m")
        await until(pilot, lambda: getattr(pilot.app.screen, "entries", [])[:1] != [])
        await until(pilot, lambda: pilot.app.screen.entries[0].name == "a")
        await highlight_reaches(pilot, "a")
        await pilot.press("down", "down", "d")
        await answer(pilot, "Delete 'b'", "y")
        await highlight_reaches(pilot, "d")


async def test_looking_changes_neither_continue_nor_the_campaign_nor_the_order():
    saved(Database(), "old", 3)
    begin(built_in(AIRBORNE), stars=[2])
    saved(Database(), "latest", 3)
    before = Catalogue(Database()).rows()
    async with opened(None) as pilot:
        await choose(pilot, "campaign")
        await answer(pilot, "1 of 18 won", "o")
        await answer(pilot, "0 of 15 won", "enter")
        await answer(pilot, "Start", "escape")
        await answer(pilot, "0 of 15 won", "escape")
        await choose(pilot, "saves")
        await answer(pilot, "old", "down", "down", "w")
        await answer(pilot, "Take over", "escape")
        await highlight_reaches(pilot, "old")
        await pilot.press("enter")
        await settled(pilot)
        await pilot.press("m")
        await highlight_reaches(pilot, "old")
        await pilot.press("escape")
        await answer(pilot, "tick 3: latest")
        await choose(pilot, "campaign")
        assert (await on_path(pilot)).campaign.info.name == "Airborne"
    assert Catalogue(Database()).rows() == before


async def test_a_campaign_that_was_only_looked_at_can_be_saved_under_a_name():
    async with opened() as pilot:
        await on_path(pilot)
        assert list_campaigns(Database()) == []
        await pilot.press("s")
        await submit(pilot, "under this name", "Ann")
        await until(pilot, "Ann  Airborne")
    assert [info.name for info in list_campaigns(Database())] == ["Ann"]


async def test_a_game_whose_command_was_left_out_goes_on_with_a_built_in_bot(tmp_path):
    plain, database = duel(), Database()
    you, rival = plain.entrants
    setup = replace(plain, entrants=(you, replace(rival, bot="exec:bot --key hush")))
    SaveWriter(database, setup, "game").write(journaled(plain).journal.progress())
    export_save(database, "game", tmp_path / "out.json")
    name = import_file(database, tmp_path / "out.json").name
    async with opened(lambda app: resume(app, name)) as pilot:
        await answer(pilot, "command was left out", "y")
        await settled(pilot)
        assert pilot.app.live.setup.outside_bots == []


async def test_a_players_older_key_holds_and_the_new_action_leaves_the_footer():
    write_settings({}, {"campaign.campaigns": ["s"]})
    async with opened() as pilot:
        await on_path(pilot)
        await until(pilot, "s Campaigns")
        assert "Save as" not in screen_text(pilot.app) and not pilot.app.settings_problems
