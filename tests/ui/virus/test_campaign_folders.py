"""Which campaign a folder stands for, and stored missions that cannot be played."""

import pytest

from tests.ui.driver import until
from tests.ui.virus.campaign.journey import (
    DRILLS,
    answer,
    begin,
    drill,
    on_path,
    opened,
    stars_in,
)
from vwtui.games.virus.campaigns.campaign import MissionSet
from vwtui.ui.virus.campaign.screen import show_missions


def folder(pack):
    return opened(lambda app: show_missions(app, pack))


async def test_skipped_files_are_named_on_the_screen():
    async with folder(DRILLS._replace(warning="Skipped '[b].tml'")) as pilot:
        await until(pilot, "Skipped '[b].tml'")


async def test_another_folder_of_the_same_name_costs_no_stars_on_enter():
    begin(DRILLS, stars=[2])
    async with folder(MissionSet("Drills", {"z": drill("Zulu")})) as pilot:
        await answer(pilot, "stars of 'a'", "enter")
        assert (await on_path(pilot)).campaign.info.name == "Drills-2"
    edited = MissionSet("Drills", {**DRILLS.missions, "c": drill("Charlie")})
    async with folder(edited) as pilot:
        await answer(pilot, "The missions have changed", "enter")
        await on_path(pilot)
    assert (stars_in(), stars_in("Drills-2")) == ([2, 0, 0], [0])


@pytest.mark.parametrize(("keys", "stars"), [(["enter"], 2), (["right", "enter"], 0)])
async def test_a_renamed_folder_offers_its_campaign(keys, stars):
    begin(DRILLS, stars=[2])
    async with folder(DRILLS._replace(title="Renamed")) as pilot:
        await answer(pilot, "The same missions", *keys)
        assert (await on_path(pilot)).campaign.info.stars == stars


@pytest.mark.parametrize("document", [{}, {"name": [1], "cells": 3}, {**drill("A"), "par": 1}])
async def test_a_stored_mission_that_cannot_be_played_says_so(document):
    begin(MissionSet("Broken", {"a": document}))
    async with opened() as pilot:
        await on_path(pilot)
        await answer(pilot, "It cannot be played", "enter")
        await until(pilot, "The mission 'a' cannot be played")
