"""Campaigns in the database, and the app opened on them."""

from contextlib import asynccontextmanager

from tests.games.virus.fields import spot
from tests.ui.driver import SMALL, at_rest, make_app, settled, until
from vwtui.games.virus.campaigns.campaign import OUTBREAK, MissionSet, read_missions
from vwtui.games.virus.maps.mapfile import parse_map
from vwtui.store import campaigns
from vwtui.store.database import Database
from vwtui.ui.virus.campaign.finding import begin_campaign
from vwtui.ui.virus.campaign.play import MissionScreen
from vwtui.ui.virus.campaign.screen import CampaignScreen, show_latest


def drill(name):
    """Won by one attack, for three stars until tick 1, and lost at tick 3."""
    cells = [spot(0, 0, "Red", viruses=50), spot(2.5, 0, "Blue", mark="capture")]
    keys = {"opponent": "idle", "ticks": 3, "par": {"three": 1, "two": 2}}
    return parse_map({"name": name, "briefing": f"About {name}.", "cells": cells, **keys}).dump()


DRILLS = MissionSet("Drills", {"a": drill("Alpha"), "b": drill("Bravo")})


def begin(pack=None, name=None, stars=()):
    """A campaign whose first missions have been won."""
    campaign = begin_campaign(Database(), name, pack or read_missions(OUTBREAK))
    with Database().writing() as session:
        for stored, count in zip(campaign.missions, stars, strict=False):
            campaigns.record_win(
                session, campaigns.Attempt(campaign.info.id, stored.key), count, 30
            )
    return campaign


def stars_in(name="Drills"):
    return [stored.stars for stored in campaigns.open_campaign(Database(), name).missions]


@asynccontextmanager
async def opened(opening=show_latest, size=SMALL):
    async with make_app(opening).run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield pilot


async def on_path(pilot):
    await until(pilot, lambda: isinstance(pilot.app.screen, CampaignScreen))
    await until(pilot, " won")
    await at_rest(pilot)
    return pilot.app.screen


async def in_mission(pilot, other_than=None):
    app = pilot.app
    await until(pilot, lambda: isinstance(app.screen, MissionScreen) and app.screen != other_than)
    await settled(pilot)
    return app.screen


async def answer(pilot, text, *keys):
    """Wait for a dialog, and press keys in it."""
    await until(pilot, text)
    await at_rest(pilot)
    await pilot.press(*keys)


async def start(pilot):
    await on_path(pilot)
    await pilot.press("enter")
    await answer(pilot, "Back", "enter")
    return await in_mission(pilot)
