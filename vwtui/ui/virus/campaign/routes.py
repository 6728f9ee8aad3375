"""The ways into a campaign, and between its path and its missions."""

from functools import partial

from vwtui.files import naming
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.definition import RULES
from vwtui.live.game import LiveGame
from vwtui.match.history.records import reading
from vwtui.match.setup import Setup
from vwtui.store import campaigns
from vwtui.store.campaigns import NOT_BEGUN, Attempt, Campaign, StoredMission
from vwtui.store.names import stem_of
from vwtui.store.writer import SaveWriter
from vwtui.text import printable, quoted
from vwtui.ui.base_app import BaseApp
from vwtui.ui.places import CampaignPlace, LatestCampaign, Resume, ResumeMission, SavedCampaign
from vwtui.ui.routes import games
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.virus.campaign import words
from vwtui.ui.virus.campaign.campaign_list import CampaignList
from vwtui.ui.virus.campaign.finding import (
    begin_campaign,
    brought_up_to_date,
    campaign_on,
    latest_campaign,
    missions_of,
)
from vwtui.ui.virus.campaign.places import BackToPath, Briefing, CampaignOn, Campaigns, StartMission
from vwtui.ui.virus.campaign.play import MissionScreen
from vwtui.ui.virus.campaign.screen import CampaignScreen


async def go(app: BaseApp, place: CampaignPlace) -> None:
    match place:
        case LatestCampaign():
            await _show_path(app, await latest_campaign(app))
        case SavedCampaign(name=name):
            campaign = await app.in_store(campaigns.open_campaign, name)
            await _show_path(app, await brought_up_to_date(app, campaign))
        case Campaigns(campaign, index):
            await app.push_screen(CampaignList(campaign, index))
        case CampaignOn(missions):
            await _show_path(app, await campaign_on(app, missions))
            if missions.warning:
                app.notify(missions.warning, severity="warning", timeout=15, markup=False)
        case Briefing(campaign, index):
            await _brief(app, campaign, index)
        case StartMission(campaign, index):
            await _start(app, campaign, index)
        case ResumeMission():
            await _resume(app, place)
        case BackToPath(campaign, index, briefed) if await games.leave_game(app):
            await _back_to_path(app, campaign, index, briefed=briefed)


async def _back_to_path(app: BaseApp, was: Campaign, index: int, *, briefed: bool) -> None:
    """The campaign may have been renamed or deleted meanwhile, here or in another terminal."""
    if campaign := await app.in_store(campaigns.reopen_campaign, was):
        await _show_path(app, campaign, index)
        if briefed and any(stored.unlocked for stored in campaign.missions[index : index + 1]):
            await _brief(app, campaign, index)
        return
    while isinstance(app.screen, CampaignScreen | CampaignList):
        app.pop_screen()
    gone = f"The campaign {quoted(was.info.name)} was deleted. Its games are in Saved games."
    app.notify(gone, markup=False)


async def _show_path(app: BaseApp, campaign: Campaign, chosen: int | None = None) -> None:
    if isinstance(app.screen, CampaignList):
        app.pop_screen()
    if isinstance(app.screen, CampaignScreen):
        app.screen.show(campaign, chosen)
    else:
        await app.push_screen(CampaignScreen(campaign, chosen))


def _playable(stored: StoredMission) -> tuple[Mission, Setup]:
    with naming(f"The mission {quoted(stored.key)} cannot be played"):
        return Mission.of(stored.document), Setup.for_mission(RULES.name, stored.document)


async def _brief(app: BaseApp, campaign: Campaign, index: int) -> None:
    stored = campaign.missions[index]
    mission, setup = _playable(stored)
    choices = {"start": "Start", "back": "Back"}
    if under_way := campaign.info.try_at(stored.key):
        choices = {"resume": f"Go on from tick {under_way.tick:,}", **choices, "start": "Restart"}
    report = Report(
        f"{index + 1}. {mission.name}", words.briefing(mission, setup), "plain", **choices
    )
    match await app.push_screen_wait(report):
        case "start":
            await _start(app, campaign, index)
        case "resume" if under_way:
            await app.go(Resume(under_way.save_name))


async def _start(app: BaseApp, campaign: Campaign, index: int) -> None:
    """Each try is a save of its own, so an earlier one can still be replayed."""
    stored = campaign.missions[index]
    mission, setup = _playable(stored)
    if campaign.info.id == NOT_BEGUN:
        campaign = await app.in_store(begin_campaign, None, missions_of(campaign))
    name = stem_of(printable(mission.name).strip()) or campaign.info.name
    attempt = Attempt(campaign.info.id, stored.key)
    live = LiveGame(setup, partial(SaveWriter, app.database, setup, name, attempt=attempt))
    await games.show_game(app, MissionScreen(live, mission, campaign, index))


async def _resume(app: BaseApp, place: ResumeMission) -> None:
    """A save whose campaign has gone is played as an ordinary game."""
    found = await app.in_store(campaigns.mission_of, place.save.id)
    mission = Mission.played_with(place.setup.settings)
    begin = partial(LiveGame, place.setup, place.make_writer, place.moment)
    if found is None or mission is None:
        await games.play(app, begin())
        return
    campaign, stored = found
    with reading(f"the save {quoted(place.save.name)}"):
        outcome = RULES.load(place.moment.snapshot["game"]).outcome
    if outcome and outcome.winner == 0:
        await _show_path(app, campaign)
    else:
        index = campaign.index_of(stored.key)
        await games.show_game(app, MissionScreen(begin(), mission, campaign, index))
