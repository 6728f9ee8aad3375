"""The campaign screen, with its path of missions, and the flows that lead to it."""

from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content

from vwtui.errors import UserError
from vwtui.games.virus.campaigns.campaign import AIRBORNE, OUTBREAK, TITLES, MissionSet, built_in
from vwtui.games.virus.campaigns.mission import Mission
from vwtui.games.virus.definition import RULES
from vwtui.live.autosave import MakeWriter
from vwtui.live.game import LiveGame
from vwtui.match.records import Moment, reading
from vwtui.match.setup import Setup
from vwtui.store import campaigns
from vwtui.store.campaigns import MAX_STARS, Campaign, StoredMission
from vwtui.store.saves import SaveInfo
from vwtui.store.transfer import copy_campaign
from vwtui.text import printable, quoted
from vwtui.ui.app import VwtuiApp
from vwtui.ui.keys import bindings, with_keys
from vwtui.ui.resume import resume
from vwtui.ui.screens.base import AppScreen, KeyBar, flow
from vwtui.ui.screens.dialogs import Report, ask_for_name
from vwtui.ui.screens.game import leave_game
from vwtui.ui.screens.play import play, show_game
from vwtui.ui.themes import MUTED
from vwtui.ui.virus.campaign import words
from vwtui.ui.virus.campaign.campaign_list import CampaignList
from vwtui.ui.virus.campaign.finding import brought_up_to_date, campaign_on, latest_campaign
from vwtui.ui.virus.campaign.path import CampaignPath, Stop
from vwtui.ui.virus.campaign.play import MissionScreen, playable, start_mission
from vwtui.ui.widgets.readout import Panel, Readout


def _name_of(stored: StoredMission) -> str:
    return str(stored.document.get("name") or stored.key)[:200]


