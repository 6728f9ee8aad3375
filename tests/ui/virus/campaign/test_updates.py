"""An Outbreak that release 0.1.0 saved is offered the missions of today."""

import pytest

from tests.ui.driver import screen_text, until
from tests.ui.virus.campaign.journey import (
    answer,
    begin,
    drill,
    enter,
    enter_pack,
    in_mission,
    on_path,
    opened,
    stars_in,
)
from vwtui.games.virus.campaigns.campaign import MissionSet, read_missions
from vwtui.store import campaigns
from vwtui.store.database import Database
from vwtui.ui.virus.campaign.finding import missions_of

pytestmark = pytest.mark.usefixtures("released_database")
OFFER = "An update for Outbreak"


def by_command(app):
    return enter_pack(app, read_missions())


def saved():
    return missions_of(campaigns.open_campaign(Database(), "campaign"))


@pytest.mark.parametrize("opening", [enter, by_command])
async def test_a_yes_keeps_the_stars_and_the_game_under_way(opening):
    stars = stars_in("campaign")
    async with opened(opening) as pilot:
        await answer(pilot, OFFER, "enter")
        await on_path(pilot)
        assert "u Update" not in screen_text(pilot.app)
        await pilot.press("enter")
        await answer(pilot, "Go on from tick 4", "enter")
        assert (await in_mission(pilot)).live.game.tick == 4
    assert saved() == read_missions() and stars_in("campaign") == stars and stars[0]


@pytest.mark.parametrize(("opening", "no"), [(enter, ["right", "enter"]), (by_command, ["escape"])])
async def test_a_no_is_remembered_and_can_be_taken_back(opening, no):
    released = saved()
    async with opened(opening) as pilot:
        await answer(pilot, OFFER, *no)
        await on_path(pilot)
    async with opened(by_command if opening is enter else enter) as pilot:
        await on_path(pilot)
        assert saved() == released != read_missions()
        await answer(pilot, "u Update", "u")
        await answer(pilot, OFFER, "enter")
        await until(pilot, lambda: saved() == read_missions())


async def test_a_try_at_a_mission_that_is_updated_goes_on_with_the_old_one():
    released = saved().missions["04-land-grab.toml"]
    begin(saved(), "old", stars=[3, 3, 3])
    async with opened() as pilot:
        await answer(pilot, OFFER, "escape")
        await answer(pilot, "Land Grab", "enter")
        await answer(pilot, "Back", "enter")
        await in_mission(pilot)
        await pilot.press("m")
        await answer(pilot, "u Update", "u")
        await answer(pilot, OFFER, "enter")
        await answer(pilot, "Under way", "enter")
        await answer(pilot, "Go on from tick 0", "enter")
        assert (await in_mission(pilot)).live.setup.settings["map"] == released


async def test_a_folder_that_is_only_named_outbreak_is_offered_nothing():
    begin(MissionSet("Outbreak", {"a": drill("Alpha")}), stars=[2])
    async with opened() as pilot:
        assert (await on_path(pilot)).campaign.info.stars == 2
        assert "u Update" not in screen_text(pilot.app)
