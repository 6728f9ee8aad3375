"""The built-in missions of a saved campaign update themselves, and nobody's own missions do."""

import shutil
from pathlib import Path

import pytest

from tests.ui.virus.campaign.journey import (
    answer,
    begin,
    in_mission,
    on_path,
    opened,
    stars_in,
)
from vwtui.errors import UserError
from vwtui.games.virus.campaigns.campaign import (
    EDITIONS,
    OUTBREAK,
    TITLES,
    built_in,
    digest_of,
    newest_edition,
)
from vwtui.store import campaigns
from vwtui.store.database import Database
from vwtui.ui.virus.campaign.finding import missions_of
from vwtui.ui.virus.campaign.screen import show_latest, show_missions

FIXTURES = Path(__file__).parents[3] / "fixtures"
TODAYS = built_in(OUTBREAK)


def by_command(app):
    return show_missions(app, TODAYS)


def saved(name="campaign"):
    return missions_of(campaigns.open_campaign(Database(), name))


@pytest.mark.parametrize("folder", TITLES, ids=TITLES.values())
def test_todays_missions_are_the_last_edition(folder):
    last = [*EDITIONS[TITLES[folder]].values()][-1]
    advice = "change the last digest in EDITIONS, or add one if that version is released"
    assert digest_of(built_in(folder).missions) == last, advice


@pytest.mark.parametrize(
    "database", sorted(FIXTURES.glob("*/saves.db")), ids=lambda p: p.parent.name
)
def test_each_releases_outbreak_is_known_for_ours(database, db_path):
    shutil.copyfile(database, db_path)
    assert newest_edition(saved()) == TODAYS


@pytest.mark.parametrize("opening", [show_latest, by_command])
async def test_it_updates_unasked_and_keeps_the_stars_and_the_try(released_database, opening):
    stars, released = stars_in("campaign"), saved()
    async with opened(opening) as pilot:
        await on_path(pilot)
        await pilot.press("enter")
        await answer(pilot, "Go on from tick 4", "enter")
        live = (await in_mission(pilot)).live
    assert saved() == TODAYS != released and stars_in("campaign") == stars and stars[0]
    assert live.game.tick == 4
    assert live.setup.settings["map"] in released.missions.values()
    assert live.setup.settings["map"] not in TODAYS.missions.values()


async def test_a_database_that_cannot_be_written_keeps_its_missions(released_database, monkeypatch):
    def refuse(*_):
        raise UserError("it is read-only")

    monkeypatch.setattr(campaigns, "update_missions", refuse)
    async with opened() as pilot:
        assert missions_of((await on_path(pilot)).campaign) == saved() != TODAYS


@pytest.mark.parametrize(("opening", "stars"), [(show_latest, 2), (by_command, 0)])
async def test_an_edited_copy_under_the_same_title_is_never_overwritten(opening, stars):
    key, first = next(iter(TODAYS.missions.items()))
    edited = TODAYS._replace(missions=TODAYS.missions | {key: first | {"hints": []}})
    begin(edited, "mine", stars=[2])
    async with opened(opening) as pilot:
        assert (await on_path(pilot)).campaign.info.stars == stars
    assert saved("mine") == edited
