"""Finds the saved campaign that a player means, and asks where that is in doubt."""

from collections.abc import AsyncIterator
from contextlib import suppress

from textual.content import Content

from vwtui.errors import UserError
from vwtui.games.virus.campaigns.campaign import (
    AIRBORNE,
    MissionSet,
    built_in,
    newest_edition,
    read_missions,
)
from vwtui.games.virus.definition import RULES
from vwtui.games.virus.editing.folders import own_campaigns
from vwtui.store import campaigns
from vwtui.store.campaigns import Campaign
from vwtui.store.database import Database
from vwtui.text import quoted
from vwtui.ui.app import VwtuiApp
from vwtui.ui.screens.dialogs import Report


def begin_campaign(database: Database, name: str | None, wanted: MissionSet) -> Campaign:
    return campaigns.create_campaign(database, name, RULES.name, wanted.title, wanted.missions)


def missions_of(campaign: Campaign) -> MissionSet:
    return MissionSet(campaign.info.title, campaign.documents)


async def _opened(app: VwtuiApp, title: str | None = None) -> AsyncIterator[Campaign]:
    """Yields the saved campaigns, newest first. A damaged one is reported and passed over."""
    for info in await app.in_store(campaigns.list_campaigns):
        if title in (None, info.title):
            try:
                yield await app.in_store(campaigns.open_campaign, info.name)
            except UserError as error:
                app.complain(error)


def _not_begun(wanted: MissionSet) -> Campaign:
    return campaigns.not_begun(RULES.name, wanted.title, wanted.missions)


async def latest_campaign(app: VwtuiApp) -> Campaign:
    """Returns the campaign that was played last, or else a new one."""
    latest = await anext(_opened(app), None)
    return await brought_up_to_date(app, latest) if latest else _not_begun(built_in(AIRBORNE))


async def brought_up_to_date(app: VwtuiApp, campaign: Campaign) -> Campaign:
    """Built-in missions update themselves. For missions changed in the editor, it asks first."""
    saved = missions_of(campaign)
    if (newest := newest_edition(saved)) and newest != saved:
        with suppress(UserError):  # a database that cannot be written keeps the missions it has
            name = campaign.info.name
            return await app.in_store(campaigns.update_missions, name, newest.missions)
    edited = _as_edited(campaign)
    return await _update_or_begin(app, campaign, edited) if edited else campaign


def _as_edited(campaign: Campaign) -> MissionSet | None:
    """The missions of a campaign made in the editor, if they have changed and can be played."""
    for folder in own_campaigns():
        if folder.name == campaign.info.title:
            with suppress(UserError):
                edited = read_missions(folder)
                return None if _same_missions(campaign, edited) else edited
    return None


def _same_missions(campaign: Campaign, wanted: MissionSet) -> bool:
    return list(campaign.documents.items()) == list(wanted.missions.items())


async def campaign_on(app: VwtuiApp, wanted: MissionSet) -> Campaign:
    candidates = [campaign async for campaign in _opened(app, wanted.title)]
    if newest_edition(wanted):
        own = next((each for each in candidates if newest_edition(missions_of(each))), None)
        return await brought_up_to_date(app, own) if own else _not_begun(wanted)
    for campaign in candidates:
        if _same_missions(campaign, wanted):
            return campaign
    # The files were edited, or this is another folder of that name, or the folder was renamed.
    candidates = candidates or [c async for c in _opened(app) if _same_missions(c, wanted)]
    if not candidates:
        return _not_begun(wanted)
    closest = max(candidates, key=lambda campaign: _likeness(campaign, wanted))
    return await _update_or_begin(app, closest, wanted)


async def _update_or_begin(app: VwtuiApp, campaign: Campaign, wanted: MissionSet) -> Campaign:
    name = campaign.info.name
    match await app.push_screen_wait(_ask_which(campaign, wanted)):
        case "update":
            return await app.in_store(campaigns.update_missions, name, wanted.missions)
        case "new":
            return await app.in_store(begin_campaign, None, wanted)
    return campaign


def _likeness(campaign: Campaign, wanted: MissionSet) -> tuple[int, int]:
    """How many missions are unchanged, and how many still have their file's name."""
    unchanged = sum(wanted.missions.get(m.key) == m.document for m in campaign.missions)
    return unchanged, sum(m.key in wanted.missions for m in campaign.missions)


def _ask_which(campaign: Campaign, wanted: MissionSet) -> Report:
    name = quoted(campaign.info.name, 110)
    if campaign.info.title != wanted.title:
        question = f"Your campaign {name} has these same missions, from a folder of another name."
        return Report("The same missions", Content(question), update="Go on", new="New campaign")
    question = (
        f"These missions differ from those of your campaign {name}. If this is another folder "
        "of the same name, begin a new campaign.\n\n"
        "Update takes them up, and keeps the stars of each file that still has its name."
    )
    choices = {"update": "Update", "new": "New campaign", "keep": "Keep the old"}
    lost = [quoted(m.key) for m in campaign.missions if m.stars and m.key not in wanted.missions]
    if lost:
        question += f" It drops the stars of {', '.join(lost)}."
    if lost or not _likeness(campaign, wanted)[0]:
        choices = {"new": choices["new"], **choices}  # Enter must not cost any stars
    return Report("The missions have changed", Content(question), "plain", **choices)
