"""The ways into a campaign, and between its path and its missions."""

from functools import partial

from vwtui.errors import UserError
from vwtui.files import naming
from vwtui.games.virus.mission import Mission
from vwtui.games.virus.rules import RULES
from vwtui.live.game import LiveGame
from vwtui.match.history.records import reading
from vwtui.match.setup import Setup
from vwtui.store import campaigns
from vwtui.store.campaigns import Attempt, Campaign, CampaignInfo, StoredMission
from vwtui.store.names import stem_of
from vwtui.store.writer import SaveWriter
from vwtui.text import printable, quoted
from vwtui.ui.base_app import BaseApp
from vwtui.ui.places import CampaignPlace, LatestCampaign, Resume, ResumeMission
from vwtui.ui.routes import games
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.virus.campaign import words
from vwtui.ui.virus.campaign.finding import campaign_on, latest_campaign
from vwtui.ui.virus.campaign.places import Briefing, CampaignOn, OutOfMission, StartMission
from vwtui.ui.virus.campaign.play import MissionScreen
from vwtui.ui.virus.campaign.screen import CampaignScreen


async def go(app: BaseApp, place: CampaignPlace) -> None:
    match place:
        case LatestCampaign():
            await _show_path(app, await latest_campaign(app))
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
        case OutOfMission(campaign, index, briefed) if await games.leave_game(app):
            await _back_to_path(app, campaign.info, index, briefed=briefed)


async def _back_to_path(app: BaseApp, was: CampaignInfo, index: int, *, briefed: bool) -> None:
    """Another terminal may have renamed or deleted the campaign meanwhile."""
    names = {info.id: info.name for info in await app.in_store(campaigns.list_campaigns)}
    if was.id not in names:
        if isinstance(app.screen, CampaignScreen):
            app.pop_screen()
        raise UserError(f"The campaign {quoted(was.name)} was deleted. Your game is in the saves.")
    campaign = await app.in_store(campaigns.open_campaign, names[was.id])
    await _show_path(app, campaign, index)
    if briefed and any(stored.unlocked for stored in campaign.missions[index : index + 1]):
        await _brief(app, campaign, index)


async def _show_path(app: BaseApp, campaign: Campaign, chosen: int | None = None) -> None:
    if isinstance(app.screen, CampaignScreen):
        app.screen.show(campaign, chosen)
    else:
        await app.push_screen(CampaignScreen(campaign, chosen))


def _playable(stored: StoredMission) -> tuple[Mission, Setup]:
    with naming(f"The mission {quoted(stored.key)} cannot be played"):
        return Mission.of(stored.document), Setup.for_mission(RULES.name, stored.document)


async def _brief(app: BaseApp, campaign: Campaign, index: int) -> None:
    stored, under_way = campaign.missions[index], campaign.info.under_way
    mission, setup = _playable(stored)
    choices = {"start": "Start", "back": "Back"}
    if under_way and under_way.key == stored.key:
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
