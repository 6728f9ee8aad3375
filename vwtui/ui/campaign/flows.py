"""The ways into a campaign, and between its path and its missions. Run them with `app.follow`."""

from collections.abc import AsyncIterator, Callable

from textual.content import Content

from vwtui.errors import UserError
from vwtui.games.virus.mission import Mission, Pack, read_pack
from vwtui.games.virus.rules import RULES
from vwtui.match.history import Moment, reading
from vwtui.match.setup import Setup
from vwtui.store import campaigns
from vwtui.store.campaigns import Attempt, Campaign
from vwtui.store.database import Database
from vwtui.store.names import stem_of
from vwtui.store.saves import SaveInfo
from vwtui.store.writer import SaveWriter
from vwtui.text import printable, quoted
from vwtui.ui import flows
from vwtui.ui.app import VwtuiApp
from vwtui.ui.campaign import words
from vwtui.ui.campaign.attempts import mission_setup, rated
from vwtui.ui.screens.dialogs import Report
from vwtui.ui.session import Session


def begin_campaign(database: Database, name: str | None, pack: Pack) -> Campaign:
    return campaigns.create_campaign(database, name, RULES.name, pack.title, pack.missions)


def pack_of(campaign: Campaign) -> Pack:
    return Pack(campaign.info.title, {m.key: m.document for m in campaign.missions})


async def _opened(app: VwtuiApp, title: str | None = None) -> AsyncIterator[Campaign]:
    """Newest first. One that is damaged is reported, and does not bar the way to the others."""
    for info in await app.in_store(campaigns.list_campaigns):
        if title in (None, info.title):
            try:
                yield await app.in_store(campaigns.open_campaign, info.name)
            except UserError as error:
                app.complain(error)


async def enter(app: VwtuiApp) -> None:
    """The campaign that was played last, or a first one."""
    latest = await anext(_opened(app), None)
    await show_path(app, latest or await app.in_store(begin_campaign, None, read_pack()))


async def enter_pack(app: VwtuiApp, pack: Pack) -> None:
    """The latest campaign on these missions, or a new one."""
    namesakes = [campaign async for campaign in _opened(app, pack.title)]
    for campaign in namesakes:
        if list(pack_of(campaign).missions.items()) == list(pack.missions.items()):
            await show_path(app, campaign)
            return
    # The files may have been edited, or this may be another folder of the same name.
    name = namesakes[0].info.name if namesakes else ""
    match await app.push_screen_wait(_ask_about_changes(name)) if namesakes else "new":
        case "new":
            await show_path(app, await app.in_store(begin_campaign, None, pack))
        case "update":
            await show_path(app, await app.in_store(campaigns.update_missions, name, pack.missions))
        case _:
            await show_path(app, namesakes[0])


def _ask_about_changes(name: str) -> Report:
    question = Content(
        f"These missions differ from those of your campaign {quoted(name, 110)}.\n\n"
        "Update takes them up, and keeps the stars of each file that still has its name."
    )
    choices = {"update": "Update", "new": "New campaign", "keep": "Keep the old"}
    return Report("The missions have changed", question, "plain", **choices)


def _index_of(campaign: Campaign, key: str) -> int:
    return next(index for index, stored in enumerate(campaign.missions) if stored.key == key)


def _next_to_play(campaign: Campaign) -> int:
    if under_way := campaign.info.under_way:
        return _index_of(campaign, under_way.key)
    stars = [stored.stars for stored in campaign.missions]
    return stars.index(min(stars))


async def show_path(app: VwtuiApp, campaign: Campaign, chosen: int | None = None) -> None:
    from vwtui.ui.campaign.screen import CampaignScreen

    chosen = _next_to_play(campaign) if chosen is None else chosen
    if isinstance(app.screen, CampaignScreen):
        app.screen.show(campaign, chosen)
    else:
        await app.push_screen(CampaignScreen(campaign, chosen))


async def brief(app: VwtuiApp, campaign: Campaign, index: int) -> None:
    stored, under_way = campaign.missions[index], campaign.info.under_way
    mission = Mission.of(stored.document)
    choices = {"start": "Start", "back": "Back"}
    if under_way and under_way.key == stored.key:
        choices = {"resume": f"Go on from tick {under_way.tick:,}", **choices, "start": "Restart"}
    body = words.briefing(mission, mission_setup(stored.document))
    heading = f"{index + 1}. {mission.name}"
    match await app.push_screen_wait(Report(heading, body, "plain", **choices)):
        case "start":
            await start(app, campaign, index)
        case "resume" if under_way:
            await flows.resume(app, under_way.save_name)


async def start(app: VwtuiApp, campaign: Campaign, index: int) -> None:
    """Each try is a save of its own, so an earlier one can still be replayed."""
    stored = campaign.missions[index]
    mission, setup = Mission.of(stored.document), mission_setup(stored.document)
    name = stem_of(printable(mission.name).strip()) or campaign.info.name
    attempt = Attempt(campaign.info.id, stored.key)

    def make_writer() -> SaveWriter:
        return rated(SaveWriter(app.database, setup, name, attempt=attempt), mission)

    await _play(app, Session.begin(setup, make_writer), mission, campaign, index)


async def go_on(
    app: VwtuiApp,
    save: SaveInfo,
    setup: Setup,
    make_writer: Callable[[], SaveWriter],
    moment: Moment,
) -> bool:
    """Open a save or a branch in its campaign. False if it turns out to have none."""
    found = await app.in_store(campaigns.mission_of, save.id)
    mission = Mission.played_with(setup.settings) if setup.game == RULES.name else None
    if found is None or mission is None:
        return False
    campaign, stored = found
    with reading(f"the save {quoted(save.name)}"):
        outcome = RULES.load(moment.snapshot["game"]).outcome
    if outcome and outcome.winner == 0:
        await show_path(app, campaign)
    else:
        session = Session.begin(setup, lambda: rated(make_writer(), mission), moment)
        await _play(app, session, mission, campaign, _index_of(campaign, stored.key))
    return True


async def _play(
    app: VwtuiApp, session: Session, mission: Mission, campaign: Campaign, index: int
) -> None:
    from vwtui.ui.campaign.play import MissionScreen

    await flows.show_game(app, MissionScreen(session, mission, campaign, index))


async def leave_mission(
    app: VwtuiApp, campaign: Campaign, chosen: int, *, briefed: bool = False
) -> None:
    await flows.leave_game(app)
    if app.session is not None:  # it could not be saved, and the player stayed
        return
    campaign = await app.in_store(campaigns.open_campaign, campaign.info.name)
    await show_path(app, campaign, chosen)
    if briefed and any(stored.unlocked for stored in campaign.missions[chosen : chosen + 1]):
        await brief(app, campaign, chosen)