class CampaignScreen(AppScreen):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text(encoding="utf-8")
    BINDINGS = bindings(
        "campaign.save_as",
        "campaign.campaigns",
        "campaign.airborne",
        "campaign.outbreak",
        "campaign.help",
        "campaign.back",
    )

    def __init__(self, campaign: Campaign, chosen: int | None) -> None:
        super().__init__()
        self.campaign = campaign
        self.path = CampaignPath()
        self.path.chosen = campaign.next_to_play if chosen is None else chosen
        self._heading, self._tally = Readout(id="name"), Readout(id="tally")
        self._detail = Panel("", id="detail")

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._tally, self.path, self._detail)
        yield KeyBar()

    def on_mount(self) -> None:
        self.show(self.campaign, self.path.chosen)

    def show(self, campaign: Campaign, chosen: int | None = None) -> None:
        self.campaign, info = campaign, campaign.info
        self.refresh_bindings()
        title = "" if info.title == info.name else f"  {printable(info.title)}"
        self._heading.show(Content.assemble((printable(info.name), "bold"), (title, MUTED)))
        stars = f"★ {info.stars}/{info.mission_count * MAX_STARS}"
        self._tally.show(Content.assemble(f"{info.standing}  ", (stars, f"bold {words.GOLD}")))
        self.path.stops = [Stop(_name_of(m), m.stars, m.unlocked) for m in campaign.missions]
        self.path.choose(campaign.next_to_play if chosen is None else chosen)

    def on_campaign_path_moved(self) -> None:
        index, missions = self.path.chosen, self.campaign.missions
        stored = missions[index]
        self._detail.retitle(f"{index + 1}. {printable(_name_of(stored))}")
        if not stored.unlocked:
            before = printable(_name_of(missions[index - 1]))
            self._detail.show(Content.styled(f"Locked. Win {before} to open it.", MUTED))
            return
        try:
            mission = Mission.of(stored.document)
        except UserError as error:
            self._detail.show(Content.styled(f"It cannot be played: {error}", "$text-error"))
            return
        play = with_keys("{campaign.play}")
        if under_way := self.campaign.info.try_at(stored.key):
            state = f"Under way at tick {under_way.tick:,}. {play} goes on."
        elif stored.stars:
            best = "" if mission.objective.kind == "survive" else f" at tick {stored.best_ticks}"
            state = f"Won{best}. {play} plays it again."
        else:
            state = with_keys(f"Press {play}, or click it, for the briefing.")
        lines = words.goal_line(mission), words.par_line(mission)
        self._detail.show(*lines, Content.styled(state, "$text-accent"))

    def on_campaign_path_picked(self, event: CampaignPath.Picked) -> None:
        if self.campaign.missions[event.index].unlocked:
            self.run_flow(_brief(self.app, self.campaign, event.index))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Airborne leads to Outbreak, and every other campaign to Airborne."""
        in_airborne = self.campaign.info.title == TITLES[AIRBORNE]
        offered = {"airborne": not in_airborne, "outbreak": in_airborne}
        return offered.get(action, True) and super().check_action(action, parameters)

    def action_airborne(self) -> None:
        self.run_flow(show_missions(self.app, built_in(AIRBORNE)))

    def action_outbreak(self) -> None:
        self.run_flow(show_missions(self.app, built_in(OUTBREAK)))

    @flow
    async def action_campaigns(self) -> None:
        await self.app.push_screen(CampaignList(self.campaign, self.path.chosen))

    @flow
    async def action_save_as(self) -> None:
        app, campaign = self.app, self.campaign
        prompt = "The campaign saves itself as you play. Go on in a copy, under this name:"

        async def save(name: str, *, replace: bool = False) -> Campaign:
            return await app.in_store(copy_campaign, campaign, name, replace=replace)

        if copy := await ask_for_name(app, "Save as", prompt, campaign.info.name, save):
            self.show(copy, self.path.chosen)
            self.notify(f"Saved as {quoted(copy.info.name, 110)}.", markup=False)


async def show_latest(app: VwtuiApp) -> None:
    await _show_path(app, await latest_campaign(app))


async def show_saved(app: VwtuiApp, name: str) -> None:
    campaign = await app.in_store(campaigns.open_campaign, name)
    await _show_path(app, await brought_up_to_date(app, campaign))


async def show_missions(app: VwtuiApp, missions: MissionSet) -> None:
    """Shows the latest campaign on these missions, or a new one."""
    await _show_path(app, await campaign_on(app, missions))
    if missions.warning:
        app.notify(missions.warning, severity="warning", timeout=15, markup=False)


async def back_to_path(app: VwtuiApp, was: Campaign, index: int) -> Campaign | None:
    """Leaves a mission or the list of campaigns. Returns the campaign as it now is, if shown.

    It may have been renamed or deleted meanwhile, here or in another terminal.
    """
    if not await leave_game(app):
        return None
    if campaign := await app.in_store(campaigns.reopen_campaign, was):
        await _show_path(app, campaign, index)
        return campaign
    while isinstance(app.screen, CampaignScreen | CampaignList):
        app.pop_screen()
    gone = f"The campaign {quoted(was.info.name)} was deleted. Its games are in Saved games."
    app.notify(gone, markup=False)
    return None


async def brief_next(app: VwtuiApp, was: Campaign, index: int) -> None:
    campaign = await back_to_path(app, was, index)
    if campaign and any(stored.unlocked for stored in campaign.missions[index : index + 1]):
        await _brief(app, campaign, index)


async def _show_path(app: VwtuiApp, campaign: Campaign, chosen: int | None = None) -> None:
    if isinstance(app.screen, CampaignList):
        app.pop_screen()
    if isinstance(app.screen, CampaignScreen):
        app.screen.show(campaign, chosen)
    else:
        await app.push_screen(CampaignScreen(campaign, chosen))


async def _brief(app: VwtuiApp, campaign: Campaign, index: int) -> None:
    stored = campaign.missions[index]
    mission, setup = playable(stored)
    choices = {"start": "Start", "back": "Back"}
    if under_way := campaign.info.try_at(stored.key):
        choices = {"resume": f"Go on from tick {under_way.tick:,}", **choices, "start": "Restart"}
    heading, body = f"{index + 1}. {mission.name}", words.briefing(mission, setup)
    match await app.push_screen_wait(Report(heading, body, **choices)):
        case "start":
            await start_mission(app, campaign, index)
        case "resume" if under_way:
            await resume(app, under_way.save_name)


async def resume_mission(
    app: VwtuiApp, save: SaveInfo, setup: Setup, make_writer: MakeWriter, moment: Moment
) -> None:
    """Go on with a saved try. If its campaign has gone, it is played as an ordinary game."""
    found = await app.in_store(campaigns.mission_of, save.id)
    mission = Mission.played_with(setup.settings)
    begin = partial(LiveGame, setup, make_writer, moment)
    if found is None or mission is None:
        await play(app, begin())
        return
    campaign, stored = found
    with reading(f"the save {quoted(save.name)}"):
        outcome = RULES.load(moment.snapshot["game"]).outcome
    if outcome and outcome.winner == 0:
        await _show_path(app, campaign)
    else:
        index = campaign.index_of(stored.key)
        await show_game(app, MissionScreen(begin(), mission, campaign, index))
